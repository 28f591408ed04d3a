"""Which columns are combinations of which."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from lassopath.inputs.arrays import Floats, Indices
from lassopath.theory.tolerances import DEPENDENT, SOLVED


class Relations(NamedTuple):
    """Columns `others` are columns `basis` times `coordinates`.

    Coordinates that are only rounding are exactly zero. `noise` bounds the error in
    each of the rest.
    """

    basis: Indices
    others: Indices
    coordinates: Floats
    noise: Floats

    def kernel(self) -> Floats:
        """Return one null vector for each of `others`, as columns."""
        kernel = np.zeros((len(self.basis) + len(self.others), len(self.others)))
        kernel[self.basis] = -self.coordinates
        kernel[self.others, np.arange(len(self.others))] = 1
        return kernel


def relate(factor: Floats, known: int = 0, tolerance: float = DEPENDENT) -> Relations:
    """Split unit or zero columns into a basis and the others.

    The first `known` columns are independent and already triangular, as in the R of a
    QR factorisation. They stay in the basis.
    """
    head, beside = factor[:known, :known], factor[:known, known:]
    growth = 1 + abs(linalg.solve_triangular(head, beside)).sum(axis=0)
    _, tail, order = linalg.qr(
        factor[known:, known:] / growth, mode="raw", pivoting=True
    )
    extra = int(np.count_nonzero(abs(tail.diagonal()) > tolerance))
    rest = np.vstack([beside[:, order], tail[:extra] * growth[order]])
    triangle = np.hstack([np.pad(head, ((0, extra), (0, 0))), rest[:, :extra]])
    coordinates = linalg.solve_triangular(triangle, rest[:, extra:])
    # Row i of the inverse has length 1/(column i's distance from the other columns).
    inverse = linalg.lapack.dtrtri(triangle)[0] if len(triangle) else triangle
    noise = tolerance * np.outer(
        np.linalg.norm(inverse, axis=1), 1 + abs(coordinates).sum(axis=0)
    )
    real = abs(coordinates) > np.minimum(noise, SOLVED)
    basis = np.concatenate([np.arange(known), known + order[:extra]])
    return Relations(basis, known + order[extra:], coordinates * real, noise * real)


def linked_groups(matrix: Floats) -> Iterator[tuple[Indices, Indices]]:
    """Yield the rows and columns of each block that the nonzeros hold together."""
    from scipy.sparse.csgraph import connected_components

    pattern = sparse.csr_array(matrix != 0)
    graph = sparse.block_array([[None, pattern], [pattern.T, None]])
    labels = connected_components(graph, directed=False)[1]
    of_rows, of_columns = np.split(labels, [len(matrix)])
    for label in np.unique(of_columns):
        yield np.flatnonzero(of_rows == label), np.flatnonzero(of_columns == label)
