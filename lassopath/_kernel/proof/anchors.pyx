"""A few knots whose residuals stand in for a whole batch.

A zero coefficient is optimal while |zᵀθ| ≤ w, where θ = r/λ. If each θ lies within
d of a chord between two anchors, then by Cauchy-Schwarz |zᵀθ| exceeds its value at
the anchors by at most d·‖z‖. θ bends slowly, so most knots need no product with X.
"""

from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY, sqrt

from lassopath._kernel.support.blas cimport dot, syrk
from lassopath._kernel.support.memory cimport copy
from lassopath._kernel.support.vector cimport blend

# The share of a typical bound given up to chords. More means fewer anchors, and
# more columns that must be examined exactly.
cdef double SLACK = 0.1
cdef Py_ssize_t TANGENT_KNOTS = 8


cdef class Anchors(Owner):
    """After the `count` anchors comes a forecast of θ, to rank the columns by."""

    def __init__(self, RowDesign design):
        self.design = design

    cdef int reserve(self, Py_ssize_t count) except -1 nogil:
        self.list = <Anchor*>self.grow(self.list, (count + 1) * sizeof(Anchor))
        self.vectors = self.doubles(self.vectors, (count + 1) * self.design.n)
        return 0

    cdef void finish(self, Py_ssize_t index, double lam) noexcept nogil:
        """Scale an anchor's vector to unit norm, and allow for the rough product."""
        cdef Py_ssize_t n = self.design.n
        cdef double* vector = self.vectors + index * n
        cdef double norm = sqrt(dot(n, vector, vector))
        blend(n, 1 / norm if norm else 0, vector, 0, self.design.y)
        self.list[index].factor = norm / lam
        self.list[index].margin += self.design.approximation_error * norm / lam

    cdef int single(self, const double* vector) except -1 nogil:
        """Make one anchor, which bounds |zᵀv| itself."""
        self.reserve(1)
        copy(self.design.n, vector, self.vectors)
        self.count, self.knot_count, self.list[0] = 1, 0, Anchor(0, 0, 0)
        self.finish(0, 1)
        return self.design.aim(self.vectors, 1)

    cdef int choose(
        self, const Endpoint* knots, Py_ssize_t count, Py_ssize_t horizon
    ) except -1 nogil:
        """Cover `count` knots with chords, and look `horizon` knots ahead."""
        cdef Py_ssize_t n = self.design.n, start = 0, end, k
        cdef const double* residuals = self.design.residuals
        cdef double allowance = self.allowance(), deviation, longer
        self.knots, self.knot_count = knots, count
        self.products = self.doubles(self.products, count * count)
        syrk(b"T", count, n, 1, residuals, n, 0, self.products, count)
        self.reserve(count)
        self.count, self.list[0] = 1, Anchor(0, 0, 0)
        while start < count - 1:
            end, deviation = start + 1, 0
            while end < count - 1:
                k = min(end + 1 + (end - start) // 4, count - 1)
                longer = self.deviation(start, k)
                if not longer <= allowance:
                    break
                end, deviation = k, longer
            k = self.count - 1
            self.list[k].margin = max(self.list[k].margin, deviation)
            self.list[k + 1] = Anchor(end, 0, deviation)
            self.count, start = k + 2, end
        for k in range(self.count):
            copy(n, residuals + self.list[k].knot * n, self.vectors + k * n)
            self.finish(k, knots[self.list[k].knot].lam)
        end, start = count - 1, max(count - 1 - TANGENT_KNOTS, 0)
        cdef double stretch = horizon / <double>max(end - start, TANGENT_KNOTS)
        cdef double* forecast = self.vectors + self.count * n
        copy(n, residuals + end * n, forecast)
        blend(
            n, 1 + stretch, forecast, -stretch * knots[end].lam / knots[start].lam,
            residuals + start * n)
        self.list[self.count] = Anchor(end, 0, 0)
        self.finish(self.count, knots[end].lam)
        return self.design.aim(self.vectors, self.count + 1)

    cdef double allowance(self) noexcept nogil:
        """Return SLACK times the harmonic mean of the working columns' bounds."""
        cdef Py_ssize_t slot, count = 0
        cdef double total = 0
        for slot in range(self.design.size):
            if self.design.weight[slot]:
                total += self.design.norm[slot] / self.design.weight[slot]
                count += 1
        return SLACK * count / total if total else 0

    cdef double product(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        """Return θₐᵀθ_b for a ≤ b, with λ in units of the first knot's."""
        cdef double top = self.knots[0].lam
        return self.products[a * self.knot_count + b] * (
            top / self.knots[a].lam) * (top / self.knots[b].lam)

    cdef double deviation(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        """Bound the distance from the chord between two knots to those inside it."""
        cdef double aa = self.product(a, a), ab = self.product(a, b)
        cdef double bb = self.product(b, b), length = aa - 2 * ab + bb
        cdef double worst = 0, along, t, kk, ak, squared
        cdef double rounding = 4 * (self.design.n + 16) * DBL_EPSILON
        cdef Py_ssize_t k
        for k in range(a + 1, b):
            kk, ak = self.product(k, k), self.product(a, k)
            along = self.product(k, b) - ak - ab + aa
            t = min(max(along / length, 0), 1) if length > 0 else 0
            squared = kk - 2 * ak + aa - 2 * t * along + t * t * length
            squared += rounding * (aa + bb + kk)
            if not squared < INFINITY:
                return INFINITY
            worst = max(worst, squared)
        return sqrt(worst) / self.knots[0].lam
