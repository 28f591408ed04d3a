from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.basis.checkpoint cimport Checkpoint
from lassopath._kernel.basis.polish cimport Polisher
from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.walk.events cimport Events


cdef class Refiner(Owner):
    cdef Segment segment
    cdef Basis basis
    cdef Events events
    cdef Polisher polisher
    cdef Checkpoint checkpoint
    cdef Py_ssize_t* apart
    cdef Py_ssize_t apart_count

    cdef bint is_ambiguous(self) noexcept nogil
    cdef bint keeps_apart(self, Py_ssize_t slot) noexcept nogil
    cdef bint is_feasible(self) noexcept nogil
    cdef int refine(self, double lowest, double highest) except -1 nogil
    cdef int refine_state(self) except -1 nogil
    cdef int refine_knot(self, double lowest, double highest) except -1 nogil
    cdef void settle_among(self, double lowest) noexcept nogil
    cdef int merge_departures(self) except -1 nogil
