"""Where a path is to end: at a given λ, or where some measure of the fit is met."""

from libc.math cimport INFINITY, fabs, nextafter, sqrt
from libc.stdint cimport int64_t

from lassopath._kernel import tolerances

cdef double RSS_CANCELLED = tolerances.RSS_CANCELLED
cdef double DOUBT = tolerances.DOUBT
cdef double MET = tolerances.MET
cdef double TIE = tolerances.TIE

ctypedef union Ordered:  # positive floats are in the order of their bits
    double value
    int64_t bits


cdef class Goal(Owner):
    """End at λ = `value`. `lam` is the end in scaled units."""

    def __init__(self, double value):
        self.value, self.odds = value, INFINITY

    cdef int begin(self, Segment segment, bint at_first_knot) except -1 nogil:
        """Take up a walk at its first knot, or at one that it has gone back to."""
        self.lam = self.value * segment.design.response.factor
        return 0

    cdef int look_ahead(self, double odds) except -1 nogil:
        """Set `lam` and `odds`, if the goal is met by the event at these odds."""
        return 0

    cdef double excess(self, Record record, Py_ssize_t knot) except? -1 nogil:
        """Return how far a certified knot is past the goal, in tolerances."""
        return 0


cdef class FitGoal(Goal):
    """End at the first point that `is_met`; `lam` is 0 until a segment reaches that.

    A point is given by its odds, since a steep segment has too few λ to tell its points
    apart. The penalty is blended from `l1` at the state and at the target. So is the
    residual, whose three products are `rss`. That of the state is carried on from the
    last event, at odds `taken`, and `measured` on X once most digits have cancelled.
    """

    cdef Segment segment
    cdef double top, taken, measured
    cdef double l1[2]
    cdef double rss[3]
    cdef double* coef

    cdef bint is_met(self, double odds) noexcept nogil:
        return False

    cdef int begin(self, Segment segment, bint at_first_knot) except -1 nogil:
        if segment is not self.segment:
            with gil:
                self.segment = segment
        self.top, self.taken, self.odds = segment.lam, 0, INFINITY
        self.l1[0] = self.l1[1] = self.rss[1] = self.rss[2] = 0
        self.rss[0] = self.measure_rss(segment.state)
        self.lam = self.top * (at_first_knot and self.is_met(0))
        return 0

    cdef int look_ahead(self, double odds) except -1 nogil:
        self.describe_segment(odds)
        self.stop_by(odds)
        return 0

    cdef void stop_by(self, double odds) noexcept nogil:
        """Stop where the goal is first met, if that is no later than `odds`."""
        if self.is_met(odds):
            self.odds = self.first_met(odds)
            self.lam = min(self.top / (1 + self.odds), nextafter(self.top, 0))

    cdef int describe_segment(self, double odds) except -1 nogil:
        cdef const double* weight = self.segment.design.weight
        cdef const double* state = self.segment.state
        cdef const double* target = self.segment.target
        cdef double rss = self.rss_at(self.taken), l1 = 0, rise = 0
        cdef double slope = 0, curve = 0, pull, ridge, change
        cdef Py_ssize_t slot
        self.top, self.taken = self.segment.lam, odds
        for slot in range(self.segment.design.size if self.segment.held_count else 0):
            l1 += weight[slot] * fabs(self.segment.rest[slot])
        for slot in self.segment.active_slots[:self.segment.active_count]:
            pull = weight[slot] * self.segment.sign[slot]
            ridge, change = self.segment.design.ridge[slot], target[slot] - state[slot]
            l1 += pull * state[slot]
            rise += pull * change
            slope += ridge * change * target[slot]
            curve += (self.top * pull - ridge * change) * change
        self.l1[0], self.l1[1] = l1, l1 + rise
        self.rss[0], self.rss[2] = rss, rss - 2 * slope - curve
        self.measured = max(self.measured, rss)  # the largest term since then
        if self.rss[2] < RSS_CANCELLED * self.measured:
            self.rss[2] = self.measure_rss(target)
        self.rss[1] = self.rss[2] + slope
        return 0

    cdef double measure_rss(self, const double* vector) except -1 nogil:
        self.measured = self.segment.design.response.squares
        if self.segment.active_count + self.segment.held_count:
            self.coef = self.doubles(self.coef, self.segment.design.size)
            self.segment.fill_coefs(vector, self.coef)
            self.measured = self.segment.design.measure_rss(self.coef)
        return self.measured

    cdef double l1_at(self, double odds) noexcept nogil:
        return self.l1[0] / (1 + odds) + self.l1[1] / (1 + 1 / odds)

    cdef double rss_at(self, double odds) noexcept nogil:
        cdef double keep = 1 / (1 + odds), add = 1 / (1 + 1 / odds)
        return keep * (keep * self.rss[0] + 2 * add * self.rss[1]) + (
            add * add * self.rss[2])

    cdef double first_met(self, double odds) noexcept nogil:
        """Bisect for the least odds that meet the goal, as these do."""
        cdef Ordered low, high, middle
        low.value, high.value = 0, fabs(odds)
        while high.bits - low.bits > 1:
            middle.bits = low.bits + (high.bits - low.bits) // 2
            if self.is_met(middle.value):
                high = middle
            else:
                low = middle
        return high.value


