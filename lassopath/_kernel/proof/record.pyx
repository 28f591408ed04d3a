"""The knots so far, in the user's units and in compressed sparse columns."""

from libc.math cimport fabs
from libc.stdlib cimport llabs
from libc.string cimport memcpy, memmove, memset

import numpy as np

from lassopath._kernel.support.memory cimport address, clear

cdef object FLOAT = np.dtype("f8"), BOOL = np.dtype("?")
cdef object INT32 = np.dtype("i4"), INT64 = np.dtype("i8")
ENTRY_BYTES = 12
cdef double PER_KNOT = 34, PER_ENTRY = ENTRY_BYTES


cdef class Record(Owner):
    """The first `certified` of `count` knots have passed the certificate.

    `errors` and `left_out` describe the segment that ends at each knot. In least
    angle regression, `entries` has the first knot at which each of the p columns is
    nonzero, times the sign of its correlation there; or 0.
    """

    def __init__(self, double memory_limit, Py_ssize_t least_angle_columns=0):
        self.memory_limit, self.p = memory_limit, least_angle_columns
        if self.p:
            self.entries = self.indices(NULL, self.p)
            memset(self.entries, 0, self.p * sizeof(Py_ssize_t))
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
        self.reserve(at + segment.active_count + segment.held_count)
        cdef const Py_ssize_t* member = segment.design.member
        cdef const double* factor = segment.design.columns.factor
        cdef const double* state = segment.state
        cdef int32_t* features = self.features
        cdef double* values = self.values
        cdef double y_unit = 1 / segment.design.response.factor, value
        for slot in segment.active_slots[:segment.active_count]:
            value = state[slot] * factor[member[slot]] * y_unit
            features[at], values[at] = <int32_t>member[slot], value
            at += value != 0
        for slot in range(segment.design.size if segment.held_count else 0):
            if segment.rest[slot]:
                features[at] = <int32_t>member[slot]
                values[at] = segment.rest[slot] * factor[member[slot]] * y_unit
                at += 1
        self.lambdas[self.count] = segment.lam * y_unit
        self.has_departure[self.count] = has_departure
        self.count += 1
        self.starts[self.count] = at
        return 0

    cdef int append_copy(
        self, double lam, const int32_t* features, const double* values,
        Py_ssize_t count,
    ) except -1 nogil:
        cdef Py_ssize_t at = self.starts[self.count]
        self.reserve(at + count)
        memcpy(self.features + at, features, count * sizeof(int32_t))
        memcpy(self.values + at, values, count * sizeof(double))
        self.lambdas[self.count] = lam
        self.count += 1
        self.starts[self.count] = at + count
        return 0

    cdef int begin_at(self, knot) except -1:
        """Take a `given` knot, which an earlier run has certified."""
        self.append_copy(
            knot.lambdas[0], <const int32_t*>address(knot.features),
            <const double*>address(knot.values), len(knot.values))
        self.rss[0], self.errors[0], self.has_departure[0] = knot.rss[0], 0, True
        self.left_out[0], self.certified, self.given = False, 1, 1
        return 0

    cdef int append_last_of(self, Record other) except -1 nogil:
        """Copy another record's last knot, which is certified."""
        cdef Py_ssize_t last = other.count - 1, at = other.starts[last]
        self.append_copy(
            other.lambdas[last], other.features + at, other.values + at,
            other.starts[last + 1] - at)
        self.rss[self.certified] = other.rss[last]
        self.errors[self.certified] = other.errors[last]
        self.left_out[self.certified] = False
        self.certified += 1
        return 0

    cdef void truncate(self, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t j
        for j in range(self.p if count < self.count else 0):
            self.entries[j] *= llabs(self.entries[j]) < count
        self.count, self.certified = count, min(count, self.certified)

    cdef double read(self, Py_ssize_t knot, Design design, double* coef) noexcept nogil:
        """Write a knot's coefficients over the working set, and return its λ."""
        cdef int64_t at
        cdef double y_factor = design.response.factor
        cdef const Py_ssize_t* slot_of = design.slot_of
        cdef const double* factor = design.columns.factor
        cdef const int32_t* features = self.features
        cdef const double* values = self.values
        clear(design.size, coef)
        for at in range(self.starts[knot], self.starts[knot + 1]):
            coef[slot_of[features[at]]] = values[at] * y_factor / factor[features[at]]
        return self.lambdas[knot] * y_factor

    cdef void forget(self, Py_ssize_t count) noexcept nogil:
        """Drop the coefficients of the first `count` knots."""
        cdef int64_t gone = self.starts[count], left = self.starts[self.count] - gone
        cdef Py_ssize_t knot
        memmove(self.features, self.features + gone, left * sizeof(int32_t))
        memmove(self.values, self.values + gone, left * sizeof(double))
        for knot in range(self.count + 1):
            self.starts[knot] = max(self.starts[knot] - gone, 0)

    cdef double resolution(self, Py_ssize_t knot, Design design) noexcept nogil:
        return self.lambdas[knot] / self.scale(knot, design)

    cdef double scale(self, Py_ssize_t knot, Design design) noexcept nogil:
        """Return ‖y‖ + ‖b‖₁ at a knot."""
        cdef double scale = design.response.norm / design.response.factor
        cdef int64_t at
        for at in range(self.starts[knot], self.starts[knot + 1]):
            scale += fabs(self.values[at]) / design.columns.factor[self.features[at]]
        return scale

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
