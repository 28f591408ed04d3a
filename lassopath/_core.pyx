"""The driver: follow the path for a batch of knots, certify it, and go on.

A batch that fails is cut back to its last good knot. If a column outside the
working set was to blame, the set is widened. If rounding was, the driver escalates
to a more careful stage. docs/engine.md explains the design.
"""

from libc.math cimport sqrt

from lassopath._kernel.basis cimport Basis
from lassopath._kernel.certificate cimport Certificate
from lassopath._kernel.design cimport Design, RowDesign
from lassopath._kernel.qr cimport QR
from lassopath._kernel.record cimport Record
from lassopath._kernel.screen cimport Screen
from lassopath._kernel.segment cimport Segment
from lassopath._kernel.walker cimport Walker
from lassopath._kernel.working_set cimport WorkingSet

from lassopath._kernel import tolerances
from lassopath._kernel.tableau import Tableau

cdef double STRAINED = tolerances.STRAINED
cdef double CHEAP_QR = 2e7  # multiplications
cdef Py_ssize_t NEVER = 2**60
cdef double LEAST_HIDING, MOST_HIDING
LEAST_HIDING, MOST_HIDING = tolerances.HIDING

cdef enum Stage:
    TABLEAU, REBUILT, CAREFUL, REFINED

cdef enum Outcome:
    COMPLETE, LAMBDA_MIN, MAX_ACTIVE, MAX_KNOTS, MEMORY_LIMIT, UNCERTIFIED, BATCH_FULL

STAGES = ("tableau", "rebuilt", "qr", "refined")
OUTCOMES = (
    "complete", "lambda_min", "max_active", "max_knots", "memory_limit", "uncertified")


def trace(Design design, with_rows, limits, bint careful):
    """Follow a path, by QR throughout if `careful`.

    `with_rows()` gives the same problem as a `RowDesign`, should QR need one. Return
    the certified knots, why they end, their backward error, the last stage needed,
    and whether a careful run is worth making.
    """
    cdef Driver driver = Driver(design, with_rows, limits, careful)
    cdef int outcome
    with nogil:
        outcome = driver.run()
    error, stage = driver.record.worst_error(0), STAGES[driver.highest_stage]
    doubtful = outcome < MEMORY_LIMIT and driver.may_have_missed_events()
    return driver.record.arrays(), OUTCOMES[outcome], error, stage, doubtful