cdef class L1Norm(FitGoal):
    cdef bint is_met(self, double odds) noexcept nogil:
        return self.l1_at(odds) >= self.value * self.segment.design.response.factor

    cdef double excess(self, Record record, Py_ssize_t knot) except? -1 nogil:
        cdef const double* weight = self.segment.design.columns.weight
        cdef const double* factor = self.segment.design.columns.factor
        cdef double norm = 0
        cdef int64_t at, j
        for at in range(record.starts[knot], record.starts[knot + 1]):
            j = record.features[at]
            norm += weight[j] / factor[j] * fabs(record.values[at])
        return (norm - self.value) / (MET * max(norm, self.value)) if norm else 0


cdef inline bint cancels(double scale, double norm) noexcept nogil:
    """Tell whether a residual has too few digits, unless it is measured on X."""
    return TIE * scale * scale > MET * norm * norm


cdef class ResidualNorm(FitGoal):
    cdef int look_ahead(self, double odds) except -1 nogil:
        self.describe_segment(odds)
        cdef double scale = self.segment.state_scale, rss = self.rss_at(odds)
        cdef double norm = self.value * self.segment.design.response.factor
        if cancels(scale, norm) and rss <= norm * norm + DOUBT * scale * scale:
            self.rss[0] = self.measure_rss(self.segment.state)
            self.taken = 0
            self.describe_segment(odds)
        cdef double fall = self.rss[0] - self.rss[1], rise = self.rss[2] - self.rss[1]
        # With l2, the residual can dip and rise again.
        self.stop_by(min(odds, fall / rise) if fall > 0 and rise > 0 else odds)
        return 0

    cdef bint is_met(self, double odds) noexcept nogil:
        cdef double norm = self.value * self.segment.design.response.factor
        return self.rss_at(odds) <= norm * norm

    cdef double excess(self, Record record, Py_ssize_t knot) except? -1 nogil:
        cdef double scale = record.scale(knot, self.segment.design)
        cdef double norm = sqrt(record.rss[knot])
        if self.segment.design.shared_gram and cancels(scale, norm):
            self.coef = self.doubles(self.coef, self.segment.design.size)
            record.read(knot, self.segment.design, self.coef)
            norm = sqrt(self.segment.design.measure_rss(self.coef))
            norm /= self.segment.design.response.factor
        return (self.value - norm) / (MET * self.value + TIE * scale)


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
        self.describe_segment(odds)
        cdef double first
        # On the way to an exact fit the residual only shrinks, so τ stays as it is.
        if odds == INFINITY and self.rss[2] <= RSS_CANCELLED ** 2 * self.rss[0]:
            self.lam, self.odds = nextafter(self.top, 0), 0
            return 0
        if not self.level and self.is_met(odds):
            first = self.first_met(odds)
            self.level_at = self.top / (1 + first)
            self.level = self.growth * sqrt(self.rss_at(first)) / self.product(first)
        self.stop_by(odds)
        return 0

    cdef double product(self, double odds) noexcept nogil:
        """Return yᵀr."""
        return self.rss_at(odds) + self.top / (1 + odds) * self.l1_at(odds)

    cdef bint is_met(self, double odds) noexcept nogil:
        cdef double residual = sqrt(max(self.rss_at(odds), 0))
        cdef double product = self.product(odds), lam = self.top / (1 + odds)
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
