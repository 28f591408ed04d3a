"""Where a path is to end: at a given λ, or where some measure of the fit is met.

On a segment from λ = `top`, with κ = λ/top, the penalty is l1 − κ·l1_rise and the
residual sum of squares is rss + 2κ·slope + κ²·curve.
"""

from libc.math cimport INFINITY, fabs, nextafter, sqrt

from lassopath._kernel import tolerances

cdef double RSS_CANCELLED = tolerances.RSS_CANCELLED
cdef double NOISE = tolerances.NOISE
# The most of another coefficient's error that a debiased estimate may take on. Without
# this limit, near-infrared spectra gave a false discovery in a quarter of the runs.
cdef double MOST_LEAK = 0.5

MEASURES = ("lam", "l1_norm", "residual_norm", "noise_factor")


cdef class Goal(Owner):
    """`lam` is the end in scaled units, and 0 until a segment is seen to reach it.

    "noise_factor" is Zhang and Zhang's rule: go down until λ/‖r‖ is `value`, and on
    until τ = ‖r‖/yᵀr has reached a `level` that is `growth` times what it was there,
    and the leak λ‖y‖/yᵀr is down to `MOST_LEAK`. Once half as many columns as rows
    are active, the leak falls little further, and is not waited for.
    """

    def __init__(self, measure, double value, double growth=1):
        self.measure, self.value, self.growth = MEASURES.index(measure), value, growth

    cdef int begin(self, Segment segment) except -1 nogil:
        """Take up a walk at its first knot, or at one that it has gone back to."""
        if segment is not self.segment:
            with gil:
                self.segment = segment
        self.lam = 0
        if self.measure == LAMBDA:
            self.lam = self.value * segment.design.response.factor
            return 0
        if segment.lam >= self.level_at:
            self.level = 0
        self.top, self.slope, self.curve = segment.lam, 0, 0
        if self.measure != L1_NORM:
            self.rss = self.measure_rss(segment.state)
        if self.measure != NOISE_FACTOR and self.value == 0 and segment.lam:
            self.l1 = self.l1_rise = 0
            self.lam = segment.lam * self.is_met(segment.lam)
        elif self.measure == RESIDUAL_NORM and segment.lam and self.is_met(segment.lam):
            self.lam = segment.lam
        return 0

    cdef int look_ahead(self, double odds) except -1 nogil:
        """Set `lam`, if the goal is met before the event at `odds`."""
        if self.measure == LAMBDA:
            return 0
        cdef double rss = self.rss_at(self.segment.lam), bottom, weight, ridge, change
        cdef Py_ssize_t slot
        self.top, bottom = self.segment.lam, self.segment.lam / (1 + odds)
        self.l1 = self.l1_rise = self.slope = self.curve = 0
        for slot in range(self.segment.design.size if self.segment.held_count else 0):
            self.l1 += self.segment.design.terms.weight[slot] * fabs(self.segment.rest[slot])
        for slot in self.segment.active_slots[:self.segment.active_count]:
            weight = self.segment.design.terms.weight[slot] * self.segment.sign[slot]
            ridge = self.segment.design.ridge[slot]
            change = self.segment.target[slot] - self.segment.state[slot]
            self.l1 += weight * self.segment.target[slot]
            self.l1_rise += weight * change
            self.slope += ridge * change * self.segment.target[slot]
            self.curve += (self.top * weight - ridge * change) * change
        self.rss = rss - 2 * self.slope - self.curve
        if self.measure != L1_NORM and self.rss < RSS_CANCELLED * self.measured:
            self.rss = self.measure_rss(self.segment.target)
        cdef double top = nextafter(self.top, 0)
        if self.measure == NOISE_FACTOR:
            # On the way to an exact fit the residual only shrinks, so τ stays as it is.
            if odds == INFINITY and self.rss <= RSS_CANCELLED * RSS_CANCELLED * rss:
                self.lam = top
                return 0
            if not self.level and self.is_met(bottom):
                top = self.level_at = self.first_met(bottom, top)
                self.level = self.growth * self.noise_factor(top)
        if self.is_met(bottom):
            self.lam = self.first_met(bottom, top)
        return 0

    cdef double measure_rss(self, const double* vector) except -1 nogil:
        self.measured = self.segment.design.response.squares
        if self.segment.active_count + self.segment.held_count:
            self.coef = self.doubles(self.coef, self.segment.design.size)
            self.segment.fill_coefs(vector, self.coef)
            self.measured = self.segment.design.measure_rss(self.coef)
        return self.measured

    cdef double rss_at(self, double lam) noexcept nogil:
        cdef double share = lam / self.top
        return self.rss + share * (2 * self.slope + share * self.curve)

    cdef double noise_factor(self, double lam) noexcept nogil:
        cdef double rss = self.rss_at(lam)
        return sqrt(rss) / (rss + lam * (self.l1 - lam / self.top * self.l1_rise))

    cdef bint is_met(self, double lam) noexcept nogil:
        cdef double value = self.value * self.segment.design.response.factor
        cdef double tau, squares, leak
        cdef bint crowded
        if self.measure == L1_NORM:
            return self.l1 - lam / self.top * self.l1_rise >= value
        if self.measure == RESIDUAL_NORM:
            return self.rss_at(lam) <= value * value
        if self.level:
            tau, squares = self.noise_factor(lam), self.segment.design.response.squares
            leak = lam * tau * sqrt(squares / self.rss_at(lam))
            crowded = 2 * self.segment.active_count >= self.segment.design.matrix.n
            return tau >= self.level and (leak <= MOST_LEAK or crowded)
        return lam * lam <= self.value * self.value * self.rss_at(lam)

    cdef double first_met(self, double low, double high) noexcept nogil:
        """Bisect for the largest λ up to `high` that meets the goal, as `low` does."""
        cdef double middle = high
        while low < middle <= high and high - low > NOISE * NOISE * self.top:
            if self.is_met(middle):
                low = middle
            else:
                high = nextafter(middle, 0)
            middle = high - (high - low) / 2
        return low
