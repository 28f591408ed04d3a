"""A sparse design, centred without filling it in."""

from libc.float cimport FLT_EPSILON
from libc.stdint cimport int64_t

from lassopath._kernel.blas cimport dot
from lassopath._kernel.design cimport RowDesign
from lassopath._kernel.memory cimport address, clear
from lassopath._kernel.vector cimport LANES, blend, sparse_dots


cdef class SparseDesign(RowDesign):
    """Column j is the stored one minus offsetⱼ times a unit vector, `direction`.

    Products take LANES vectors at a time, interleaved so that each nonzero reads
    one cache line. Row n of such a group holds the vectors' sums along `direction`.
    """

    cdef object arrays
    cdef const int64_t* starts
    cdef const int* rows
    cdef const double* values
    cdef const double* offset
    cdef const double* direction
    cdef double* scattered
    cdef double* lanes
    cdef double* aimed
    cdef Py_ssize_t aimed_count

    def __init__(self, matrix, y, double y_norm, rank, penalty, pulse):
        RowDesign.__init__(self, y, len(matrix.offsets), y_norm, rank, penalty, pulse)
        self.arrays = matrix
        self.starts = <const int64_t*>address(matrix.starts)
        self.rows = <const int*>address(matrix.rows)
        self.values = <const double*>address(matrix.values)
        self.offset = <const double*>address(matrix.offsets)
        self.direction = <const double*>address(matrix.direction)
        self.tile = 512
        # Products are summed in double precision and rounded once.
        self.approximation_error = FLT_EPSILON
        self.scattered = self.doubles(NULL, self.n)
        cdef const double* squares = <const double*>address(matrix.squares)
        for j in range(self.p):
            self.measure(j, squares[j])
        self.summarise()

    cdef void add_stored(
        self, Py_ssize_t j, double times, double* vector, Py_ssize_t step
    ) noexcept nogil:
        cdef int64_t at
        times *= self.factor[j]
        for at in range(self.starts[j], self.starts[j + 1]):
            vector[self.rows[at] * step] += times * self.values[at]

    cdef void dots(self, Py_ssize_t j, const double* group, double* out) noexcept nogil:
        cdef int64_t at = self.starts[j], count = self.starts[j + 1] - at
        cdef int lane
        sparse_dots(count, self.rows + at, self.values + at, group, out)
        for lane in range(LANES):
            out[lane] -= self.offset[j] * group[self.n * LANES + lane]
            out[lane] *= self.factor[j]

    cdef double* interleave(
        self, const double* vectors, Py_ssize_t count, double* old
    ) except NULL nogil:
        cdef Py_ssize_t n = self.n, groups = (count + LANES - 1) // LANES, k, i
        cdef double* out = self.doubles(old, groups * (n + 1) * LANES)
        cdef double* lane
        clear((n + 1) * LANES, out + (groups - 1) * (n + 1) * LANES)
        for k in range(count):
            lane = out + k // LANES * (n + 1) * LANES + k % LANES
            for i in range(n):
                lane[i * LANES] = vectors[k * n + i]
            lane[n * LANES] = dot(n, vectors + k * n, self.direction)
        return out

    cdef void multiply(
        self, const Py_ssize_t* columns, Py_ssize_t width, const double* groups,
        Py_ssize_t first, Py_ssize_t count, double* out, Py_ssize_t column_step,
        Py_ssize_t vector_step,
    ) noexcept nogil:
        """Multiply columns by `count` interleaved vectors, from number `first`."""
        cdef Py_ssize_t group, k, v, at
        cdef double products[LANES]
        for group in range(first // LANES, (first + count + LANES - 1) // LANES):
            for k in range(width):
                self.dots(columns[k], groups + group * (self.n + 1) * LANES, products)
                for v in range(
                    max(first, group * LANES), min(first + count, (group + 1) * LANES)
                ):
                    at = k * column_step + (v - first) * vector_step
                    out[at] = products[v % LANES]

    cdef const double* column(self, Py_ssize_t slot) noexcept nogil:
        cdef Py_ssize_t j = self.member[slot], i
        for i in range(self.n):
            self.scattered[i] = -self.offset[j] * self.factor[j] * self.direction[i]
        self.add_stored(j, 1, self.scattered, 1)
        return self.scattered

    cdef int gram(self, Py_ssize_t first, double* out, Py_ssize_t ld) except -1 nogil:
        cdef Py_ssize_t n = self.n, count, k, j
        self.aimed = self.doubles(self.aimed, (n + 1) * LANES)
        cdef double* group = self.aimed
        clear((n + 1) * LANES, group)
        while first < self.size:
            count = min(<Py_ssize_t>LANES, self.size - first)
            for k in range(count):
                j = self.member[first + k]
                self.add_stored(j, 1, group + k, LANES)
                group[n * LANES + k] = self.offset[j] * self.factor[j]
            self.multiply(
                self.member, first + count, group, 0, count, out + first, ld, 1)
            for k in range(count):
                self.add_stored(self.member[first + k], -1, group + k, LANES)
            first += count
            self.pulse.beat()
        return 0

    cdef int subtract_fit(
        self, const double* coefs, Py_ssize_t count, double* vectors
    ) except -1 nogil:
        cdef Py_ssize_t n = self.n, k, slot, j
        cdef double shift, coef
        for k in range(count):
            shift = 0
            for slot in range(self.size):
                j, coef = self.member[slot], coefs[k * self.size + slot]
                if coef != 0:
                    self.add_stored(j, -coef, vectors + k * n, 1)
                    shift += coef * self.factor[j] * self.offset[j]
            blend(n, 1, vectors + k * n, shift, self.direction)
            self.pulse.beat()
        return 0

    cdef int project(
        self, const double* vectors, Py_ssize_t count, double* out
    ) except -1 nogil:
        self.lanes = self.interleave(vectors, count, self.lanes)
        self.multiply(self.member, self.size, self.lanes, 0, count, out, 1, self.size)
        return 0

    cdef int project_on(
        self, const Py_ssize_t* columns, Py_ssize_t width, Py_ssize_t first,
        Py_ssize_t count, double* out,
    ) except -1 nogil:
        # `correlate` left the residuals interleaved.
        self.multiply(columns, width, self.lanes, first, count, out, count, 1)
        return 0

    cdef int aim(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        self.aimed = self.interleave(vectors, count, self.aimed)
        self.aimed_count = count
        return 0

    cdef void approximate(
        self, Py_ssize_t first, Py_ssize_t width, float* out
    ) noexcept nogil:
        cdef Py_ssize_t done = 0, k, lane
        cdef double products[LANES]
        cdef double unit
        while done < self.aimed_count:
            for k in range(width):
                self.dots(first + k, self.aimed + done * (self.n + 1), products)
                unit = 1 / self.norm[first + k] if self.norm[first + k] else 0
                for lane in range(min(<Py_ssize_t>LANES, self.aimed_count - done)):
                    out[(done + lane) * width + k] = <float>(products[lane] * unit)
            done += LANES
