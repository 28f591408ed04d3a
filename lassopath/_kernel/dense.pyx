"""A dense design: exact copies of the working columns, and a rough one of all."""

from libc.float cimport FLT_EPSILON

from lassopath._kernel.blas cimport dot, gemm, single_products, syrk
from lassopath._kernel.design cimport Design, RowDesign
from lassopath._kernel.matrix cimport Matrix, Window
from lassopath._kernel.memory cimport copy
from lassopath._kernel.vector cimport blend, to_single


cdef class DenseDesign(RowDesign):
    cdef Matrix matrix
    cdef double* working
    cdef double* gathered
    cdef float* rough
    cdef float* aimed
    cdef Py_ssize_t aimed_count, group

    def __init__(self, Matrix matrix, y, double y_norm, rank, penalty, pulse):
        RowDesign.__init__(self, y, matrix.p, y_norm, rank, penalty, pulse)
        self.matrix = matrix
        self.tile = max(16, min(512, 2**17 // self.n // 16 * 16))
        self.group = min(max(16, min(64, 2**15 // self.n)), self.p)
        # An n-term sum of rounded products errs by at most γₙ₊₂, with unit roundoff
        # FLT_EPSILON/2 (Higham). The spare factor covers γ's denominator and underflow.
        self.approximation_error = (self.n + 2) * <double>FLT_EPSILON
        self.gathered = self.doubles(NULL, self.n * self.group)
        self.rough = <float*>self.grow(NULL, self.n * self.p * sizeof(float))
        with nogil:
            self.scan()

    cdef int scan(self) except -1 nogil:
        """Measure every column and make its rough copy, in one pass over X."""
        cdef Py_ssize_t n = self.n, left = 0, width, j
        cdef const double* column
        while left < self.p:
            width = min(self.group, self.p - left)
            self.matrix.read(Window(0, n, left, width, NULL), self.gathered, False)
            for j in range(left, left + width):
                column = self.gathered + (j - left) * n
                self.measure(j, dot(n, column, column))
                to_single(
                    n, column, self.factor[j] / self.norm[j] if self.norm[j] else 0,
                    self.rough + j * n)
            left += width
            self.pulse.beat()
        return 0

    cdef int admit(self, const Py_ssize_t* columns, Py_ssize_t count) except -1 nogil:
        cdef Py_ssize_t n = self.n, k
        self.working = self.doubles(self.working, n * ((self.size + count) | 63))
        cdef double* fresh = self.working + n * self.size
        self.matrix.read(Window(0, n, 0, count, columns), fresh, False)
        for k in range(count):
            blend(n, self.factor[columns[k]], fresh + k * n, 0, self.y)
        return Design.admit(self, columns, count)

    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil:
        Design.move(self, source, slot)
        copy(self.n, self.column(source), self.working + slot * self.n)

    cdef const double* column(self, Py_ssize_t slot) noexcept nogil:
        return self.working + slot * self.n

    cdef int gram(self, Py_ssize_t first, double* out, Py_ssize_t ld) except -1 nogil:
        cdef Py_ssize_t n = self.n, count
        cdef Py_ssize_t most = max(32, <Py_ssize_t>(2e9 / n / max(self.size, 1)))
        cdef const double* fresh
        while first < self.size:
            fresh, count = self.column(first), min(most, self.size - first)
            gemm(
                b"T", b"N", count, first, n, 1, fresh, n, self.working, n, 0,
                out + first, ld)
            syrk(b"T", count, n, 1, fresh, n, 0, out + first * ld + first, ld)
            first += count
            self.pulse.beat()
        return 0

    cdef int subtract_fit(
        self, const double* coefs, Py_ssize_t count, double* vectors
    ) except -1 nogil:
        cdef Py_ssize_t n = self.n, m = self.size
        gemm(b"N", b"N", n, count, m, -1, self.working, n, coefs, m, 1, vectors, n)
        return 0

    cdef int project(
        self, const double* vectors, Py_ssize_t count, double* out
    ) except -1 nogil:
        cdef Py_ssize_t n = self.n, m = self.size
        gemm(b"T", b"N", m, count, n, 1, self.working, n, vectors, n, 0, out, m)
        return 0

    cdef int project_on(
        self, const Py_ssize_t* columns, Py_ssize_t width, Py_ssize_t first,
        Py_ssize_t count, double* out,
    ) except -1 nogil:
        cdef Py_ssize_t n = self.n, done = 0, part, k, i
        while done < width:
            part = min(self.group, width - done)
            self.matrix.read(Window(0, n, 0, part, columns + done), self.gathered, False)
            gemm(
                b"T", b"N", count, part, n, 1, self.residuals + first * n, n,
                self.gathered, n, 0, out + done * count, count)
            done += part
        for k in range(width):
            for i in range(count):
                out[k * count + i] *= self.factor[columns[k]]
        return 0

    cdef int aim(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        self.aimed = <float*>self.grow(self.aimed, self.n * count * sizeof(float))
        self.aimed_count = count
        to_single(self.n * count, vectors, 1, self.aimed)
        return 0

    cdef void approximate(
        self, Py_ssize_t first, Py_ssize_t width, float* out
    ) noexcept nogil:
        single_products(
            width, self.aimed_count, self.n, self.rough + first * self.n, self.aimed, out)
