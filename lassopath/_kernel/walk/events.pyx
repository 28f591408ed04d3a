"""Where the segment ends: the next event that is not an artefact of rounding."""

from libc.math cimport INFINITY, fabs

from lassopath._kernel.support.memory cimport copy
from lassopath._kernel.support.vector cimport event_odds, indices_up_to

from lassopath._kernel import tolerances

cdef double DOUBT = tolerances.DOUBT
cdef double UNSEEN = tolerances.NOISE
cdef double VANISHING = tolerances.VANISHING


cdef class Events(Owner):
    """`slot` has the next event, at `odds`; it is −1 if there is none before λ = 0.

    Below λ = `resolution`, the path would need a column too nearly dependent to follow.
    There is no such column once the rows are known to have `full_rank`.
    """

    def __init__(self, Basis basis):
        self.basis, self.segment, self.design = basis, basis.segment, basis.design
        self.polisher, self.checkpoint = Polisher(basis), Checkpoint(basis)

    cdef double floor(self) noexcept nogil:
        """Return the target correlation that a variable must exceed to enter."""
        if self.segment.active_count >= self.design.columns.max_rank:
            return INFINITY
        return self.basis.floor

    cdef int judge(self, Py_ssize_t slot) except -1 nogil:
        """Tell whether a variable's target differs from staying at rest.

        An active one is judged by the correlation that it would have if it left.
        """
        cdef bint active = self.segment.active[slot] != 0
        cdef double home = self.segment.home(slot) if active else 0
        cdef double size = fabs(self.segment.target[slot] - home)
        cdef double scale = self.basis.target_scale
        if active and size > VANISHING * scale:
            return REAL
        cdef double distance = self.basis.distance(slot)
        if active:
            size *= 2 * distance * distance  # doubled: what just entered must not leave
        if distance == 0 or size <= self.basis.noise(slot):
            return NOISE
        if size <= UNSEEN * scale and not (self.full_rank or self.basis.resolves(slot)):
            if not active and self.design.weight[slot]:
                self.resolution = max(self.resolution, size / self.design.weight[slot])
            return NOISE
        if size <= DOUBT * scale and self.basis.drifts and not self.basis.polished:
            self.polisher.polish_target()
            return REFINED
        return REAL

    cdef bint is_noise(self, Py_ssize_t slot) except -1 nogil:
        cdef int verdict = self.judge(slot)
        return (self.judge(slot) if verdict == REFINED else verdict) == NOISE

    cdef int find_first(self) except -1 nogil:
        """Start at the target, with λ where the first penalised variable enters."""
        cdef Py_ssize_t slot
        cdef const double* target = self.segment.target
        cdef const double* low = self.segment.low
        cdef const double* high = self.segment.high
        cdef const double* weight = self.design.weight
        cdef double lam = 0, floor, size
        cdef int verdict = REFINED
        self.basis.update()
        while verdict != REAL:
            self.slot, lam, floor = -1, 0, self.floor()
            for slot in range(self.design.size):
                size = fabs(target[slot])
                if size > lam * weight[slot] and size > floor and weight[slot]:
                    if fabs(high[slot] if target[slot] > 0 else low[slot]) < INFINITY:
                        self.slot, lam = slot, size / weight[slot]
            verdict = REAL if self.slot < 0 else self.judge(self.slot)
            if verdict == NOISE:
                self.segment.let_ride(self.slot)
        self.segment.lam = lam
        copy(self.design.size, target, self.segment.state)
        return 0

    cdef void run_ratio_test(self, double lenience) noexcept nogil:
        cdef Py_ssize_t m = self.design.size, slot
        cdef double* odds = self.segment.work
        cdef double least = event_odds(
            m, self.segment.motion(), self.segment.lam, self.floor(), odds)
        self.slot, self.odds = -1, INFINITY
        if least == INFINITY:
            return
        for slot in self.found[:indices_up_to(m, odds, max(least, 0), self.found)]:
            if odds[slot] < 0 and self.segment.gap(slot) > -lenience:
                odds[slot] = 0
            if odds[slot] < self.odds:
                self.slot, self.odds = slot, odds[slot]

    cdef int find_next(self, double lenience, bint stalled) except -1 nogil:
        """Find the next event. A state more than `lenience` past its edge has negative
        odds. Once the walk has `stalled`, a variable that the ties keep refusing may
        not stop it again at the same λ."""
        cdef Py_ssize_t m = self.design.size
        cdef bint sent_home = False
        cdef int verdict
        self.found = self.indices(self.found, m | 255)
        self.basis.update()
        while True:
            self.run_ratio_test(lenience)
            verdict = NOISE if self.slot < 0 else self.judge(self.slot)
            if stalled and self.odds == 0 and not self.segment.active[self.slot]:
                verdict = NOISE
            if verdict == REAL:
                return 0
            if verdict == REFINED:
                sent_home = False
            elif self.slot >= 0 and not self.segment.active[self.slot]:
                self.segment.let_ride(self.slot)
                self.design.pulse.count(64 * m)
            elif sent_home:
                return 0
            else:
                self.send_home()
                sent_home = True

    cdef int send_home(self) except -1 nogil:
        """Aim each coefficient whose target is only noise exactly at its rest.

        The others are solved again without them, which keeps the backward error small.
        """
        cdef Py_ssize_t m = self.design.size, slot
        self.checkpoint.save()
        for slot in range(m):
            if self.segment.active[slot] and self.is_noise(slot):
                self.checkpoint.drop(slot, self.segment.home(slot))
        if self.checkpoint.count == 0:
            return 0
        self.kept = self.doubles(self.kept, m)
        copy(m, self.segment.target, self.kept)
        for slot in self.checkpoint.dropped[:self.checkpoint.count]:
            self.kept[slot] = self.segment.rest[slot]
        self.checkpoint.rejoin()
        self.checkpoint.restore()
        copy(m, self.kept, self.segment.target)
        self.basis.polished = True
        return 0
