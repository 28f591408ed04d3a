from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.data.design cimport Design
from lassopath._kernel.proof.record cimport Record
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.walk.events cimport Events
from lassopath._kernel.walk.goal cimport Goal
from lassopath._kernel.walk.refine cimport Refiner
from lassopath._kernel.walk.ties cimport Ties


cdef class Walker(Owner):
    cdef Design design
    cdef Segment segment
    cdef Basis basis
    cdef Events events
    cdef Refiner refiner
    cdef Ties ties
    cdef bint always_refine, was_knot, departed
    cdef double* coef
    cdef Py_ssize_t stalls, most_stalls, laps, steps
    cdef size_t noted

    cdef bint is_stuck(self) noexcept nogil
    cdef int enter_free(self) except -1 nogil
    cdef bint start(self) except -1 nogil
    cdef bint resume(self, Record record, bint rebuild) except -1 nogil
    cdef bint adopt_support(self, Record record, bint rebuild) except -1 nogil
    cdef bint reaches(self, double lowest) noexcept nogil
    cdef bint completes_the_rank(self) noexcept nogil
    cdef double resolution(self) noexcept nogil
    cdef int step(self, Goal goal) except -1 nogil
    cdef int stop_at(self, double lam, double above) except -1 nogil
    cdef int arrive(self, double above) except -1 nogil
