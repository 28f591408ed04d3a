"""What one run asks of the data, whichever way they are stored.

A design joins shared columns to a response. It owns the working set, which is the
columns that the run carries, each in a *slot*, and the memory for their products.
"""

from libc.math cimport INFINITY

from lassopath._kernel.data.matrix cimport SCRATCH
from lassopath._kernel.support.blas cimport dot
from lassopath._kernel.support.memory cimport abstract, clear, copy
from lassopath._kernel.support.vector cimport exact_axpy, exact_dot


class NoRoomForQR(Exception):
    """The run must begin again, on a design with fewer rows."""


cdef class Design(Owner):
    """`member` gives the column in each of `size` slots, and `slot_of` the reverse.

    Memory has `room` for so many columns at once.
    """

    def __init__(self, Columns columns, Response response, Pulse pulse):
        self.columns, self.response, self.pulse = columns, response, pulse
        self.p = self.room = columns.p
        self.slot_of = self.indices(NULL, 2 * self.p)
        self.member = self.slot_of + self.p
        for j in range(self.p):
            self.slot_of[j] = -1

    cdef int begin(self) except -1 nogil:
        """Take up the response as it now is."""
        return abstract()

    cdef int admit(self, const Py_ssize_t* columns, Py_ssize_t count) except -1 nogil:
        """Append columns to the working set."""
        cdef Py_ssize_t room = min((self.size + count) | 255, self.p), j
        self.weight = self.doubles(self.weight, room)
        self.lower = self.doubles(self.lower, room)
        self.upper = self.doubles(self.upper, room)
        self.inverse_norm = self.doubles(self.inverse_norm, room)
        self.norm = self.doubles(self.norm, room)
        self.ridge = self.doubles(self.ridge, room)
        for j in columns[:count]:
            self.member[self.size], self.slot_of[j] = j, self.size
            self.describe(self.size)
            self.size += 1
        return 0

    cdef void describe(self, Py_ssize_t slot) noexcept nogil:
        """Copy what is known of a slot's column, with its bounds in scaled units."""
        cdef Py_ssize_t j = self.member[slot]
        cdef double norm = self.columns.norm[j], lower = -INFINITY, upper = INFINITY
        cdef double unit
        if j == self.response.excluded or (norm == 0 and self.columns.weight[j]):
            lower = upper = 0
        elif self.columns.lower and norm:
            unit = self.response.factor / self.columns.factor[j]
            lower, upper = self.columns.lower[j] * unit, self.columns.upper[j] * unit
        self.lower[slot], self.upper[slot] = lower, upper
        self.bounded |= lower > -INFINITY or upper < INFINITY
        self.weight[slot] = self.columns.weight[j]
        self.inverse_norm[slot] = 1 / norm if norm else 1
        self.norm[slot], self.ridge[slot] = norm, self.columns.ridge[j]

    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil:
        """Put the column of slot `source` in `slot`."""
        self.member[slot] = self.member[source]
        self.slot_of[self.member[slot]] = slot
        self.describe(slot)

    cdef int gram(self, Py_ssize_t first, double* out, Py_ssize_t ld) except -1 nogil:
        """Write rows `first` onward of the lower triangle of ZᵀZ, without ridge."""
        return abstract()

    cdef int correlate(
        self, const double* coefs, Py_ssize_t count, double* out, double* rss
    ) except -1 nogil:
        """Write Zᵀ(y − Zb) and ‖y − Zb‖² for each of `count` vectors b."""
        return abstract()

    cdef int correlate_exactly(self, const double* coef, double* out) except -1 nogil:
        """Add Zᵀ(y − Zb) to `out`, working in twice the precision."""
        return abstract()

    cdef int fetch_rows(self) except -1 nogil:
        """See that `matrix` and the response's y are there."""
        return 0

    cdef double measure_rss(self, const double* coef) except -1 nogil:
        """Put y − Zb in `rows_residual`, from X itself, and return its square."""
        self.fetch_rows()
        self.rows_residual = self.doubles(self.rows_residual, self.matrix.n)
        self.response.write(self.matrix.n, self.rows_residual)
        return self.shift_residual(coef)

    cdef double shift_residual(self, const double* change) except -1 nogil:
        """Do the same for a change in the coefficients that were measured."""
        cdef Py_ssize_t count = 0, slot
        self.scratch = self.doubles(self.scratch, SCRATCH + self.size)
        self.listed = self.indices(self.listed, self.size)
        cdef double* values = self.scratch + SCRATCH
        for slot in range(self.size):
            self.listed[count] = self.member[slot]
            values[count] = change[slot] * self.columns.factor[self.member[slot]]
            count += change[slot] != 0
        self.matrix.subtract(
            self.listed, count, values, self.rows_residual, self.scratch, self.pulse)
        return dot(self.matrix.n, self.rows_residual, self.rows_residual)


