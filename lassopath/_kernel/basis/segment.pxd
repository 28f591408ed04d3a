from lassopath._kernel.data.design cimport Design
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.support.vector cimport Motion


cdef class Segment(Owner):
    cdef Design design
    cdef size_t pattern
    cdef double lam, state_scale, resting_norm
    cdef Py_ssize_t active_count, held_count, near_count

    # By slot of the working set.
    cdef double* state
    cdef double* target
    cdef double* low
    cdef double* high
    cdef double* active
    cdef double* sign
    cdef double* rest
    cdef double* work

    cdef Py_ssize_t* near
    cdef Py_ssize_t* active_slots

    cdef int extend(self, Py_ssize_t first) except -1 nogil
    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil
    cdef Py_ssize_t position(self, Py_ssize_t slot) noexcept nogil
    cdef void activate(self, Py_ssize_t slot, double sign) noexcept nogil
    cdef void orient(self, Py_ssize_t slot, double sign) noexcept nogil
    cdef void deactivate(self, Py_ssize_t slot, double rest) noexcept nogil
    cdef void rest_at(self, Py_ssize_t slot, double rest) noexcept nogil
    cdef void fill_coefs(self, const double* vector, double* out) noexcept nogil
    cdef double scale(self, const double* vector) noexcept nogil
    cdef double side(self, Py_ssize_t slot) noexcept nogil
    cdef double edge(self, Py_ssize_t slot) noexcept nogil
    cdef double gap(self, Py_ssize_t slot) noexcept nogil
    cdef double speed(self, Py_ssize_t slot) noexcept nogil
    cdef double home(self, Py_ssize_t slot) noexcept nogil
    cdef void step(self, double odds) noexcept nogil
    cdef void step_to(self, double lam) noexcept nogil
    cdef void survey(self) noexcept nogil
    cdef void move_to(self, double lam, double keep, double add) noexcept nogil

    cdef inline Motion motion(self) noexcept nogil:
        return Motion(self.state, self.target, self.low, self.high, self.active)

    cdef inline double coefficient(self, Py_ssize_t slot) noexcept nogil:
        return self.state[slot] if self.active[slot] else self.rest[slot]

    cdef inline void mark(self, Py_ssize_t slot, Py_ssize_t change) noexcept nogil:
        cdef size_t mixed = (self.design.member[slot] + 1) * <size_t>0x9E3779B97F4A7C15
        self.pattern += (mixed ^ (mixed >> 29)) * change

    cdef inline void let_ride(self, Py_ssize_t slot) noexcept nogil:
        """Make a correlation shrink in step with λ, so that it meets no edge."""
        self.target[slot] = 0
