"""The fast basis: the Gram matrix under the symmetric sweep operator.

With A active and N the rest, T holds −G_AA⁻¹, G_AA⁻¹G_AN and the Schur complement
on N. A sweep is a rank-one update. Updates wait in two panels, and reach T many at
a time, so nearly all the arithmetic runs at matrix-multiply speed:

    the tableau = T − added·addedᵀ + removed·removedᵀ

Until the first panel fills, T is the shared Gram matrix itself, with the swept rows
and columns masked. So a short path never copies that matrix.
"""

from libc.math cimport fabs, sqrt

from lassopath._kernel.basis.basis cimport Basis
from lassopath._kernel.basis.border cimport Border
from lassopath._kernel.support.blas cimport gemm, gemv, symv
from lassopath._kernel.support.memory cimport clear, copy
from lassopath._kernel.support.products cimport syrk
from lassopath._kernel.support.vector cimport add_columns, eliminate, multiply

from lassopath._kernel import tolerances

cdef double PIVOT = tolerances.PIVOT
cdef double PIVOT_GROWTH = tolerances.PIVOT_GROWTH

cdef enum:
    MAX_DELAY = 192
    SMALL = 600
    BAND = 32
    ADDED = 0
    REMOVED = 1


cdef class Tableau(Basis):
    """`rows` has the panels' row `seen`, and `pivot` that slot's diagonal entry."""

    cdef const double* shared  # NULL once T is in `lower`
    cdef double* unswept
    cdef double* lower
    cdef double* panels[2]
    cdef double* column
    cdef Border border
    cdef Py_ssize_t waiting[2]
    cdef Py_ssize_t size, ld, delay, seen
    cdef double rows[2][MAX_DELAY]
    cdef double pivot
    cdef bint brief

    def __init__(self, segment, bint brief):
        """A `brief` path is expected to have few knots beside its columns."""
        Basis.__init__(self, segment)
        self.drifts, self.brief = True, brief
        if self.design.shared_gram == NULL:  # no other design gains columns
            self.border = Border(segment)

    cdef int reset(self) except -1 nogil:
        cdef double rss
        self.waiting[ADDED] = self.waiting[REMOVED] = 0
        self.shared = self.design.shared_gram
        self.extend(0)
        self.design.correlate(self.segment.rest, 1, self.segment.target, &rss)
        self.subtract_held_ridge()
        return 0

    cdef int extend(self, Py_ssize_t first) except -1 nogil:
        cdef Py_ssize_t m = self.design.size, old = self.ld, j
        self.size, self.seen, self.stale, self.polished = m, -1, True, False
        if m > old or old == 0:
            # An odd multiple of 8 keeps columns aligned and rows off one cache set.
            self.ld = (min(m + m // 4, self.design.p) + 7) // 8 * 8 | 8
            self.column = self.doubles(self.column, 2 * self.ld)
            self.unswept = self.column + self.ld
        self.delay = min(min(24 + m // 512 * 12, 48), m + 1)
        if self.shared and self.brief:  # beyond this, a flush would have cost less
            self.delay = min(max(self.delay, m // 2), <Py_ssize_t>MAX_DELAY)
        for j in range(2):
            self.panels[j] = self.doubles(self.panels[j], self.ld * self.delay)
        if self.shared:
            for j in range(m):
                self.unswept[j] = 1
            return 0
        self.lower = self.doubles(self.lower, self.ld * self.ld)
        for j in range(first - 1 if self.ld > old else 0, 0, -1):
            copy(first, self.lower + j * old, self.lower + j * self.ld)
        self.fill(first)
        if first < m and self.segment.active_count:
            self.border.sweep(self.lower, self.ld, first, self.strained)
        return 0

    cdef int fill(self, Py_ssize_t first) except -1 nogil:
        """Write rows `first` onward of the Gram matrix, with its ridge."""
        cdef Py_ssize_t ld = self.ld, j
        for j in range(self.size):  # the bands of `flush` reach above the diagonal
            clear(j % BAND, self.lower + j * ld + j - j % BAND)
        self.design.gram(first, self.lower, ld)
        for j in range(first, self.size):
            self.lower[j * ld + j] += self.design.ridge[j]
        return 0

    cdef int settle(self) except -1 nogil:
        self.flush(ADDED)
        return self.flush(REMOVED)

    cdef int flush(self, int panel) except -1 nogil:
        cdef Py_ssize_t m = self.size, ld = self.ld, count = self.waiting[panel], j
        cdef const double* updates = self.panels[panel]
        cdef Py_ssize_t top = 0
        if self.shared:
            self.shared, self.lower = NULL, self.doubles(self.lower, ld * ld)
            self.fill(0)
            for j in range(m):
                if not self.unswept[j]:
                    self.erase(j)
        self.waiting[panel], self.seen = 0, -1
        if m > SMALL:
            syrk(
                self.design.pulse.team, b"N", m, count, 2 * panel - 1, updates, ld, 1,
                self.lower, ld)
        # Below that size `syrk` spends more on packing than whole bands waste.
        while count and top < m <= SMALL:
            gemm(
                b"N", b"T", min(<Py_ssize_t>BAND, m - top), min(top + BAND, m), count,
                2 * panel - 1, updates + top, ld, updates, ld, 1, self.lower + top, ld)
            top += BAND
        return self.design.pulse.count(m * m * count)

    cdef void erase(self, Py_ssize_t j) noexcept nogil:
        """Zero row and column j of T."""
        cdef Py_ssize_t ld = self.ld, i
        cdef double* lower = self.lower
        if self.shared:
            self.unswept[j] = 0
            return
        for i in range(j):
            lower[i * ld + j] = 0
        clear(self.size - j, lower + j * ld + j)

    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil:
        cdef Py_ssize_t ld = self.ld, i
        cdef double* lower = self.lower
        for i in range(slot):
            lower[i * ld + slot] = lower[i * ld + source]
        for i in range(slot + 1, source):
            lower[slot * ld + i] = lower[i * ld + source]
        lower[slot * ld + slot] = lower[source * ld + source]

    cdef void look_at(self, Py_ssize_t j) noexcept nogil:
        cdef Py_ssize_t ld = self.ld, i
        cdef const double* entries
        cdef double pivot, entry
        cdef int panel
        if self.seen == j:
            return
        if self.shared:
            pivot = self.shared[j * self.size + j] + self.design.ridge[j]
            pivot *= self.unswept[j]
        else:
            pivot = self.lower[j * ld + j]
        for panel in range(2):
            entries = self.panels[panel] + j
            for i in range(self.waiting[panel]):
                entry = entries[i * ld]
                self.rows[panel][i] = (2 * panel - 1) * entry
                pivot += (2 * panel - 1) * entry * entry
        self.seen, self.pivot = j, pivot

    cdef void read(self, Py_ssize_t j, double* out) noexcept nogil:
        """Write column j of the tableau, but for its diagonal entry."""
        cdef Py_ssize_t m = self.size, ld = self.ld, i
        cdef const double* lower = self.lower
        cdef int panel
        self.look_at(j)
        if not self.shared:
            for i in range(j):
                out[i] = lower[i * ld + j]
            copy(m - j, lower + j * ld + j, out + j)
        elif self.unswept[j]:
            multiply(m, self.shared + j * m, self.unswept, out)
        else:
            clear(m, out)
        for panel in range(2):
            if self.waiting[panel]:
                add_columns(
                    m, self.waiting[panel], self.panels[panel], ld, NULL,
                    self.rows[panel], out)

    cdef int sweep(self, Py_ssize_t j, int panel) except -1 nogil:
        cdef Py_ssize_t m = self.size, ld = self.ld, i
        cdef double* target = self.segment.target
        cdef double* entries
        cdef double direction = 2 * panel - 1
        cdef int each
        if self.waiting[panel] == self.delay:
            self.flush(panel)
        cdef double* update = self.panels[panel] + self.waiting[panel] * ld
        self.read(j, update)
        cdef double quotient = target[j] / self.pivot
        update[j] = direction
        eliminate(m, target, quotient, update, 1 / sqrt(fabs(self.pivot)))
        target[j] = -direction * quotient
        # The update alone makes the new row and column j.
        self.erase(j)
        for each in range(2):
            entries = self.panels[each] + j
            for i in range(self.waiting[each]):
                entries[i * ld] = 0
        self.waiting[panel], self.seen = self.waiting[panel] + 1, -1
        return self.design.pulse.count(m * self.delay)

    cdef int add(self, Py_ssize_t slot) except -1 nogil:
        cdef double* target = self.segment.target
        self.sweep(slot, ADDED)
        target[slot] += self.segment.rest[slot]
        return 0

    cdef int remove(self, Py_ssize_t slot, double rest) except -1 nogil:
        cdef double* target = self.segment.target
        target[slot] -= rest
        return self.sweep(slot, REMOVED)

    cdef double distance(self, Py_ssize_t slot) noexcept nogil:
        self.look_at(slot)
        cdef double pivot = self.pivot, squares = 0
        cdef Py_ssize_t i
        if self.segment.active[slot]:
            return 1 / sqrt(fabs(pivot))
        if not pivot > PIVOT:
            return 0
        if pivot < sqrt(PIVOT):
            self.read(slot, self.column)
            for i in range(self.size):
                squares += self.segment.active[i] * self.column[i] * self.column[i]
        return sqrt(pivot) if pivot > PIVOT_GROWTH * squares else 0

    cdef int correction(self, const double* error, double* out) except -1 nogil:
        cdef double weights[MAX_DELAY]
        cdef Py_ssize_t m = self.size, count
        cdef int panel
        if self.shared:  # the error is on active rows alone, and those are masked
            clear(m, out)
        else:
            symv(m, self.lower, self.ld, error, out)
        for panel in range(2):
            count = self.waiting[panel]
            gemv(b"T", m, count, 1, self.panels[panel], self.ld, error, 0, weights)
            gemv(
                b"N", m, count, 2 * panel - 1, self.panels[panel], self.ld, weights, 1,
                out)
        return 0
