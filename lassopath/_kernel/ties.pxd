from lassopath._kernel.basis cimport Basis
from lassopath._kernel.events cimport Events
from lassopath._kernel.memory cimport Owner
from lassopath._kernel.segment cimport Segment

ctypedef struct Tied:
    Py_ssize_t slot
    double sign
    double amount  # its coefficient, times its sign, in the last feasible target
    double hurdle  # the speed that it must exceed to be tried again


cdef class Ties(Owner):
    cdef Segment segment
    cdef Basis basis
    cdef Events events
    cdef Tied* tied
    cdef Py_ssize_t* entered
    cdef Py_ssize_t count, departures, arrivals

    cdef int begin(self) except -1 nogil
    cdef int tie(self, Py_ssize_t slot) except -1 nogil
    cdef int gather(
        self, Py_ssize_t near, double tolerance, bint may_leave
    ) except -1 nogil
    cdef bint resolve(self) except -1 nogil
    cdef void hold_refused(self) noexcept nogil
    cdef Tied* steepest(self) noexcept nogil
    cdef int restore_signs(self, Tied* newest) except -1 nogil
