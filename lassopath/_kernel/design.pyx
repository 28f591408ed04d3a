"""What the engine asks of the data, whichever way they are stored.

The engine sees zⱼ = factorⱼ·xⱼ and y_factor·y, of about unit norm. The factors are
powers of two, so they round nothing and exact ties stay exact. Units, `normalize`
and the penalty weights all end up in `weight`. The ridge term gives each column a
private extra row, whose square is `ridge`.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from numpy import empty

from lassopath._kernel.blas cimport dot
from lassopath._kernel.memory cimport address, clear, copy
from lassopath._kernel.vector cimport exact_axpy, exact_dot

from lassopath._kernel import tolerances

cdef double SMALLEST_NORM = tolerances.SMALLEST_NORM
cdef double LARGEST_NORM = tolerances.LARGEST_NORM


cdef inline double unit_factor(double norm) noexcept nogil:
    """Return the power of two that brings a norm between 1/√2 and √2."""
    cdef uint64_t bits
    norm *= sqrt(2)
    memcpy(&bits, &norm, 8)
    bits = (2046 - (bits >> 52)) << 52
    memcpy(&norm, &bits, 8)
    return norm


cdef class Design(Owner):
    """The columns' scales and penalties, and products over the working set."""

    def __init__(self, Py_ssize_t p, double y_norm, Py_ssize_t rank, penalty, pulse):
        self.p, self.pulse, self.rounding = p, pulse, 1
        self.penalty_weights, self.normalize, self.l2, positive = penalty
        self.given_weight = <const double*>address(self.penalty_weights)
        self.lowest_side = 1 if positive else -1
        self.max_rank = p if self.l2 else min(rank, p)
        self.n = rank
        self.y_factor = unit_factor(y_norm) if y_norm else 1
        self.y_norm = y_norm * self.y_factor if y_norm else 1
        self.lengths = empty(p)
        self.length = <double*>address(self.lengths)
        self.factor = self.doubles(NULL, 4 * p)
        self.norm = self.factor + p
        self.weight = self.norm + p
        self.ridge = self.weight + p
        self.slot_of = self.indices(NULL, 2 * p)
        self.member = self.slot_of + p

    cdef void measure(self, Py_ssize_t j, double squares) noexcept nogil:
        """Set up column j, given ‖xⱼ‖². An excluded column becomes a zero one."""
        cdef double length = sqrt(squares), unit = length if self.normalize else 1
        cdef double weight = self.given_weight[j] if self.given_weight else 1
        cdef bint in_range = SMALLEST_NORM <= length <= LARGEST_NORM
        self.length[j], self.slot_of[j] = length, -1
        if not in_range or weight == INFINITY:
            self.factor[j] = self.norm[j] = self.ridge[j] = 0
            self.weight[j] = weight != 0
            return
        if self.l2:
            length = unit * sqrt(squares / unit / unit + self.l2)
        self.factor[j] = unit_factor(length)
        self.norm[j] = length * self.factor[j]
        unit *= self.factor[j]
        self.weight[j] = weight * unit
        self.ridge[j] = self.l2 * unit * unit

    cdef void summarise(self) noexcept nogil:
        """Note the extremes, once every column is measured."""
        cdef Py_ssize_t j
        cdef double least = INFINITY, greatest = 0
        cdef bint extreme = False
        for j in range(self.p):
            extreme |= not SMALLEST_NORM <= self.length[j] <= LARGEST_NORM
            if self.weight[j] and self.norm[j]:
                least = min(least, self.weight[j])
                greatest = max(greatest, self.weight[j])
        self.least_weight, self.greatest_weight = least, greatest
        self.has_extreme_column = extreme

    cdef int admit(self, const Py_ssize_t* columns, Py_ssize_t count) except -1 nogil:
        """Append columns to the working set."""
        cdef Py_ssize_t k
        for k in range(count):
            self.member[self.size] = columns[k]
            self.slot_of[columns[k]] = self.size
            self.size += 1
        return 0

    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil:
        """Put the column of slot `source` in `slot`."""
        self.member[slot] = self.member[source]
        self.slot_of[self.member[slot]] = slot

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


cdef class RowDesign(Design):
    """A design that has its rows, and so has residuals and can feed a QR."""

    def __init__(self, y, Py_ssize_t p, double y_norm, rank, penalty, pulse):
        Design.__init__(self, p, y_norm, rank, penalty, pulse)
        self.n = len(y)
        self.max_batch = max(8, min(128, 2**22 // self.n))
        self.y = self.doubles(NULL, self.n)
        cdef const double* given = <const double*>address(y)
        for i in range(self.n):
            self.y[i] = given[i] * self.y_factor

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

    cdef int project_on(
        self, const Py_ssize_t* columns, Py_ssize_t width, Py_ssize_t first,
        Py_ssize_t count, double* out,
    ) except -1 nogil:
        """Write zⱼᵀr for any columns and `count` residuals, one column at a time."""
        return abstract()

    cdef int aim(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        """Take the unit vectors that `approximate` will use."""
        return abstract()

    cdef void approximate(
        self, Py_ssize_t first, Py_ssize_t width, float* out
    ) noexcept nogil:
        """Write zⱼᵀv/normⱼ, within `approximation_error`, for a `tile` of columns."""
