"""Finding a knot again from the data, where rounding leaves its ties in doubt."""

from libc.math cimport fabs

from lassopath._kernel import tolerances

cdef double DOUBT = tolerances.DOUBT
cdef double NEAR = tolerances.NEAR
cdef double ROUNDED = tolerances.ROUNDED
cdef double TIE = tolerances.TIE


cdef class Refiner(Owner):
    """Each repair keeps its result only if every state stays within its edges.

    The near copy of an active column stays near its edge from knot to knot. `apart`
    lists, in order, those whose gap the last refinement found to be real.
    """

    def __init__(self, Events events):
        self.events, self.basis, self.segment = events, events.basis, events.segment
        self.polisher, self.checkpoint = events.polisher, Checkpoint(events.basis)

    cdef bint is_ambiguous(self) noexcept nogil:
        """Tell whether a near event is too far to merge, yet within rounding."""
        cdef Py_ssize_t slot, k = 0
        cdef double scale = self.segment.state_scale, gap
        for slot in self.segment.near[:self.segment.near_count]:
            gap = 0 if slot == self.events.slot else self.segment.gap(slot)
            if gap > TIE * scale and (self.segment.active[slot] or gap < DOUBT * scale):
                while k < self.apart_count and self.apart[k] < slot:
                    k += 1
                if not (k < self.apart_count and self.apart[k] == slot):
                    return True
                if not self.keeps_apart(slot):
                    return True
        return False

    cdef bint keeps_apart(self, Py_ssize_t slot) noexcept nogil:
        """Tell whether a resting variable is off its edge, and too slow to be due."""
        return not self.segment.active[slot] and self.segment.gap(slot) > max(
            TIE * self.segment.state_scale, NEAR * fabs(self.segment.speed(slot)))

    cdef bint is_feasible(self) noexcept nogil:
        cdef double limit = -TIE * self.segment.scale(self.segment.state)
        cdef Py_ssize_t slot
        for slot in range(self.basis.design.size):
            if not self.segment.gap(slot) >= limit:
                return False
        return True

    cdef int refine(self, double lowest, double highest) except -1 nogil:
        """Refine the point just reached, whose λ must stay between the limits."""
        cdef Py_ssize_t slot
        if self.events.slot < 0:
            self.refine_state()
        else:
            self.refine_knot(lowest, highest)
        self.settle_among(lowest)
        self.merge_departures()
        self.segment.survey()
        self.apart = self.indices(self.apart, self.segment.near_count | 63)
        self.apart_count = 0
        for slot in self.segment.near[:self.segment.near_count]:
            self.apart[self.apart_count] = slot
            self.apart_count += self.keeps_apart(slot)
        return 0

    cdef int refine_state(self) except -1 nogil:
        """Shed the error that the state has inherited."""
        cdef double limit = 2 * self.segment.state_scale  # beyond, it is another point
        self.checkpoint.save()
        self.polisher.polish(self.segment.state, self.segment.lam)
        if not (self.is_feasible() and self.segment.scale(self.segment.state) < limit):
            self.checkpoint.restore()
        self.segment.survey()
        return 0

    cdef int refine_knot(self, double lowest, double highest) except -1 nogil:
        """Do that, and run the ratio test again, so that λ is refined too."""
        cdef Py_ssize_t slot = self.events.slot, _attempt
        cdef double scale
        self.checkpoint.save()
        self.polisher.polish_target()
        for _attempt in range(3):
            if not self.polisher.polish(self.segment.state, self.segment.lam):
                break
            scale = self.segment.scale(self.segment.state)
            self.events.find_next(TIE * scale / 16, False)
            if self.events.slot < 0 or self.events.odds <= -1:
                break
            self.segment.step(self.events.odds)
            if not lowest < self.segment.lam <= highest:
                break
            if scale < 2 * self.segment.state_scale:  # nothing cancelled
                if self.is_feasible():
                    return 0
                break
        self.checkpoint.restore()
        self.segment.survey()
        self.events.slot = slot
        return 0

    cdef void settle_among(self, double lowest) noexcept nogil:
        """Move on to the last near event that overshoots none by more than rounding.

        A slow variable fixes λ poorly, and would leave the fast ones that it is tied
        with short of their edges. This is Harris's ratio test.
        """
        cdef double allowed = TIE * self.segment.state_scale / 4
        cdef double limit = NEAR, furthest = 0, speed
        cdef Py_ssize_t slot
        for slot in self.segment.near[:self.segment.near_count]:
            speed = self.segment.speed(slot)
            if speed > 0:
                limit = min(limit, (self.segment.gap(slot) + allowed) / speed)
        for slot in self.segment.near[:self.segment.near_count]:
            speed = self.segment.speed(slot)
            if speed > self.basis.floor and self.segment.gap(slot) <= limit * speed:
                furthest = max(furthest, self.segment.gap(slot) / speed)
        if self.segment.lam / (1 + furthest) > lowest:
            self.segment.step(furthest)

    cdef int merge_departures(self) except -1 nogil:
        """Put on its edge each near coefficient that only the data's rounding keeps
        from it. The others are solved again without them."""
        cdef double scale = self.segment.state_scale, gap
        cdef Py_ssize_t count = 0, slot
        cdef bint needed = False
        for slot in self.segment.near[:self.segment.near_count]:
            if self.segment.active[slot]:
                gap = self.segment.gap(slot)
                if gap > TIE * scale:
                    if gap * self.basis.distance(slot) ** 2 > ROUNDED * scale:
                        continue
                    needed = True
                self.segment.near[count] = slot
                count += 1
        if not needed:
            return 0
        self.checkpoint.save()
        for slot in self.segment.near[:count]:
            self.checkpoint.drop(slot, self.segment.edge(slot))
        cdef bint merged = self.polisher.polish(self.segment.state, self.segment.lam)
        merged = merged and self.is_feasible()
        for slot in self.checkpoint.dropped[:self.checkpoint.count]:
            merged &= self.segment.gap(slot) <= TIE * scale
        self.checkpoint.rejoin()
        if not merged:
            self.checkpoint.restore()
        return 0
