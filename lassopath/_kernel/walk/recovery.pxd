from lassopath._kernel.data.design cimport Design
from lassopath._kernel.proof.record cimport Record
from lassopath._kernel.walk.workspace cimport Workspace

cdef enum Stage:
    TABLEAU, REBUILT, CAREFUL, REFINED

# Why a batch ended. The first six are also why a path does.
cdef enum Outcome:
    COMPLETE, LAMBDA_MIN, MAX_ACTIVE, MAX_KNOTS, MEMORY_LIMIT, STUCK
    BATCH_FULL, SHORT_OF_LEAST_SQUARES

cdef enum Action:
    REBUILD  # go back to the last certified knot, with a basis made afresh
    RESUME  # the same, with the basis as it is
    CONTINUE
    FINISH
    GIVE_UP


cdef class Recovery:
    cdef Workspace space, first_space, row_space
    cdef Record record
    cdef object with_rows
    cdef double tolerances[4]
    cdef int stage
    cdef int visits[4]
    cdef Py_ssize_t escalated_at, patience
    cdef bint restarted

    cdef int begin(self) except -1 nogil
    cdef int decide(self, int outcome, int finding) except -1 nogil
    cdef int escalate(self) except -1 nogil
    cdef int restart(self) except -1 nogil
    cdef int go_to(self, int stage) except -1 nogil
    cdef bint is_cheap(self) noexcept nogil
    cdef bint is_resolved(self, Py_ssize_t knot) noexcept nogil
    cdef void drop_unresolved(self) noexcept nogil
    cdef bint may_hide_events(self, int outcome) noexcept nogil
    cdef int look_closer(self) except -1 nogil
    cdef bint may_relax(self) noexcept nogil

    cdef inline double tolerance(self) noexcept nogil:
        return self.tolerances[self.stage]
