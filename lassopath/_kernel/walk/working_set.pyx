"""Which columns the basis carries: the active ones, and those likely to enter soon.

The choice affects speed only. A column that was wrongly left out is caught by the
screen, and the batch is run again with it.
"""

from libc.math cimport INFINITY, fabs, sqrt
from libc.string cimport memset

from lassopath._kernel import tolerances

cdef double NEAR = tolerances.NEAR
cdef double DOUBT = tolerances.DOUBT

cdef Py_ssize_t FIRST_BATCH = 8
cdef double FIRST_BREADTH = 2
cdef double CROWDED = 6  # a breadth that only repeated misses reach
# Keeping a column is far cheaper than fetching it again.
cdef double KEPT_PER_CANDIDATE = 1.5


cdef class WorkingSet(Owner):
    """It offers `breadth` candidates for each of the `batch` knots to come, and
    `spare` ones. With more columns, a miss is likelier and a batch costs more."""

    def __init__(self, Screen screen):
        self.screen, self.design, self.twins = screen, screen.design, Twins(screen)
        self.spare = min(8 + <Py_ssize_t>sqrt(self.design.p) // 4, 40)
        self.chosen = self.indices(NULL, self.design.p)
        self.was_missed = <char*>self.grow(NULL, self.design.p)

    cdef int open(self, const int* support, Py_ssize_t count) except -1 nogil:
        """Start with a known support, the unpenalised columns and the best others."""
        cdef Py_ssize_t j, k
        self.batch = min(FIRST_BATCH, self.design.max_batch)
        self.breadth, self.twins.in_use = FIRST_BREADTH, False
        memset(self.was_missed, 0, self.design.p)
        for k in range(count):
            self.chosen[k] = support[k]
        self.design.admit(self.chosen, count)
        count = 0
        for j in range(self.design.p if self.design.columns.given_weight else 0):
            if count > 2 * self.design.columns.max_rank:
                break  # the screen finds any other that is needed
            if self.design.columns.weight[j] == 0 and self.design.slot_of[j] < 0:
                self.chosen[count] = j
                count += 1
        self.design.admit(self.chosen, count)
        self.screen.open()
        return self.admit(self.rank(self.screen.score, self.quota()))

    cdef Py_ssize_t next_batch(self) noexcept nogil:
        """Return the length of the batch that would follow a success."""
        # Each knot turns the residual less when it has more dimensions to turn in.
        cdef Py_ssize_t foreseeable = 4 + self.spare // 3
        foreseeable += self.design.columns.max_rank // 12
        return min(self.batch + self.batch // 2, foreseeable, self.design.max_batch)

    cdef Py_ssize_t quota(self) noexcept nogil:
        return min(<Py_ssize_t>(self.breadth * self.batch) + self.spare, self.design.p)

    cdef int renew(self, Basis basis) except -1 nogil:
        """After a good batch, swap the columns that fell behind for better ones."""
        cdef Py_ssize_t slot, first, last, j, count
        cdef double* score = self.screen.score
        cdef double* active = basis.segment.active
        cdef double near = NEAR * basis.segment.lam
        self.batch = self.next_batch()
        self.breadth = max(0.9 * self.breadth, 1.5)
        basis.update()
        for slot in range(self.design.size):
            j = self.design.member[slot]
            # A column that rides along its bound would hold a place for good.
            if basis.segment.coefficient(slot) or active[slot] or (
                not self.was_missed[j]
                and fabs(basis.segment.target[slot]) <= DOUBT * basis.target_scale
                and basis.segment.gap(slot) <= near * self.design.weight[slot]
            ):
                score[j] = 0
        basis.segment.survey()
        for slot in basis.segment.near[:basis.segment.near_count]:
            if fabs(basis.segment.target[slot]) > DOUBT * basis.target_scale:
                score[self.design.member[slot]] = INFINITY
        count = self.rank(score, <Py_ssize_t>(KEPT_PER_CANDIDATE * self.quota()))
        basis.settle()
        for slot in range(count):
            score[self.ranking[slot].column] = -1
        for slot in range(self.design.size - 1, -1, -1):
            j, last = self.design.member[slot], self.design.size - 1
            if active[slot] or basis.segment.rest[slot]:
                continue
            if score[j] < 0 or self.design.weight[slot] == 0:
                continue
            if slot < last:
                basis.move(last, slot)
                basis.segment.move(last, slot)
                self.design.move(last, slot)
            self.design.slot_of[j], self.design.size = -1, last
        select_best(self.ranking, count, self.quota())
        first = self.design.size
        self.admit(min(count, self.quota()))
        return self.extend(basis, first)

    cdef int widen(self, Basis basis, Py_ssize_t gained) except -1 nogil:
        """After a miss, add the columns missed and drop none, so it cannot recur."""
        cdef Py_ssize_t first = self.design.size, count, j
        self.breadth = min(self.breadth * (1.25 if gained else 1.5), self.design.p)
        if self.breadth > CROWDED:
            self.twins.find()
        cdef Py_ssize_t wanted = max(self.quota() // 2, 1)
        basis.settle()
        count = self.rank(self.screen.urgency, wanted)
        for j in range(count):
            self.was_missed[self.ranking[j].column] = True
        self.admit(count)
        for j in self.design.member[:self.design.size]:
            self.screen.score[j] = 0
        if count < wanted:
            self.admit(self.rank(self.screen.score, wanted - count))
        return self.extend(basis, first)

    cdef int admit_all(self) except -1 nogil:
        cdef Py_ssize_t j, count = 0
        for j in range(self.design.p):
            self.chosen[count] = j
            count += self.design.slot_of[j] < 0
        self.batch = min(4 * FIRST_BATCH, self.design.max_batch)  # none can be missed
        return self.design.admit(self.chosen, count)

    cdef int extend(self, Basis basis, Py_ssize_t first) except -1 nogil:
        basis.segment.extend(first)
        return basis.extend(first)

    cdef int admit(self, Py_ssize_t count) except -1 nogil:
        """Bring in those of the `count` best columns that are still outside."""
        cdef Py_ssize_t k, fresh = 0
        for k in range(count):
            if self.design.slot_of[self.ranking[k].column] < 0:
                self.chosen[fresh] = self.ranking[k].column
                fresh += 1
        return self.design.admit(self.chosen, fresh)

    cdef Py_ssize_t rank(self, double* score, Py_ssize_t count) except -1 nogil:
        """Put up to `count` columns with the best positive scores in `ranking`."""
        cdef Py_ssize_t size = 0, room = 3 * count, j
        cdef double least = 0
        self.ranking = <Candidate*>self.grow(self.ranking, room * sizeof(Candidate))
        cdef Candidate* ranking = self.ranking
        self.twins.defer(score, score == self.screen.urgency)
        for j in range(self.design.p):
            ranking[size] = Candidate(score[j], j)
            size += score[j] > least
            if size == room:
                select_best(ranking, size, count)
                size, least = count, ranking[count].score
        select_best(ranking, size, count)
        return min(size, count)


cdef void select_best(
    Candidate* items, Py_ssize_t size, Py_ssize_t count
) noexcept nogil:
    """Quickselect: put the best `count` first, and the next best just after them."""
    cdef Py_ssize_t low = 0, high = size - 1, split, k
    cdef Candidate pivot, item
    while low < high and count < size:
        k = (low + high) // 2
        pivot, split = items[k], low
        items[k] = items[high]
        for k in range(low, high):  # no branch; equal scores go to alternate sides
            item = items[k]
            items[k] = items[split]
            items[split] = item
            split += (item.score > pivot.score) | (item.score == pivot.score) & k
        items[high] = items[split]
        items[split] = pivot
        if split >= count:
            high = split - 1
        if split <= count:
            low = split + 1
