"""Where the segment ends: the next event that is not an artefact of rounding."""

from libc.math cimport INFINITY, fabs

from lassopath._kernel.memory cimport copy
from lassopath._kernel.vector cimport event_odds, indices_up_to, side_of

from lassopath._kernel import tolerances

cdef double DOUBT = tolerances.DOUBT
cdef double NEAR = tolerances.NEAR
cdef double ROUNDED = tolerances.ROUNDED
cdef double TIE = tolerances.TIE
cdef double VANISHING = tolerances.VANISHING


cdef class Events(Owner):
    """`slot` has the next event, at `odds`; it is −1 if there is none before λ = 0.

    `stalled` says that events keep coming at once and changing nothing.
    """

    def __init__(self, Basis basis):
        self.basis, self.segment, self.design = basis, basis.segment, basis.design
        self.polisher = Polisher(basis)

    cdef double floor(self) noexcept nogil:
        """Return the target correlation that a variable must exceed to enter."""
        if self.segment.active_count >= self.design.max_rank:
            return INFINITY
        return self.basis.floor

    cdef int judge(self, Py_ssize_t slot) except -1 nogil:
        """Tell whether a variable's target differs from zero.

        An active one is judged by the correlation that it would have if it left.
        """
        cdef double size = fabs(self.segment.target[slot])
        cdef double scale = self.basis.target_scale
        if self.segment.active[slot] and size > VANISHING * scale:
            return REAL
        cdef double distance = self.basis.distance(slot)
        if self.segment.active[slot]:
            size *= 2 * distance * distance  # doubled: what just entered must not leave
        if distance == 0 or self.basis.is_noise(size, distance):
            return NOISE
        if size <= DOUBT * scale and self.basis.drifts and not self.basis.polished:
            self.polisher.polish_target()
            return REFINED
        return REAL

    cdef int find_first(self) except -1 nogil:
        """Start at the target, with λ where the first penalised variable enters."""
        cdef Py_ssize_t slot
        cdef double* target = self.segment.target
        cdef double size, bound
        cdef int verdict = REFINED
        self.basis.update()
        while verdict != REAL:
            self.slot, self.segment.lam = -1, 0
            for slot in range(self.design.size):
                size = side_of(target[slot], self.design.lowest_side) * target[slot]
                if self.segment.weight[slot] and not self.segment.active[slot]:
                    bound = self.segment.lam * self.segment.weight[slot]
                    if size > max(self.floor(), bound):
                        self.slot = slot
                        self.segment.lam = size / self.segment.weight[slot]
            verdict = REAL if self.slot < 0 else self.judge(self.slot)
            if verdict == NOISE:
                target[self.slot] = 0
        copy(self.design.size, target, self.segment.state)
        return 0

    cdef int find_next(self, double lenience) except -1 nogil:
        """Run the ratio test. A variable more than `lenience` past its bound gets
        negative odds."""
        cdef bint cleaned = False
        cdef int verdict
        self.basis.update()
        while True:
            self.odds = event_odds(
                self.design.size, self.segment.state, self.segment.target,
                self.segment.weight, self.segment.sign, self.segment.active,
                self.segment.lam, self.floor(), lenience, self.design.lowest_side,
                self.segment.work)
            self.slot, verdict = -1, NOISE
            if self.odds < INFINITY:
                indices_up_to(
                    self.design.size, self.segment.work, self.odds, self.segment.found)
                self.slot = self.segment.found[0]
                verdict = self.judge(self.slot)
            if self.stalled and self.odds == 0 and self.segment.target[self.slot]:
                self.segment.target[self.slot] = 0
            elif verdict == REAL:
                return 0
            elif verdict == REFINED:
                cleaned = False
            elif self.slot >= 0 and not self.segment.active[self.slot]:
                self.segment.target[self.slot] = 0
                self.design.pulse.beat()
            elif cleaned:
                return 0
            else:
                self.zero_vanishing()
                cleaned = True

    cdef int zero_vanishing(self) except -1 nogil:
        """Aim exactly at zero with each coefficient whose target is only noise.

        The others are solved again without them, which keeps the backward error small.
        """
        cdef Py_ssize_t m = self.design.size, count = 0, slot, k
        cdef int verdict
        self.kept = self.doubles(self.kept, 3 * m)
        self.vanishing = self.indices(self.vanishing, m)
        cdef double* target = self.kept
        cdef double* state = target + m
        cdef double* sign = state + m
        copy(m, self.segment.state, state)
        copy(m, self.segment.sign, sign)
        for slot in range(m):
            if self.segment.active[slot]:
                verdict = self.judge(slot)
                if verdict == REFINED:
                    verdict = self.judge(slot)
                if verdict == NOISE:
                    self.basis.leave(slot)
                    self.basis.update()
                    self.vanishing[count] = slot
                    count += 1
        if count == 0:
            return 0
        copy(m, self.segment.target, target)
        for k in range(count):
            slot = self.vanishing[k]
            self.basis.enter(slot, sign[slot])
            target[slot] = 0
        self.basis.update()
        self.basis.polished = True
        copy(m, target, self.segment.target)
        copy(m, state, self.segment.state)
        return 0

    cdef void settle_among(self, Py_ssize_t near, double lowest) noexcept nogil:
        """Move on to the last near event that overshoots none by more than rounding.

        A slow variable fixes λ poorly, and would leave the fast ones that it is tied
        with short of their bounds. This is Harris's ratio test.
        """
        cdef double allowed = TIE * self.segment.scale(self.segment.state) / 4
        cdef double limit = NEAR, furthest = 0, speed
        cdef Py_ssize_t slot
        for slot in self.segment.found[:near]:
            speed = self.segment.speed(slot)
            if speed > 0:
                limit = min(limit, (self.segment.gap(slot) + allowed) / speed)
        for slot in self.segment.found[:near]:
            speed = self.segment.speed(slot)
            if speed > self.basis.floor and self.segment.gap(slot) <= limit * speed:
                furthest = max(furthest, self.segment.gap(slot) / speed)
        if self.segment.lam / (1 + furthest) > lowest:
            self.segment.step(furthest)

    cdef int merge_departures(self, Py_ssize_t near) except -1 nogil:
        """Zero the near coefficients that only the data's rounding keeps from zero.

        The others are solved again without them. Nothing changes if that fails.
        """
        cdef Py_ssize_t m = self.design.size, count = 0, slot
        cdef double scale = self.segment.scale(self.segment.state), gap
        cdef bint needed = False
        self.vanishing = self.indices(self.vanishing, m)
        for slot in self.segment.found[:near]:
            if self.segment.active[slot]:
                gap = self.segment.gap(slot)
                if gap > TIE * scale:
                    if gap * self.basis.distance(slot) ** 2 > ROUNDED * scale:
                        continue
                    needed = True
                self.vanishing[count] = slot
                count += 1
        if not needed:
            return 0
        self.kept = self.doubles(self.kept, 3 * m)
        cdef double* state = self.kept
        cdef double* sign = state + m
        copy(m, self.segment.state, state)
        copy(m, self.segment.sign, sign)
        for slot in self.vanishing[:count]:
            self.basis.leave(slot)
        cdef bint merged = self.polisher.polish(self.segment.state, self.segment.lam)
        merged = merged and self.is_feasible()
        for slot in self.vanishing[:count]:
            self.basis.enter(slot, sign[slot])
        if not merged:
            copy(m, state, self.segment.state)
        return self.basis.update()

    cdef bint is_ambiguous(self, Py_ssize_t count, double scale) noexcept nogil:
        """Tell whether a near event is too far to merge, yet within rounding."""
        cdef Py_ssize_t k, slot
        cdef double gap
        for k in range(count):
            slot = self.segment.found[k]
            gap = self.segment.gap(slot)
            if slot != self.slot and gap > TIE * scale:
                if self.segment.active[slot] or gap < DOUBT * scale:
                    return True
        return False

    cdef bint is_feasible(self) noexcept nogil:
        cdef double limit = -TIE * self.segment.scale(self.segment.state)
        cdef Py_ssize_t slot
        for slot in range(self.design.size):
            if not self.segment.gap(slot) >= limit:
                return False
        return True

    cdef int refine_state(self) except -1 nogil:
        """Shed the error that the state has inherited, if that keeps it feasible."""
        cdef Py_ssize_t m = self.design.size
        self.saved = self.doubles(self.saved, m)
        copy(m, self.segment.state, self.saved)
        self.polisher.polish(self.segment.state, self.segment.lam)
        if not self.is_feasible():
            copy(m, self.saved, self.segment.state)
        return 0

    cdef int refine_knot(self, double lowest, double highest) except -1 nogil:
        """Find the knot just reached again, λ included, from the data.

        It stays as it was unless the result is feasible and between the limits.
        """
        cdef Py_ssize_t m = self.design.size, slot = self.slot, _attempt
        cdef double lam = self.segment.lam, scale
        self.saved = self.doubles(self.saved, m)
        copy(m, self.segment.state, self.saved)
        self.polisher.polish_target()
        for _attempt in range(3):
            if not self.polisher.polish(self.segment.state, self.segment.lam):
                break
            scale = self.segment.scale(self.segment.state)
            self.find_next(TIE * scale / 16)
            if self.slot < 0 or self.odds <= -1:
                break
            self.segment.step(self.odds)
            if not lowest < self.segment.lam <= highest:
                break
            if scale < 2 * self.segment.scale(self.segment.state):  # nothing cancelled
                if self.is_feasible():
                    return 0
                break
        copy(m, self.saved, self.segment.state)
        self.segment.lam, self.slot = lam, slot
        return 0
