from lassopath._kernel.basis cimport Basis
from lassopath._kernel.design cimport Design
from lassopath._kernel.memory cimport Owner
from lassopath._kernel.polish cimport Polisher
from lassopath._kernel.segment cimport Segment

cdef enum Verdict:
    REAL
    NOISE
    REFINED  # the target has changed: look again


cdef class Events(Owner):
    cdef Design design
    cdef Segment segment
    cdef Basis basis
    cdef Polisher polisher
    cdef Py_ssize_t slot
    cdef double odds
    cdef bint stalled
    cdef double* saved
    cdef double* kept
    cdef Py_ssize_t* vanishing

    cdef double floor(self) noexcept nogil
    cdef int judge(self, Py_ssize_t slot) except -1 nogil
    cdef int find_first(self) except -1 nogil
    cdef int find_next(self, double lenience) except -1 nogil
    cdef int zero_vanishing(self) except -1 nogil
    cdef void settle_among(self, Py_ssize_t near, double lowest) noexcept nogil
    cdef int merge_departures(self, Py_ssize_t near) except -1 nogil
    cdef bint is_ambiguous(self, Py_ssize_t count, double scale) noexcept nogil
    cdef bint is_feasible(self) noexcept nogil
    cdef int refine_state(self) except -1 nogil
    cdef int refine_knot(self, double lowest, double highest) except -1 nogil
