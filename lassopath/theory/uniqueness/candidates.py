"""Sign patterns that may have several solutions, from the cheapest to find."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from lassopath.engine.solve import solve
from lassopath.inputs.arrays import Floats, Indices
from lassopath.inputs.options import Limits
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.solutions.dependence import linked_groups, relate_columns
from lassopath.theory.uniqueness import faces

MOST_ENTRIES = 2**25  # min(n, p)·p, for the rank
MOST_WORK, _QUICK_WORK = 2**31, 2**22  # correlations, for the enumeration
MOST_COLUMNS = 64  # in one group, for the integer program
_TRIES, _TRIAL = 4, Limits(max_knots=256)


def candidates(problem: ScaledProblem, deadline: float) -> Iterator[Floats]:
    """Yield signs; if the solution can fail to be unique, some of them show it."""
    if (problem.weights == 0).any():
        yield problem.signs(problem.norms) * (problem.weights == 0)
    kept = problem.kept[problem.norms[problem.kept] > 0]
    yield from _repeated_columns(problem, kept)
    if min(problem.n, len(kept)) * len(kept) > MOST_ENTRIES:
        yield from _trials(problem, deadline)
        raise _too_large(f"min(n, p)·p is above {MOST_ENTRIES:,}")
    only, prices = problem.only_side, problem.weights / problem.units
    groups = list(_dependent_groups(problem, kept))
    works = [faces.enumeration_work(block, only[some]) for some, block in groups]
    if max(works, default=0) > _QUICK_WORK:
        yield from _trials(problem, deadline)
    for at in sorted(range(len(groups)), key=works.__getitem__):
        columns, block = groups[at]
        if works[at] <= MOST_WORK:
            found = faces.by_vertices(block, prices[columns], only[columns], deadline)
        elif len(columns) <= MOST_COLUMNS and not only[columns].any():
            found = faces.by_integer_program(block, prices[columns], deadline)
        else:
            raise _too_large(
                f"{len(columns):,} columns of rank {len(block):,} are interdependent. "
                "That is too many to enumerate, and the integer program takes at most "
                f"{MOST_COLUMNS}, with no constraint on their signs"
            )
        yield from (_on_columns(signs, columns, problem.p) for signs in found)


def _repeated_columns(problem: ScaledProblem, kept: Indices) -> Iterator[Floats]:
    """Pair columns that are equal up to sign, for their penalties."""
    kept = kept[problem.weights[kept] > 0]
    weights, only = problem.weights[kept], problem.only_side[kept]
    firsts, sides = problem.copies(kept, weights, only if only.all() else None)
    later = np.flatnonzero(firsts != np.arange(len(kept)))
    # A pair matters only if it can enter the path, as long columns do most easily.
    for at in later[np.argsort(-(problem.norms[kept] / weights)[later])][:_TRIES]:
        pair = [firsts[at], at]
        signs = sides[pair]
        signs *= -1 if (signs * only[pair] < 0).any() else 1
        yield _on_columns(problem.signs(signs, kept[pair]), kept[pair], problem.p)


def _trials(problem: ScaledProblem, deadline: float) -> Iterator[Floats]:
    """Follow a few random responses, as far as a segment that leaves out a tie."""
    for y in np.random.default_rng(0).standard_normal((_TRIES, problem.n)):
        faces.check_time(deadline)
        path = solve(problem.source._replace(y=y), _TRIAL, progress=False)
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
    basis, others, coordinates, _ = relate_columns(problem, kept)
    for rows, some in linked_groups(coordinates):
        block = np.hstack([np.eye(len(rows)), coordinates[np.ix_(rows, some)]])
        yield kept[np.concatenate([basis[rows], others[some]])], block


def _on_columns(signs: Floats, columns: Indices, p: int) -> Floats:
    """Return p signs, which are zero outside these columns."""
    every = np.zeros(p)
    every[columns] = signs
    return every


def _too_large(reason: str) -> ValueError:
    return ValueError(
        f"X is too large for always_unique to decide: {reason}. The quick searches "
        "found no witness. uniqueness(X, y) decides for one y at any size"
    )
