from lassopath._kernel.design cimport Design
from lassopath._kernel.memory cimport Owner
from lassopath._kernel.segment cimport Segment


cdef class Basis(Owner):
    cdef Design design
    cdef Segment segment
    cdef bint stale, polished, drifts, strained, exhausted
    cdef double target_scale, floor

    cdef int enter(self, Py_ssize_t slot, double sign) except -1 nogil
    cdef int leave(self, Py_ssize_t slot) except -1 nogil
    cdef int update(self) except -1 nogil

    cdef int reset(self) except -1 nogil
    cdef int extend(self, Py_ssize_t first) except -1 nogil
    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil
    cdef void settle(self) noexcept nogil
    cdef int add(self, Py_ssize_t slot) except -1 nogil
    cdef int remove(self, Py_ssize_t slot) except -1 nogil
    cdef int solve_target(self) except -1 nogil
    cdef double distance(self, Py_ssize_t slot) noexcept nogil
    cdef bint is_noise(self, double correlation, double distance) noexcept nogil
    cdef int correction(self, const double* error, double* out) except -1 nogil
