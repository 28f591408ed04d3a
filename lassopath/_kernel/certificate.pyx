"""Proof that the recorded knots are optimal on the working set.

It reads the stored numbers and the data, never the basis. Correlations are affine
between knots, so if both ends of a segment meet the optimality conditions for that
segment's signs, every λ between them does.
"""

from libc.math cimport isfinite

from lassopath._kernel.vector cimport segment_error, side_of, weighted_l1

from lassopath._kernel import tolerances

cdef double RIDING = tolerances.RIDING


cdef class Certificate(Owner):
    """A batch starts at knot `first`, the last one already certified."""

    def __init__(self, Design design, Record record):
        self.design, self.record = design, record

    cdef int load(self, Py_ssize_t count) except -1 nogil:
        """Compute the batch's correlations with one matrix product."""
        cdef Py_ssize_t m = self.design.size, k, slot, j
        self.knots = <Endpoint*>self.grow(self.knots, count * sizeof(Endpoint))
        self.rss = self.doubles(self.rss, count)
        self.coefs = self.doubles(self.coefs, m * count)
        self.correlations = self.doubles(self.correlations, m * count)
        self.by_slot = self.doubles(self.by_slot, 4 * m)
        cdef double* weight = self.by_slot
        cdef double* inverse_norm = weight + m
        cdef double* norm = inverse_norm + m
        cdef double* ridge = norm + m
        cdef double* coef
        for slot in range(m):
            j = self.design.member[slot]
            weight[slot], norm[slot] = self.design.weight[j], self.design.norm[j]
            inverse_norm[slot] = 1 / norm[slot] if norm[slot] else 0
            ridge[slot] = self.design.ridge[j]
        for k in range(count):
            coef = self.coefs + k * m
            self.knots[k].lam = self.record.read(self.first + k, self.design, coef)
            self.knots[k].scale = self.design.y_norm + weighted_l1(m, coef, norm)
            self.knots[k].coef = coef
            self.knots[k].correlation = self.correlations + k * m
        self.design.correlate(self.coefs, count, self.correlations, self.rss)
        for k in range(count if self.design.l2 else 0):
            coef = self.coefs + k * m
            for slot in range(m):
                self.correlations[k * m + slot] -= ridge[slot] * coef[slot]
        return 0

    cdef Py_ssize_t check(self, double tolerance) except -1 nogil:
        """Return how many knots of the record, from its start, pass."""
        self.first = max(self.record.certified - 1, 0)
        cdef Py_ssize_t m = self.design.size, knot
        cdef double y_unit = 1 / self.design.y_factor, error, closest
        cdef const Endpoint* upper
        cdef const Endpoint* lower
        self.load(self.record.count - self.first)
        for knot in range(self.record.certified, self.record.count):
            lower = self.knots + knot - self.first
            upper = lower - (knot > 0)
            if not (isfinite(lower.scale) and isfinite(lower.lam) and lower.lam >= 0):
                return knot
            error = segment_error(
                m, upper, lower, self.by_slot, self.by_slot + m,
                self.design.lowest_side, &closest)
            if not error <= tolerance or (knot and lower.lam >= upper.lam):
                return knot
            self.record.errors[knot] = error
            self.record.rss[knot] = self.rss[knot - self.first] * y_unit * y_unit
            self.record.left_out[knot] = (
                knot and closest <= RIDING and self.leaves_out(upper, lower))
        return self.record.count

    cdef bint leaves_out(
        self, const Endpoint* upper, const Endpoint* lower
    ) noexcept nogil:
        """Tell whether a zero coefficient's correlation stays on one bound."""
        cdef Py_ssize_t slot, j
        cdef double side, weight, allowed
        for slot in range(self.design.size):
            if upper.coef[slot] or lower.coef[slot]:
                continue
            j = self.design.member[slot]
            weight, allowed = self.design.weight[j], RIDING * self.design.norm[j]
            side = side_of(upper.correlation[slot], self.design.lowest_side)
            if (
                upper.lam * weight - side * upper.correlation[slot]
                <= allowed * upper.scale
                and lower.lam * weight - side * lower.correlation[slot]
                <= allowed * lower.scale
            ):
                return True
        return False
