"""Sweeping the tableau's new rows by an active set that it has already swept.

A new row is the target of a least-squares problem whose response is the new column:
coefficients on the active columns, correlations on the others. Starting from zero
coefficients, the swept part corrects it in one product. That multiplies by an
explicit inverse, so an ill-conditioned one needs a second correction, from the data.
"""

from lassopath._kernel.support.memory cimport clear, copy
from lassopath._kernel.support.products cimport gemm

cdef Py_ssize_t DEPTH = 128  # active columns multiplied at a time


cdef class Border(Owner):
    """The `count` rows from `first`; `errors` has their active correlations."""

    def __init__(self, Segment segment):
        self.segment, self.data = segment, segment.design

    cdef int sweep(
        self, double* lower, Py_ssize_t ld, Py_ssize_t first, bint twice
    ) except -1 nogil:
        """Turn rows of the Gram matrix into rows of the tableau."""
        cdef Py_ssize_t count = self.data.size - first, start = 0, k
        cdef Py_ssize_t most = self.data.max_batch
        cdef double* entries
        self.lower, self.ld, self.first, self.count = lower, ld, first, count
        self.errors = self.doubles(self.errors, count * self.segment.active_count)
        for k in range(self.segment.active_count):
            entries = lower + self.segment.active_slots[k] * ld + first
            copy(count, entries, self.errors + k * count)
            clear(count, entries)
        self.correct()
        if twice:
            while start < count:
                self.measure(start, min(most, count - start))
                start += most
            self.correct()
        return 0

    cdef int correct(self) except -1 nogil:
        cdef Py_ssize_t ld = self.ld, first = self.first, count = self.count, left, end
        cdef Py_ssize_t k, done = 0, part, m = first + count
        cdef double* rows = self.lower + first
        for k in range(count):  # the products below also touch the upper triangle
            clear(k, rows + (first + k) * ld)
        # The new columns come second: they need the new rows' corrected coefficients.
        for k in range(2):
            left, end, done = first if k else 0, m if k else first, 0
            while done < self.segment.active_count:
                part = min(DEPTH, self.segment.active_count - done)
                self.gather(done, part, left, end)
                gemm(
                    self.data.pulse.team, b"N", b"T", count, end - left, part, -1,
                    self.errors + done * count, count, self.vectors, end - left, 1,
                    rows + left * ld, ld)
                done += part
                self.data.pulse.beat()
        return 0

    cdef int gather(
        self, Py_ssize_t done, Py_ssize_t part, Py_ssize_t top, Py_ssize_t end
    ) except -1 nogil:
        """Copy rows `top` to `end` of some active columns, from the lower triangle."""
        cdef Py_ssize_t height = end - top, ld = self.ld, k, i, j, split
        cdef const double* lower = self.lower
        self.vectors = self.doubles(self.vectors, height * part)
        cdef double* out = self.vectors
        for k in range(part):
            j = self.segment.active_slots[done + k]
            split = max(j, top)
            for i in range(top, split):
                out[k * height + i - top] = lower[i * ld + j]
            copy(end - split, lower + j * ld + split, out + k * height + split - top)
        return 0

    cdef int measure(self, Py_ssize_t start, Py_ssize_t count) except -1 nogil:
        """Recompute some new rows' correlations from their coefficients."""
        cdef Py_ssize_t m = self.data.size, n = self.data.n, i, k, j
        cdef Py_ssize_t top = self.first + start, ld = self.ld
        cdef const double* ridge = self.data.ridge
        cdef double* rows = self.lower + top
        self.coefs = self.doubles(self.coefs, m * count)
        self.vectors = self.doubles(self.vectors, n * count)
        clear(m * count, self.coefs)
        for j in self.segment.active_slots[:self.segment.active_count]:
            for i in range(count):
                self.coefs[i * m + j] = rows[j * ld + i]
        for i in range(count):
            copy(n, self.data.column(top + i), self.vectors + i * n)
        self.data.subtract_fit(self.coefs, count, self.vectors)
        self.data.project(self.vectors, count, self.coefs)
        for k in range(self.segment.active_count):
            j = self.segment.active_slots[k]
            for i in range(count):
                self.errors[k * self.count + start + i] = (
                    self.coefs[i * m + j] - ridge[j] * rows[j * ld + i])
        for j in range(m):
            for i in range(0 if self.segment.active[j] else count):
                rows[j * ld + i] = self.coefs[i * m + j]
        for i in range(count):
            rows[(top + i) * ld + i] += ridge[top + i]
        return self.data.pulse.beat()
