from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.data.design cimport RowDesign


cdef class QR(Basis):
    cdef RowDesign data
    cdef Py_ssize_t count, capacity, height, projected
    cdef double* q
    cdef double* r
    cdef double* residual
    cdef double* qty
    cdef double* coordinates
    cdef double* work
    cdef Py_ssize_t* ridge_rows
    cdef double residual_norm, projected_distance, spread

    cdef int reserve(self) except -1 nogil
    cdef double orthogonalise(self, double* vector, double* coordinates) noexcept nogil
    cdef void project(self, Py_ssize_t slot) noexcept nogil
    cdef int shift(self, Py_ssize_t slot, double rest) except -1 nogil
    cdef bint is_well_conditioned(self) noexcept nogil
