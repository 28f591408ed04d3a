from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.support.memory cimport Owner

cdef enum Measure:
    LAMBDA, L1_NORM, RESIDUAL_NORM, NOISE_FACTOR


cdef class Goal(Owner):
    cdef Segment segment
    cdef Measure measure
    cdef double value, growth, lam
    cdef double level, level_at
    cdef double top, l1, l1_rise, rss, slope, curve, measured
    cdef double* coef

    cdef int begin(self, Segment segment) except -1 nogil
    cdef int look_ahead(self, double odds) except -1 nogil
    cdef double measure_rss(self, const double* vector) except -1 nogil
    cdef double rss_at(self, double lam) noexcept nogil
    cdef double noise_factor(self, double lam) noexcept nogil
    cdef bint is_met(self, double lam) noexcept nogil
    cdef double first_met(self, double low, double high) noexcept nogil
