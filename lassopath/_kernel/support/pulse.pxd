from lassopath._kernel.support.team cimport Team


cdef class Pulse:
    cdef Team team
    cdef object report
    cdef double started, interval, due, lam
    cdef Py_ssize_t knots, active

    cdef Py_ssize_t unreported

    cdef int beat(self) except -1 nogil

    cdef inline int count(self, Py_ssize_t operations) except -1 nogil:
        """Beat once enough has been done to be worth a look at the clock."""
        self.unreported += operations
        return self.beat() if self.unreported > 2**18 else 0
