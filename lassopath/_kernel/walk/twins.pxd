from lassopath._kernel.data.design cimport RowDesign
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.proof.screen cimport Screen


cdef class Twins(Owner):
    cdef Screen screen
    cdef RowDesign design
    cdef Py_ssize_t* original
    cdef bint in_use

    cdef int find(self) except -1 nogil
    cdef void defer(self, double* score, bint missed) noexcept nogil
