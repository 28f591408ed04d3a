from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.data.design cimport Design
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.basis.segment cimport Segment


cdef class Polisher(Owner):
    cdef Design design
    cdef Segment segment
    cdef Basis basis
    cdef double* scratch

    cdef int recompute(self, double* vector, double lam, bint exactly) except -1 nogil
    cdef double correct(self, double* vector) except -1 nogil
    cdef bint polish(self, double* vector, double lam) except -1 nogil
    cdef int polish_target(self) except -1 nogil
