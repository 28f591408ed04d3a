"""The forward check: does the path end at least squares?

The certificate scales its errors by the coefficients. So it cannot see a column that
is nearly dependent on the active ones, yet would take away much of the residual r.
Here r is made orthogonal to the active columns, from X itself, and then no column may
have a correlation above NOISE·‖r‖. That makes r the exact least-squares residual for
columns that differ from X's by NOISE.
"""

from libc.math cimport fabs, sqrt

from lassopath._kernel.support.memory cimport clear
from lassopath._kernel.support.vector cimport side_of

from lassopath._kernel import tolerances

cdef double CHEAP_QR = tolerances.CHEAP_QR
cdef double DOUBT = tolerances.DOUBT
cdef double EPS = tolerances.EPS
cdef double NOISE = tolerances.NOISE
cdef double EXCESS = tolerances.EXCESS


cdef class Finish(Owner):
    def __init__(self, Basis basis):
        self.basis, self.segment, self.design = basis, basis.segment, basis.design

    cdef bint reaches_least_squares(self) except -1 nogil:
        """Judge the state at λ = 0, and refine it if that lowers the residual."""
        cdef Py_ssize_t m = self.design.size, slot, k
        cdef double scale = self.segment.scale(self.segment.state)
        self.coef = self.doubles(self.coef, 3 * m)
        self.error, self.change = self.coef + m, self.coef + 2 * m
        self.segment.fill_coefs(self.segment.state, self.coef)
        if self.design.columns.is_squared or self.design.columns.l2:
            return True  # there is no X, or a ridge keeps its columns apart
        if self.is_plain(scale):
            return True
        cdef double before = self.design.measure_rss(self.coef)
        cdef double floor = (NOISE * scale) ** 2
        if before <= floor or self.all_but_interpolates(before):
            return True
        for k in range(self.segment.active_count - 1, -1, -1):
            slot = self.segment.active_slots[k]
            if self.coef[slot] == self.segment.home(slot):  # it must stay exactly there
                self.basis.leave(slot, self.coef[slot])
        cdef double rss = self.orthogonalise(before, floor)
        if 0 <= rss < (1 - EXCESS) * before:
            if not self.basis.drifts:  # QR's own solution is better than this one
                return False
            for slot in self.segment.active_slots[:self.segment.active_count]:
                self.segment.state[slot] = self.coef[slot]
        return rss >= 0 and (rss <= floor or self.none_would_gain(NOISE * sqrt(rss)))

    cdef bint all_but_interpolates(self, double rss) noexcept nogil:
        """Tell whether a large fit lacks one dimension, and R² is 1 to the last bit.

        Columns that were centred and then rounded have that dimension from rounding
        alone. Following it would take hundreds of knots by QR on every column.
        """
        cdef double rows = self.design.columns.rows
        return (
            self.segment.active_count + 1 == rows
            and rss <= EPS * self.design.response.squares
            and rows * rows * self.design.p > CHEAP_QR)

    cdef bint is_plain(self, double scale) except -1 nogil:
        """Tell whether the certificate's own bound leaves nothing to check."""
        cdef double least = 1, rss
        cdef Py_ssize_t slot
        if self.design.size < self.design.p:
            return False
        for slot in range(self.design.size):
            if self.segment.active[slot]:
                least = min(least, self.basis.distance(slot))
            elif self.design.norm[slot] and self.segment.gap(slot) <= DOUBT * scale:
                return False
        self.design.correlate(self.coef, 1, self.error, &rss)
        return (NOISE * scale / least) ** 2 <= EXCESS * (rss - NOISE * scale * scale)

    cdef double orthogonalise(self, double rss, double floor) except -2 nogil:
        """Correct `coef` and the residual; return its square, or −1 on failure."""
        cdef Py_ssize_t m = self.design.size, count = self.segment.active_count, k, slot
        cdef Py_ssize_t _attempt
        cdef const double* factor = self.design.columns.factor
        cdef double worst
        self.products = self.doubles(self.products, self.design.p)
        for _attempt in range(6):
            if rss <= floor:
                return rss
            for k in range(count):
                self.design.listed[k] = self.design.member[self.segment.active_slots[k]]
            self.design.matrix.correlate(
                self.design.listed, count, self.design.rows_residual, 1, self.products,
                self.design.scratch, self.design.pulse)
            clear(m, self.error)
            worst = 0
            for k in range(count):
                slot = self.segment.active_slots[k]
                self.error[slot] = self.products[k] * factor[self.design.listed[k]]
                worst = max(worst, fabs(self.error[slot]))
            if worst <= NOISE / 8 * sqrt(rss):
                return rss
            self.basis.correction(self.error, self.change)
            for slot in range(m):
                self.change[slot] *= -self.segment.active[slot]
                self.coef[slot] += self.change[slot]
            rss = self.design.shift_residual(self.change)
        return -1

    cdef bint none_would_gain(self, double limit) except -1 nogil:
        cdef Py_ssize_t j, slot
        cdef double correlation, side
        self.design.matrix.correlate(
            NULL, self.design.p, self.design.rows_residual, 1, self.products,
            self.design.scratch, self.design.pulse)
        for j in range(self.design.p):
            correlation = self.products[j] * self.design.columns.factor[j]
            slot = self.design.slot_of[j]
            side = side_of(correlation, self.design.columns.only_side[j])
            if slot >= 0 and self.segment.rest[slot]:
                side = self.segment.side(slot)
            if side * correlation > limit and j != self.design.response.excluded:
                return False
        return True
