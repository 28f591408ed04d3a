from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.walk.events cimport Events

ctypedef struct Tied:
    Py_ssize_t slot
    double side  # the edge that its correlation is on
    double start  # its coefficient at the knot
    double low, high  # where its target may be
    double value  # its coefficient in the last target that kept to those limits
    bint refused  # it entered, and had to leave again


cdef class Ties(Owner):
    cdef Segment segment
    cdef Basis basis
    cdef Events events
    cdef Tied* tied
    cdef Tied* earlier
    cdef Py_ssize_t count, departures, arrivals, most_pivots

    cdef int begin(self) except -1 nogil
    cdef int tie(self, Py_ssize_t slot) except -1 nogil
    cdef int tie_unpenalised(self) except -1 nogil
    cdef int gather(self, double tolerance, bint may_leave) except -1 nogil
    cdef bint resolve(self) except -1 nogil
    cdef double push(self, Tied* each) noexcept nogil
    cdef Tied* steepest(self) noexcept nogil
    cdef int keep_to_limits(self) except -1 nogil