cdef class Driver:
    cdef Design design
    cdef Record record
    cdef Walker walker
    cdef Certificate certificate
    cdef WorkingSet working_set  # None when the design carries every column
    cdef object with_rows
    cdef double lambda_min
    cdef double tolerance[4]
    cdef Py_ssize_t max_active, max_knots, escalated_at, patience
    cdef int stage, highest_stage
    cdef bint sound, cornered

    def __init__(self, Design design, with_rows, limits, bint careful):
        self.lambda_min, self.max_active, self.max_knots, memory_limit = limits
        self.with_rows, self.record = with_rows, Record(memory_limit)
        self.tolerance = tolerances.CERTIFIED
        self.patience = NEVER if careful else 16
        self.adopt(design)
        self.choose_basis(CAREFUL if careful else TABLEAU)

    cdef int run(self) except -1 nogil:
        cdef Py_ssize_t before, inside, passed
        cdef int outcome
        self.restart(True)
        while True:
            before = self.record.certified
            outcome = self.follow() if self.sound else UNCERTIFIED
            passed = inside = self.certificate.check(self.tolerance[self.stage])
            if self.working_set is not None:
                passed = self.working_set.screen.check(
                    inside, self.tolerance[self.stage], self.working_set.next_batch())
            if inside < self.record.count:
                outcome = UNCERTIFIED
            self.record.count = self.record.certified = passed
            self.walker.basis.strained = self.stage > TABLEAU or (
                self.record.worst_error(max(before - 1, 0)) > STRAINED)
            if self.outruns_the_screen():
                self.carry_every_column()
                self.restart(True)
            elif passed < inside:
                # A missed column may be tied at the last good knot, so redo that too.
                self.record.truncate(passed - (passed > before))
                self.working_set.widen(self.walker.basis, passed > before + 1)
                self.restart(not self.sound or outcome == UNCERTIFIED)
            elif outcome == UNCERTIFIED:
                if not self.escalate():
                    return outcome
                self.restart(True)
            elif outcome != BATCH_FULL:
                return outcome
            elif self.relax():
                self.restart(True)
            elif self.working_set is not None and self.design.size < self.design.p:
                self.working_set.renew(self.walker.basis)
                self.restart(False)

    cdef int follow(self) except -1 nogil:
        """Record knots until the batch is full or the path ends."""
        cdef double lowest = self.lambda_min * self.design.y_factor
        cdef Py_ssize_t batch = self.design.max_batch, idle = 0, last
        if self.working_set is not None:
            batch = self.working_set.batch
        while self.walker.segment.lam > lowest:
            if self.record.count - self.record.certified >= batch:
                return BATCH_FULL
            if max(idle, self.walker.crawled) > 4 * self.design.size + 100:
                return UNCERTIFIED
            if not (self.cornered or self.walker.ties.resolve()):
                return UNCERTIFIED
            if self.walker.segment.active_count > self.max_active:
                return MAX_ACTIVE
            if not self.record.has_room(self.walker.segment.active_count):
                return MEMORY_LIMIT
            if self.cornered:
                self.walker.stay(lowest)
            else:
                self.walker.step(lowest)
            last = self.record.count - 1
            if not (self.walker.ties.arrivals or self.record.has_departure[last]):
                self.record.truncate(last)  # nothing happened there: it is no knot
                idle += 1
            if self.record.count == self.max_knots:
                return MAX_KNOTS
            self.record.append(self.walker.segment, self.walker.ties.departures > 0)
            self.walker.ties.departures = 0
            self.design.pulse.knots = self.record.count
            self.design.pulse.active = self.walker.segment.active_count
            self.design.pulse.lam = self.record.lambdas[self.record.count - 1]
        return LAMBDA_MIN if self.walker.segment.lam else COMPLETE

    cdef int restart(self, bint rebuild) except -1 nogil:
        """Go to the last certified knot, or to λmax if there is none."""
        if self.record.count:
            self.sound = self.walker.resume(self.record, rebuild)
        else:
            self.sound = self.walker.start()
            if self.sound:
                self.record.append(self.walker.segment, False)
        return 0

    cdef bint escalate(self) except -1 nogil:
        """Move to the next stage; return False if there is none."""
        if self.stage == REFINED:
            # If λ is down among the rounding, the last knot passes for the end too.
            self.walker.crawled = 0
            self.cornered = not self.cornered and self.record.count > 0
            return self.cornered
        # A rebuilt tableau that went a long way has only drifted again.
        if self.stage == REBUILT and self.record.count > self.escalated_at + 64:
            self.stage = TABLEAU
        if self.stage == REBUILT:
            self.record.drop_unresolved(self.design)
            self.record.drop_strained()
        self.escalated_at = self.record.count
        with gil:
            if self.stage == REBUILT:
                rows = isinstance(self.design, RowDesign)
                self.adopt(self.design if rows else self.with_rows())
            self.choose_basis(self.stage + 1)
        return True

    cdef bint outruns_the_screen(self) noexcept nogil:
        """Tell whether QR follows bounds too small for the screen to see crossed."""
        cdef Py_ssize_t last = self.record.count - 1
        if self.stage < CAREFUL or self.design.size == self.design.p or last < 1:
            return False
        last -= self.record.lambdas[last] == 0
        return not self.record.is_resolved(last, self.design)

    cdef int carry_every_column(self) except -1 nogil:
        self.record.drop_unresolved(self.design)
        self.working_set.admit_all()
        self.patience = NEVER  # a tableau of that size would not fit
        with gil:
            return self.choose_basis(CAREFUL)

    cdef bint may_have_missed_events(self) noexcept:
        """Tell whether the tableau's rounding could hide events that QR would see.

        The path is certified either way, so this is worth knowing only if QR is cheap.
        """
        cdef Py_ssize_t last = self.record.count - 1
        cdef Py_ssize_t active = self.walker.segment.active_count
        cdef double residual = sqrt(self.record.rss[last]) * self.design.y_factor
        if self.highest_stage >= CAREFUL or self.design.is_squared or last == 0:
            return False
        if self.design.n * <double>self.design.size * max(active, last) > CHEAP_QR:
            return False
        if self.record.lambdas[last] > 0:
            return not self.record.is_resolved(last, self.design)
        return not self.record.is_resolved(last - 1, self.design) or (
            active < self.design.max_rank
            and LEAST_HIDING < residual / self.walker.scale < MOST_HIDING)

    cdef bint relax(self) except -1 nogil:
        """Return to the tableau once the trouble is past, ever more reluctantly."""
        cdef Py_ssize_t progress = self.record.count - self.escalated_at
        if self.stage < CAREFUL or self.cornered or progress < self.patience:
            return False
        if self.record.errors[self.record.count - 1] > self.tolerance[0] / 4:
            return False
        if not self.record.is_resolved(self.record.count - 1, self.design):
            return False
        if not (<QR>self.walker.basis).is_well_conditioned():
            return False
        self.escalated_at, self.patience = self.record.count, 2 * self.patience
        with gil:
            self.choose_basis(REBUILT)
        return True

    cdef int adopt(self, Design design) except -1:
        cdef Py_ssize_t end = self.record.starts[self.record.count]
        cdef Py_ssize_t start = self.record.starts[max(self.record.count - 1, 0)]
        self.design, self.walker = design, None
        self.certificate = Certificate(design, self.record)
        if isinstance(design, RowDesign):
            self.working_set = WorkingSet(Screen(self.certificate))
            with nogil:
                self.working_set.open(<int*>self.record.features + start, end - start)
        return 0

    cdef int choose_basis(self, int stage) except -1:
        cdef Basis basis = (Tableau if stage < CAREFUL else QR)(Segment(self.design))
        self.stage, self.highest_stage = stage, max(stage, self.highest_stage)
        self.walker = Walker(basis, stage == REFINED)
        return 0
