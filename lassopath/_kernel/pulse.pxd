from lassopath._kernel.team cimport Team


cdef class Pulse:
    cdef Team team
    cdef object report
    cdef double started, interval, due, lam
    cdef Py_ssize_t knots, active

    cdef int beat(self) except -1 nogil
