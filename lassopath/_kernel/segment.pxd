from lassopath._kernel.design cimport Design
from lassopath._kernel.memory cimport Owner


cdef class Segment(Owner):
    cdef Design design
    cdef double lam
    cdef Py_ssize_t active_count

    # By slot of the working set.
    cdef double* state
    cdef double* target
    cdef double* active
    cdef double* sign
    cdef double* weight
    cdef double* work
    cdef Py_ssize_t* found

    cdef Py_ssize_t* active_slots

    cdef int extend(self, Py_ssize_t first) except -1 nogil
    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil
    cdef void activate(self, Py_ssize_t slot, double sign) noexcept nogil
    cdef void deactivate(self, Py_ssize_t slot) noexcept nogil
    cdef Py_ssize_t position(self, Py_ssize_t slot) noexcept nogil
    cdef double scale(self, const double* vector) noexcept nogil
    cdef double side(self, Py_ssize_t slot) noexcept nogil
    cdef double gap(self, Py_ssize_t slot) noexcept nogil
    cdef double speed(self, Py_ssize_t slot) noexcept nogil
    cdef bint is_free(self, Py_ssize_t slot) noexcept nogil
    cdef void step(self, double odds) noexcept nogil
    cdef void step_to(self, double lam) noexcept nogil
    cdef Py_ssize_t near_events(self, double window) noexcept nogil
