"""The two halves of a problem: the columns with their penalty, and a response.

The engine sees zⱼ = factorⱼ·xⱼ and factor·y, of about unit norm. The factors are
powers of two, so they round nothing and exact ties stay exact. Units, `normalize`
and the penalty weights all end up in `weight`. The ridge term gives each column a
private extra row, whose square is `ridge`.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from numpy import empty

from lassopath._kernel.support.memory cimport address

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


cdef class Columns(Owner):
    """Prepared once and never changed, so that responses and threads can share them.

    `rows` bounds the rank of X. `only_side` is the one sign that a coefficient may
    take, or 0. Each subclass has a method ``design(response, pulse)``.
    """

    def __init__(self, Py_ssize_t p, Py_ssize_t rows, penalty):
        self.p, self.rows, self.penalty, self.rounding = p, rows, penalty, 1
        weights, self.normalize, self.l2, lower, upper, self.least_angle = penalty
        self.given_weight = <const double*>address(weights)
        self.lower = <const double*>address(lower)
        self.upper = <const double*>address(upper)
        self.max_rank = p if self.l2 else min(rows, p)
        self.lengths = empty(p)
        self.length = <double*>address(self.lengths)
        self.factor = self.doubles(NULL, 5 * p)
        self.norm = self.factor + p
        self.weight = self.norm + p
        self.ridge = self.weight + p
        self.only_side = self.ridge + p

    cdef void measure(self, Py_ssize_t j, double squares) noexcept nogil:
        """Set up column j, given ‖xⱼ‖². An excluded column becomes a zero one."""
        cdef double length = sqrt(squares), unit = length if self.normalize else 1
        cdef double weight = self.given_weight[j] if self.given_weight else 1
        cdef bint rises = self.upper == NULL or self.upper[j] > 0
        cdef bint falls = self.lower == NULL or self.lower[j] < 0
        self.length[j], self.only_side[j] = length, rises - falls
        if not (rises or falls):
            weight = INFINITY
        if not SMALLEST_NORM <= length <= LARGEST_NORM or weight == INFINITY:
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

    cdef void measure_all(self, const double* squares) noexcept nogil:
        cdef Py_ssize_t j
        for j in range(self.p):
            self.measure(j, squares[j])
        self.summarise()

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


cdef class Response:
    """y and Xᵀy, unscaled; either is NULL if the design does without it.

    `norm` and `squares` are scaled. This response may not use column `excluded`.
    """

    def __init__(self, y=None, double norm=0, xty=None):
        self.arrays, self.excluded = (y, xty), -1
        self.point_at(<const double*>address(y), <const double*>address(xty), norm)

    cdef void point_at(
        self, const double* y, const double* xty, double norm
    ) noexcept nogil:
        self.y, self.xty = y, xty
        self.factor = unit_factor(norm) if norm else 1
        self.norm = norm * self.factor if norm else 1
        self.squares = self.norm * self.norm if norm else 0

    cdef void write(self, Py_ssize_t n, double* out) noexcept nogil:
        """Write y in scaled units."""
        cdef Py_ssize_t i
        for i in range(n):
            out[i] = self.y[i] * self.factor