cdef class RowDesign(Design):
    """A design that works on rows, and so can leave columns out and feed a QR.

    `correlate` leaves its residuals in `residuals`. A QR of more than `qr_room`
    columns raises `NoRoomForQR`.
    """

    def __init__(self, Columns columns, Matrix matrix, Response response, Pulse pulse):
        Design.__init__(self, columns, response, pulse)
        self.matrix, self.n, self.qr_room = matrix, matrix.n, columns.p
        self.max_batch = max(8, min(128, 2**22 // self.n))
        self.y = self.doubles(NULL, self.n)

    cdef int begin(self) except -1 nogil:
        cdef Py_ssize_t i
        for i in self.member[:self.size]:
            self.slot_of[i] = -1
        self.size = 0
        self.response.write(self.n, self.y)
        return 0

    cdef int correlate(
        self, const double* coefs, Py_ssize_t count, double* out, double* rss
    ) except -1 nogil:
        cdef Py_ssize_t n = self.n, k
        self.residuals = self.doubles(self.residuals, n * count)
        for k in range(count):
            copy(n, self.y, self.residuals + k * n)
        self.subtract_fit(coefs, count, self.residuals)
        for k in range(count):
            rss[k] = dot(n, self.residuals + k * n, self.residuals + k * n)
        self.pulse.beat()
        return self.project(self.residuals, count, out)

    cdef int correlate_exactly(self, const double* coef, double* out) except -1 nogil:
        cdef Py_ssize_t n = self.n, slot
        self.exact_residual = self.doubles(self.exact_residual, 2 * n)
        cdef double* high = self.exact_residual
        cdef double* low = high + n
        copy(n, self.y, high)
        clear(n, low)
        for slot in range(self.size):
            if coef[slot] != 0:
                exact_axpy(n, -coef[slot], self.column(slot), high, low)
        for slot in range(self.size):
            out[slot] = exact_dot(n, out[slot], self.column(slot), high, low)
        return self.pulse.beat()

    cdef const double* column(self, Py_ssize_t slot) noexcept nogil:
        """Return a working column, valid until the next call."""
        return NULL

    cdef int subtract_fit(
        self, const double* coefs, Py_ssize_t count, double* vectors
    ) except -1 nogil:
        """Subtract Zb from each of `count` vectors."""
        return abstract()

    cdef int project(
        self, const double* vectors, Py_ssize_t count, double* out
    ) except -1 nogil:
        """Write Zᵀv over the working set, for each of `count` vectors."""
        return abstract()

    cdef int select(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        """Take the vectors that `project_on` will use."""
        return abstract()

    cdef int project_on(
        self, const Py_ssize_t* columns, Py_ssize_t width, Py_ssize_t first,
        Py_ssize_t count, double* out,
    ) except -1 nogil:
        """Write zⱼᵀv for any columns and `count` vectors, one column at a time."""
        return abstract()

    cdef int aim(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        """Take the unit vectors that `approximate` will use."""
        return abstract()

    cdef void approximate(
        self, Py_ssize_t first, Py_ssize_t width, float* out
    ) noexcept nogil:
        """Write zⱼᵀv/normⱼ, within `approximation_error`, for a `tile` of columns."""
