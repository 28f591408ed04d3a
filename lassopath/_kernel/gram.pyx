"""A design known by ZᵀZ and Zᵀy alone. Its working set is every column."""

from libc.math cimport sqrt

from lassopath._kernel.blas cimport dot, swap
from lassopath._kernel.design cimport Design
from lassopath._kernel.memory cimport address, clear, copy
from lassopath._kernel.products cimport gemm
from lassopath._kernel.vector cimport add_sizes, exact_axpy

cdef enum:
    TILE = 16


cdef class GramDesign(Design):
    """Takes over `gram`, whose lower triangle is XᵀX in column order.

    The `used` columns of each batch are swapped to the front, so that the
    certificate multiplies by those alone. Rows keep their order.
    """

    cdef object storage
    cdef double* square
    cdef double* zty
    cdef double* packed
    cdef Py_ssize_t* place
    cdef Py_ssize_t* placed
    cdef Py_ssize_t used
    cdef double yty

    def __init__(self, gram, xty, double y_norm, Py_ssize_t rank, penalty, pulse):
        cdef Py_ssize_t p = len(xty), j
        Design.__init__(self, p, y_norm, rank, penalty, pulse)
        self.storage, self.square = gram, <double*>address(gram)
        self.yty = (y_norm * self.y_factor) ** 2
        # Sums of many rows round more.
        self.rounding = min(max(sqrt(rank) / 200, 1), 4)
        # Long enough to multiply at full speed, brief enough for Ctrl-C.
        self.max_batch = max(min(p // 8, 192, <Py_ssize_t>(3e9 / p / p)), 32)
        self.zty = self.doubles(NULL, p)
        self.place = self.indices(NULL, 2 * p)
        self.placed = self.place + p
        cdef const double* given = <const double*>address(xty)
        with nogil:
            for j in range(p):
                self.measure(j, self.square[j * p + j])
                self.zty[j] = given[j] * self.factor[j] * self.y_factor
                self.place[j] = self.placed[j] = j
            self.summarise()
            self.admit(self.place, p)
            self.scale_and_mirror()

    cdef int scale_and_mirror(self) except -1 nogil:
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
            self.pulse.beat()
        return 0

    cdef int gram(self, Py_ssize_t first, double* out, Py_ssize_t ld) except -1 nogil:
        cdef Py_ssize_t p = self.p, j
        for j in range(p):
            copy(p - j, self.square + self.place[j] * p + j, out + j * ld + j)
            if j % 256 == 255:
                self.pulse.beat()
        return 0

    cdef int correlate(
        self, const double* coefs, Py_ssize_t count, double* out, double* rss
    ) except -1 nogil:
        cdef Py_ssize_t p = self.p, i, k
        self.packed = self.doubles(self.packed, p * count)
        self.bring_forward(coefs, count)
        cdef Py_ssize_t used = self.used
        cdef const Py_ssize_t* placed = self.placed
        cdef double* packed = self.packed
        for k in range(count):
            copy(p, self.zty, out + k * p)
            for i in range(used):
                packed[k * used + i] = coefs[k * p + placed[i]]
        gemm(
            self.pulse.team, b"N", b"N", p, count, used, -1, self.square, p, packed,
            used, 1, out, p)
        for k in range(count):
            rss[k] = self.yty - dot(p, coefs + k * p, self.zty)
            rss[k] = max(rss[k] - dot(p, coefs + k * p, out + k * p), 0)
        return 0

    cdef void bring_forward(self, const double* coefs, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t p = self.p, last = p, k
        cdef double* sums = self.packed
        clear(p, sums)
        for k in range(count):
            add_sizes(p, coefs + k * p, sums)
        self.used = 0
        while self.used < last:
            if sums[self.placed[self.used]] != 0:
                self.used += 1
            elif sums[self.placed[last - 1]] == 0:
                last -= 1
            else:
                self.exchange(self.used, last - 1)

    cdef void exchange(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        swap(self.p, self.square + a * self.p, self.square + b * self.p)
        self.placed[a], self.placed[b] = self.placed[b], self.placed[a]
        self.place[self.placed[a]], self.place[self.placed[b]] = a, b

    cdef int correlate_exactly(self, const double* coef, double* out) except -1 nogil:
        cdef Py_ssize_t p = self.p, j
        self.packed = self.doubles(self.packed, p)
        cdef double* low = self.packed
        clear(p, low)
        exact_axpy(p, 1, self.zty, out, low)
        for j in range(p):
            if coef[j] != 0:
                exact_axpy(p, -coef[j], self.square + self.place[j] * p, out, low)
        for j in range(p):
            out[j] += low[j]
        return self.pulse.beat()
