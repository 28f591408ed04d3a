from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.support.memory cimport Owner


cdef class Checkpoint(Owner):
    cdef Basis basis
    cdef Segment segment
    cdef double lam
    cdef double* state
    cdef Py_ssize_t* dropped
    cdef Py_ssize_t count

    cdef int save(self) except -1 nogil
    cdef int drop(self, Py_ssize_t slot, double rest) except -1 nogil
    cdef int rejoin(self) except -1 nogil
    cdef void restore(self) noexcept nogil
