"""Tied columns that the path left out, written in terms of its support."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from lassopath.inputs.arrays import Floats, Indices
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.solutions.dependence import Relations, relate_columns
from lassopath.theory.tolerances import COMBINED, DISTANCE


class LeftOut:
    """Finds their coordinates, which stay right while their columns stay active."""

    def __init__(self, problem: ScaledProblem) -> None:
        self.problem = problem
        # By column: the columns that make it up, its coordinates, and their noise.
        self._known: dict[int, tuple[Indices, Floats, Floats]] = {}

    def relations(self, support: Indices, tied: Indices) -> Relations:
        """Relate tied columns to a support, which the path keeps independent."""
        tied = tied[:0] if self.problem.options.l2 else np.setdiff1d(tied, support)
        active = set(support.tolist())
        new = [
            j
            for j in tied.tolist()
            if not (j in self._known and active.issuperset(self._known[j][0].tolist()))
            and not self._find_copy(j, support)
        ]
        others = np.setdiff1d(tied, self._factorise(support, new)) if new else tied
        entries = [self._known[j] for j in others.tolist()]
        basis = np.unique(np.concatenate([others[:0], *(e[0] for e in entries)]))
        coordinates, noise = np.zeros((2, len(basis), len(others)))
        for i, (columns, *numbers) in enumerate(entries):
            rows = basis.searchsorted(columns)
            coordinates[rows, i], noise[rows, i] = numbers
        return Relations(basis, others, coordinates, noise)

    @cached_property
    def _copies(self) -> tuple[Indices, Floats]:
        return self.problem.copies(np.arange(self.problem.p), self.problem.units)

    def _find_copy(self, j: int, support: Indices) -> bool:
        """Settle the commonest case, a multiple of one column, without a QR."""
        firsts, signs = self._copies
        for i in support[firsts[support] == firsts[j]]:
            pair, sign = self.problem.unit_columns([i, j]), signs[i] * signs[j]
            if np.linalg.norm(pair @ [sign, -1]) <= DISTANCE:
                self._known[j] = np.array([i]), np.array([sign]), np.array([COMBINED])
                return True
        return False

    def _factorise(self, support: Indices, new: list[int]) -> Indices:
        """Record the new columns that are dependent, and return the basis."""
        columns = np.concatenate([support, new])
        found = relate_columns(self.problem, columns, len(support))
        for j, values, noise in zip(
            columns[found.others], found.coordinates.T, found.noise.T, strict=True
        ):
            used = np.flatnonzero(values)
            self._known[int(j)] = columns[found.basis[used]], values[used], noise[used]
        return columns[found.basis]
