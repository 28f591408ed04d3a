"""A dense design: exact copies of the working columns, and a rough one of all."""

from libc.float cimport FLT_EPSILON
from libc.math cimport sqrt
from libc.stdint cimport int16_t
from libc.string cimport memset

from lassopath._kernel.data.columns cimport Columns
from lassopath._kernel.data.dense_matrix cimport COLUMNS, DenseMatrix, Window
from lassopath._kernel.data.design cimport Design, RowDesign
from lassopath._kernel.support.blas cimport dot
from lassopath._kernel.support.memory cimport abstract, copy
from lassopath._kernel.support.products cimport gemm, syrk
from lassopath._kernel.support.pulse cimport Pulse
from lassopath._kernel.support.vector cimport ROUGH_ONE, blend, rough_products, to_rough


cdef class DenseColumns(Columns):
    """The rough copy holds unit columns as 16-bit integers, a quarter of X's size."""

    cdef DenseMatrix matrix
    cdef double* gathered
    cdef int16_t* rough
    cdef Py_ssize_t group, padded, scanners, scanned, span

    def __init__(self, DenseMatrix matrix, rows, penalty, Pulse pulse):
        cdef Py_ssize_t n = matrix.n, p = matrix.p
        Columns.__init__(self, p, rows, penalty)
        self.matrix, self.padded = matrix, (n + 31) // 32 * 32
        self.group = min(max(16, min(64, 2**15 // n)), p)
        self.scanners = max(min(pulse.team.size, n * p // 2**19), 1)
        self.gathered = self.doubles(NULL, n * self.group * self.scanners)
        self.rough = <int16_t*>self.grow(NULL, self.padded * p * sizeof(int16_t))
        with nogil:
            self.scan(pulse)
        self.resize(self.gathered, 0)

    def design(self, response, pulse):
        return DenseDesign(self, response, pulse)

    cdef int scan(self, Pulse pulse) except -1 nogil:
        """Measure every column and make its rough copy, in one pass over X."""
        cdef Py_ssize_t most = max(2**24 // self.matrix.n, self.group * self.scanners)
        while self.scanned < self.p:
            self.span = min(most, self.p - self.scanned)
            pulse.team.run(scan_piece, <void*>self, self.scanners)
            self.scanned += self.span
            pulse.beat()
        self.summarise()
        return 0

    cdef void scan_columns(self, Py_ssize_t piece) noexcept nogil:
        cdef Py_ssize_t left = self.scanned + self.span * piece // self.scanners
        cdef Py_ssize_t right = self.scanned + self.span * (piece + 1) // self.scanners
        cdef Py_ssize_t n = self.matrix.n, width, j
        cdef double* gathered = self.gathered + piece * n * self.group
        cdef const double* column
        while left < right:
            width = min(self.group, right - left)
            if self.matrix.stored_column(left) == NULL:
                self.matrix.read(Window(0, n, left, width, NULL), gathered, COLUMNS)
            for j in range(left, left + width):
                column = self.matrix.stored_column(j)
                column = column if column else gathered + (j - left) * n
                self.measure(j, dot(n, column, column))
                self.round(
                    column, self.factor[j] / self.norm[j] if self.norm[j] else 0,
                    self.rough + j * self.padded)
            left += width

    cdef void round(self, const double* x, double unit, int16_t* out) noexcept nogil:
        cdef Py_ssize_t n = self.matrix.n if unit else 0  # a refused one may hold NaN
        memset(out + self.padded - 32, 0, 32 * sizeof(int16_t))
        if not n:
            memset(out, 0, self.padded * sizeof(int16_t))
        to_rough(n, x, unit * ROUGH_ONE, out)


cdef class CopyingDesign(RowDesign):
    """A design that keeps a dense copy of each `working` column."""

    cdef int fetch(
        self, const Py_ssize_t* columns, Py_ssize_t count, double* out
    ) except -1 nogil:
        return abstract()

    cdef int admit(self, const Py_ssize_t* columns, Py_ssize_t count) except -1 nogil:
        cdef Py_ssize_t n = self.n, k
        self.working = self.doubles(self.working, n * ((self.size + count) | 63))
        cdef double* fresh = self.working + n * self.size
        self.fetch(columns, count, fresh)
        for k in range(count):
            blend(n, self.columns.factor[columns[k]], fresh + k * n, 0, self.y)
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
                self.pulse.team, b"T", b"N", count, first, n, 1, fresh, n, self.working,
                n, 0, out + first, ld)
            syrk(
                self.pulse.team, b"T", count, n, 1, fresh, n, 0,
                out + first * ld + first, ld)
            first += count
            self.pulse.beat()
        return 0

    cdef int subtract_fit(
        self, const double* coefs, Py_ssize_t count, double* vectors
    ) except -1 nogil:
        cdef Py_ssize_t n = self.n, m = self.size
        gemm(
            self.pulse.team, b"N", b"N", n, count, m, -1, self.working, n, coefs, m, 1,
            vectors, n)
        return 0

    cdef int project(
        self, const double* vectors, Py_ssize_t count, double* out
    ) except -1 nogil:
        cdef Py_ssize_t n = self.n, m = self.size
        gemm(
            self.pulse.team, b"T", b"N", m, count, n, 1, self.working, n, vectors, n, 0,
            out, m)
        return 0


cdef class DenseDesign(CopyingDesign):
    cdef DenseColumns dense
    cdef double* gathered
    cdef const double* selected
    cdef int16_t* aimed
    cdef Py_ssize_t aimed_count

    def __init__(self, DenseColumns columns, response, pulse):
        RowDesign.__init__(self, columns, columns.matrix, response, pulse)
        self.dense = columns
        self.tile = max(16, min(512, 2**17 // self.n // 16 * 16))
        # Rounding moves each of two unit vectors by at most `moved`. Their product is
        # then exact, until it is stored as a float.
        cdef double moved = 0.51 * sqrt(self.n) / ROUGH_ONE
        self.approximation_error = moved * (2 + moved) + 4 * FLT_EPSILON

    cdef int fetch(
        self, const Py_ssize_t* columns, Py_ssize_t count, double* out
    ) except -1 nogil:
        self.dense.matrix.read(Window(0, self.n, 0, count, columns), out, COLUMNS)
        return 0

    cdef int select(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        self.selected, self.gathered = vectors, self.doubles(
            self.gathered, self.n * self.dense.group)
        return 0

    cdef int project_on(
        self, const Py_ssize_t* columns, Py_ssize_t width, Py_ssize_t first,
        Py_ssize_t count, double* out,
    ) except -1 nogil:
        cdef Py_ssize_t n = self.n, done = 0, part, k, i
        while done < width:
            part = min(self.dense.group, width - done)
            self.dense.matrix.read(
                Window(0, n, 0, part, columns + done), self.gathered, COLUMNS)
            gemm(
                self.pulse.team, b"T", b"N", count, part, n, 1,
                self.selected + first * n, n, self.gathered, n, 0, out + done * count,
                count)
            done += part
        for k in range(width):
            for i in range(count):
                out[k * count + i] *= self.columns.factor[columns[k]]
        return 0

    cdef int aim(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        cdef Py_ssize_t padded = self.dense.padded, k
        cdef Py_ssize_t size = padded * (count + 3) * sizeof(int16_t)
        self.aimed, self.aimed_count = <int16_t*>self.grow(self.aimed, size), count
        memset(self.aimed, 0, size)
        for k in range(count):
            self.dense.round(vectors + k * self.n, 1, self.aimed + k * padded)
        return 0

    cdef void approximate(
        self, Py_ssize_t first, Py_ssize_t width, float* out
    ) noexcept nogil:
        cdef Py_ssize_t padded = self.dense.padded, k
        for k in range(0, self.aimed_count, 4):
            rough_products(
                padded // 32, width, self.dense.rough + first * padded,
                self.aimed + k * padded, out + k * width)


cdef void scan_piece(void* columns, Py_ssize_t piece) noexcept nogil:
    (<DenseColumns>columns).scan_columns(piece)
