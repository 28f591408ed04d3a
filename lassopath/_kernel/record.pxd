from libc.stdint cimport int32_t, int64_t

from lassopath._kernel.design cimport Design
from lassopath._kernel.memory cimport Owner
from lassopath._kernel.segment cimport Segment


cdef class Record(Owner):
    cdef Py_ssize_t count, certified, knot_capacity, entry_capacity
    cdef double memory_limit

    # By knot.
    cdef double* lambdas
    cdef double* rss
    cdef double* errors
    cdef char* has_departure
    cdef char* left_out
    cdef int64_t* starts

    # By nonzero coefficient.
    cdef int32_t* features
    cdef double* values

    cdef int reserve(self, Py_ssize_t entries) except -1 nogil
    cdef bint has_room(self, Py_ssize_t entries) noexcept nogil
    cdef int append(self, Segment segment, bint has_departure) except -1 nogil
    cdef void truncate(self, Py_ssize_t count) noexcept nogil
    cdef double read(self, Py_ssize_t knot, Design design, double* coef) noexcept nogil
    cdef bint is_resolved(self, Py_ssize_t knot, Design design) noexcept nogil
    cdef void drop_unresolved(self, Design design) noexcept nogil
    cdef void drop_strained(self) noexcept nogil
    cdef double worst_error(self, Py_ssize_t first) noexcept nogil
    cdef tuple arrays(self)
