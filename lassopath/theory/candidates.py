"""Sign patterns that may have several solutions, from the cheapest to find."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.linalg.lapack import dtrtri

from lassopath.inputs.arrays import Floats, Indices
from lassopath.inputs.options import Limits
from lassopath.solve import solve
from lassopath.theory import faces
from lassopath.theory.dependence import linked_groups, relate
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.tolerances import SOLVED

MOST_ENTRIES = 2**25  # min(n, p)·p, for the rank
MOST_VERTICES = 2**23
MOST_COLUMNS = 64  # in one group, for the integer program
_TRIES, _TRIAL_KNOTS = 4, 256


def candidates(problem: ScaledProblem, deadline: float) -> Iterator[Floats]:
    """Yield signs; if the solution can fail to be unique, some of them show it."""
    if (problem.weights == 0).any():
        yield 1.0 * (problem.weights == 0)
    kept = np.flatnonzero(np.isfinite(problem.weights) & (problem.norms > 0))
    yield from _repeated_columns(problem, kept)
    if min(problem.n, len(kept)) * len(kept) > MOST_ENTRIES:
        yield from _trials(problem, deadline)
        raise _too_large(f"min(n, p)·p is above {MOST_ENTRIES:,}")
    positive, large = problem.options.positive, []
    prices = problem.weights / problem.units
    for columns, coordinates in _dependent_groups(problem, kept):
        rank, size = coordinates.shape
        work = faces.count_vertices(rank, size, positive)
        if work * (rank if positive else 1) > MOST_VERTICES or size > 2**12:
            large.append((columns, coordinates))
            continue
        for signs in faces.by_vertices(
            coordinates, prices[columns], positive, deadline
        ):
            yield _spread(problem, columns, signs)
    if large:
        yield from _trials(problem, deadline)
    for columns, coordinates in sorted(large, key=lambda group: len(group[0])):
        if positive or len(columns) > MOST_COLUMNS:
            limit = "what can be enumerated" if positive else MOST_COLUMNS
            raise _too_large(
                f"{len(columns):,} columns depend on one another, which is over {limit}"
            )
        for signs in faces.by_integer_program(coordinates, prices[columns], deadline):
            yield _spread(problem, columns, signs)


def _repeated_columns(problem: ScaledProblem, kept: Indices) -> Iterator[Floats]:
    """Pair columns that are equal up to sign, as seen from a random direction."""
    kept = kept[problem.weights[kept] > 0]
    direction = np.random.default_rng(0).standard_normal(problem.n)
    seen = problem.correlate(direction)[kept] / problem.weights[kept]
    lengths = problem.norms[kept] / problem.weights[kept]
    order = np.argsort(problem.reach(seen))
    gaps = np.diff(problem.reach(seen)[order]) + abs(np.diff(lengths[order]))
    pairs = np.flatnonzero(gaps <= SOLVED * lengths[order[1:]])
    # A pair matters only if it can enter the path, as long columns do most easily.
    for at in pairs[np.argsort(-lengths[order[pairs]])][:_TRIES]:
        pair = order[at : at + 2]
        signs = np.where(problem.options.positive | (seen[pair] > 0), 1.0, -1.0)
        yield _spread(problem, kept[pair], signs)


def _trials(problem: ScaledProblem, deadline: float) -> Iterator[Floats]:
    """Follow a few random responses, as far as a segment that leaves out a tie."""
    for y in np.random.default_rng(0).standard_normal((_TRIES, problem.n)):
        faces.check_time(deadline)
        path = solve(
            problem.source._replace(y=y), Limits(max_knots=_TRIAL_KNOTS), False
        )
        for k in np.flatnonzero(path.may_not_be_unique)[:1]:
            yield np.sign(path.coef(path.lambdas[k : k + 2].mean()))


def _dependent_groups(
    problem: ScaledProblem, kept: Indices
) -> Iterator[tuple[Indices, Floats]]:
    """Yield each group of columns that dependences link, with its coordinates.

    The row space is a direct sum over the groups, so each can be searched alone.
    """
    if not len(kept):
        return
    factor = problem.factor(kept) / problem.units[kept]
    if len(factor) == len(kept):
        inverse, singular = dtrtri(factor)
        if not singular and abs(inverse).max() < 1 / (SOLVED * len(kept)):
            return
    basis, others, coordinates, _ = relate(factor)
    for rows, some in linked_groups(coordinates):
        block = np.hstack([np.eye(len(rows)), coordinates[np.ix_(rows, some)]])
        yield kept[np.concatenate([basis[rows], others[some]])], block


def _spread(problem: ScaledProblem, columns: Indices, signs: Floats) -> Floats:
    spread = np.zeros(problem.p)
    spread[columns] = signs
    return spread


def _too_large(reason: str) -> ValueError:
    return ValueError(
        f"X is too large for always_unique to decide: {reason}, and the quick searches "
        "found no witness. uniqueness(X, y) decides for one y at any size"
    )
