"""Columns known by ZᵀZ. Their design carries every one of them."""

from libc.math cimport sqrt

from lassopath._kernel.data.columns cimport Columns
from lassopath._kernel.data.design cimport Design
from lassopath._kernel.support.memory cimport address, clear, copy
from lassopath._kernel.support.products cimport gemm
from lassopath._kernel.support.pulse cimport Pulse
from lassopath._kernel.support.vector cimport add_columns, add_sizes, exact_axpy

cdef enum:
    TILE = 16
    DEPTH = 256  # columns gathered for one product


cdef class GramColumns(Columns):
    """Takes over `gram`, whose lower triangle is XᵀX in column order.

    `source` is the `Matrix` X; or a function that returns X and y, for the rare run
    that needs them; or None if there is no X.
    """

    cdef object storage, source
    cdef double* square

    def __init__(self, gram, source, Py_ssize_t rows, penalty, Pulse pulse):
        cdef Py_ssize_t p = len(gram), j
        Columns.__init__(self, p, rows, penalty)
        self.storage, self.square = gram, <double*>address(gram)
        self.source, self.is_squared = source, source is None
        self.rounding = min(max(sqrt(rows) / 200, 1), 4)  # sums of many rows round more
        with nogil:
            for j in range(p):
                self.measure(j, self.square[j * p + j])
            self.summarise()
            self.scale_and_mirror(pulse)

    def design(self, response, pulse):
        return GramDesign(self, response, pulse)

    cdef int scale_and_mirror(self, Pulse pulse) except -1 nogil:
        cdef Py_ssize_t p = self.p, left = 0, right, i, j
        cdef double* square = self.square
        cdef const double* factor = self.factor
        cdef double own
        while left < p:
            right = min(left + TILE, p)
            for j in range(left, right):
                own = factor[j]
                for i in range(j, p):
                    square[j * p + i] = square[j * p + i] * factor[i] * own
            for i in range(left, p):
                for j in range(left, min(right, i)):
                    square[i * p + j] = square[j * p + i]
            left = right
            pulse.count(TILE * p)
        return 0


cdef class GramDesign(Design):
    """Slot j holds column j."""

    cdef object source
    cdef double* zty
    cdef double* packed
    cdef double* gathered
    cdef Py_ssize_t* used

    def __init__(self, GramColumns columns, response, pulse):
        cdef Py_ssize_t p = columns.p
        Design.__init__(self, columns, response, pulse)
        self.shared_gram, self.source = columns.square, columns.source
        if not callable(self.source):
            self.matrix = self.source
        # Long enough to multiply at full speed, brief enough for Ctrl-C.
        self.max_batch = max(min(p // 5, 256, <Py_ssize_t>(3e9 / p / p)), 48)
        self.zty, self.used = self.doubles(NULL, p), self.indices(NULL, p)
        for j in range(p):
            self.used[j] = j
        self.admit(self.used, p)

    cdef int begin(self) except -1 nogil:
        cdef const double* xty = self.response.xty
        cdef const double* factor = self.columns.factor
        cdef double* zty = self.zty
        cdef double y_factor = self.response.factor
        cdef Py_ssize_t j
        for j in range(self.p):
            zty[j] = xty[j] * factor[j] * y_factor
        if self.columns.lower or self.response.excluded >= 0:
            for j in range(self.p):
                self.describe(j)
        return 0

    cdef int fetch_rows(self) except -1 nogil:
        if self.matrix is None:
            with gil:
                self.matrix, y = self.source()
                self.response.arrays += y,
                self.response.y = <const double*>address(y)
        return 0

    cdef int gram(self, Py_ssize_t first, double* out, Py_ssize_t ld) except -1 nogil:
        cdef Py_ssize_t p = self.p, j
        for j in range(p):
            copy(p - j, self.shared_gram + j * p + j, out + j * ld + j)
            self.pulse.count(p)
        return 0

    cdef int correlate(
        self, const double* coefs, Py_ssize_t count, double* out, double* rss
    ) except -1 nogil:
        cdef Py_ssize_t p = self.p, used = self.list_used(coefs, count), i, k
        cdef const Py_ssize_t* listed = self.used
        cdef double* packed = self.packed
        cdef double total
        for k in range(count):
            copy(p, self.zty, out + k * p)
            for i in range(used):
                packed[k * used + i] = -coefs[k * p + listed[i]]
        if count == 1:
            add_columns(p, used, self.shared_gram, p, listed, packed, out)
        else:
            self.add_products(used, count, out)
        for k in range(count):
            total = self.response.squares
            for i in range(used):
                total += packed[k * used + i] * (
                    self.zty[listed[i]] + out[k * p + listed[i]])
            rss[k] = max(total, 0)
        return 0

    cdef Py_ssize_t list_used(
        self, const double* coefs, Py_ssize_t count
    ) except -1 nogil:
        """List the columns with a nonzero coefficient, and make room to pack those."""
        cdef Py_ssize_t p = self.p, used = 0, k
        cdef Py_ssize_t* listed = self.used
        cdef const double* sums = coefs
        self.packed = self.doubles(self.packed, p * count)
        if count > 1:
            sums = self.packed
            clear(p, self.packed)
            for k in range(count):
                add_sizes(p, coefs + k * p, self.packed)
        for k in range(p):
            listed[used] = k
            used += sums[k] != 0
        if count == 1 or 8 * used < 7 * p:
            return used
        for k in range(p):  # a few idle columns cost less than gathering the rest
            listed[k] = k
        return p

    cdef int add_products(
        self, Py_ssize_t used, Py_ssize_t count, double* out
    ) except -1 nogil:
        cdef Py_ssize_t p = self.p, done = 0, part, k
        cdef const Py_ssize_t* listed = self.used
        cdef const double* columns
        self.gathered = self.doubles(self.gathered, p * min(p, <Py_ssize_t>DEPTH))
        while done < used:
            part = min(<Py_ssize_t>DEPTH, used - done)
            columns = self.shared_gram + done * p if used == p else self.gathered
            for k in range(0 if used == p else part):
                copy(p, self.shared_gram + listed[done + k] * p, self.gathered + k * p)
            gemm(
                self.pulse.team, b"N", b"N", p, count, part, 1, columns, p,
                self.packed + done, used, 1, out, p)
            done += part
        return 0

    cdef int correlate_exactly(self, const double* coef, double* out) except -1 nogil:
        cdef Py_ssize_t p = self.p, j
        self.packed = self.doubles(self.packed, p)
        cdef double* low = self.packed
        clear(p, low)
        exact_axpy(p, 1, self.zty, out, low)
        for j in range(p):
            if coef[j] != 0:
                exact_axpy(p, -coef[j], self.shared_gram + j * p, out, low)
        for j in range(p):
            out[j] += low[j]
        return self.pulse.beat()
