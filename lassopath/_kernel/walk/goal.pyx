"""Where a path is to end: at a given λ, or where some measure of the fit is met."""

from libc.math cimport INFINITY, fabs, nextafter, sqrt

from lassopath._kernel import tolerances

cdef double RSS_CANCELLED = tolerances.RSS_CANCELLED
cdef double EPS = tolerances.EPS


cdef class Goal(Owner):
    """End at λ = `value`. `lam` is the end in scaled units."""

    def __init__(self, double value):
        self.value = value

    cdef int begin(self, Segment segment, bint at_first_knot) except -1 nogil:
        """Take up a walk at its first knot, or at one that it has gone back to."""
        self.lam = self.value * segment.design.response.factor
        return 0

    cdef int look_ahead(self, double odds) except -1 nogil:
        """Set `lam`, if the goal is met before the event at `odds`."""
        return 0


cdef class FitGoal(Goal):
    """End at the largest λ that `is_met`; `lam` is 0 until a segment reaches that.

    On a segment from λ = `top`, with κ = λ/top, the penalty is l1 − κ·l1_rise and the
    residual sum of squares is rss + 2κ·slope + κ²·curve. That is carried from segment
    to segment, and `measured` on X again once most of its digits have cancelled.
    """

    cdef Segment segment
    cdef double top, l1, l1_rise, rss, slope, curve, measured
    cdef double* coef

    cdef bint is_met(self, double lam) noexcept nogil:
        return False

    cdef int begin(self, Segment segment, bint at_first_knot) except -1 nogil:
        if segment is not self.segment:
            with gil:
                self.segment = segment
        self.top = segment.lam
        self.l1 = self.l1_rise = self.slope = self.curve = 0
        self.rss = self.measure_rss(segment.state)
        self.lam = self.top * (at_first_knot and self.is_met(self.top))
        return 0

    cdef int look_ahead(self, double odds) except -1 nogil:
        self.describe_segment()
        if self.is_met(self.top / (1 + odds)):
            self.lam = self.first_met(self.top / (1 + odds), self.top)
        return 0

    cdef int describe_segment(self) except -1 nogil:
        cdef const double* weight = self.segment.design.weight
        cdef const double* target = self.segment.target
        cdef double rss = self.rss_at(self.segment.lam), pull, ridge, change
        cdef Py_ssize_t slot
        self.top = self.segment.lam
        self.l1 = self.l1_rise = self.slope = self.curve = 0
        for slot in range(self.segment.design.size if self.segment.held_count else 0):
            self.l1 += weight[slot] * fabs(self.segment.rest[slot])
        for slot in self.segment.active_slots[:self.segment.active_count]:
            pull = weight[slot] * self.segment.sign[slot]
            ridge = self.segment.design.ridge[slot]
            change = target[slot] - self.segment.state[slot]
            self.l1 += pull * target[slot]
            self.l1_rise += pull * change
            self.slope += ridge * change * target[slot]
            self.curve += (self.top * pull - ridge * change) * change
        self.rss = rss - 2 * self.slope - self.curve
        self.measured = max(self.measured, rss)  # the largest term since then
        if self.rss < RSS_CANCELLED * self.measured:
            self.rss = self.measure_rss(target)
        return 0

    cdef double measure_rss(self, const double* vector) except -1 nogil:
        self.measured = self.segment.design.response.squares
        if self.segment.active_count + self.segment.held_count:
            self.coef = self.doubles(self.coef, self.segment.design.size)
            self.segment.fill_coefs(vector, self.coef)
            self.measured = self.segment.design.measure_rss(self.coef)
        return self.measured

    cdef double l1_at(self, double lam) noexcept nogil:
        return self.l1 - lam / self.top * self.l1_rise

    cdef double rss_at(self, double lam) noexcept nogil:
        cdef double share = lam / self.top
        return self.rss + share * (2 * self.slope + share * self.curve)

    cdef double first_met(self, double low, double high) noexcept nogil:
        """Bisect for the largest λ below `high` that meets the goal, as `low` does."""
        cdef double middle = (low + high) / 2
        while low < middle < high and high > EPS * EPS * self.top:
            if self.is_met(middle):
                low = middle
            else:
                high = middle
            middle = (low + high) / 2
        return min(low, nextafter(self.top, 0))


cdef class L1Norm(FitGoal):
    cdef bint is_met(self, double lam) noexcept nogil:
        return self.l1_at(lam) >= self.value * self.segment.design.response.factor


cdef class ResidualNorm(FitGoal):
    cdef int look_ahead(self, double odds) except -1 nogil:
        self.describe_segment()
        cdef double bottom = self.top / (1 + odds)
        if 0 < -self.slope < self.curve:  # with l2, the residual can dip and rise again
            bottom = max(bottom, -self.top * self.slope / self.curve)
        if self.is_met(bottom):
            self.lam = self.first_met(bottom, self.top)
        return 0

    cdef bint is_met(self, double lam) noexcept nogil:
        cdef double norm = self.value * self.segment.design.response.factor
        return self.rss_at(lam) <= norm * norm


cdef class NoiseFactor(FitGoal):
    """Zhang and Zhang's rule, for one column's path on the others.

    Go down until λ/‖r‖ is `value`, which it is `level_at`. Go on until τ = ‖r‖/yᵀr has
    reached a `level` that is `growth` times what it was there, and the leak λ‖y‖/yᵀr is
    down to `most_leak`. Once half as many columns as rows are active, the leak falls
    little further, and is not waited for.
    """

    cdef double growth, most_leak, level, level_at

    def __init__(self, double value, double growth, double most_leak):
        self.value, self.growth, self.most_leak = value, growth, most_leak

    cdef int begin(self, Segment segment, bint at_first_knot) except -1 nogil:
        if at_first_knot or segment.lam > self.level_at:
            self.level = 0
        return FitGoal.begin(self, segment, False)

    cdef int look_ahead(self, double odds) except -1 nogil:
        self.describe_segment()
        cdef double top = self.top, bottom = top / (1 + odds)
        # On the way to an exact fit the residual only shrinks, so τ stays as it is.
        if odds == INFINITY and self.rss <= RSS_CANCELLED ** 2 * self.rss_at(top):
            self.lam = nextafter(top, 0)
            return 0
        if not self.level and self.is_met(bottom):
            top = self.level_at = self.first_met(bottom, top)
            self.level = self.growth * sqrt(self.rss_at(top)) / self.product(top)
        if self.is_met(bottom):
            self.lam = self.first_met(bottom, top)
        return 0

    cdef double product(self, double lam) noexcept nogil:
        """Return yᵀr."""
        return self.rss_at(lam) + lam * self.l1_at(lam)

    cdef bint is_met(self, double lam) noexcept nogil:
        cdef double residual = sqrt(max(self.rss_at(lam), 0))
        cdef double product = self.product(lam)
        if not self.level:
            return lam <= self.value * residual
        return residual >= self.level * product and (
            lam * self.segment.design.response.norm <= self.most_leak * product
            or 2 * self.segment.active_count >= self.segment.design.matrix.n)


GOALS = {
    "lam": Goal,
    "l1_norm": L1Norm,
    "residual_norm": ResidualNorm,
    "noise_factor": NoiseFactor,
}
