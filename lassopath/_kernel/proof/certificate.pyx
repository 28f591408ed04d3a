"""Proof that the recorded knots are optimal on the working set.

It reads the stored numbers and the data, never the basis. Correlations are affine
between knots, so if both ends of a segment meet the optimality conditions for that
segment's signs, every λ between them does.
"""

from libc.math cimport isfinite

from lassopath._kernel.support.vector cimport segment_error, weighted_l1

from lassopath._kernel import tolerances

cdef double RIDING = tolerances.RIDING
cdef double RSS_CANCELLED = tolerances.RSS_CANCELLED


cdef class Certificate(Owner):
    """A batch starts at knot `first`, the last one already certified."""

    def __init__(self, Design design, Record record):
        self.design, self.record = design, record

    cdef int load(self, Py_ssize_t count) except -1 nogil:
        """Compute the batch's correlations with one matrix product."""
        cdef Py_ssize_t m = self.design.size, k, slot
        self.knots = <Endpoint*>self.grow(self.knots, count * sizeof(Endpoint))
        self.rss = self.doubles(self.rss, count)
        self.coefs = self.doubles(self.coefs, m * (count + 1))
        self.correlations = self.doubles(self.correlations, m * count)
        cdef const double* ridge = self.design.ridge
        cdef double* coef
        for k in range(count):
            coef = self.coefs + k * m
            self.knots[k].lam = self.record.read(self.first + k, self.design, coef)
            self.knots[k].scale = self.design.response.norm + weighted_l1(
                m, coef, self.design.norm)
            self.knots[k].coef = coef
            self.knots[k].correlation = self.correlations + k * m
        self.design.correlate(self.coefs, count, self.correlations, self.rss)
        for k in range(count if self.design.columns.l2 else 0):
            coef = self.coefs + k * m
            for slot in range(m):
                self.correlations[k * m + slot] -= ridge[slot] * coef[slot]
        return 0

    cdef Py_ssize_t check(self, double tolerance) except -1 nogil:
        """Return how many knots of the record, from its start, pass."""
        self.first = max(self.record.certified - 1, 0)
        cdef Py_ssize_t knot = self.record.certified
        cdef double error, closest
        cdef Endpoint start, end
        self.load(self.record.count - self.first)
        while knot < self.record.count:
            start = self.knots[max(knot - 1 - self.first, 0)]
            end = self.knots[knot - self.first]
            if not (isfinite(end.scale) and isfinite(end.lam) and end.lam >= 0):
                break
            if self.record.entries:
                start.coef = end.coef = self.entry_signs(knot, start, end)
            error = segment_error(
                self.design.size, start, end, self.design.terms(), &closest)
            if not error <= tolerance or (knot and end.lam >= start.lam):
                break
            self.record.errors[knot] = error
            self.record.left_out[knot] = knot and closest <= RIDING
            knot += 1
        self.note_rss(knot - self.first)
        return knot

    cdef const double* entry_signs(
        self, Py_ssize_t knot, Endpoint start, Endpoint end
    ) noexcept nogil:
        """In least angle regression, the sign that a variable entered with stands in
        for its coefficient's, from then on."""
        cdef double* signs = self.coefs
        cdef Py_ssize_t slot, j
        signs += self.design.size * (self.record.count - self.first)  # a spare column
        for slot in range(self.design.size):
            j = self.design.member[slot]
            if end.coef[slot] and not self.record.entries[j]:
                self.record.entries[j] = -knot if start.correlation[slot] < 0 else knot
            signs[slot] = self.record.entry_sign(j) if knot else end.coef[slot]
        return signs

    cdef int note_rss(self, Py_ssize_t count) except -1 nogil:
        """Record the residual sums of squares of the batch's first `count` knots.

        A Gram matrix loses small ones to cancellation. Then the last is measured on X,
        and the falls along the segments are added to it.
        """
        cdef double unit = 1 / self.design.response.factor, fall, both
        cdef bint mends = self.design.shared_gram and not self.design.columns.is_squared
        cdef Py_ssize_t k, slot
        cdef Endpoint start, end
        for k in range(count - 1, -1, -1):
            mends &= self.rss[k] < RSS_CANCELLED * self.knots[k].scale
            if mends and k == count - 1:
                self.rss[k] = self.design.measure_rss(self.knots[k].coef)
            elif mends:
                start, end, fall = self.knots[k], self.knots[k + 1], 0
                for slot in range(self.design.size):
                    both = self.design.ridge[slot] * (start.coef[slot] + end.coef[slot])
                    both += start.correlation[slot] + end.correlation[slot]
                    fall += both * (end.coef[slot] - start.coef[slot])
                self.rss[k] = max(self.rss[k + 1] + fall, 0)
            if k or self.record.certified == 0:
                self.record.rss[self.first + k] = self.rss[k] * unit * unit
        return 0
