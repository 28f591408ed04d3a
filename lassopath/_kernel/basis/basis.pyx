"""Least squares on the active set, as it changes one column at a time."""

from lassopath._kernel.support.memory cimport abstract

from lassopath._kernel import tolerances

cdef double NOISE = tolerances.NOISE


cdef class Basis(Owner):
    """Keeps the segment's target. Subclasses know nothing of the Lasso.

    A target correlation under `floor` is certainly noise. `polished` says that the
    target has been refined since the last change, and `drifts` that it can need it.
    `strained` asks for more care, since the certificate has seen errors grow.
    """

    def __init__(self, Segment segment):
        self.segment, self.design = segment, segment.design

    cdef int enter(self, Py_ssize_t slot, double sign) except -1 nogil:
        self.add(slot)
        self.segment.activate(slot, sign)
        self.stale, self.polished = True, False
        return 0

    cdef int leave(self, Py_ssize_t slot, double rest) except -1 nogil:
        self.remove(slot, rest)
        self.segment.deactivate(slot, rest)
        self.stale, self.polished = True, False
        return 0

    cdef int solve_target(self) except -1 nogil:
        self.target_scale = self.segment.scale(self.segment.target)
        self.floor = NOISE * self.design.columns.rounding * self.target_scale
        return 0

    cdef void subtract_held_ridge(self) noexcept nogil:
        """Add the ridge's pull on held coefficients to their target correlations."""
        cdef double* target = self.segment.target
        cdef Py_ssize_t slot
        for slot in range(self.design.size if self.segment.held_count else 0):
            target[slot] -= self.design.ridge[slot] * self.segment.rest[slot]

    cdef double noise(self, Py_ssize_t slot) noexcept nogil:
        """Return the most correlation with the residual that rounding can explain."""
        return self.floor

    cdef bint resolves(self, Py_ssize_t slot) noexcept nogil:
        """Tell whether a column is clear enough of the others to be followed where
        the certificate cannot see its correlation."""
        return False

    cdef int reset(self) except -1 nogil:
        """Start afresh from the data, with nothing active."""
        return abstract()

    cdef int extend(self, Py_ssize_t first) except -1 nogil:
        """Take in the new slots, `first` onward."""
        return abstract()

    cdef int settle(self) except -1 nogil:
        """Finish delayed work, before the working set changes."""
        return 0

    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil:
        """Put the last slot, `source`, in place of an inactive one."""

    cdef int add(self, Py_ssize_t slot) except -1 nogil:
        return abstract()

    cdef int remove(self, Py_ssize_t slot, double rest) except -1 nogil:
        return abstract()

    cdef double distance(self, Py_ssize_t slot) noexcept nogil:
        """Return a column's distance from the other active ones; 0 if dependent."""
        return 0

    cdef int correction(self, const double* error, double* out) except -1 nogil:
        """Write what to subtract from a state whose active correlations err so."""
        return abstract()
