"""The fast basis: the Gram matrix under the symmetric sweep operator.

With A active and N the rest, T holds −G_AA⁻¹, G_AA⁻¹G_AN and the Schur complement
on N. A sweep is a rank-one update. Updates wait in two panels, and reach T many at
a time, so nearly all the arithmetic runs at matrix-multiply speed:

    the tableau = T − added·addedᵀ + removed·removedᵀ
"""

from libc.math cimport fabs, sqrt

from lassopath._kernel.basis cimport Basis
from lassopath._kernel.blas cimport gemm, gemv, symv
from lassopath._kernel.border cimport Border
from lassopath._kernel.design cimport RowDesign
from lassopath._kernel.memory cimport clear, copy
from lassopath._kernel.products cimport syrk
from lassopath._kernel.vector cimport blend

from lassopath._kernel import tolerances

cdef double PIVOT = tolerances.PIVOT
cdef double PIVOT_GROWTH = tolerances.PIVOT_GROWTH

cdef enum:
    MAX_DELAY = 48
    SMALL = 600
    BAND = 32
    ADDED = 0
    REMOVED = 1


cdef class Tableau(Basis):
    cdef double* lower
    cdef double* panels[2]
    cdef double* column
    cdef Border border
    cdef Py_ssize_t waiting[2]
    cdef Py_ssize_t size, ld, delay

    def __init__(self, segment):
        Basis.__init__(self, segment)
        self.drifts = True
        if isinstance(self.design, RowDesign):  # no other gains columns
            self.border = Border(segment)

    cdef int reset(self) except -1 nogil:
        cdef double rss
        self.size = self.waiting[ADDED] = self.waiting[REMOVED] = 0
        self.extend(0)
        self.design.correlate(self.segment.state, 1, self.segment.target, &rss)
        return 0

    cdef int reserve(self, Py_ssize_t m) except -1 nogil:
        cdef Py_ssize_t old = self.ld, j
        self.delay = min(16 + m // 512 * 16, <Py_ssize_t>MAX_DELAY)
        if m > old or old == 0:
            # An odd multiple of 8 keeps columns aligned and rows off one cache set.
            self.ld = (min(m + m // 4, self.design.p) + 7) // 8 * 8 | 8
            self.lower = self.doubles(self.lower, self.ld * self.ld)
            for j in range(self.size - 1, 0, -1):
                copy(self.size, self.lower + j * old, self.lower + j * self.ld)
            self.column = self.doubles(self.column, self.ld)
        for j in range(2):
            self.panels[j] = self.doubles(self.panels[j], self.ld * self.delay)
        return 0

    cdef int extend(self, Py_ssize_t first) except -1 nogil:
        cdef Py_ssize_t m = self.design.size, count = m - first, j
        self.size = first
        self.reserve(m)
        self.size, self.stale, self.polished = m, True, False
        cdef Py_ssize_t ld = self.ld
        for j in range(m):  # the bands of `flush` reach above the diagonal
            clear(j % BAND, self.lower + j * ld + j - j % BAND)
        self.design.gram(first, self.lower, ld)
        for j in range(first, m):
            self.lower[j * ld + j] += self.design.ridge[self.design.member[j]]
        if count and self.segment.active_count:
            self.border.sweep(self.lower, ld, first, self.strained)
        return 0

    cdef void settle(self) noexcept nogil:
        self.flush(ADDED)
        self.flush(REMOVED)

    cdef void flush(self, int panel) noexcept nogil:
        cdef Py_ssize_t m = self.size, ld = self.ld, count = self.waiting[panel]
        cdef const double* updates = self.panels[panel]
        cdef Py_ssize_t top = 0
        self.waiting[panel] = 0
        if m > SMALL:
            syrk(
                self.design.pulse.team, b"N", m, count, 2 * panel - 1, updates, ld, 1,
                self.lower, ld)
            return
        # At this size `syrk` spends more on packing than whole bands waste.
        while count and top < m:
            gemm(
                b"N", b"T", min(<Py_ssize_t>BAND, m - top), min(top + BAND, m), count,
                2 * panel - 1, updates + top, ld, updates, ld, 1, self.lower + top, ld)
            top += BAND

    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil:
        cdef Py_ssize_t ld = self.ld, i
        cdef double* lower = self.lower
        for i in range(slot):
            lower[i * ld + slot] = lower[i * ld + source]
        for i in range(slot + 1, source):
            lower[slot * ld + i] = lower[i * ld + source]
        lower[slot * ld + slot] = lower[source * ld + source]

    cdef void read(self, Py_ssize_t j, double* out) noexcept nogil:
        """Write column j of the tableau, waiting updates included."""
        cdef Py_ssize_t m = self.size, ld = self.ld, i
        cdef const double* lower = self.lower
        cdef double row[MAX_DELAY]
        cdef int panel
        for i in range(j):
            out[i] = lower[i * ld + j]
        copy(m - j, lower + j * ld + j, out + j)
        for panel in range(2):
            for i in range(self.waiting[panel]):
                row[i] = self.panels[panel][i * ld + j]
            gemv(
                b"N", m, self.waiting[panel], 2 * panel - 1, self.panels[panel], ld,
                row, 1, out)

    cdef void sweep(self, Py_ssize_t j, int panel) noexcept nogil:
        cdef Py_ssize_t m = self.size, ld = self.ld, i
        cdef double* target = self.segment.target
        cdef double* lower = self.lower
        cdef double direction = 2 * panel - 1
        cdef int each
        if self.waiting[panel] == self.delay:
            self.flush(panel)
        cdef double* update = self.panels[panel] + self.waiting[panel] * ld
        self.read(j, update)
        cdef double pivot = update[j], quotient = target[j] / pivot
        blend(m, 1, target, -quotient, update)
        target[j] = -direction * quotient
        # The update alone makes the new row and column j.
        for i in range(j):
            lower[i * ld + j] = 0
        clear(m - j, lower + j * ld + j)
        for each in range(2):
            for i in range(self.waiting[each]):
                self.panels[each][i * ld + j] = 0
        update[j] = direction
        blend(m, 1 / sqrt(fabs(pivot)), update, 0, self.segment.active)
        self.waiting[panel] += 1

    cdef int add(self, Py_ssize_t slot) except -1 nogil:
        self.sweep(slot, ADDED)
        return 0

    cdef int remove(self, Py_ssize_t slot) except -1 nogil:
        self.sweep(slot, REMOVED)
        return 0

    cdef double distance(self, Py_ssize_t slot) noexcept nogil:
        cdef double pivot = self.lower[slot * self.ld + slot], entry, squares = 0
        cdef Py_ssize_t i
        cdef int panel
        for panel in range(2):
            for i in range(self.waiting[panel]):
                entry = self.panels[panel][i * self.ld + slot]
                pivot += (2 * panel - 1) * entry * entry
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
        symv(m, self.lower, self.ld, error, out)
        for panel in range(2):
            count = self.waiting[panel]
            gemv(b"T", m, count, 1, self.panels[panel], self.ld, error, 0, weights)
            gemv(
                b"N", m, count, 2 * panel - 1, self.panels[panel], self.ld, weights, 1,
                out)
        return 0
