"""A dense array of any layout and type, centred and weighted as it is read."""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t
from libc.stdlib cimport llabs

import numpy as np

from lassopath._kernel.blas cimport dot, gemv, syrk
from lassopath._kernel.memory cimport address, clear, copy

ctypedef fused Number:
    double
    float
    int64_t
    int32_t
    int16_t
    int8_t
    uint8_t

# The types that are read in place, numbered as `read` expects.
KINDS = {
    np.dtype(name): min(kind, 6)
    for kind, name in enumerate(["f8", "f4", "i8", "i4", "i2", "i1", "u1", "?"])
}

cdef enum:
    GROUP = 16  # columns transposed together: few enough to stay in the first cache


cdef class Matrix(Owner):
    """The matrix diag(root_weight)·(X − 1·meansᵀ).

    With a `reference` row, columns are centred in two steps: first on that row,
    which is exact for a constant column and removes a large offset, then on the
    mean of what is left.
    """

    def __init__(self, X, root_weight, reference, Pulse pulse):
        self.arrays, self.pulse = (X, root_weight), pulse
        self.n, self.p = X.shape
        self.kind = KINDS[X.dtype]
        self.data = <const char*>address(X)
        self.row_step, self.column_step = X.strides
        self.row_step //= <Py_ssize_t>X.itemsize
        self.column_step //= <Py_ssize_t>X.itemsize
        self.by_rows = llabs(self.column_step) < llabs(self.row_step) and self.p > 1
        self.root_weight = <const double*>address(root_weight)
        self.origin = self.doubles(NULL, 2 * self.p)
        self.mean = self.origin + self.p
        clear(2 * self.p, self.origin)
        self.as_stored = self.kind == 0 and root_weight is None and reference is None
        if self.by_rows:
            self.as_stored &= self.column_step == 1 and self.p <= self.row_step < 2**31
        else:
            self.as_stored &= self.row_step == 1 and self.n <= self.column_step < 2**31
        cdef Py_ssize_t row
        if reference is not None:
            row = reference
            with nogil:
                self.centre(row)

    def means(self):
        """Return what was subtracted from each column."""
        means = np.empty(self.p)
        cdef double* out = <double*>address(means)
        for j in range(self.p):
            out[j] = self.origin[j] + self.mean[j]
        return means

    def block(self, Py_ssize_t top, Py_ssize_t height, columns):
        """Return some rows of the columns in an array of indices."""
        block = np.empty((min(height, self.n - top), len(columns)), order="F")
        cdef Window window = Window(
            top, len(block), 0, len(columns), <Py_ssize_t*>address(columns))
        self.read(window, <double*>address(block), False)
        return block

    def cross_products(self, y):
        """Return the lower triangle of XᵀX, in column order, and Xᵀy."""
        gram, xty = np.empty((self.p, self.p), order="F"), np.empty(self.p)
        cdef double* response = <double*>address(y)
        cdef double* square = <double*>address(gram)
        cdef double* vector = <double*>address(xty)
        with nogil:
            self.accumulate(response, square, vector)
        return gram, xty

    cdef void read(self, Window window, double* out, bint by_rows) noexcept nogil:
        """Write a window of the matrix to `out`, in row or column order."""
        if self.kind == 0:
            read_as(self, <const double*>self.data, window, out, by_rows)
        elif self.kind == 1:
            read_as(self, <const float*>self.data, window, out, by_rows)
        elif self.kind == 2:
            read_as(self, <const int64_t*>self.data, window, out, by_rows)
        elif self.kind == 3:
            read_as(self, <const int32_t*>self.data, window, out, by_rows)
        elif self.kind == 4:
            read_as(self, <const int16_t*>self.data, window, out, by_rows)
        elif self.kind == 5:
            read_as(self, <const int8_t*>self.data, window, out, by_rows)
        else:
            read_as(self, <const uint8_t*>self.data, window, out, by_rows)

    cdef int centre(self, Py_ssize_t reference) except -1 nogil:
        cdef Py_ssize_t n = self.n, p = self.p, top = 0, left, i, h, w
        cdef Py_ssize_t height = min(n, 2048), width = min(p, 16384 // height)
        if self.by_rows:
            width = min(p, 2048)
            height = min(n, 16384 // width)
        cdef double* tile = self.doubles(NULL, height * width + height + p)
        cdef double* root = tile + height * width
        cdef double* sums = root + height
        cdef double total = 0
        cdef const double* root_weight = self.root_weight
        self.root_weight = NULL
        self.read(Window(reference, 1, 0, p, NULL), sums, True)
        self.root_weight = root_weight
        copy(p, sums, self.origin)
        clear(p, sums)
        while top < n:
            h, left = min(height, n - top), 0
            for i in range(h):
                root[i] = root_weight[top + i] if root_weight else 1
            total += dot(h, root, root)
            while left < p:
                w = min(width, p - left)
                self.read(Window(top, h, left, w, NULL), tile, self.by_rows)
                if self.by_rows:
                    gemv(b"N", w, h, 1, tile, w, root, 1, sums + left)
                else:
                    gemv(b"T", h, w, 1, tile, h, root, 1, sums + left)
                left += w
                self.pulse.beat()
            top += h
        for i in range(p):
            self.mean[i] = sums[i] / total
        return 0

    cdef int accumulate(self, const double* y, double* gram, double* xty) except -1 nogil:
        # A block stays in cache for both products, and is brief enough for Ctrl-C.
        cdef Py_ssize_t n = self.n, p = self.p, top = 0, h, step
        cdef Py_ssize_t height = 384 * min(max(1024 // p, 1), 8)
        height = min(n, height, max(64, <Py_ssize_t>(4e9 / p / p)))
        cdef double* block = NULL if self.as_stored else self.doubles(NULL, height * p)
        while top < n:
            h = min(height, n - top)
            if self.as_stored:
                block = <double*>self.data + top * self.row_step
                step = self.row_step if self.by_rows else self.column_step
            else:
                self.read(Window(top, h, 0, p, NULL), block, self.by_rows)
                step = p if self.by_rows else h
            if self.by_rows:
                syrk(b"N", p, h, 1, block, step, top > 0, gram, p)
                gemv(b"N", p, h, 1, block, step, y + top, top > 0, xty)
            else:
                syrk(b"T", p, h, 1, block, step, top > 0, gram, p)
                gemv(b"T", h, p, 1, block, step, y + top, top > 0, xty)
            top += h
            self.pulse.beat()
        if not self.as_stored:
            self.resize(block, 0)
        return 0


cdef void read_as(
    Matrix X, const Number* data, Window window, double* out, bint by_rows
) noexcept nogil:
    cdef Py_ssize_t height = window.height, i, k, j, count, done = 0
    cdef Py_ssize_t down = X.row_step, across = X.column_step
    cdef Py_ssize_t offsets[GROUP]
    cdef const double* root = X.root_weight + window.top if X.root_weight else NULL
    cdef const double* origins = X.origin + window.left
    cdef const double* means = X.mean + window.left
    cdef const Number* line
    cdef double* target
    cdef double origin, mean, factor
    data += window.top * down
    if by_rows:
        for i in range(height):
            line, target = data + i * down + window.left * across, out + i * window.width
            factor = root[i] if root else 1
            for k in range(window.width):
                target[k] = (line[k * across] - origins[k] - means[k]) * factor
        return
    while done < window.width:
        count = min(<Py_ssize_t>GROUP, window.width - done)
        for k in range(count):
            j = window.listed[done + k] if window.listed else window.left + done + k
            offsets[k] = j * across
        if X.by_rows:
            for i in range(height):
                line, target = data + i * down, out + done * height + i
                for k in range(count):
                    target[k * height] = line[offsets[k]]
        for k in range(count):
            j = window.listed[done + k] if window.listed else window.left + done + k
            line, target = data + offsets[k], out + (done + k) * height
            origin, mean = X.origin[j], X.mean[j]
            if not X.by_rows:
                for i in range(height):
                    target[i] = line[i * down] - origin - mean
            elif origin != 0 or mean != 0:
                for i in range(height):
                    target[i] = target[i] - origin - mean
            if root:
                for i in range(height):
                    target[i] *= root[i]
        done += count
