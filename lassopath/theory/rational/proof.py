"""From proposed signs to segments that are optimal, in exact arithmetic."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lassopath.errors import CertificationError
from lassopath.inputs.arrays import Floats
from lassopath.theory.rational.numbers import Exact

Vector = tuple[Fraction, ...]


class Segment(NamedTuple):
    """For λ from `lower` to `upper`, b = `constant` + λ·`slope`.

    `upper` is None on the segment above λmax.
    """

    lower: Fraction
    upper: Fraction | None
    constant: Vector
    slope: Vector

    def coef(self, lam: Fraction) -> Vector:
        """Evaluate the formula."""
        return tuple(
            a + lam * d for a, d in zip(self.constant, self.slope, strict=True)
        )


class ExactProblem(NamedTuple):
    """The Lasso as min ½bᵀ·gram·b − xtyᵀb + λ Σ wⱼ|bⱼ|."""

    gram: Exact
    xty: Exact
    weights: Exact
    positive: bool

    def is_optimal(self, b: Exact, lam: Fraction) -> bool:
        """Check |c| ≤ λw and bᵀc = λ Σ wⱼ|bⱼ|, with no tolerance."""
        c = self.xty - self.gram @ b
        inside = (c if self.positive else abs(c)) <= lam * self.weights
        allowed = not (self.positive and (b < 0).any())
        return bool(allowed and inside.all() and b @ c == lam * (self.weights @ abs(b)))


def prove(problem: ExactProblem, proposals: Iterable[Floats]) -> list[Segment]:
    """Cover every λ ≥ 0 with the exact ranges of the proposed signs, from the top.

    Rounding can split a tie and so propose signs that hold nowhere. Those are skipped.
    """
    tableau, segments = _Tableau(problem), list[Segment]()
    reached = None
    for signs in proposals:
        if not tableau.move_to(signs != 0):
            continue
        constant, slope = tableau.solve(signs.astype(int) * problem.weights)
        lower = _reach(problem, signs.astype(int), constant, slope, reached)
        if lower is not None:
            segments.append(Segment(lower, reached, tuple(constant), tuple(slope)))
            reached = lower
    if reached != 0:
        where = "at its start" if reached is None else f"below λ = {reached}"
        raise CertificationError(
            f"could not prove the path {where}: the signs found in floating point are "
            "not exactly optimal there. Some numbers differ by less than a float can "
            'tell; if one is a rounded fraction, write it exactly, as in "2/3"'
        )
    return segments


def _reach(
    problem: ExactProblem,
    signs: Exact,
    constant: Exact,
    slope: Exact,
    top: Fraction | None,
) -> Fraction | None:
    """Return how far below `top` a formula stays optimal, or None if it does not."""
    c, rate = problem.xty - problem.gram @ constant, -problem.gram @ slope
    signed = signs * (problem.positive | (problem.weights > 0))
    # Each condition is an offset + λ·gain ≥ 0. Equality on the support is built in.
    offsets, gains = [signed * constant, -c], [signed * slope, problem.weights - rate]
    if not problem.positive:
        offsets, gains = [*offsets, c], [*gains, problem.weights + rate]
    conditions = list(zip(np.concatenate(offsets), np.concatenate(gains), strict=True))
    lower = max([Fraction(0), *(-a / gain for a, gain in conditions if gain > 0)])
    if top is None:  # the formula is constant, and a larger λ only loosens the bounds
        top = lower + 1
    ends = (problem.is_optimal(constant + lam * slope, lam) for lam in (lower, top))
    holds = lower < top and all(a + top * gain >= 0 for a, gain in conditions)
    return lower if holds and all(ends) else None


class _Tableau:
    """The Gram matrix swept on the support, where it holds minus the inverse."""

    def __init__(self, problem: ExactProblem) -> None:
        self.xty, self.table = problem.xty, problem.gram.copy()
        self.active = np.zeros(len(self.xty), dtype=bool)

    def move_to(self, support: Floats) -> bool:
        """Sweep to a support; return False if its columns are dependent."""
        leaving, entering = self.active > support, self.active < support
        for j in *np.flatnonzero(leaving), *np.flatnonzero(entering):
            column = self.table[:, j].copy()
            if not (pivot := column[j]):
                return False
            column[j] = Fraction(1 if self.active[j] else -1)
            self.table[j] = self.table[:, j] = Fraction(0)
            self.table -= np.outer(column, column / pivot)
            self.active[j] = not self.active[j]
        return True

    def solve(self, pull: Exact) -> tuple[Exact, Exact]:
        """Return the constant and the slope of b, given w·sign(b)."""
        formula = np.full((2, len(pull)), Fraction(0), dtype=object)
        sides = np.array([-self.xty, pull])[:, self.active]
        formula[:, self.active] = sides @ self.table[np.ix_(self.active, self.active)]
        return formula[0], formula[1]
