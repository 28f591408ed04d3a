"""The moves that the driver makes: start, step to the next knot, and go back to one.

Each leaves the segment at a knot, with its tied variables gathered and inactive.
"""

from libc.math cimport INFINITY, fabs, nextafter

from lassopath._kernel.vector cimport side_of

from lassopath._kernel import tolerances

cdef double EPS = tolerances.EPS
cdef double NOISE = tolerances.NOISE
cdef double NEAR = tolerances.NEAR
cdef double TIE = tolerances.TIE
cdef double SWELL = tolerances.SWELL


cdef class Walker:
    """`crawled` counts the latest steps that barely lowered λ."""

    def __init__(self, Basis basis, bint always_refine):
        self.basis, self.segment, self.design = basis, basis.segment, basis.design
        self.events = Events(basis)
        self.ties = Ties(self.events)
        self.always_refine = always_refine

    cdef int clear(self) except -1 nogil:
        self.segment.extend(0)
        return self.basis.reset()

    cdef int enter_free(self) except -1 nogil:
        cdef Py_ssize_t slot
        for slot in range(self.design.size):
            if self.segment.is_free(slot) and not self.segment.active[slot]:
                if self.segment.active_count < self.design.max_rank:
                    if self.basis.distance(slot) > 0:
                        self.basis.enter(slot, 0)
        return 0

    cdef bint start(self) except -1 nogil:
        """Fit the unpenalised variables and go to λmax; return False on failure."""
        cdef Py_ssize_t slot
        self.clear()
        self.enter_free()
        self.segment.lam = 0
        self.ties.begin()
        for slot in range(self.design.size):  # non-negative least squares
            if self.segment.weight[slot] == 0 and not self.segment.is_free(slot):
                self.ties.tie(slot)
        if not self.ties.resolve():
            return False
        if self.segment.active_count:
            self.events.polisher.polish_target()
        self.events.find_first()
        if self.segment.lam / self.design.y_factor == INFINITY:
            with gil:
                raise ValueError("λmax overflows: a penalty weight is too small")
        self.scale = self.segment.scale(self.segment.state)
        self.ties.begin()
        self.ties.gather(self.segment.near_events(NEAR), TIE * self.scale, True)
        return True

    cdef bint resume(self, Record record, bint rebuild) except -1 nogil:
        """Go to the last recorded knot; return False if its support is dependent."""
        cdef Py_ssize_t m = self.design.size, last = record.count - 1, slot
        self.ties.begin()
        self.ties.departures = 0
        if rebuild:
            self.clear()
        cdef double* coef = self.segment.work
        self.segment.lam = record.read(last, self.design, coef)
        for slot in range(m):
            if self.segment.active[slot] and coef[slot] == 0:
                self.basis.leave(slot)
        for slot in range(m):
            if coef[slot] == 0:
                continue
            if not self.segment.active[slot]:
                if self.basis.drifts and self.basis.distance(slot) == 0:
                    return False
                self.basis.enter(slot, 0)
            self.segment.state[slot] = coef[slot]
            if not self.segment.is_free(slot):
                self.segment.sign[slot] = side_of(coef[slot], -1)
        self.enter_free()
        if self.basis.drifts:
            self.events.polisher.recompute(self.segment.target, 0, False)
            self.events.polisher.correct(self.segment.target)
            self.basis.stale = True
        self.basis.update()
        self.events.polisher.recompute(
            self.segment.state, self.segment.lam, not self.basis.drifts)
        self.scale, self.events.slot = self.segment.scale(self.segment.state), -1
        if rebuild or not self.basis.drifts or self.events.is_ambiguous(
            self.segment.near_events(NEAR), self.scale
        ):
            self.events.refine_state()
        # The knot's own error is all that tells its tied variables from the bound.
        # Its nonzero coefficients are on record, so none of them may be tied.
        cdef double tolerance = (TIE + min(2 * record.errors[last], TIE)) * self.scale
        self.ties.gather(self.segment.near_events(NEAR), tolerance, False)
        return True

    cdef int stay(self, double lowest) except -1 nogil:
        """End the path with the coefficients that it has."""
        self.segment.lam, self.events.slot = lowest, -1
        return self.ties.gather(0, 0, False)

    cdef bint reaches(self, double lowest) noexcept nogil:
        """Tell whether the next event is below λ = `lowest`, or tied with it."""
        if self.events.slot < 0:
            return True
        cdef double speed = fabs(self.segment.target[self.events.slot])
        cdef double window = min(NEAR, TIE * self.scale / speed)
        return self.segment.lam / (1 + self.events.odds) <= lowest * (1 + window)

    cdef int step(self, double lowest) except -1 nogil:
        """Go to the next knot, or to λ = `lowest` if that comes first."""
        cdef double lam = self.segment.lam, previous_scale = self.scale
        self.events.stalled = self.crawled > 3 and not self.ties.arrivals
        self.events.find_next(INFINITY)
        self.events.stalled = False
        cdef double widest_bound = lam * self.design.greatest_weight
        if self.basis.exhausted and widest_bound <= NOISE * self.scale:
            # These coefficients already pass for every smaller λ. Going on without
            # the column passed over would only inflate them.
            return self.stay(lowest)
        if self.reaches(lowest):
            self.segment.step_to(lowest)
            self.events.slot = -1
        else:
            self.segment.step(self.events.odds)
        self.scale = self.segment.scale(self.segment.state)
        cdef Py_ssize_t near = self.segment.near_events(NEAR) if self.segment.lam else 0
        cdef bint doubtful = self.always_refine or previous_scale > SWELL * self.scale
        doubtful = doubtful or self.events.is_ambiguous(near, self.scale)
        if self.segment.lam and doubtful:
            if self.events.slot < 0:
                self.events.refine_state()
            else:
                self.events.refine_knot(lowest, lam)
            self.events.settle_among(self.segment.near_events(NEAR), lowest)
            self.events.merge_departures(self.segment.near_events(NEAR))
            self.scale = self.segment.scale(self.segment.state)
            near = self.segment.near_events(NEAR)
        # Distinct knots can round to one λ; an ulp is nothing to the backward error.
        self.segment.lam = min(self.segment.lam, nextafter(lam, 0))
        self.crawled = (self.crawled + 1) * (self.segment.lam > lam * (1 - 16 * EPS))
        return self.ties.gather(near, TIE * self.scale, True)
