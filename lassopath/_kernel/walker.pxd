from lassopath._kernel.basis cimport Basis
from lassopath._kernel.design cimport Design
from lassopath._kernel.events cimport Events
from lassopath._kernel.record cimport Record
from lassopath._kernel.segment cimport Segment
from lassopath._kernel.ties cimport Ties


cdef class Walker:
    cdef Design design
    cdef Segment segment
    cdef Basis basis
    cdef Events events
    cdef Ties ties
    cdef bint always_refine
    cdef double scale
    cdef Py_ssize_t crawled

    cdef int enter_free(self) except -1 nogil
    cdef int clear(self) except -1 nogil
    cdef bint start(self) except -1 nogil
    cdef bint resume(self, Record record, bint rebuild) except -1 nogil
    cdef int stay(self, double lowest) except -1 nogil
    cdef bint reaches(self, double lowest) noexcept nogil
    cdef int step(self, double lowest) except -1 nogil
