from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.data.design cimport Design
from lassopath._kernel.support.memory cimport Owner


cdef class Basis(Owner):
    cdef Design design
    cdef Segment segment
    cdef bint stale, polished, drifts, strained
    cdef double target_scale, floor

    cdef int enter(self, Py_ssize_t slot, double sign) except -1 nogil
    cdef int leave(self, Py_ssize_t slot, double rest) except -1 nogil

    cdef int reset(self) except -1 nogil
    cdef int extend(self, Py_ssize_t first) except -1 nogil
    cdef int settle(self) except -1 nogil
    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil
    cdef int add(self, Py_ssize_t slot) except -1 nogil
    cdef int remove(self, Py_ssize_t slot, double rest) except -1 nogil
    cdef int solve_target(self) except -1 nogil
    cdef double distance(self, Py_ssize_t slot) noexcept nogil
    cdef void subtract_held_ridge(self) noexcept nogil
    cdef double noise(self, Py_ssize_t slot) noexcept nogil
    cdef bint resolves(self, Py_ssize_t slot) noexcept nogil
    cdef int correction(self, const double* error, double* out) except -1 nogil

    cdef inline int update(self) except -1 nogil:
        """Bring the target, its scale and the floor up to date."""
        if self.stale:
            self.solve_target()
            self.stale = False
        return 0
