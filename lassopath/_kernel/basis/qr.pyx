"""The careful basis: an updated QR of the active columns.

It does not square the condition number. Under a ridge term, each active column
borrows one of the extra rows below the data.
"""

from libc.math cimport INFINITY, hypot, sqrt

from lassopath._kernel.support.blas cimport dot, gemv, rotate, solve_upper
from lassopath._kernel.support.memory cimport clear, copy
from lassopath._kernel.support.vector cimport blend

from lassopath._kernel import tolerances
from lassopath._kernel.data.design import NoRoomForQR

cdef double NOISE = tolerances.NOISE
cdef double DISTANCE = tolerances.DISTANCE
cdef double CLEAR_DISTANCE = tolerances.CLEAR_DISTANCE
cdef double WELL_CONDITIONED = tolerances.WELL_CONDITIONED


cdef class QR(Basis):
    """Columns are in order of entry. Column `count` holds the slot last `projected`.

    `spread` is the size of that slot's coordinates in the active columns, by which
    their rounding is magnified. The residual is that of y less the held columns.
    """

    def __init__(self, segment):
        Basis.__init__(self, segment)
        self.data = self.design

    cdef int reset(self) except -1 nogil:
        self.count = 0
        self.reserve()
        clear(self.height, self.residual)
        copy(self.data.n, self.data.y, self.residual)
        self.data.subtract_fit(self.segment.rest, 1, self.residual)
        return self.extend(0)

    cdef int extend(self, Py_ssize_t first) except -1 nogil:
        self.projected, self.stale, self.polished = -1, True, False
        return 0

    cdef int reserve(self) except -1 nogil:
        cdef Py_ssize_t old = self.capacity, old_height = self.height, k
        if self.count > self.data.qr_room:
            with gil:
                raise NoRoomForQR
        if self.count < old:
            return 0
        cdef Py_ssize_t new = old + old // 2 + 16
        cdef Py_ssize_t height = self.data.n + (new if self.design.columns.l2 else 0)
        self.capacity, self.height = new, height
        self.q = self.doubles(self.q, height * new)
        self.r = self.doubles(self.r, new * new)
        self.residual = self.doubles(self.residual, height)
        self.qty = self.doubles(self.qty, new)
        self.coordinates = self.doubles(self.coordinates, new)
        self.work = self.doubles(self.work, max(height, new))
        self.ridge_rows = self.indices(self.ridge_rows, new)
        for k in range(self.count - 1, -1, -1):
            copy(old_height, self.q + k * old_height, self.q + k * height)
            clear(height - old_height, self.q + k * height + old_height)
            copy(k + 1, self.r + k * old, self.r + k * new)
        clear(height - old_height, self.residual + old_height)
        for k in range(old, new):
            self.ridge_rows[k] = self.data.n + k
        return 0

    cdef double orthogonalise(self, double* vector, double* coordinates) noexcept nogil:
        """Move a vector's part in the span to `coordinates`; return the rest's norm."""
        cdef Py_ssize_t height = self.height, k = self.count, _attempt
        cdef double before, after = dot(height, vector, vector)
        for _attempt in range(3):
            gemv(b"T", height, k, 1, self.q, height, vector, 0, self.work)
            gemv(b"N", height, k, -1, self.q, height, self.work, 1, vector)
            blend(k, 1, coordinates, 1, self.work)
            before, after = after, dot(height, vector, vector)
            if after >= before / 4:  # little cancelled, so the rest is orthogonal
                break
        return sqrt(after)

    cdef void project(self, Py_ssize_t slot) noexcept nogil:
        cdef Py_ssize_t k = self.count, n = self.data.n
        cdef double* vector = self.q + k * self.height
        cdef double* coordinates = self.r + k * self.capacity
        if self.projected == slot:
            return
        copy(n, self.data.column(slot), vector)
        if self.design.columns.l2:
            clear(self.height - n, vector + n)
            vector[self.ridge_rows[k]] = sqrt(self.design.ridge[slot])
        clear(k, coordinates)
        self.projected = slot
        self.projected_distance = self.orthogonalise(vector, coordinates)
        copy(k, coordinates, self.coordinates)
        solve_upper(b"N", k, self.r, self.capacity, self.coordinates)
        self.spread = sqrt(1 + dot(k, self.coordinates, self.coordinates))

    cdef double distance(self, Py_ssize_t slot) noexcept nogil:
        cdef Py_ssize_t k = self.count
        cdef double* solution = self.coordinates
        if self.segment.active[slot]:
            clear(k, solution)
            solution[self.segment.position(slot)] = 1
            solve_upper(b"T", k, self.r, self.capacity, solution)
            return 1 / sqrt(dot(k, solution, solution))
        self.project(slot)
        if self.projected_distance > DISTANCE * max(self.spread / 8, 1):
            return self.projected_distance
        return 0

    cdef double noise(self, Py_ssize_t slot) noexcept nogil:
        # Rounding y or b changes the correlation only through the column's own
        # direction, of length `distance`. So a column is judged by the fall in the
        # residual that it would bring, however near it is to the others.
        cdef double distance = self.distance(slot), scale = self.target_scale
        cdef double spread = 1 if self.segment.active[slot] else max(self.spread / 8, 1)
        return NOISE * min(self.residual_norm * spread + scale * distance, scale)

    cdef bint resolves(self, Py_ssize_t slot) noexcept nogil:
        # A factor of a Gram matrix resolves no more than the matrix did.
        return not self.design.columns.is_squared and self.distance(slot) > (
            CLEAR_DISTANCE * (1 if self.segment.active[slot] else self.spread))

    cdef int add(self, Py_ssize_t slot) except -1 nogil:
        cdef Py_ssize_t k = self.count
        cdef double* vector = self.q + k * self.height
        self.project(slot)
        blend(self.height, 1 / self.projected_distance, vector, 0, self.residual)
        self.r[k * self.capacity + k] = self.projected_distance
        self.qty[k] = dot(self.height, vector, self.residual)
        blend(self.height, 1, self.residual, -self.qty[k], vector)
        self.count, self.projected = k + 1, -1
        self.shift(slot, -self.segment.rest[slot])
        return self.reserve()

    cdef int remove(self, Py_ssize_t slot, double rest) except -1 nogil:
        cdef Py_ssize_t ld = self.capacity, height = self.height, last = self.count - 1
        cdef Py_ssize_t first = self.segment.position(slot), k
        cdef Py_ssize_t row = self.ridge_rows[first]
        cdef double* corner
        cdef double* column
        cdef double cosine, sine, length
        for k in range(first, last):
            copy(k + 2, self.r + (k + 1) * ld, self.r + k * ld)
            self.ridge_rows[k] = self.ridge_rows[k + 1]
        for k in range(first, last):  # rotate the subdiagonal away
            corner = self.r + k * ld + k
            length = hypot(corner[0], corner[1])
            cosine, sine = corner[0] / length, corner[1] / length
            rotate(last - k, corner, corner + 1, ld, cosine, sine)
            column = self.q + k * height
            rotate(height, column, column + height, 1, cosine, sine)
            rotate(1, self.qty + k, self.qty + k + 1, 1, cosine, sine)
        blend(height, 1, self.residual, self.qty[last], self.q + last * height)
        self.ridge_rows[last], self.count, self.projected = row, last, -1
        if self.design.columns.l2:
            self.residual[row] = 0
            for k in range(last):
                self.q[k * height + row] = 0
        return self.shift(slot, rest)

    cdef int shift(self, Py_ssize_t slot, double rest) except -1 nogil:
        """Take a held column out of y. `solve_target` makes the rest orthogonal."""
        if rest:
            blend(self.data.n, 1, self.residual, -rest, self.data.column(slot))
        return self.design.pulse.count(self.height * (self.count + self.design.size))

    cdef int solve_target(self) except -1 nogil:
        cdef Py_ssize_t k
        self.residual_norm = self.orthogonalise(self.residual, self.qty)
        self.data.project(self.residual, 1, self.segment.target)
        self.subtract_held_ridge()
        copy(self.count, self.qty, self.coordinates)
        solve_upper(b"N", self.count, self.r, self.capacity, self.coordinates)
        for k in range(self.count):
            self.segment.target[self.segment.active_slots[k]] = self.coordinates[k]
        self.target_scale = self.segment.scale(self.segment.target)
        self.floor = NOISE * self.residual_norm
        if self.residual_norm <= NOISE * self.target_scale:
            self.floor = INFINITY
        return 0

    cdef int correction(self, const double* error, double* out) except -1 nogil:
        cdef Py_ssize_t count = self.count, height = self.height, k
        cdef double* solution = self.coordinates
        for k in range(count):
            solution[k] = error[self.segment.active_slots[k]]
        solve_upper(b"T", count, self.r, self.capacity, solution)
        gemv(b"N", height, count, 1, self.q, height, solution, 0, self.work)
        self.data.project(self.work, 1, out)
        solve_upper(b"N", count, self.r, self.capacity, solution)
        for k in range(count):
            out[self.segment.active_slots[k]] = -solution[k]
        return 0

    cdef bint is_well_conditioned(self) noexcept nogil:
        cdef Py_ssize_t k
        for k in range(self.count):
            if self.r[k * self.capacity + k] ** 2 < WELL_CONDITIONED:
                return False
        return True
