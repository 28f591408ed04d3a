"""Copies of a column, which would otherwise crowd the working set together.

Columns count as copies if they look alike to one rough product. A false match costs
time only, since a column that should have entered is still admitted.
"""

from libc.math cimport fabs, sin
from libc.stdint cimport uint64_t
from libc.string cimport memcpy


cdef class Twins(Owner):
    """`original` gives each column's first copy; it is used once `find` has run."""

    def __init__(self, Screen screen):
        self.screen, self.design = screen, screen.design

    cdef int find(self) except -1 nogil:
        cdef Py_ssize_t n = self.design.n, p = self.design.p, size = 2 * p + 1, i, j
        cdef Py_ssize_t tile = self.design.tile
        self.in_use = True
        if self.original:
            return 0
        cdef double* look = self.doubles(NULL, max(n, p))
        cdef Py_ssize_t* table = self.indices(NULL, size)
        cdef uint64_t bits
        self.original = self.indices(NULL, p)
        for i in range(n):
            look[i] = sin((i + 1.0) * (i + 1.0))
        self.screen.anchors.single(look)
        for i in range(size):
            table[i] = -1
        for j in range(p):
            if j % tile == 0:
                self.screen.approximate(j)
            look[j] = self.screen.rough[j % tile] * self.screen.tightness[j]
            if not self.design.columns.only_side[j]:
                look[j] = fabs(look[j])
            memcpy(&bits, look + j, 8)
            i = bits % size
            while table[i] >= 0 and look[table[i]] != look[j]:
                i = (i + 1) % size
            if table[i] < 0:
                table[i] = j
            self.original[j] = table[i]
        return 0

    cdef void defer(self, double* score, bint missed) noexcept nogil:
        """Pass each copy's score to its original, unless that has failed to serve."""
        cdef Py_ssize_t j, original
        for j in range(self.design.p if self.in_use else 0):
            original = self.original[j]
            if original == j or self.design.slot_of[j] >= 0:
                continue
            if self.design.slot_of[original] < 0:
                score[original], score[j] = max(score[original], score[j]), 0
            elif not missed:
                score[j] = 0
