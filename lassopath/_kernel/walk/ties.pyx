"""Who goes on from a knot.

The tied variables are the resting ones whose correlation is on an edge. The next
target is least squares in which the active coefficients are free, and each tied one
may move only the way that its correlation pulls. That is the method of Lawson and
Hanson; with one tied variable it is a single pivot.
"""

from libc.math cimport INFINITY, copysign, fabs

from lassopath._kernel.walk.events cimport NOISE, REAL

from lassopath._kernel import tolerances


cdef class Ties(Owner):
    """`arrivals` began to move at the previous knot; `departures` stop at this one."""

    def __init__(self, Events events):
        self.events, self.basis, self.segment = events, events.basis, events.segment
        self.most_pivots = tolerances.MOST_PIVOTS

    cdef int begin(self) except -1 nogil:
        """Start a new list, and keep the last one as `earlier`."""
        cdef size_t size = (self.basis.design.size | 63) * sizeof(Tied)
        self.tied, self.earlier = <Tied*>self.grow(self.earlier, size), self.tied
        self.count = 0
        return 0

    cdef int tie(self, Py_ssize_t slot) except -1 nogil:
        if self.segment.active[slot]:
            self.departures += 1
            self.basis.leave(slot, self.segment.edge(slot))
        cdef double side = self.segment.side(slot), rest = self.segment.rest[slot]
        cdef bint either_way = self.basis.design.columns.least_angle
        either_way |= self.segment.low[slot] == self.segment.high[slot]
        self.tied[self.count] = Tied(
            slot, side, rest, -INFINITY if side < 0 or either_way else rest,
            INFINITY if side > 0 or either_way else rest, rest, False)
        self.count += 1
        return 0

    cdef int tie_unpenalised(self) except -1 nogil:
        """Pose least squares within bounds, which is the solution above λmax."""
        cdef Py_ssize_t slot
        self.begin()
        for slot in range(self.basis.design.size):
            if self.basis.design.weight[slot] == 0 and not self.segment.active[slot]:
                self.tied[self.count] = Tied(
                    slot, 0, 0, self.basis.design.lower[slot],
                    self.basis.design.upper[slot], 0, False)
                self.count += 1
        return 0

    cdef int gather(self, double tolerance, bint may_leave) except -1 nogil:
        """Tie the event's variable, and each near one with no gap to speak of."""
        cdef Py_ssize_t entered = 0, slot
        cdef Tied* each
        for each in self.tied[:self.count]:
            self.tied[entered] = each[0]
            entered += self.segment.active[each.slot] != 0
        self.begin()
        tolerance *= self.segment.state_scale
        for slot in self.segment.near[:self.segment.near_count]:
            if slot != self.events.slot and self.segment.gap(slot) <= tolerance:
                if may_leave or not self.segment.active[slot]:
                    self.tie(slot)
        if self.events.slot >= 0:
            self.tie(self.events.slot)
        self.arrivals = 0
        for each in self.earlier[:entered]:  # one that never moved made no event
            if self.segment.coefficient(each.slot) != each.start:
                self.arrivals += 1
            else:
                self.departures -= not self.segment.active[each.slot]
        return 0

    cdef bint resolve(self) except -1 nogil:
        """Choose the next active set; return False if rounding made it cycle."""
        cdef Py_ssize_t _attempt
        cdef Tied* each
        cdef double rest
        cdef int verdict
        for _attempt in range(self.most_pivots * (self.count + 1)):
            self.basis.update()
            each = self.steepest()
            if each == NULL:
                return True
            verdict = NOISE if each.refused else self.events.judge(each.slot)
            if verdict == NOISE:
                self.segment.let_ride(each.slot)
            elif verdict == REAL:
                each.value = rest = self.segment.rest[each.slot]
                self.basis.enter(each.slot, copysign(1, rest) if rest else each.side)
                self.keep_to_limits()
                # Only rounding can send the newest variable straight back.
                each.refused = not self.segment.active[each.slot] and (
                    self.segment.rest[each.slot] == rest)
        return False

    cdef double push(self, Tied* each) noexcept nogil:
        """Return how fast a resting variable would cross its edge."""
        cdef double target = self.segment.target[each.slot]
        cdef double limit = each.high if target > 0 else each.low
        if self.segment.active[each.slot] or self.segment.rest[each.slot] == limit:
            return 0
        return fabs(target)

    cdef Tied* steepest(self) noexcept nogil:
        """Return the variable with the greatest push, if it has one to speak of."""
        cdef Tied* best = NULL
        cdef Tied* each
        cdef double most = self.events.floor(), push
        for each in self.tied[:self.count]:
            push = self.push(each)
            if push > most:
                best, most = each, push
        return best

    cdef int keep_to_limits(self) except -1 nogil:
        """Go towards the new target, dropping each tied variable that meets a limit."""
        cdef Tied* each
        cdef Tied* first
        cdef double goal, limit, least, fraction, first_limit = 0
        cdef bint noise
        while True:
            self.basis.update()
            first, least = NULL, INFINITY
            for each in self.tied[:self.count]:
                if not self.segment.active[each.slot]:
                    continue
                noise = self.events.is_noise(each.slot)
                goal = self.segment.target[each.slot]
                limit = min(max(goal, each.low), each.high)
                if limit != goal:
                    fraction = (each.value - limit) / (each.value - goal)
                elif noise:
                    limit = self.segment.home(each.slot)
                    fraction = each.value != limit
                    if each.side and limit != each.start:  # it is going a long way
                        continue
                else:
                    continue
                if fraction < least:
                    first, least, first_limit = each, fraction, limit
            for each in self.tied[:self.count]:
                if self.segment.active[each.slot]:
                    goal = self.segment.target[each.slot]
                    each.value += min(least, 1) * (goal - each.value)
                    each.value = min(max(each.value, each.low), each.high)
            if first == NULL:
                return 0
            self.basis.leave(first.slot, first_limit)
