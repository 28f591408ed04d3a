"""The one policy for what follows a batch. docs/engine.md lists its steps."""

from lassopath._kernel.basis.qr cimport QR
from lassopath._kernel.walk.workspace cimport FAILED, MISSED

from lassopath._kernel import tolerances

cdef double RESOLVED = tolerances.RESOLVED
cdef double STRAINED = tolerances.STRAINED
cdef double CHEAP_QR = tolerances.CHEAP_QR
cdef Py_ssize_t PATIENCE = tolerances.PATIENCE
cdef Py_ssize_t NEVER = 2**60


cdef class Recovery:
    """`space` is the workspace in use: the first, or one on rows for QR.

    QR runs for at least `patience` knots, from `escalated_at`, before the tableau is
    tried again. `visits` counts how often each stage began. `with_rows()` gives the
    same problem as a `RowDesign`.
    """

    def __init__(self, Workspace space, with_rows):
        self.space = self.first_space = space
        self.record, self.with_rows = space.record, with_rows
        self.row_space = None if space.working_set is None else space
        self.tolerances = tolerances.CERTIFIED

    cdef int begin(self) except -1 nogil:
        if self.space is not self.first_space:
            with gil:
                self.space = self.first_space
        self.record.truncate(self.record.given)
        self.space.open()
        self.patience, self.restarted = PATIENCE, False
        return self.go_to(TABLEAU)

    cdef int decide(self, int outcome, int finding) except -1 nogil:
        """Return the next `Action`, given why the batch ended and how it fared."""
        cdef Py_ssize_t first = max(self.record.count - self.space.gained - 1, 0)
        self.space.walker.basis.strained = (
            self.stage > TABLEAU or self.record.worst_error(first) > STRAINED)
        if finding == MISSED:
            self.space.working_set.widen(self.space.walker.basis, self.space.gained > 1)
            return RESUME
        if finding == FAILED or outcome == STUCK:
            return self.escalate()
        if outcome != BATCH_FULL:
            return self.look_closer() if self.may_hide_events(outcome) else FINISH
        if self.may_relax():
            self.patience *= 2
            return self.go_to(REBUILT)
        if self.space.design.size == self.space.design.p:
            return CONTINUE
        self.space.working_set.renew(self.space.walker.basis)
        return RESUME

    cdef int escalate(self) except -1 nogil:
        """Answer rounding with the next stage."""
        if self.stage == REFINED:
            return GIVE_UP if self.restarted else self.restart()
        if self.stage == REBUILT:
            self.drop_unresolved()
        return self.go_to(self.stage + 1)

    cdef int restart(self) except -1 nogil:
        """Follow the whole path by the last stage. The last knot passed, but its own
        error may bar the way on, and another route seldom repeats that accident."""
        self.restarted, self.patience = True, NEVER
        self.record.truncate(0)
        self.go_to(CAREFUL)
        return self.go_to(REFINED)

    cdef int go_to(self, int stage) except -1 nogil:
        if stage == CAREFUL:
            with gil:
                if self.row_space is None:
                    self.row_space = Workspace(self.with_rows(), self.record, False)
                self.space = self.row_space
            self.space.open()
            if 2 * self.space.design.size > self.space.design.p:  # lest one be missed
                self.space.working_set.admit_all()
        self.stage, self.escalated_at = stage, self.record.count
        self.visits[stage] += 1
        self.space.choose_basis(stage >= CAREFUL, stage >= REFINED)
        return REBUILD

    cdef bint is_cheap(self) noexcept nogil:
        """Tell whether QR could follow the whole path in a few milliseconds."""
        cdef double rows = self.space.design.columns.rows
        return rows * self.space.design.p * self.record.count <= CHEAP_QR

    cdef bint is_resolved(self, Py_ssize_t knot) noexcept nogil:
        """Tell whether every edge λ·w at a knot stands clear of the rounding."""
        cdef double weight = self.space.design.columns.least_weight
        return self.record.resolution(knot, self.space.design) * weight > RESOLVED

    cdef void drop_unresolved(self) noexcept nogil:
        while self.record.count and not self.is_resolved(self.record.count - 1):
            self.record.truncate(self.record.count - 1)

    cdef bint may_hide_events(self, int outcome) noexcept nogil:
        """Tell whether a path that passed went where only QR, on every column, sees."""
        cdef Py_ssize_t last = self.record.count - 1
        if self.space.sees_all():
            return False
        if outcome == SHORT_OF_LEAST_SQUARES:
            return True
        last -= outcome == COMPLETE
        if outcome == MEMORY_LIMIT or self.space.design.columns.is_squared or last < 1:
            return False
        if self.is_cheap():
            return not self.is_resolved(last)
        # At a knot so low, any least-squares fit on the active columns would pass.
        cdef double widest = self.record.resolution(last, self.space.design)
        widest *= self.space.design.columns.greatest_weight
        return widest <= self.tolerance()

    cdef int look_closer(self) except -1 nogil:
        """Follow the doubtful part again, by QR on every column."""
        if self.is_cheap():
            self.record.truncate(0)
        self.drop_unresolved()
        if self.space.design.room < self.space.design.p:
            return GIVE_UP
        self.patience = NEVER  # a tableau of that size would not fit
        self.go_to(CAREFUL)
        self.space.working_set.admit_all()
        return REBUILD

    cdef bint may_relax(self) noexcept nogil:
        """Tell whether the trouble is past, so that the tableau can take over again."""
        cdef Py_ssize_t last = self.record.count - 1
        return (
            self.stage >= CAREFUL
            and self.record.count - self.escalated_at >= self.patience
            and self.record.errors[last] <= self.tolerances[0] / 4
            and self.is_resolved(last)
            and (<QR>self.space.walker.basis).is_well_conditioned())
