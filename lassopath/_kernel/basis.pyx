"""Least squares on the active set, as it changes one column at a time."""

from lassopath._kernel.design cimport abstract

from lassopath._kernel import tolerances

cdef double NOISE = tolerances.NOISE


cdef class Basis(Owner):
    """Keeps the segment's target. Subclasses know nothing of the Lasso.

    A target correlation under `floor` is certainly noise. `polished` says that the
    target has been refined since the last change, and `drifts` that it can need it.
    `strained` asks for more care, since the certificate has seen errors grow.
    `exhausted` says that a column that may matter was too nearly dependent to follow.
    """

    def __init__(self, Segment segment):
        self.segment, self.design = segment, segment.design

    cdef int enter(self, Py_ssize_t slot, double sign) except -1 nogil:
        self.add(slot)
        self.segment.activate(slot, sign)
        self.stale, self.polished = True, False
        return self.design.pulse.beat()

    cdef int leave(self, Py_ssize_t slot) except -1 nogil:
        self.remove(slot)
        self.segment.deactivate(slot)
        self.stale, self.polished = True, False
        return self.design.pulse.beat()

    cdef int update(self) except -1 nogil:
        """Bring the target, its scale and the floor up to date."""
        if self.stale:
            self.solve_target()
            self.stale = False
        return 0

    cdef int solve_target(self) except -1 nogil:
        self.target_scale = self.segment.scale(self.segment.target)
        self.floor = NOISE * self.design.rounding * self.target_scale
        return 0

    cdef bint is_noise(self, double correlation, double distance) noexcept nogil:
        """Tell whether rounding explains a column's correlation with the residual."""
        return correlation <= self.floor

    cdef int reset(self) except -1 nogil:
        """Start afresh from the data, with nothing active."""
        return abstract()

    cdef int extend(self, Py_ssize_t first) except -1 nogil:
        """Take in the new slots, `first` onward."""
        return abstract()

    cdef void settle(self) noexcept nogil:
        """Finish delayed work, before the working set changes."""

    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil:
        """Put the last slot, `source`, in place of an inactive one."""

    cdef int add(self, Py_ssize_t slot) except -1 nogil:
        return abstract()

    cdef int remove(self, Py_ssize_t slot) except -1 nogil:
        return abstract()

    cdef double distance(self, Py_ssize_t slot) noexcept nogil:
        """Return a column's distance from the other active ones; 0 if dependent."""
        return 0

    cdef int correction(self, const double* error, double* out) except -1 nogil:
        """Write what to subtract from a state whose active correlations err so."""
        return abstract()
