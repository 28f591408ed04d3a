"""Who goes on from a knot.

The tied variables are the zero coefficients whose correlation is on its bound. The
next target is least squares in which the nonzero coefficients are free and the tied
ones keep their correlation's sign. That is the method of Lawson and Hanson; with
one tied variable it is a single pivot.
"""

from libc.math cimport INFINITY, fabs

from lassopath._kernel.events cimport NOISE, REAL, REFINED


cdef class Ties(Owner):
    """`arrivals` entered at the previous knot; `departures` leave at this one."""

    def __init__(self, Events events):
        self.events, self.basis, self.segment = events, events.basis, events.segment

    cdef int begin(self) except -1 nogil:
        self.tied = <Tied*>self.grow(self.tied, self.segment.design.size * sizeof(Tied))
        self.entered = self.indices(self.entered, self.segment.design.size)
        self.count = 0
        return 0

    cdef int tie(self, Py_ssize_t slot) except -1 nogil:
        cdef double sign = self.segment.side(slot)
        if self.segment.active[slot]:
            sign = self.segment.sign[slot]
            self.basis.leave(slot)
            self.departures += 1
        self.tied[self.count] = Tied(slot, sign, 0, 0)
        self.count += 1
        return 0

    cdef int gather(
        self, Py_ssize_t near, double tolerance, bint may_leave
    ) except -1 nogil:
        """Tie the event's variable, and each near one with no gap to speak of."""
        cdef Py_ssize_t k, slot, entered = 0
        for k in range(self.count):  # note the arrivals, before the list is reused
            if self.segment.active[self.tied[k].slot]:
                self.entered[entered] = self.tied[k].slot
                entered += 1
        self.begin()
        for k in range(near):
            slot = self.segment.found[k]
            if slot != self.events.slot and self.segment.gap(slot) <= tolerance:
                if may_leave or not self.segment.active[slot]:
                    self.tie(slot)
        if self.events.slot >= 0:
            self.tie(self.events.slot)
        self.arrivals = 0
        for slot in self.entered[:entered]:  # one that never left zero made no event
            self.departures -= not self.segment.active[slot]
            self.arrivals += self.segment.active[slot] * self.segment.state[slot] != 0
        return 0

    cdef bint resolve(self) except -1 nogil:
        """Choose the next active set; return False if rounding made it cycle."""
        cdef Py_ssize_t _attempt
        cdef Tied* best
        cdef int verdict
        for _attempt in range(20 * self.count + 20):
            self.basis.update()
            best = self.steepest()
            if best == NULL:
                self.hold_refused()
                return True
            verdict = self.events.judge(best.slot)
            if verdict == NOISE:
                self.segment.target[best.slot] = 0
            elif verdict == REAL:
                self.basis.enter(best.slot, best.sign)
                best.amount = 0
                self.restore_signs(best)
        return False

    cdef void hold_refused(self) noexcept nogil:
        """Keep refused variables on their bound, or they would stop the next step."""
        cdef Tied* each
        for each in self.tied[:self.count]:
            if each.hurdle and not self.segment.active[each.slot]:
                if each.sign * self.segment.target[each.slot] > 0:
                    self.segment.target[each.slot], self.basis.polished = 0, True

    cdef Tied* steepest(self) noexcept nogil:
        """Return the inactive tied variable that would cross its bound fastest."""
        cdef Tied* best = NULL
        cdef Tied* each
        cdef double most = self.events.floor(), speed
        for each in self.tied[:self.count]:
            if not self.segment.active[each.slot]:
                speed = each.sign * self.segment.target[each.slot]
                if speed > most and speed > each.hurdle:
                    best, most = each, speed
        return best

    cdef int restore_signs(self, Tied* newest) except -1 nogil:
        """Go towards the new target, dropping each tied coefficient that hits zero."""
        cdef Tied* each
        cdef Tied* first
        cdef double goal, fall, least, fraction
        cdef int verdict
        while True:
            self.basis.update()
            first, least = NULL, INFINITY
            for each in self.tied[:self.count]:
                if not self.segment.sign[each.slot]:
                    continue
                verdict = self.events.judge(each.slot)
                if verdict == REFINED:
                    verdict = self.events.judge(each.slot)
                goal = each.sign * self.segment.target[each.slot]
                if goal <= 0 or verdict == NOISE:
                    fall = each.amount - min(goal, 0)
                    fraction = each.amount / fall if fall else 0
                    if fraction < least:
                        first, least = each, fraction
            for each in self.tied[:self.count]:
                if self.segment.sign[each.slot]:
                    goal = each.sign * self.segment.target[each.slot]
                    each.amount += min(least, 1) * (goal - each.amount)
                    each.amount = max(each.amount, 0)
            if first == NULL:
                return 0
            # In exact arithmetic the newest variable never leaves at once.
            # Nor does one that is heading away from zero, so both would only cycle.
            goal = first.sign * self.segment.target[first.slot]
            self.basis.leave(first.slot)
            if goal > 0 or (first == newest and least == 0):
                self.basis.update()
                first.hurdle = 4 * max(
                    first.hurdle, fabs(self.segment.target[first.slot]))
