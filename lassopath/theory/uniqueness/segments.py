"""Which coefficients can vary, on each open segment and at each knot.

The tied columns and the support are constant on an open segment, and so is the
verdict. The set of solutions varies continuously with λ, so a coefficient can vary
at a knot only if it can on both sides.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lassopath.inputs.arrays import Floats, Indices
from lassopath.path.lasso_path import LassoPath
from lassopath.theory.paths import at_knot
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.solutions.left_out import LeftOut
from lassopath.theory.solutions.moves import find_moves, ties
from lassopath.theory.tolerances import ROUNDING

_BATCH = 32  # knots whose correlations come from one matrix product


class Piece(NamedTuple):
    """An open segment or a single λ, and the columns that can vary there."""

    lower: float
    upper: float
    columns: tuple[int, ...]


class _Knot(NamedTuple):
    b: Floats
    c: Floats
    tied: NDArray[np.bool_]


def doubtful_segments(path: LassoPath, end: float) -> NDArray[np.bool_]:
    """Mark the segments down to `end` that need a look; number k is above knot k.

    Where no tied column was left out, the tied ones are the independent support. The
    kernel notes that, but not above λmax, and only as sharply as its path is accurate.
    """
    count = min(int(np.count_nonzero(path.lambdas > end)) + 1, len(path.lambdas))
    if path.options.l2:
        return np.zeros(count, dtype=bool)
    weights = path.options.penalty_weights
    if path.backward_error > ROUNDING or (weights is not None and not weights.all()):
        return np.ones(count, dtype=bool)
    return path.knots.left_out[:count]


def judge_pieces(
    problem: ScaledProblem, path: LassoPath, doubtful: NDArray[np.bool_], end: float
) -> Iterator[Piece]:
    """Yield each segment and then its lower knot, from λ = ∞ down to `end`."""
    lambdas = [np.inf, *path.lambdas.tolist()]
    left_out = LeftOut(problem)
    ends = _segment_ends(problem, path, np.flatnonzero(doubtful))
    for k, in_doubt in enumerate(doubtful):
        inside: tuple[int, ...] = ()
        below = inside
        if in_doubt:
            upper, lower = next(ends)
            b = np.where(upper.b != 0, upper.b, lower.b)
            tied = upper.tied & lower.tied
            if k == 0:  # above λmax only the unpenalised columns are tied
                tied &= problem.weights == 0
            found = left_out.relations(np.flatnonzero(b), np.flatnonzero(tied))
            moves = find_moves(problem, found, np.where(b != 0, b, upper.c))
            inside = below = _listed(moves.allowed_at(b).columns)
            if lambdas[k + 1] >= end and not lower.b[b != 0].all():
                below = _listed(moves.allowed_at(lower.b).columns)
        lam = max(lambdas[k + 1], end)
        yield Piece(lam, lambdas[k], inside)
        if lam > 0:
            yield Piece(lam, lam, below)


def _listed(columns: Indices) -> tuple[int, ...]:
    return tuple(np.sort(columns).tolist())


def _segment_ends(
    problem: ScaledProblem, path: LassoPath, segments: Indices
) -> Iterator[tuple[_Knot, _Knot]]:
    for at in range(0, len(segments), _BATCH):
        lower = segments[at : at + _BATCH]
        upper = np.maximum(lower - 1, 0)
        needed = np.union1d(upper, lower)
        coefs = np.array([at_knot(problem, path, k) for k in needed])
        correlations = np.ascontiguousarray(problem.correlations(coefs.T).T)
        knots = {
            k: _Knot(b, c, ties(problem, b, c, path.lambdas[k]))
            for k, b, c in zip(needed, coefs, correlations, strict=True)
        }
        yield from ((knots[i], knots[k]) for i, k in zip(upper, lower, strict=True))
