from lassopath._kernel.design cimport Design
from lassopath._kernel.memory cimport Owner
from lassopath._kernel.record cimport Record
from lassopath._kernel.vector cimport Endpoint


cdef class Certificate(Owner):
    cdef Design design
    cdef Record record
    cdef Py_ssize_t first
    cdef Endpoint* knots
    cdef double* rss
    cdef double* coefs
    cdef double* correlations
    cdef double* by_slot

    cdef int load(self, Py_ssize_t count) except -1 nogil
    cdef Py_ssize_t check(self, double tolerance) except -1 nogil
    cdef bint leaves_out(
        self, const Endpoint* upper, const Endpoint* lower
    ) noexcept nogil
