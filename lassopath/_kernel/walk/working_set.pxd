from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.data.design cimport Design
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.proof.screen cimport Screen
from lassopath._kernel.walk.twins cimport Twins

ctypedef struct Candidate:
    double score
    Py_ssize_t column


cdef class WorkingSet(Owner):
    cdef Design design
    cdef Screen screen
    cdef Twins twins
    cdef Py_ssize_t batch, spare
    cdef double breadth
    cdef Candidate* ranking
    cdef Py_ssize_t* chosen
    cdef char* was_missed

    cdef int open(self, const int* support, Py_ssize_t count) except -1 nogil
    cdef Py_ssize_t next_batch(self) noexcept nogil
    cdef int renew(self, Basis basis) except -1 nogil
    cdef int widen(self, Basis basis, Py_ssize_t gained) except -1 nogil
    cdef Py_ssize_t quota(self) noexcept nogil
    cdef Py_ssize_t rank(self, double* score, Py_ssize_t count) except -1 nogil
    cdef int admit(self, Py_ssize_t count) except -1 nogil
    cdef int admit_all(self) except -1 nogil
    cdef int extend(self, Basis basis, Py_ssize_t first) except -1 nogil
