"""The point reached on the path, and where it is heading.

`state` holds the coefficient of an active variable and the correlation of any
other. `target` holds the same at λ = 0, were the active set to stay as it is. A
step blends the two, so old rounding errors shrink instead of adding up.

Each state must stay between two *edges*, `low` and `high`; a correlation's are
multiplied by λ. A state that reaches an edge is an *event*. The kinds of event
differ only in the edges that `orient` and `rest_at` set.
"""

from libc.math cimport INFINITY, fabs

from lassopath._kernel.support.memory cimport clear
from lassopath._kernel.support.vector cimport advance, indices_up_to, weighted_l1

from lassopath._kernel import tolerances

cdef double NEAR = tolerances.NEAR


cdef class Segment(Owner):
    """An inactive coefficient is at its `rest`: zero, or a bound where it is *held*.

    `sign` is that of an active variable's correlation. `active_slots` lists those
    variables in order of entry. A step leaves the state's scale in `state_scale`, and
    in `near` the slots within a relative NEAR of an event. `pattern` is a hash of who
    is active with which sign, and who is held at which bound.
    """

    def __init__(self, Design design):
        self.design = design

    cdef int extend(self, Py_ssize_t first) except -1 nogil:
        """Make room for the working set, with slots `first` onward at zero."""
        cdef Py_ssize_t m = self.design.size, room = min(m | 255, self.design.p), slot
        self.state = self.doubles(self.state, room)
        self.target = self.doubles(self.target, room)
        self.low = self.doubles(self.low, room)
        self.high = self.doubles(self.high, room)
        self.active = self.doubles(self.active, room)
        self.sign = self.doubles(self.sign, room)
        self.rest = self.doubles(self.rest, room)
        self.work = self.doubles(self.work, room)
        self.near = self.indices(self.near, room)
        self.active_slots = self.indices(self.active_slots, room)
        clear(m - first, self.state + first)
        clear(m - first, self.target + first)
        clear(m - first, self.active + first)
        clear(m - first, self.rest + first)
        cdef const double* weight = self.design.weight
        for slot in range(first, m):
            self.low[slot] = low_edge(0, self.design.lower[slot], weight[slot])
            self.high[slot] = -low_edge(0, -self.design.upper[slot], weight[slot])
        if first == 0:
            self.resting_norm = self.active_count = self.held_count = 0
        return 0

    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil:
        self.state[slot], self.target[slot] = self.state[source], self.target[source]
        self.low[slot], self.high[slot] = self.low[source], self.high[source]
        self.active[slot], self.sign[slot] = self.active[source], self.sign[source]
        self.rest[slot] = self.rest[source]
        if self.active[slot]:
            self.active_slots[self.position(source)] = slot

    cdef Py_ssize_t position(self, Py_ssize_t slot) noexcept nogil:
        cdef Py_ssize_t k = self.active_count - 1
        while self.active_slots[k] != slot:
            k -= 1
        return k

    cdef void activate(self, Py_ssize_t slot, double sign) noexcept nogil:
        """Make a variable active, with its coefficient where it rested."""
        self.active[slot], self.state[slot] = 1, self.rest[slot]
        self.rest_at(slot, 0)
        self.orient(slot, sign)
        self.mark(slot, 1 + (sign > 0))
        self.active_slots[self.active_count] = slot
        self.active_count += 1

    cdef void orient(self, Py_ssize_t slot, double sign) noexcept nogil:
        """Set an active coefficient's edges: its bounds and, for the Lasso, zero."""
        cdef bint keeps_sign = self.design.weight[slot] != 0
        keeps_sign &= not self.design.columns.least_angle
        self.sign[slot] = sign
        self.low[slot] = 0 if keeps_sign and sign > 0 else self.design.lower[slot]
        self.high[slot] = 0 if keeps_sign and sign < 0 else self.design.upper[slot]

    cdef void deactivate(self, Py_ssize_t slot, double rest) noexcept nogil:
        """Bring a variable to rest, with its correlation on an edge."""
        cdef Py_ssize_t k
        for k in range(self.position(slot) + 1, self.active_count):
            self.active_slots[k - 1] = self.active_slots[k]
        self.state[slot] = self.sign[slot] * self.lam * self.design.weight[slot]
        self.active[slot] = 0
        self.mark(slot, -1 - (self.sign[slot] > 0))
        self.active_count -= 1
        self.rest_at(slot, rest)

    cdef void rest_at(self, Py_ssize_t slot, double rest) noexcept nogil:
        """Set an inactive coefficient, and so the edges of its correlation."""
        cdef double weight = self.design.weight[slot]
        self.held_count += (rest != 0) - (self.rest[slot] != 0)
        self.mark(slot, held_code(rest) - held_code(self.rest[slot]))
        self.resting_norm += fabs(rest) - fabs(self.rest[slot])
        self.rest[slot] = rest
        self.low[slot] = low_edge(rest, self.design.lower[slot], weight)
        self.high[slot] = -low_edge(-rest, -self.design.upper[slot], weight)

    cdef void fill_coefs(self, const double* vector, double* out) noexcept nogil:
        """Write every coefficient of the state or the target."""
        cdef Py_ssize_t slot
        for slot in range(self.design.size):
            out[slot] = vector[slot] if self.active[slot] else self.rest[slot]

    cdef double scale(self, const double* vector) noexcept nogil:
        """Return ‖y‖ + ‖b‖₁ for the state or the target."""
        cdef double moving = 0
        cdef Py_ssize_t slot
        if 6 * self.active_count > self.design.size:
            moving = weighted_l1(self.design.size, vector, self.active)
        else:
            for slot in self.active_slots[:self.active_count]:
                moving += fabs(vector[slot])
        return self.design.response.norm + self.resting_norm + moving

    cdef double side(self, Py_ssize_t slot) noexcept nogil:
        """Return 1 if a state is nearer to its high edge, and −1 if to its low one."""
        cdef double low = self.low[slot], high = self.high[slot]
        if low == high:  # an unpenalised correlation can leave zero either way
            return -1 if self.target[slot] < 0 else 1
        if low == -INFINITY or high == INFINITY:
            return -1 if high == INFINITY else 1
        cdef double middle = (low + high) / 2 if self.active[slot] else 0
        return -1 if self.state[slot] < middle else 1

    cdef double edge(self, Py_ssize_t slot) noexcept nogil:
        return self.high[slot] if self.side(slot) > 0 else self.low[slot]

    cdef double gap(self, Py_ssize_t slot) noexcept nogil:
        """Return how far a state is from its nearer edge."""
        cdef double edge = self.edge(slot)
        if fabs(edge) == INFINITY:
            return INFINITY
        edge *= 1 if self.active[slot] else self.lam
        return self.side(slot) * (edge - self.state[slot])

    cdef double speed(self, Py_ssize_t slot) noexcept nogil:
        """Return the rate at which the gap closes; it does so at odds gap/speed."""
        cdef double edge = self.edge(slot) if self.active[slot] else 0
        return self.side(slot) * (self.target[slot] - edge)

    cdef double home(self, Py_ssize_t slot) noexcept nogil:
        """Return the value nearest its target at which an active variable can rest."""
        cdef double target = self.target[slot]
        cdef double bound = self.high[slot] if target > 0 else self.low[slot]
        return bound if 2 * fabs(target) > fabs(bound) else 0

    cdef void step(self, double odds) noexcept nogil:
        """Move by t towards the target, where odds = t/(1 − t)."""
        cdef double keep = 1 / (1 + odds)
        self.move_to(self.lam * keep, keep, odds / (1 + odds))

    cdef void step_to(self, double lam) noexcept nogil:
        self.move_to(lam, lam / self.lam, (self.lam - lam) / self.lam)

    cdef void survey(self) noexcept nogil:
        """Find `state_scale` and the near events again, after the state was edited."""
        self.move_to(self.lam, 1, 0)

    cdef void move_to(self, double lam, double keep, double add) noexcept nogil:
        cdef Py_ssize_t m = self.design.size, slot
        self.lam, self.near_count = lam, 0
        self.state_scale = self.design.response.norm + self.resting_norm + advance(
            m, self.motion(), keep, add, lam, NEAR, self.work)
        for slot in self.near[:indices_up_to(m if lam else 0, self.work, 0, self.near)]:
            self.near[self.near_count] = slot
            self.near_count += self.gap(slot) <= NEAR * (
                fabs(self.state[slot]) + max(self.speed(slot), 0))


cdef inline Py_ssize_t held_code(double rest) noexcept nogil:
    return 3 * (rest < 0) + 4 * (rest > 0)


cdef inline double low_edge(double rest, double lower, double weight) noexcept nogil:
    """Return the least correlation, over λ, at which a coefficient stays at rest."""
    return -INFINITY if rest <= lower else weight if rest > 0 else -weight
