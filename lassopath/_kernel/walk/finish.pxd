from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.data.design cimport Design
from lassopath._kernel.support.memory cimport Owner


cdef class Finish(Owner):
    cdef Design design
    cdef Segment segment
    cdef Basis basis
    cdef double* coef
    cdef double* error
    cdef double* change
    cdef double* products

    cdef bint reaches_least_squares(self) except -1 nogil
    cdef bint all_but_interpolates(self, double rss) noexcept nogil
    cdef bint is_plain(self, double scale) except -1 nogil
    cdef double orthogonalise(self, double rss, double floor) except -2 nogil
    cdef bint none_would_gain(self, double limit) except -1 nogil
