"""Which columns are combinations of which."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from lassopath.inputs.arrays import Floats, Indices
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.tolerances import COMBINED, DISTANCE, FACTORED, SOLVED


class Relations(NamedTuple):
    """Columns `others` are columns `basis` times `coordinates`.

    Coordinates that are only rounding are exactly zero. `noise` bounds the error in
    each of the rest.
    """

    basis: Indices
    others: Indices
    coordinates: Floats
    noise: Floats


def relate_columns(
    problem: ScaledProblem, columns: Indices, known: int = 0
) -> Relations:
    """Relate some columns at unit norm, of which the first `known` are independent."""

    def distance(j: int, basis: Indices, triangle: Floats) -> float:
        column = problem.unit_columns(columns[[j]])[:, 0]
        none = np.zeros(len(basis))
        rest = problem.with_correlations(column, columns[basis], none, triangle)
        return float(np.linalg.norm(rest))

    factor = problem.unit_factor(columns)
    if len(factor) == len(columns):  # clearly independent columns need no pivoting
        inverse, singular = linalg.lapack.dtrtri(factor)
        if not singular and abs(inverse).max() < 1 / (SOLVED * len(columns)):
            known = len(columns)
    return relate(factor, known, DISTANCE, distance)


def relate(
    factor: Floats,
    known: int,
    tolerance: float,
    distance: Callable[[int, Indices, Floats], float] = lambda *_: np.inf,
) -> Relations:
    """Split unit or zero columns into a basis and the others.

    The first `known` columns are independent and already triangular, as in the R of a
    QR factorisation. They stay in the basis. The rounding in such an R grows with the
    rows, so a small `distance` from the basis is measured again on the data.
    """
    head, beside = factor[:known, :known], factor[:known, known:]
    growth = spread(linalg.solve_triangular(head, beside))
    rest = factor[known:, known:] / growth
    _, tail, order = linalg.qr(rest, mode="economic", pivoting=True)
    order, pivots = np.append(np.arange(known), known + order), abs(tail.diagonal())
    growth = np.append(np.ones(known), growth)[order]
    tail = np.pad(tail, ((0, 0), (known, 0))) * growth
    whole = np.vstack([factor[:known, order], tail])
    rank = known + int(np.count_nonzero(pivots > tolerance))
    for k in range(known + np.count_nonzero(pivots > FACTORED), rank):
        if distance(order[k], order[:k], whole[:k, :k]) <= tolerance * growth[k]:
            rank = k
            break
    triangle = whole[:rank, :rank]
    coordinates = linalg.solve_triangular(triangle, whole[:rank, rank:])
    # Row i of the inverse has length 1/(column i's distance from the other columns).
    inverse = linalg.lapack.dtrtri(triangle)[0] if rank else triangle
    noise = max(tolerance, COMBINED) * np.outer(
        np.linalg.norm(inverse, axis=1), 1 + abs(coordinates).sum(axis=0)
    )
    real = abs(coordinates) > np.minimum(noise, SOLVED)
    return Relations(order[:rank], order[rank:], coordinates * real, noise * real)


def spread(coordinates: Floats) -> Floats:
    """Return what the kernel multiplies DISTANCE by, for each column of coordinates."""
    return np.asarray(np.maximum(1, np.linalg.norm(coordinates, axis=0) / 8))


def linked_groups(matrix: Floats) -> Iterator[tuple[Indices, Indices]]:
    """Yield the rows and columns of each block that the nonzeros hold together."""
    from scipy.sparse.csgraph import connected_components

    pattern = sparse.csr_array(matrix != 0)
    graph = sparse.block_array([[None, pattern], [pattern.T, None]])
    labels = connected_components(graph, directed=False)[1]
    of_rows, of_columns = np.split(labels, [len(matrix)])
    for label in np.unique(of_columns):
        yield np.flatnonzero(of_rows == label), np.flatnonzero(of_columns == label)
