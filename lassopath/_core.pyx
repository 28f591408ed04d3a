"""The driver: follow the path for a batch of knots, certify it, and decide what next.

docs/engine.md explains the design. The parts that it calls are in `_kernel/`:

- `Walker` moves from knot to knot. An event is a state that reaches one of the edges
  that `Segment` sets, so a new kind of event is a new edge there, and its optimality
  condition in the certificate.
- `Workspace.certify` checks the batch against the data, and cuts the record back to
  its last good knot.
- `Recovery.decide` then goes on, widens the working set, moves to a more careful
  stage, or ends the run.
"""

from libc.math cimport INFINITY

from lassopath._kernel.data.design cimport Design
from lassopath._kernel.walk.recovery cimport (
    BATCH_FULL, COMPLETE, CONTINUE, FINISH, GIVE_UP, LAMBDA_MIN, MAX_ACTIVE, MAX_KNOTS,
    MEMORY_LIMIT, REBUILD, SHORT_OF_LEAST_SQUARES, STUCK)
from lassopath._kernel.walk.workspace cimport FAILED, PASSED

from lassopath._kernel.walk.goal import GOALS

OUTCOMES = (
    "complete", "lambda_min", "max_active", "max_knots", "memory_limit", "uncertified")


def trace(Design design, with_rows, limits):
    """Return a path's certified knots, why they end, their backward error, and how
    often each stage began. `with_rows()` gives the `RowDesign` that QR needs."""
    cdef Driver driver = Driver(design, with_rows, limits, False)
    cdef int outcome
    if limits.after and not design.columns.least_angle:  # which needs its whole past
        driver.record.begin_at(limits.after)
    with nogil:
        outcome = driver.run()
    error = driver.record.worst_error(0)
    return driver.record.arrays(), OUTCOMES[outcome], error, driver.recovery.visits


cdef class Driver:
    """With `end_only`, a run makes one attempt, and records and certifies its end."""

    def __init__(self, Design design, with_rows, limits, bint end_only):
        self.max_active, self.max_knots = limits.max_active, limits.max_knots
        self.record = Record(limits.memory_limit, design.p * design.columns.least_angle)
        self.recovery = Recovery(Workspace(design, self.record, end_only), with_rows)
        self.keeps_path = limits.keeps_path
        measure, *numbers = limits.goal
        self.goal, self.end_only = GOALS[measure](*numbers), end_only

    cdef int run(self) except -1 nogil:
        """Follow the path of the design's response, and return why it ends."""
        cdef int action = self.recovery.begin(), outcome = STUCK, finding
        while action != FINISH:
            outcome = STUCK
            if action == CONTINUE or self.go_back(
                self.recovery.space.walker, action == REBUILD
            ):
                outcome = self.follow(self.recovery.space, self.recovery.space.walker)
            finding = self.recovery.space.certify(self.recovery.tolerance())
            if finding == PASSED and outcome != STUCK and not self.meets_goal():
                finding = FAILED
            if self.end_only:
                return outcome if self.record.count else STUCK
            action = self.recovery.decide(outcome, finding)
            if action == GIVE_UP:
                return STUCK
            # No recovery goes back past a knot that stands clear of the rounding.
            if not self.keeps_path and self.record.count > 2:
                if self.recovery.is_resolved(self.record.count - 2):
                    self.record.forget(self.record.count - 2)
        return COMPLETE if outcome == SHORT_OF_LEAST_SQUARES else outcome

    cdef bint meets_goal(self) except -1 nogil:
        """Tell whether the last knot is at the goal, or short of it if the walk did not
        stop for that. If not, cut the record back to a knot that is short of it."""
        cdef Py_ssize_t last = self.record.count - 1
        cdef bint at_lam = self.goal.lam and self.goal.odds == INFINITY
        if last < 0 or at_lam or self.record.lambdas[0] == 0:
            return True  # the goal is a λ, or is met at λmax
        cdef double excess = self.goal.excess(self.record, last)
        if excess <= 1 and (excess >= -1 or self.goal.odds == INFINITY):
            return True
        if last and self.goal.excess(self.record, last - 1) > 1:
            last = 0
        self.record.truncate(last)
        return False

    cdef bint go_back(self, Walker walker, bint rebuild) except -1 nogil:
        """Go to the last certified knot, or to λmax; return False on failure."""
        cdef bint afresh = self.record.count == 0
        if not (walker.start() if afresh else walker.resume(self.record, rebuild)):
            return False
        self.goal.begin(walker.segment, afresh)
        if afresh and not self.end_only:
            self.record.append(walker.segment, False)
        return True

    cdef int follow(self, Workspace space, Walker walker) except -1 nogil:
        """Record knots until the batch is full or the path ends."""
        cdef bint falls_short = False
        cdef Py_ssize_t batch = space.batch(), nonzeros
        while walker.segment.lam > self.goal.lam:
            if self.record.count - self.record.certified >= batch:
                return BATCH_FULL
            if walker.is_stuck() or not walker.ties.resolve():
                return STUCK
            nonzeros = walker.segment.active_count + walker.segment.held_count
            if nonzeros > self.max_active:
                return MAX_ACTIVE
            if not self.record.has_room(nonzeros):
                return MEMORY_LIMIT
            walker.step(self.goal)
            space.design.pulse.active = nonzeros
            if self.end_only:
                continue
            if walker.segment.lam == 0:
                falls_short = not space.ends_at_least_squares()
            if not walker.was_knot:
                self.record.truncate(self.record.count - 1)
            if self.record.count == self.max_knots:
                return MAX_KNOTS
            self.record.append(walker.segment, walker.departed)
            space.design.pulse.knots = self.record.count
            space.design.pulse.lam = self.record.lambdas[self.record.count - 1]
        if self.end_only:
            self.record.append(walker.segment, False)
        if walker.segment.lam:
            return LAMBDA_MIN
        return SHORT_OF_LEAST_SQUARES if falls_short else COMPLETE
