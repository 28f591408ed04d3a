from libc.stdint cimport int32_t, int64_t

from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.data.design cimport Design
from lassopath._kernel.support.memory cimport Owner


cdef class Record(Owner):
    cdef Py_ssize_t count, certified, given, knot_capacity, entry_capacity, p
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

    # By column, in least angle regression; else NULL.
    cdef Py_ssize_t* entries

    cdef int reserve(self, Py_ssize_t entries) except -1 nogil
    cdef bint has_room(self, Py_ssize_t entries) noexcept nogil
    cdef int append(self, Segment segment, bint has_departure) except -1 nogil
    cdef int append_copy(
        self, double lam, const int32_t* features, const double* values,
        Py_ssize_t count,
    ) except -1 nogil
    cdef int begin_at(self, knot) except -1
    cdef int append_last_of(self, Record other) except -1 nogil
    cdef void truncate(self, Py_ssize_t count) noexcept nogil
    cdef double read(self, Py_ssize_t knot, Design design, double* coef) noexcept nogil
    cdef void forget(self, Py_ssize_t count) noexcept nogil
    cdef double scale(self, Py_ssize_t knot, Design design) noexcept nogil
    cdef double resolution(self, Py_ssize_t knot, Design design) noexcept nogil
    cdef double worst_error(self, Py_ssize_t first) noexcept nogil
    cdef tuple arrays(self)

    cdef inline double entry_sign(self, Py_ssize_t j) noexcept nogil:
        return (self.entries[j] > 0) - (self.entries[j] < 0)
