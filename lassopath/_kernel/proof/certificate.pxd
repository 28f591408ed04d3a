from lassopath._kernel.data.design cimport Design
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.proof.record cimport Record
from lassopath._kernel.support.vector cimport Endpoint


cdef class Certificate(Owner):
    cdef Design design
    cdef Record record
    cdef Py_ssize_t first
    cdef Endpoint* knots
    cdef double* rss
    cdef double* coefs
    cdef double* correlations

    cdef int load(self, Py_ssize_t count) except -1 nogil
    cdef Py_ssize_t check(self, double tolerance) except -1 nogil
    cdef const double* entry_signs(
        self, Py_ssize_t knot, Endpoint start, Endpoint end) noexcept nogil
    cdef int note_rss(self, Py_ssize_t count) except -1 nogil
