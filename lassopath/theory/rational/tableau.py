"""Least squares in fractions on a changing set of independent columns."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from lassopath.theory.rational.numbers import Exact


class Tableau:
    """The Gram matrix, swept on the `active` columns to minus their inverse."""

    def __init__(self, gram: Exact) -> None:
        self.gram, self.table = gram, gram.copy()
        self.active = np.zeros(len(gram), dtype=bool)

    def toggle(self, j: int | np.intp) -> None:
        """Let a column leave, or enter unless it depends on the active ones."""
        column = self.table[:, j].copy()
        if pivot := column[j]:
            column[j] = Fraction(1 if self.active[j] else -1)
            self.table[j] = self.table[:, j] = Fraction(0)
            self.table -= np.outer(column, column / pivot)
            self.active[j] = not self.active[j]

    def solve(self, pull: Exact) -> Exact:
        """Return the x that has gram·x = `pull` on the active columns, and no other."""
        x, active = np.full(len(pull), Fraction(0)), self.active
        x[active] -= self.table[np.ix_(active, active)] @ pull[active]
        return x

    def minimise(
        self, pull: Exact, lower: Exact, upper: Exact, preferred: NDArray[np.bool_]
    ) -> Exact:
        """Minimise ½xᵀ·gram·x − pullᵀx in a box that holds 0, by Lawson and Hanson.

        Of the columns that would lower it, a `preferred` one enters first.
        """
        x = np.full(len(pull), Fraction(0))
        while True:
            for j in np.flatnonzero(self.active & ((x == lower) | (x == upper))):
                self.toggle(j)
            gain = pull - times(self.gram, x)
            if not gain[self.active].any():
                wanted = (gain > 0) & (x < upper) | (gain < 0) & (x > lower)
                if not wanted.any():
                    return x
                self.toggle(np.argmax(wanted * (1 + preferred)))
            step = self.solve(gain)
            x = x + min([1, *steps_to_walls(x, step, lower, upper)]) * step


def times(matrix: Exact, x: Exact) -> Exact:
    """Multiply, without the zeros of x: a product of fractions is slow."""
    return np.asarray(matrix[:, x != 0] @ x[x != 0])


def steps_to_walls(x: Exact, rate: Exact, lower: Exact, upper: Exact) -> Exact:
    """Return the t at which each entry of x + t·rate meets a wall, if it does."""
    wall = np.where(rate > 0, upper, lower)
    meets = (rate != 0) & (abs(wall) != np.inf)
    return np.asarray((wall[meets] - x[meets]) / rate[meets])
