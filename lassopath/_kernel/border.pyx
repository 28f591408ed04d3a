"""Sweeping the tableau's new rows by an active set that it has already swept.

A new row is the target of a least-squares problem whose response is the new column:
coefficients on the active columns, correlations on the others. Starting from zero
coefficients, the swept part corrects it in one product. That multiplies by an
explicit inverse, so an ill-conditioned one needs a second correction, from the data.
"""

from lassopath._kernel.blas cimport gemm, symm
from lassopath._kernel.design cimport RowDesign
from lassopath._kernel.memory cimport clear, copy


cdef class Border(Owner):
    """The `count` rows from `first`; `errors` has their active correlations."""

    def __init__(self, Segment segment):
        self.segment = segment

    cdef int sweep(
        self, double* lower, Py_ssize_t ld, Py_ssize_t first, bint twice
    ) except -1 nogil:
        """Turn rows of the Gram matrix into rows of the tableau."""
        cdef Py_ssize_t count = self.segment.design.size - first, j, start = 0
        cdef Py_ssize_t most = self.segment.design.max_batch
        self.lower, self.ld, self.first, self.count = lower, ld, first, count
        self.errors = self.doubles(self.errors, count * first)
        clear(count * first, self.errors)
        for j in self.segment.active_slots[:self.segment.active_count]:
            copy(count, lower + j * ld + first, self.errors + j * count)
            clear(count, lower + j * ld + first)
        self.correct()
        if twice:
            while start < count:
                self.measure(start, min(most, count - start))
                start += most
            self.correct()
        return 0

    cdef int correct(self) except -1 nogil:
        cdef Py_ssize_t ld = self.ld, first = self.first, count = self.count, j
        cdef Py_ssize_t start = 0, most = max(64, <Py_ssize_t>(2e9 / first / first))
        cdef double* rows = self.lower + first
        while start < count:
            symm(
                min(most, count - start), first, -1, self.errors + start, count,
                self.lower, ld, rows + start, ld)
            start += most
            self.segment.design.pulse.beat()
        for j in range(count):  # the product below also touches the upper triangle
            clear(j, rows + (first + j) * ld)
        gemm(
            b"N", b"T", count, count, first, -1, self.errors, count, rows, ld, 1,
            rows + first * ld, ld)
        return 0

    cdef int measure(self, Py_ssize_t start, Py_ssize_t count) except -1 nogil:
        """Recompute some new rows' correlations from their coefficients."""
        cdef Py_ssize_t m = self.segment.design.size, n = self.segment.design.n, k, j
        cdef Py_ssize_t top = self.first + start
        cdef const Py_ssize_t* member = self.segment.design.member
        cdef const double* ridge = self.segment.design.ridge
        cdef double* rows = self.lower + top
        self.coefs = self.doubles(self.coefs, m * count)
        self.vectors = self.doubles(self.vectors, n * count)
        clear(m * count, self.coefs)
        for j in self.segment.active_slots[:self.segment.active_count]:
            for k in range(count):
                self.coefs[k * m + j] = rows[j * self.ld + k]
        for k in range(count):
            copy(n, (<RowDesign>self.segment.design).column(top + k), self.vectors + k * n)
        (<RowDesign>self.segment.design).subtract_fit(self.coefs, count, self.vectors)
        (<RowDesign>self.segment.design).project(self.vectors, count, self.coefs)
        for j in range(m):
            for k in range(count):
                if self.segment.active[j]:
                    self.errors[j * self.count + start + k] = (
                        self.coefs[k * m + j] - ridge[member[j]] * rows[j * self.ld + k])
                else:
                    rows[j * self.ld + k] = self.coefs[k * m + j]
        for k in range(count):
            rows[(top + k) * self.ld + k] += ridge[member[top + k]]
        return self.segment.design.pulse.beat()
