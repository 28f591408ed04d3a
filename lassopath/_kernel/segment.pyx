"""The point reached on the path, and where it is heading.

`state` holds the coefficient of an active variable and the correlation of any
other. `target` holds the same at λ = 0, were the active set to stay as it is. A
step blends the two, so old rounding errors shrink instead of adding up.
"""

from lassopath._kernel.vector cimport (
    blend, event_nearness, indices_up_to, side_of, weighted_l1)


cdef class Segment(Owner):
    """`sign` is ±1 for an active variable, and 0 if it is inactive or free.

    `active_slots` lists the active variables in order of entry.
    """

    def __init__(self, Design design):
        self.design = design
        self.extend(0)

    cdef int extend(self, Py_ssize_t first) except -1 nogil:
        """Make room for the working set, with slots `first` onward inactive."""
        cdef Py_ssize_t m = self.design.size, slot
        self.state = self.doubles(self.state, m)
        self.target = self.doubles(self.target, m)
        self.active = self.doubles(self.active, m)
        self.sign = self.doubles(self.sign, m)
        self.weight = self.doubles(self.weight, m)
        self.work = self.doubles(self.work, m)
        self.found = self.indices(self.found, m)
        self.active_slots = self.indices(self.active_slots, m)
        for slot in range(first, m):
            self.state[slot] = self.target[slot] = 0
            self.active[slot] = self.sign[slot] = 0
            self.weight[slot] = self.design.weight[self.design.member[slot]]
        if first == 0:
            self.active_count = 0
        return 0

    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil:
        self.state[slot], self.target[slot] = self.state[source], self.target[source]
        self.active[slot], self.sign[slot] = self.active[source], self.sign[source]
        self.weight[slot] = self.weight[source]
        if self.active[slot]:
            self.active_slots[self.position(source)] = slot

    cdef Py_ssize_t position(self, Py_ssize_t slot) noexcept nogil:
        cdef Py_ssize_t k = self.active_count - 1
        while self.active_slots[k] != slot:
            k -= 1
        return k

    cdef void activate(self, Py_ssize_t slot, double sign) noexcept nogil:
        """Make a variable active, with its coefficient at zero."""
        self.active[slot], self.state[slot] = 1, 0
        self.sign[slot] = 0 if self.is_free(slot) else sign
        self.active_slots[self.active_count] = slot
        self.active_count += 1

    cdef void deactivate(self, Py_ssize_t slot) noexcept nogil:
        """Make a variable inactive, with its correlation on its bound."""
        cdef Py_ssize_t k
        for k in range(self.position(slot) + 1, self.active_count):
            self.active_slots[k - 1] = self.active_slots[k]
        self.state[slot] = self.sign[slot] * self.lam * self.weight[slot]
        self.active[slot] = self.sign[slot] = 0
        self.active_count -= 1

    cdef double scale(self, const double* vector) noexcept nogil:
        """Return ‖y‖ + ‖b‖₁ for the state or the target."""
        return self.design.y_norm + weighted_l1(self.design.size, vector, self.active)

    cdef double side(self, Py_ssize_t slot) noexcept nogil:
        """Return the sign with which an inactive variable would enter here."""
        if self.is_free(slot):
            return side_of(self.target[slot], -1)
        return side_of(self.state[slot], self.design.lowest_side)

    cdef double gap(self, Py_ssize_t slot) noexcept nogil:
        """Return how far a coefficient is from 0, or a correlation from its bound."""
        if self.active[slot]:
            return self.sign[slot] * self.state[slot]
        return self.lam * self.weight[slot] - self.side(slot) * self.state[slot]

    cdef double speed(self, Py_ssize_t slot) noexcept nogil:
        """Return the rate at which the gap closes; it does so at odds gap/speed."""
        return self.target[slot] * (
            -self.sign[slot] if self.active[slot] else self.side(slot))

    cdef bint is_free(self, Py_ssize_t slot) noexcept nogil:
        """Tell whether a variable has neither a penalty nor a sign constraint."""
        return self.weight[slot] == 0 and self.design.lowest_side < 0

    cdef void step(self, double odds) noexcept nogil:
        """Move by t towards the target, where odds = t/(1 − t)."""
        cdef double keep = 1 / (1 + odds)
        blend(self.design.size, keep, self.state, odds / (1 + odds), self.target)
        self.lam *= keep

    cdef void step_to(self, double lam) noexcept nogil:
        cdef double t = (self.lam - lam) / self.lam
        blend(self.design.size, lam / self.lam, self.state, t, self.target)
        self.lam = lam

    cdef Py_ssize_t near_events(self, double window) noexcept nogil:
        """List in `found` the slots within a relative `window` of an event."""
        event_nearness(
            self.design.size, self.state, self.target, self.weight, self.sign,
            self.active, self.lam, window, self.design.lowest_side, self.work)
        return indices_up_to(self.design.size, self.work, 0, self.found)
