from lassopath._kernel.design cimport RowDesign
from lassopath._kernel.memory cimport Owner
from lassopath._kernel.screen cimport Screen


cdef class Twins(Owner):
    cdef Screen screen
    cdef RowDesign design
    cdef Py_ssize_t* original

    cdef int find(self) except -1 nogil
    cdef void defer(self) noexcept nogil
