"""Proof that the columns outside the working set stay at zero.

One rough pass over X, with a proven margin, clears most columns for a whole batch.
The few suspects left are examined exactly at every knot. The same pass scores each
column by how soon it may enter.
"""

from lassopath._kernel.support.memory cimport clear
from lassopath._kernel.support.vector cimport (
    Endpoint, indices_up_to, raise_reach, side_of)

from lassopath._kernel import tolerances

cdef double TIE = tolerances.TIE
cdef double RIDING = tolerances.RIDING
cdef Py_ssize_t SUSPECTS = 64  # examined together


cdef class Screen(Owner):
    """The first `passed` knots of the batch have no known violation.

    `score` is a column's forecast correlation over its bound. `urgency` is zero but for
    the columns that should have entered: the sooner, the higher. `tightness` is
    ‖zⱼ‖/wⱼ.
    """

    def __init__(self, Certificate certificate):
        self.certificate, self.design = certificate, certificate.design
        self.anchors = Anchors(self.design)
        cdef Py_ssize_t p = self.design.p, tile = self.design.tile, j
        cdef double weight
        self.score, self.tightness = self.doubles(NULL, p), self.doubles(NULL, p)
        self.only_side = self.design.columns.only_side
        self.reach, self.found = self.doubles(NULL, tile), self.indices(NULL, tile)
        self.suspects = self.indices(NULL, tile + SUSPECTS)
        self.tiles_at_once = 1
        if self.design.pulse.team.size > 1 and self.design.n * p >= 2**21:
            self.tiles_at_once = min(16 * self.design.pulse.team.size, p // tile + 1)
        for j in range(p):
            weight = self.design.columns.weight[j]
            self.tightness[j] = self.design.columns.norm[j] / weight if weight else 0

    cdef int approximate(self, Py_ssize_t left) except -1 nogil:
        """Point `rough` at a tile's products with the anchors, for tiles in order."""
        cdef Py_ssize_t tile = self.design.tile
        cdef Py_ssize_t index = left // tile % self.tiles_at_once
        if index == 0:
            self.ahead, self.stride = left, tile * (self.anchors.count + 4)
            self.tiles = <float*>self.grow(
                self.tiles, self.tiles_at_once * self.stride * sizeof(float))
            self.design.pulse.team.run(
                approximate_tile, <void*>self, self.tiles_at_once)
            self.design.pulse.beat()
        self.rough = self.tiles + index * self.stride
        return 0

    cdef int open(self) except -1 nogil:
        """Score the columns by their correlation with y."""
        cdef Py_ssize_t p = self.design.p, left = 0, width, j
        self.anchors.single(self.design.y)
        clear(p, self.score)
        while left < p:
            width = min(self.design.tile, p - left)
            self.approximate(left)
            raise_reach(
                width, self.rough, 1, 0, self.only_side + left, self.score + left)
            left += width
        for j in range(p):
            self.score[j] *= self.tightness[j]
        return 0

    cdef Py_ssize_t check(
        self, Py_ssize_t count, double tolerance, Py_ssize_t horizon
    ) except -1 nogil:
        """Return how many of the record's first `count` knots pass."""
        cdef Py_ssize_t total = count - self.certificate.first
        if total <= 0 or self.design.size == self.design.p:
            return count
        self.ends = self.certificate.knots[total - 1].lam == 0
        self.passed, self.tolerance = total - self.ends, tolerance
        self.design.select(self.design.residuals, total)
        if self.has_misses:
            clear(self.design.p, self.urgency)
            self.has_misses = False
        if self.passed:
            self.anchors.choose(self.certificate.knots, self.passed, horizon)
            self.sweep()
        if self.ends and self.passed == total - 1:
            self.passed = total
            self.check_end()
        return self.certificate.first + self.passed

    cdef int sweep(self) except -1 nogil:
        cdef Py_ssize_t p = self.design.p, left = 0, width, a, k
        cdef Py_ssize_t count = self.anchors.count
        cdef double* reach = self.reach
        cdef double* score
        cdef const double* tightness
        while left < p:
            width = min(self.design.tile, p - left)
            score, tightness = self.score + left, self.tightness + left
            self.approximate(left)
            clear(width, reach)
            clear(width, score)
            for a in range(count):
                raise_reach(
                    width, self.rough + a * width, self.anchors.list[a].factor,
                    self.anchors.list[a].margin, self.only_side + left, reach)
                if self.anchors.list[a].knot >= self.passed - 1:
                    break
            for a in range(count - 1, count + 1):
                raise_reach(
                    width, self.rough + a * width, self.anchors.list[a].factor, 0,
                    self.only_side + left, score)
            for k in range(width):
                score[k] *= tightness[k]
                # No margin can clear an unpenalised column, whose tightness is 0 here.
                reach[k] = (1 - reach[k] * tightness[k]) if tightness[k] else 0
            self.suspect(left, width)
            left += width
            if self.suspect_count >= SUSPECTS or left == p:
                self.examine(0)
        return 0

    cdef int check_end(self) except -1 nogil:
        """At λ = 0 the bounds are zero, so only the tolerance can clear a column."""
        cdef Py_ssize_t p = self.design.p, last = self.passed - 1, left = 0, width, k
        cdef double scale = self.certificate.knots[last].scale, cleared = 0
        self.anchors.single(self.design.residuals + last * self.design.n)
        cdef double factor = self.anchors.list[0].factor / scale
        cdef double margin = self.anchors.list[0].margin / scale
        if factor <= TIE / 2:
            left, cleared = p, factor
        while left < p:
            width = min(self.design.tile, p - left)
            self.approximate(left)
            clear(width, self.reach)
            raise_reach(
                width, self.rough, factor, margin, self.only_side + left, self.reach)
            for k in range(width):
                if self.reach[k] < TIE:
                    cleared = max(cleared, self.reach[k])
                self.reach[k] = TIE - self.reach[k]
            self.suspect(left, width)
            left += width
            self.examine(last)
        last += self.certificate.first
        self.certificate.record.errors[last] = max(
            self.certificate.record.errors[last], cleared)
        return 0

    cdef void suspect(self, Py_ssize_t left, Py_ssize_t width) noexcept nogil:
        """List the tile's outside columns that `reach` leaves no room."""
        cdef Py_ssize_t k, j
        for k in range(indices_up_to(width, self.reach, 0, self.found)):
            j = left + self.found[k]
            if self.design.slot_of[j] < 0 and self.design.columns.norm[j]:
                self.suspects[self.suspect_count] = j
                self.suspect_count += j != self.design.response.excluded

    cdef int examine(self, Py_ssize_t first) except -1 nogil:
        # The first knot that fails is included, to rank everything that it missed.
        cdef Py_ssize_t count = min(self.passed + 1, self.anchors.knot_count) - first
        count = max(count, 1)
        cdef Py_ssize_t k
        self.exact = self.doubles(self.exact, count * self.suspect_count)
        self.design.project_on(
            self.suspects, self.suspect_count, first, count, self.exact)
        for k in range(self.suspect_count):
            self.judge(self.suspects[k], self.exact + k * count, first, count)
        self.suspect_count = 0
        return 0

    cdef int judge(
        self, Py_ssize_t j, const double* correlation, Py_ssize_t first,
        Py_ssize_t count,
    ) except -1 nogil:
        cdef const Endpoint* knots = self.certificate.knots + first
        cdef Py_ssize_t offset = self.certificate.first + first, k
        cdef double weight = self.design.columns.weight[j]
        cdef double norm = self.design.columns.norm[j]
        cdef double only = self.only_side[j], side, over, before, unit
        cdef bint tied = False, was_tied, rides = False
        for k in range(count):
            side, unit = side_of(correlation[k], only), norm * knots[k].scale
            over = side * correlation[k] - knots[k].lam * weight
            was_tied, tied = tied, over >= -RIDING * unit
            rides = tied and was_tied and (
                weight == 0 or correlation[k] * correlation[k - 1] > 0)
            if not tied:
                continue
            if rides:
                self.certificate.record.left_out[offset + k] = True
            if offset + k < self.certificate.record.certified:
                continue
            # A copy of an active column errs as that one does, and may stay out.
            if over > (self.certificate.record.errors[offset + k] + TIE) * unit or (
                over > self.tolerance * unit
            ):
                self.passed = min(self.passed, first + k)
                before = unit
                if k:
                    before = knots[k - 1].lam * weight - side * correlation[k - 1]
                return self.note_miss(j, first + k - over / (over + max(before, 0)))
            self.certificate.record.errors[offset + k] = max(
                self.certificate.record.errors[offset + k], over / unit)
        if rides:
            self.score[j] = 0
        # Every correlation is on its bound at λ = 0, so one tied end is enough.
        if tied and self.ends and first + count == self.anchors.knot_count:
            self.certificate.record.left_out[offset + count] = True
        return 0

    cdef int note_miss(self, Py_ssize_t j, double knot) except -1 nogil:
        if self.urgency == NULL:
            self.urgency = self.doubles(NULL, self.design.p)
            clear(self.design.p, self.urgency)
        self.urgency[j], self.has_misses = 1 / (2 + knot), True
        return 0


cdef void approximate_tile(void* context, Py_ssize_t index) noexcept nogil:
    cdef Py_ssize_t tile = (<Screen>context).design.tile
    cdef Py_ssize_t left = (<Screen>context).ahead + index * tile
    cdef Py_ssize_t width = min(tile, (<Screen>context).design.p - left)
    if width > 0:
        (<Screen>context).design.approximate(
            left, width, (<Screen>context).tiles + index * (<Screen>context).stride)
