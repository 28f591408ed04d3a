from lassopath._kernel.data.design cimport RowDesign
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.basis.segment cimport Segment


cdef class Border(Owner):
    cdef Segment segment
    cdef RowDesign data
    cdef double* lower
    cdef double* errors
    cdef double* coefs
    cdef double* vectors
    cdef Py_ssize_t ld, first, count

    cdef int sweep(
        self, double* lower, Py_ssize_t ld, Py_ssize_t first, bint twice
    ) except -1 nogil
    cdef int correct(self) except -1 nogil
    cdef int gather(
        self, Py_ssize_t done, Py_ssize_t part, Py_ssize_t top, Py_ssize_t end
    ) except -1 nogil
    cdef int measure(self, Py_ssize_t start, Py_ssize_t count) except -1 nogil
