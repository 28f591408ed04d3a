"""The knots so far, in the user's units and in compressed sparse columns."""

from libc.math cimport fabs

import numpy as np

from lassopath._kernel.memory cimport clear

from lassopath._kernel import tolerances

cdef double RESOLVED = tolerances.RESOLVED
cdef double STRAINED = tolerances.STRAINED
cdef object FLOAT = np.dtype("f8"), BOOL = np.dtype("?")
cdef object INT32 = np.dtype("i4"), INT64 = np.dtype("i8")
ENTRY_BYTES = 12
cdef double PER_KNOT = 34, PER_ENTRY = ENTRY_BYTES


cdef class Record(Owner):
    """The first `certified` of `count` knots have passed the certificate.

    `errors` and `left_out` describe the segment that ends at each knot.
    """

    def __init__(self, double memory_limit):
        self.memory_limit = memory_limit
        self.reserve(0)
        self.starts[0] = 0

    cdef int reserve(self, Py_ssize_t entries) except -1 nogil:
        """Make room for one more knot, and for `entries` nonzeros in all."""
        cdef Py_ssize_t size
        if self.count == self.knot_capacity:
            size = self.knot_capacity = 2 * self.count + 32
            self.lambdas = self.doubles(self.lambdas, size)
            self.rss = self.doubles(self.rss, size)
            self.errors = self.doubles(self.errors, size)
            self.has_departure = <char*>self.grow(self.has_departure, size)
            self.left_out = <char*>self.grow(self.left_out, size)
            self.starts = <int64_t*>self.grow(self.starts, (size + 1) * sizeof(int64_t))
        if entries >= self.entry_capacity:
            size = entries + max(entries // 4, min(3 * entries, 2**18)) + 256
            self.entry_capacity = size
            self.features = <int32_t*>self.grow(self.features, size * sizeof(int32_t))
            self.values = self.doubles(self.values, size)
        return 0

    cdef bint has_room(self, Py_ssize_t entries) noexcept nogil:
        entries += self.starts[self.count]
        return (self.count + 1) * PER_KNOT + entries * PER_ENTRY <= self.memory_limit

    cdef int append(self, Segment segment, bint has_departure) except -1 nogil:
        cdef Py_ssize_t at = self.starts[self.count], slot
        self.reserve(at + segment.active_count)
        cdef const Py_ssize_t* member = segment.design.member
        cdef const double* factor = segment.design.factor
        cdef const double* state = segment.state
        cdef int32_t* features = self.features
        cdef double* values = self.values
        cdef double y_unit = 1 / segment.design.y_factor, value
        for slot in segment.active_slots[:segment.active_count]:
            value = state[slot] * factor[member[slot]] * y_unit
            features[at], values[at] = <int32_t>member[slot], value
            at += value != 0
        self.lambdas[self.count] = segment.lam * y_unit
        self.has_departure[self.count] = has_departure
        self.count += 1
        self.starts[self.count] = at
        return 0

    cdef void truncate(self, Py_ssize_t count) noexcept nogil:
        self.count, self.certified = count, min(count, self.certified)

    cdef double read(self, Py_ssize_t knot, Design design, double* coef) noexcept nogil:
        """Write a knot's coefficients over the working set, and return its λ."""
        cdef int64_t at
        cdef double y_factor = design.y_factor
        cdef const Py_ssize_t* slot_of = design.slot_of
        cdef const double* factor = design.factor
        cdef const int32_t* features = self.features
        cdef const double* values = self.values
        clear(design.size, coef)
        for at in range(self.starts[knot], self.starts[knot + 1]):
            coef[slot_of[features[at]]] = values[at] * y_factor / factor[features[at]]
        return self.lambdas[knot] * y_factor

    cdef bint is_resolved(self, Py_ssize_t knot, Design design) noexcept nogil:
        """Tell whether every bound at a knot stands clear of the tableau's rounding."""
        cdef double scale = design.y_norm / design.y_factor
        cdef int64_t at
        for at in range(self.starts[knot], self.starts[knot + 1]):
            scale += fabs(self.values[at]) / design.factor[self.features[at]]
        return self.lambdas[knot] * design.least_weight > RESOLVED * scale

    cdef void drop_unresolved(self, Design design) noexcept nogil:
        while self.count and not self.is_resolved(self.count - 1, design):
            self.truncate(self.count - 1)

    cdef void drop_strained(self) noexcept nogil:
        """Drop the last few knots if they barely passed: their error would stay on."""
        cdef Py_ssize_t least = max(self.count - 64, 0)
        while self.count > least and self.errors[self.count - 1] > STRAINED:
            self.truncate(self.count - 1)

    cdef double worst_error(self, Py_ssize_t first) noexcept nogil:
        cdef double worst = 0
        cdef Py_ssize_t knot
        for knot in range(first, self.certified):
            worst = max(worst, self.errors[knot])
        return worst

    cdef tuple arrays(self):
        """Hand over the certified knots; the record cannot be used afterwards."""
        cdef Py_ssize_t count = self.certified, entries = self.starts[count]
        return (
            self.export(self.lambdas, count, FLOAT),
            self.export(self.starts, count + 1, INT64),
            self.export(self.features, entries, INT32),
            self.export(self.values, entries, FLOAT),
            self.export(self.rss, count, FLOAT),
            self.export(self.left_out, count, BOOL),
        )
