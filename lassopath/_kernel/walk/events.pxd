from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.basis.checkpoint cimport Checkpoint
from lassopath._kernel.basis.polish cimport Polisher
from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.data.design cimport Design
from lassopath._kernel.support.memory cimport Owner

cdef enum Verdict:
    REAL
    NOISE
    REFINED  # the target has changed: look again


cdef class Events(Owner):
    cdef Design design
    cdef Segment segment
    cdef Basis basis
    cdef Polisher polisher
    cdef Checkpoint checkpoint
    cdef Py_ssize_t slot
    cdef double odds, resolution
    cdef bint full_rank
    cdef double* kept
    cdef Py_ssize_t* found

    cdef double floor(self) noexcept nogil
    cdef int judge(self, Py_ssize_t slot) except -1 nogil
    cdef bint is_noise(self, Py_ssize_t slot) except -1 nogil
    cdef int find_first(self) except -1 nogil
    cdef void run_ratio_test(self, double lenience) noexcept nogil
    cdef int find_next(self, double lenience, bint stalled) except -1 nogil
    cdef int send_home(self) except -1 nogil
