"""Proof that the recorded knots are optimal on the working set.

It reads the stored numbers and the data, never the basis. Correlations are affine
between knots, so if both ends of a segment meet the optimality conditions for that
segment's signs, every λ between them does.
"""

from libc.math cimport INFINITY, isfinite

from lassopath._kernel.vector cimport segment_error, weighted_l1

from lassopath._kernel import tolerances

cdef double TIE = tolerances.TIE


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
        if self.design.l2:
            for k in range(count):
                for slot in range(m):
                    self.correlations[k * m + slot] -= ridge[slot] * self.coefs[k * m + slot]
        return 0

    cdef Py_ssize_t check(self, double tolerance) except -1 nogil:
        """Return how many knots of the record, from its start, pass."""
        self.first = max(self.record.certified - 1, 0)
        cdef Py_ssize_t m = self.design.size, knot
        cdef double y_unit = 1 / self.design.y_factor, error, left_out
        cdef Endpoint upper, lower
        self.load(self.record.count - self.first)
        for knot in range(self.record.certified, self.record.count):
            upper = self.knots[max(knot - 1, 0) - self.first]
            lower = self.knots[knot - self.first]
            error = segment_error(
                m, upper, lower, self.by_slot, self.by_slot + m, self.design.lowest_side,
                4 * TIE, &left_out)
            if not (isfinite(lower.scale) and 0 <= lower.lam < (upper.lam if knot else INFINITY)):
                return knot
            if not error <= tolerance:
                return knot
            self.record.errors[knot] = error
            self.record.left_out[knot] = left_out > 0 and knot > 0
            self.record.rss[knot] = self.rss[knot - self.first] * y_unit * y_unit
        return self.record.count
