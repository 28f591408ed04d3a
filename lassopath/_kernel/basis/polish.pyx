"""Iterative refinement of the state or the target, against the data."""

from libc.math cimport INFINITY

from lassopath._kernel.support.memory cimport copy
from lassopath._kernel.support.vector cimport blend, weighted_l1

from lassopath._kernel import tolerances

cdef double SETTLED = tolerances.SETTLED


cdef class Polisher(Owner):
    """`scratch` holds three vectors: an error, a correction and a trial."""

    def __init__(self, Basis basis):
        self.basis, self.segment, self.design = basis, basis.segment, basis.design

    cdef int recompute(self, double* vector, double lam, bint exactly) except -1 nogil:
        """Set the correlations from the coefficients; note the active ones' error."""
        cdef Py_ssize_t m = self.design.size, slot
        self.scratch = self.doubles(self.scratch, 3 * m)
        cdef double* error = self.scratch
        cdef double* coef = error + m
        cdef double rss
        self.segment.fill_coefs(vector, coef)
        for slot in range(m):
            error[slot] = -self.design.ridge[slot] * coef[slot]
        for slot in self.segment.active_slots[:self.segment.active_count]:
            error[slot] -= lam * self.design.weight[slot] * self.segment.sign[slot]
        if exactly:
            self.design.correlate_exactly(coef, error)
        else:
            self.design.correlate(coef, 1, self.segment.work, &rss)
            blend(m, 1, error, 1, self.segment.work)
        for slot in range(m):
            if not self.segment.active[slot]:
                vector[slot], error[slot] = error[slot], 0
        return 0

    cdef double correct(self, double* vector) except -1 nogil:
        """Remove the error that `recompute` noted; return the relative change."""
        cdef Py_ssize_t m = self.design.size
        cdef double* change = self.scratch + m
        self.basis.correction(self.scratch, change)
        blend(m, 1, vector, -1, change)
        return weighted_l1(m, change, self.segment.active) / self.segment.scale(vector)

    cdef bint polish(self, double* vector, double lam) except -1 nogil:
        """Make a vector exact for the active set at λ, or else leave it alone."""
        cdef Py_ssize_t m = self.design.size, _attempt
        cdef double change, previous = INFINITY
        self.scratch = self.doubles(self.scratch, 3 * m)
        cdef double* trial = self.scratch + 2 * m
        copy(m, vector, trial)
        for _attempt in range(8):
            self.recompute(trial, lam, True)
            change = self.correct(trial)
            if change <= SETTLED:
                copy(m, trial, vector)
                return True
            if not change < previous:
                break
            previous = change
        return False

    cdef int polish_target(self) except -1 nogil:
        self.basis.update()
        if not self.basis.polished:
            self.polish(self.segment.target, 0)
            self.basis.polished = True
        return 0
