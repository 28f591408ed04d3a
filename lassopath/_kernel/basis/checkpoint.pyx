"""A way back, for a repair that may not work out."""

from lassopath._kernel.support.memory cimport copy


cdef class Checkpoint(Owner):
    """The saved λ and state, and the `count` variables `dropped` since then."""

    def __init__(self, Basis basis):
        self.basis, self.segment = basis, basis.segment

    cdef int save(self) except -1 nogil:
        cdef Py_ssize_t m = self.basis.design.size
        self.state = self.doubles(self.state, m)
        self.dropped = self.indices(self.dropped, m)
        copy(m, self.segment.state, self.state)
        self.lam, self.count = self.segment.lam, 0
        return 0

    cdef int drop(self, Py_ssize_t slot, double rest) except -1 nogil:
        """Bring an active variable to rest for now."""
        self.dropped[self.count] = slot
        self.count += 1
        self.basis.leave(slot, rest)
        return self.basis.update()

    cdef int rejoin(self) except -1 nogil:
        """Make the dropped variables active again, from where they rest."""
        cdef Py_ssize_t slot
        for slot in self.dropped[:self.count]:
            self.basis.enter(slot, self.segment.sign[slot])
        return self.basis.update()

    cdef void restore(self) noexcept nogil:
        copy(self.basis.design.size, self.state, self.segment.state)
        self.segment.lam = self.lam
