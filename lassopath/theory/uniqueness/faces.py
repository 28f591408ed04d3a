"""Searches for a face of the null polytope whose tied columns are dependent.

Each takes a group of k columns as `coordinates` in a basis of r of them, with the
`prices` that bound their correlations. It yields signs that mark more than r columns
as tied at one point. It may yield too many, and the caller confirms them, but it
leaves none out.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from itertools import combinations, islice, product

import numpy as np

from lassopath.inputs.arrays import Floats
from lassopath.theory.tolerances import COMBINED, DISTANCE

_BATCH = 2**20  # correlations at a time
_INFEASIBLE = 2


def enumeration_work(coordinates: Floats, only: Floats) -> float:
    """Count the correlations that `by_vertices` computes."""
    rank, size = coordinates.shape
    each = size * (rank**2 if only.all() else 1 << int(rank - 1 + only.any()))
    return math.comb(size, rank) * each if each <= 16 * _BATCH else math.inf


def by_vertices(
    coordinates: Floats, prices: Floats, only: Floats, deadline: float
) -> Iterator[Floats]:
    """Tie every r independent columns in every way, and see what else ties.

    `only` has the one sign that each column may take, or 0.
    """
    rank, size = coordinates.shape
    turns = np.where(only < 0, -1.0, 1.0)  # which make every constraint b ≥ 0
    coordinates, either = coordinates * turns, [1] if only.all() else [1, -1]
    # With no constraint the polytope is symmetric, so the first sign can stay +1.
    sides = np.array(
        list(product(either if only.any() else [1], *[either] * (rank - 1)))
    )
    subsets = combinations(range(size), rank)
    height = max(_BATCH // (size * max(len(sides), rank)), 1)
    seen = set()
    while batch := list(islice(subsets, height)):
        check_time(deadline)
        chosen = np.array(batch)
        least = np.linalg.svd(coordinates.T[chosen], compute_uv=False)[:, -1]
        chosen, least = chosen[least > DISTANCE], least[least > DISTANCE]
        solved = np.linalg.solve(coordinates.T[chosen].mT, coordinates)
        c = sides @ (prices[chosen, None] * solved)
        terms = prices[chosen].sum(axis=1, keepdims=True) * abs(solved).sum(axis=1)
        doubt = (COMBINED * terms / np.minimum(least, 1)[:, None])[:, None]
        reach = np.where(only, c, abs(c))
        inside = np.nonzero((reach <= prices + doubt).all(axis=2))
        tied = reach[inside] >= prices - doubt[inside[0], 0]
        rises = (only != 0) | (c[inside] >= 0) | (prices == 0)
        signs = np.where(rises, turns, -1.0) * tied
        for row in signs[tied.sum(axis=1) > rank]:
            if (key := row.tobytes()) not in seen:
                seen.add(key)
                check_time(deadline)
                yield row


def by_integer_program(
    coordinates: Floats, prices: Floats, deadline: float
) -> Iterator[Floats]:
    """Let HiGHS choose the tied columns and their sides.

    The variables are c/prices in [−1, 1], then 0-1 flags for c at the top, and for c
    at the bottom. The basis comes first in `coordinates`.
    """
    from scipy.optimize import milp

    rank, size = coordinates.shape
    one, none = np.eye(size), np.zeros((size, size))
    kernel = np.hstack([-coordinates[:, rank:].T, np.eye(size - rank)]) * prices
    kernel /= np.maximum(abs(kernel).max(axis=1, keepdims=True), np.finfo(float).tiny)
    rules = [
        (np.pad(kernel, ((0, 0), (0, 2 * size))), 0, 0),
        (np.hstack([one, -2 * one, none]), -1, np.inf),
        (np.hstack([one, none, 2 * one]), -np.inf, 1),
        (np.hstack([none, one, one]), 0, 1),
        (np.repeat([0, 1, 1], size), rank + 1, np.inf),
    ]
    while True:
        answer = milp(
            np.zeros(3 * size),
            integrality=np.repeat([0, 1, 1], size),
            bounds=(np.repeat([-1, 0, 0], size), 1),
            constraints=rules,
            options={"time_limit": check_time(deadline)},
        )
        if answer.status == _INFEASIBLE:
            return
        if answer.x is None:
            raise TimeoutError(answer.message)
        flags = answer.x[size:].round()
        yield flags[:size] - flags[size:]
        # It tied only within HiGHS's tolerance. Rule out that very choice, and go on.
        cut = np.pad(2 * flags - 1, (size, 0))
        rules.append((cut, -np.inf, flags.sum() - 1))


def check_time(deadline: float) -> float:
    """Return the seconds left, if there are any."""
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left
