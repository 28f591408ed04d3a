"""A sparse design, centred without filling it in."""

from libc.float cimport FLT_EPSILON
from libc.stdint cimport int64_t

from lassopath._kernel.data.columns cimport Columns
from lassopath._kernel.data.design cimport RowDesign
from lassopath._kernel.data.matrix cimport Matrix
from lassopath._kernel.support.blas cimport dot
from lassopath._kernel.support.memory cimport address, clear
from lassopath._kernel.support.pulse cimport Pulse
from lassopath._kernel.support.vector cimport LANES, blend, sparse_dots


cdef class SparseMatrix(Matrix):
    """Column j is the stored one minus offsetⱼ times a unit vector, `direction`."""

    cdef object arrays
    cdef const int64_t* starts
    cdef const int* rows
    cdef const double* values
    cdef const double* offset
    cdef const double* direction

    def __init__(self, starts, rows, values, offsets, direction):
        self.arrays = starts, rows, values, offsets, direction
        self.n, self.p = len(direction), len(offsets)
        self.starts = <const int64_t*>address(starts)
        self.rows = <const int*>address(rows)
        self.values = <const double*>address(values)
        self.offset = <const double*>address(offsets)
        self.direction = <const double*>address(direction)

    cdef double add_stored(
        self, Py_ssize_t j, double times, double* vector, Py_ssize_t step
    ) noexcept nogil:
        """Add a multiple of a stored column; return that multiple of its offset."""
        cdef int64_t at
        for at in range(self.starts[j], self.starts[j + 1]):
            vector[self.rows[at] * step] += times * self.values[at]
        return times * self.offset[j]

    cdef int subtract(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* coef,
        double* vector, double* scratch, Pulse pulse,
    ) except -1 nogil:
        cdef double shift = 0
        cdef Py_ssize_t k
        for k in range(width):
            if coef[k] != 0:
                shift -= self.add_stored(listed[k], -coef[k], vector, 1)
        blend(self.n, 1, vector, shift, self.direction)
        return pulse.beat()

    cdef int correlate(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* vectors,
        Py_ssize_t count, double* out, double* scratch, Pulse pulse,
    ) except -1 nogil:
        cdef Py_ssize_t _vector, k, j
        cdef int64_t at
        cdef double along, total
        for _vector in range(count):
            along = dot(self.n, vectors, self.direction)
            for k in range(width):
                j, total = listed[k] if listed else k, 0
                for at in range(self.starts[j], self.starts[j + 1]):
                    total += self.values[at] * vectors[self.rows[at]]
                out[k] = total - along * self.offset[j]
            vectors, out = vectors + self.n, out + width
            pulse.beat()
        return 0


cdef class SparseColumns(Columns):
    cdef SparseMatrix matrix

    def __init__(self, SparseMatrix matrix, squares, rows, penalty):
        Columns.__init__(self, matrix.p, rows, penalty)
        self.matrix = matrix
        self.measure_all(<const double*>address(squares))

    def design(self, response, pulse):
        return SparseDesign(self, response, pulse)


cdef class SparseDesign(RowDesign):
    """Products take LANES vectors at a time, interleaved so that each nonzero reads
    one cache line. Row n of such a group holds the vectors' sums along `direction`.
    """

    cdef SparseMatrix sparse
    cdef const double* factor
    cdef double* scattered
    cdef double* lanes
    cdef double* selected
    cdef double* aimed
    cdef Py_ssize_t aimed_count

    def __init__(self, SparseColumns columns, response, pulse):
        RowDesign.__init__(self, columns, columns.matrix, response, pulse)
        self.sparse, self.factor, self.tile = columns.matrix, columns.factor, 512
        # Products are summed in double precision and rounded once.
        self.approximation_error = FLT_EPSILON
        self.scattered = self.doubles(NULL, self.n)

    cdef void dots(self, Py_ssize_t j, const double* group, double* out) noexcept nogil:
        cdef int64_t at = self.sparse.starts[j], count = self.sparse.starts[j + 1] - at
        cdef int lane
        sparse_dots(count, self.sparse.rows + at, self.sparse.values + at, group, out)
        for lane in range(LANES):
            out[lane] -= self.sparse.offset[j] * group[self.n * LANES + lane]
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
            lane[n * LANES] = dot(n, vectors + k * n, self.sparse.direction)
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
        cdef Py_ssize_t j = self.member[slot]
        clear(self.n, self.scattered)
        cdef double shift = self.sparse.add_stored(j, self.factor[j], self.scattered, 1)
        blend(self.n, 1, self.scattered, -shift, self.sparse.direction)
        return self.scattered

    cdef int gram(self, Py_ssize_t first, double* out, Py_ssize_t ld) except -1 nogil:
        cdef Py_ssize_t n = self.n, count, k, j
        self.lanes = self.doubles(self.lanes, (n + 1) * LANES)
        cdef double* group = self.lanes
        clear((n + 1) * LANES, group)
        while first < self.size:
            count = min(<Py_ssize_t>LANES, self.size - first)
            for k in range(count):
                j = self.member[first + k]
                group[n * LANES + k] = self.sparse.add_stored(
                    j, self.factor[j], group + k, LANES)
            self.multiply(
                self.member, first + count, group, 0, count, out + first, ld, 1)
            for k in range(count):
                j = self.member[first + k]
                self.sparse.add_stored(j, -self.factor[j], group + k, LANES)
            first += count
            self.pulse.beat()
        return 0

    cdef int subtract_fit(
        self, const double* coefs, Py_ssize_t count, double* vectors
    ) except -1 nogil:
        cdef Py_ssize_t m = self.size, k, slot
        cdef double* coef = self.doubles(self.scratch, m)
        self.scratch = coef
        for k in range(count):
            for slot in range(m):
                coef[slot] = coefs[k * m + slot] * self.factor[self.member[slot]]
            self.sparse.subtract(
                self.member, m, coef, vectors + k * self.n, NULL, self.pulse)
        return 0

    cdef int project(
        self, const double* vectors, Py_ssize_t count, double* out
    ) except -1 nogil:
        self.lanes = self.interleave(vectors, count, self.lanes)
        self.multiply(self.member, self.size, self.lanes, 0, count, out, 1, self.size)
        return 0

    cdef int select(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        self.selected = self.interleave(vectors, count, self.selected)
        return 0

    cdef int project_on(
        self, const Py_ssize_t* columns, Py_ssize_t width, Py_ssize_t first,
        Py_ssize_t count, double* out,
    ) except -1 nogil:
        self.multiply(columns, width, self.selected, first, count, out, count, 1)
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
                unit = self.columns.norm[first + k]
                unit = 1 / unit if unit else 0
                for lane in range(min(<Py_ssize_t>LANES, self.aimed_count - done)):
                    out[(done + lane) * width + k] = <float>(products[lane] * unit)
            done += LANES
