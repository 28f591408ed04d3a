"""The moves that the driver makes: start, step to the next knot, and go back to one.

Each leaves the segment at a knot, with its tied variables gathered and at rest.
"""

from libc.math cimport INFINITY, copysign, fabs, nextafter

from lassopath._kernel import tolerances

cdef double CRAWL = tolerances.CRAWL
cdef Py_ssize_t STALLS = tolerances.STALLS
cdef double NEAR = tolerances.NEAR
cdef double NOISE = tolerances.NOISE
cdef double TIE = tolerances.TIE


cdef class Walker(Owner):
    """After a step, `was_knot` says whether anything happened at the point that it
    left. `stalls` counts the latest steps that barely lowered λ or left no knot.

    An exact path never returns to a pattern of signs, but rounding can lead it round
    and round. `laps` counts returns to that `noted` when `steps` was a power of two.
    """

    def __init__(self, Basis basis):
        self.basis, self.segment, self.design = basis, basis.segment, basis.design
        self.events = Events(basis)
        self.refiner, self.ties = Refiner(self.events), Ties(self.events)
        self.most_stalls = tolerances.MOST_STALLS

    cdef bint is_stuck(self) noexcept nogil:
        return self.stalls + self.laps > self.most_stalls * (self.design.size + 25)

    cdef int enter_free(self) except -1 nogil:
        """Activate the variables with neither a penalty nor a bound."""
        cdef Py_ssize_t slot
        for slot in range(self.design.size if self.design.columns.given_weight else 0):
            if self.design.weight[slot] or self.segment.active[slot]:
                continue
            if -self.design.lower[slot] == self.design.upper[slot] == INFINITY:
                if self.segment.active_count < self.design.columns.max_rank:
                    if self.basis.distance(slot) > 0:
                        self.basis.enter(slot, 0)
        return 0

    cdef bint start(self) except -1 nogil:
        """Fit the unpenalised variables and go to λmax; return False on failure."""
        self.segment.extend(0)
        self.basis.reset()
        self.events.full_rank, self.refiner.apart_count = False, 0
        self.segment.lam = self.events.resolution = self.stalls = 0
        self.laps = self.steps = 0
        if self.design.columns.given_weight:
            self.enter_free()
            self.ties.tie_unpenalised()
            if not self.ties.resolve():
                return False
        if self.segment.active_count:
            self.events.polisher.polish_target()
        self.events.find_first()
        if self.segment.lam / self.design.response.factor == INFINITY:
            with gil:
                raise ValueError("λmax overflows: a penalty weight is too small")
        self.segment.survey()
        self.ties.count, self.departed = 0, False
        self.ties.gather(TIE, True)
        self.ties.departures = 0
        return True

    cdef bint resume(self, Record record, bint rebuild) except -1 nogil:
        """Go to the last recorded knot; return False if its support is dependent."""
        cdef Py_ssize_t last = record.count - 1
        self.ties.count = self.ties.departures = self.refiner.apart_count = 0
        self.departed, self.events.slot = record.has_departure[last], -1
        if rebuild:
            self.events.resolution = self.stalls = self.laps = self.steps = 0
        if not self.adopt_support(record, rebuild):
            return False
        self.enter_free()
        if self.basis.drifts:
            self.events.polisher.recompute(self.segment.target, 0, False)
            self.events.polisher.correct(self.segment.target)
            self.basis.stale = True
        self.basis.update()
        self.events.polisher.recompute(
            self.segment.state, self.segment.lam, not self.basis.drifts)
        self.segment.survey()
        if rebuild or not self.basis.drifts or self.refiner.is_ambiguous():
            self.refiner.refine_state()
        # The knot's own error is all that tells its tied variables from their edges.
        # Its moving coefficients are on record, so none of them may be tied.
        self.ties.gather(TIE + min(2 * record.errors[last], TIE), False)
        return True

    cdef bint adopt_support(self, Record record, bint rebuild) except -1 nogil:
        """Set the coefficients of the last recorded knot, and its active set."""
        cdef Py_ssize_t m = self.design.size, slot
        self.coef = self.doubles(self.coef, 2 * m)
        cdef double* coef = self.coef
        cdef double* sign = coef + m  # 0 for a variable at rest
        self.segment.lam = record.read(record.count - 1, self.design, coef)
        for slot in range(m):
            sign[slot] = copysign(coef[slot] != 0, coef[slot])
            if not self.design.lower[slot] < coef[slot] < self.design.upper[slot]:
                sign[slot] = 0
            elif record.entries and self.design.weight[slot]:
                sign[slot] = record.entry_sign(self.design.member[slot])
            # A basis cannot move a variable from one rest straight to another.
            if not (rebuild or sign[slot] or self.segment.active[slot]):
                rebuild = self.segment.rest[slot] != coef[slot]
        if rebuild:
            self.segment.extend(0)
            for slot in range(m):
                self.segment.rest_at(slot, 0 if sign[slot] else coef[slot])
            self.basis.reset()
        for slot in range(m):
            if self.segment.active[slot] and not sign[slot]:
                self.basis.leave(slot, coef[slot])
        for slot in range(m):
            if sign[slot]:
                if not self.segment.active[slot]:
                    if self.basis.drifts and self.basis.distance(slot) == 0:
                        return False
                    self.basis.enter(slot, sign[slot])
                self.segment.orient(slot, sign[slot])
                self.segment.state[slot] = coef[slot]
        return True

    cdef bint reaches(self, double lowest) noexcept nogil:
        """Tell whether the next event is below λ = `lowest`, or tied with it."""
        if self.events.slot < 0:
            return True
        cdef double lam = self.segment.lam / (1 + self.events.odds)
        if lam > lowest * (1 + NEAR):
            return False
        cdef double speed = fabs(self.segment.speed(self.events.slot))
        return lam <= lowest * (1 + TIE * self.segment.state_scale / speed)

    cdef bint completes_the_rank(self) noexcept nogil:
        """Tell whether the next event shows the rows to be clearly independent."""
        if self.events.slot < 0 or self.segment.active[self.events.slot]:
            return False
        return self.segment.active_count + 1 == self.design.columns.max_rank

    cdef double resolution(self) noexcept nogil:
        """Return the λ at which the coefficients must stay, or 0.

        Going on without a column that was passed over would only inflate them, unless
        nothing else is left to happen.
        """
        cdef double lam = self.events.resolution
        if lam == 0 or (self.events.slot < 0 and lam < NEAR * self.segment.lam):
            return 0
        cdef double unseen = NOISE * self.segment.state_scale
        return min(lam, unseen / self.design.columns.greatest_weight)

    cdef int step(self, Goal goal) except -1 nogil:
        """Go to the next knot, or to the goal if that comes first."""
        cdef double lam = self.segment.lam
        cdef bint stalled = self.stalls > STALLS and not self.was_knot
        self.steps += 1
        self.laps += self.segment.pattern == self.noted
        if self.steps & (self.steps - 1) == 0:
            self.noted = self.segment.pattern
        self.events.find_next(INFINITY, stalled)
        if self.events.resolution and self.completes_the_rank():
            self.events.full_rank = self.basis.stale = True
            self.events.resolution = 0
            self.events.find_next(INFINITY, stalled)
        goal.look_ahead(self.events.odds)
        cdef double resolution = self.resolution()
        if resolution > goal.lam and self.reaches(resolution):
            self.segment.step_to(min(resolution, lam))
            if goal.odds < INFINITY:  # the fit goes no further, so it meets no goal
                goal.lam, goal.odds = 0, INFINITY
            return self.stop_at(goal.lam, lam)
        if goal.odds < self.events.odds * (1 - TIE):
            self.segment.step(goal.odds)
            return self.stop_at(goal.lam, lam)
        if goal.odds < INFINITY or (
            fabs(lam / (1 + self.events.odds) - goal.lam) < CRAWL * goal.lam
        ):
            # On a steep segment, the last bit of λ would carry a state past its edge.
            self.segment.step(self.events.odds)
            self.segment.lam = goal.lam
        elif self.reaches(goal.lam):
            self.segment.step_to(goal.lam)
            self.events.slot = -1
        else:
            self.segment.step(self.events.odds)
        if self.segment.lam and (self.always_refine or self.refiner.is_ambiguous()):
            self.refiner.refine(goal.lam, lam)
        # Distinct knots can round to one λ; an ulp is nothing to the backward error.
        if self.segment.lam >= lam:
            self.segment.lam = nextafter(lam, 0)
        return self.arrive(lam)

    cdef int stop_at(self, double lam, double above) except -1 nogil:
        """End the walk with the state as it is."""
        self.segment.lam, self.segment.near_count, self.events.slot = lam, 0, -1
        return self.arrive(above)

    cdef int arrive(self, double above) except -1 nogil:
        self.ties.gather(TIE, True)
        self.was_knot = self.ties.arrivals or self.departed
        self.departed, self.ties.departures = self.ties.departures > 0, 0
        cdef bint gained = self.was_knot and self.segment.lam < above * (1 - CRAWL)
        self.stalls = 0 if gained else self.stalls + 1
        return 0
