"""A dense array of any layout and type, centred and weighted as it is read."""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy, memset

import numpy as np

from lassopath._kernel.data.matrix cimport SCRATCH
from lassopath._kernel.support.blas cimport dot, gemm, gemv
from lassopath._kernel.support.memory cimport Owner, address, clear
from lassopath._kernel.support.products cimport syrk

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

cdef uint64_t MIXER = 0x9E3779B97F4A7C15

cdef enum:
    GROUP = 16  # columns transposed together: few enough to stay in the first cache
    PIECE = 512
    TILE_HEIGHT = 248  # not a power of two, whose multiples share a cache set


cdef class DenseMatrix(Matrix):
    """The matrix diag(root_weight)·(X − 1·meansᵀ).

    With a `reference` row, columns are centred in two steps: first on that row,
    which is exact for a constant column and removes a large offset, then on the
    mean of what is left.
    """

    def __init__(self, X, root_weight, reference, Pulse pulse):
        if X.dtype not in KINDS or not X.flags.aligned:
            X = X.astype(np.float64)
        self.arrays = X, root_weight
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
                self.centre(row, pulse)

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
        self.read(window, <double*>address(block), COLUMNS)
        return block

    def rows_differ(self):
        """Tell whether a few columns, or even one, prove that no two rows are equal."""
        cdef Py_ssize_t n = self.n, count = min(self.p, <Py_ssize_t>GROUP), i, k
        cdef Owner owner = Owner()
        cdef double* column = owner.doubles(NULL, 4 * n)
        cdef uint64_t* keys = <uint64_t*>column + n
        cdef uint64_t bits
        cdef double value
        memset(keys, 0, n * sizeof(uint64_t))
        for k in range(count):
            self.read(Window(0, n, k * self.p // count, 1, NULL), column, COLUMNS)
            for i in range(n):
                value = column[i] + 0.0  # which turns −0 into 0
                memcpy(&bits, &value, 8)
                keys[i] = (keys[i] + (bits ^ bits >> 32)) * MIXER
                keys[i] ^= keys[i] >> 32
            if (k == 0 or k == count - 1) and all_differ(n, keys, keys + n):
                return True
        return False

    def cross_products(self, y, Pulse pulse):
        """Return the lower triangle of XᵀX in column order, and Xᵀy."""
        gram, xty = np.empty((self.p, self.p), order="F"), np.empty(self.p)
        cdef double* response = <double*>address(y)
        cdef double* square = <double*>address(gram)
        cdef double* vector = <double*>address(xty)
        with nogil:
            self.accumulate(response, square, vector, pulse)
        return gram, xty

    cdef void read(self, Window window, double* out, Layout layout) noexcept nogil:
        """Write a window of the matrix to `out`, or add its weighted column sums."""
        if self.kind == 0:
            read_as(self, <const double*>self.data, window, out, layout)
        elif self.kind == 1:
            read_as(self, <const float*>self.data, window, out, layout)
        elif self.kind == 2:
            read_as(self, <const int64_t*>self.data, window, out, layout)
        elif self.kind == 3:
            read_as(self, <const int32_t*>self.data, window, out, layout)
        elif self.kind == 4:
            read_as(self, <const int16_t*>self.data, window, out, layout)
        elif self.kind == 5:
            read_as(self, <const int8_t*>self.data, window, out, layout)
        else:
            read_as(self, <const uint8_t*>self.data, window, out, layout)

    cdef int centre(self, Py_ssize_t reference, Pulse pulse) except -1 nogil:
        cdef Py_ssize_t n = self.n, p = self.p, top = 0, j
        cdef Py_ssize_t height = max(2**24 // p, 1)
        cdef const double* root = self.root_weight
        cdef double total = dot(n, root, root) if root else n
        self.root_weight = NULL
        self.read(Window(reference, 1, 0, p, NULL), self.origin, ROWS)
        self.root_weight = root
        while top < n:
            self.read(Window(top, min(height, n - top), 0, p, NULL), self.mean, SUMS)
            top += height
            pulse.beat()
        for j in range(p):
            self.mean[j] /= total
        return 0

    cdef int accumulate(
        self, const double* y, double* gram, double* xty, Pulse pulse
    ) except -1 nogil:
        # A block stays in cache for both products, and is brief enough for Ctrl-C.
        cdef Py_ssize_t n = self.n, p = self.p, top = 0, h, step
        cdef Py_ssize_t height = 384 * min(max(1024 // p, 1), 8)
        height = min(n, height, max(64, <Py_ssize_t>(4e9 / p / p)))
        cdef Layout layout = ROWS if self.by_rows else COLUMNS
        cdef double* block = NULL if self.as_stored else self.doubles(NULL, height * p)
        while top < n:
            h = min(height, n - top)
            if self.as_stored:
                block = <double*>self.data + top * self.row_step
                step = self.row_step if self.by_rows else self.column_step
            else:
                self.read(Window(top, h, 0, p, NULL), block, layout)
                step = p if self.by_rows else h
            if self.by_rows:
                syrk(pulse.team, b"N", p, h, 1, block, step, top > 0, gram, p)
                gemv(b"N", p, h, 1, block, step, y + top, top > 0, xty)
            else:
                syrk(pulse.team, b"T", p, h, 1, block, step, top > 0, gram, p)
                gemv(b"T", h, p, 1, block, step, y + top, top > 0, xty)
            top += h
            pulse.beat()
        if not self.as_stored:
            self.resize(block, 0)
        return 0

    cdef int subtract(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* coef,
        double* vector, double* scratch, Pulse pulse,
    ) except -1 nogil:
        cdef Window tile = Window(0, 0, 0, 0, NULL)
        while self.read_next(&tile, listed, width, scratch, pulse):
            gemv(
                b"N", tile.height, tile.width, -1, scratch, tile.height,
                coef + tile.left, 1, vector + tile.top)
        return 0

    cdef int correlate(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* vectors,
        Py_ssize_t count, double* out, double* scratch, Pulse pulse,
    ) except -1 nogil:
        cdef Window tile = Window(0, 0, 0, 0, NULL)
        if self.as_stored and listed == NULL and self.n * width <= 2**22:
            gemm(
                b"N" if self.by_rows else b"T", b"N", width, count, self.n, 1,
                <double*>self.data, self.row_step if self.by_rows else self.column_step,
                vectors, self.n, 0, out, width)
            return pulse.beat()
        while self.read_next(&tile, listed, width, scratch, pulse):
            gemm(
                b"T", b"N", tile.width, count, tile.height, 1, scratch, tile.height,
                vectors + tile.top, self.n, tile.top > 0, out + tile.left, width)
        return 0

    cdef bint read_next(
        self, Window* tile, const Py_ssize_t* listed, Py_ssize_t width, double* out,
        Pulse pulse,
    ) except -1 nogil:
        """Move a tile on, along the rows and then down, and read it if any is left."""
        tile.left += tile.width
        if tile.left == width:
            tile.top, tile.left = tile.top + tile.height, 0
        tile.height = min(self.n - tile.top, TILE_HEIGHT)
        tile.width = min(width - tile.left, SCRATCH // TILE_HEIGHT)
        if not (tile.height and tile.width):
            return False
        tile.listed = listed + tile.left if listed else NULL
        self.read(tile[0], out, COLUMNS)
        pulse.count(SCRATCH)
        return True


cdef bint all_differ(Py_ssize_t n, const uint64_t* keys, uint64_t* table) noexcept:
    """Hash n keys into a table of 2n places."""
    cdef uint64_t key, at
    memset(table, 0, 2 * n * sizeof(uint64_t))
    for key in keys[:n]:
        at = (key >> 32) * 2 * n >> 32
        while table[at]:
            if table[at] == key | 1:
                return False
            at = at + 1 if at + 1 < <uint64_t>(2 * n) else 0
        table[at] = key | 1
    return True


cdef void read_as(
    DenseMatrix X, const Number* data, Window window, double* out, Layout layout
) noexcept nogil:
    cdef const double* root = X.root_weight + window.top if X.root_weight else NULL
    data += window.top * X.row_step
    if layout == COLUMNS:
        read_columns(X, data, window, root, out)
    elif layout == ROWS:
        read_rows(X, data, window.height, root, out)
    elif X.by_rows:
        add_rows(X, data, window.height, root, out)
    else:
        add_down_columns(X, data, window.height, root, out)


cdef void read_rows(
    DenseMatrix X, const Number* data, Py_ssize_t height, const double* root,
    double* out,
) noexcept nogil:
    cdef Py_ssize_t p = X.p, across = X.column_step, i, j
    cdef const double* origin = X.origin
    cdef const double* mean = X.mean
    cdef double factor
    for i in range(height):
        factor = root[i] if root else 1
        for j in range(p):
            out[j] = (data[j * across] - origin[j] - mean[j]) * factor
        data, out = data + X.row_step, out + p


cdef void add_rows(
    DenseMatrix X, const Number* data, Py_ssize_t height, const double* root,
    double* sums,
) noexcept nogil:
    cdef Py_ssize_t p = X.p, across = X.column_step, top, i, j
    cdef const double* origin = X.origin
    cdef const Number* row[4]
    cdef double weight[4]
    cdef double base
    for top in range(0, height, 4):  # four rows for each trip through the sums
        for i in range(4):
            row[i] = data + min(top + i, height - 1) * X.row_step
            weight[i] = top + i < height
            if root and top + i < height:
                weight[i] = root[top + i] * root[top + i]
        for j in range(p):
            base, i = origin[j], j * across
            sums[j] += (
                ((row[0][i] - base) * weight[0] + (row[1][i] - base) * weight[1])
                + ((row[2][i] - base) * weight[2] + (row[3][i] - base) * weight[3]))


cdef void add_down_columns(
    DenseMatrix X, const Number* data, Py_ssize_t height, const double* root,
    double* sums,
) noexcept nogil:
    cdef Py_ssize_t down = X.row_step, i, j, top, count
    cdef double piece[PIECE]
    cdef double ones[PIECE]
    cdef double origin
    for i in range(PIECE):
        ones[i] = 1
    for j in range(X.p):
        origin = X.origin[j]
        top = 0
        while top < height:
            count = min(<Py_ssize_t>PIECE, height - top)
            for i in range(count):
                piece[i] = data[(top + i) * down] - origin
            for i in range(count if root else 0):
                piece[i] *= root[top + i]
            sums[j] += dot(count, piece, root + top if root else &ones[0])
            top += count
        data += X.column_step


cdef void read_columns(
    DenseMatrix X, const Number* data, Window window, const double* root, double* out
) noexcept nogil:
    cdef Py_ssize_t height = window.height, down = X.row_step, i, k, j, count, done
    cdef Py_ssize_t group = GROUP if X.by_rows else 1
    cdef Py_ssize_t offset[GROUP]
    cdef double origin[GROUP]
    cdef double mean[GROUP]
    cdef double value
    done = 0
    while done < window.width:
        count = min(group, window.width - done)
        for k in range(count):
            j = window.listed[done + k] if window.listed else window.left + done + k
            offset[k], origin[k], mean[k] = j * X.column_step, X.origin[j], X.mean[j]
        if X.by_rows:
            for i in range(height):
                for k in range(count):
                    value = data[i * down + offset[k]]
                    out[k * height + i] = value - origin[k] - mean[k]
        else:
            for i in range(height):
                out[i] = data[i * down + offset[0]] - origin[0] - mean[0]
        for k in range(count if root else 0):
            for i in range(height):
                out[k * height + i] *= root[i]
        done, out = done + count, out + count * height
