"""X, centred and weighted: the one view that the engine, theory and tuning share.

Centring takes two steps. The first subtracts a reference row, which is exact for a
constant column and removes a large offset. The second subtracts the mean of the rest.
The kernel's `Matrix` does the same as it reads, so that a dense X needs no copy.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lassopath.inputs.arrays import Floats, Indices, is_dask, is_sparse, row_blocks
from lassopath.inputs.sparse import as_csc

# Implicit centring cancels digits once the mean is most of a column's norm. Such a
# column is nonzero on most of the weight already, so it is centred explicitly.
_MEAN_SHARE = 0.75


class Means(NamedTuple):
    """The means of some columns, as a value near each and a remainder.

    One float would round away the digits that matter when a mean dwarfs the spread.
    """

    origin: Floats
    rest: Floats


def column_means(X: Any, share: Floats, row: int, columns: Any = slice(None)) -> Means:
    """Return the means of a NumPy or Dask array, from a reference `row`."""
    origin = np.asarray(X[row][columns], dtype=np.float64)
    blocks = [slice(None)] if is_dask(X) else row_blocks(len(X), len(origin))
    rest = sum((X[rows, columns] - origin).T @ share[rows] for rows in blocks)
    return Means(origin, np.asarray(rest))


class Centred:
    """diag(root_weight)·(X − 1·meansᵀ), held as ``matrix − direction·offsetsᵀ``.

    `matrix` is a NumPy, CSC or Dask array, as X is; only a sparse one has offsets, so
    that its zeros stay unstored. With no `reference` row, `means` is None.
    """

    def __init__(self, X: Any, root_weight: Floats | None, reference: int | None):
        self.n, self.p = X.shape
        root = np.ones(self.n) if root_weight is None else root_weight
        self.direction, self.offsets = root / np.linalg.norm(root), np.zeros(self.p)
        self.means: Floats | None = None
        X = as_csc(X) if is_sparse(X) else X.astype(np.float64, copy=False)
        if reference is not None and is_sparse(X):
            X, self.means, shifts = _centre_heavy(X, self.direction**2, reference)
            self.offsets = shifts * np.linalg.norm(root)
        elif reference is not None:
            X, self.means = _centre(X, self.direction**2, reference)
        if is_sparse(X):
            if root_weight is not None:
                X.data *= root[X.indices]
            X.eliminate_zeros()
        elif root_weight is not None:
            X = X * root[:, None]
        self.matrix = X

    def squares(self) -> Floats:
        """Return each column's squared norm."""
        if is_sparse(self.matrix):
            return np.asarray(_squared(self.matrix).sum(axis=0) - self.offsets**2)
        return np.asarray(np.einsum("ij,ij->j", self.matrix, self.matrix))

    def block(self, top: int, height: int, columns: Indices) -> Floats:
        """Return some rows of some columns, dense."""
        X, rows = self.matrix, slice(top, top + height)
        if isinstance(X, np.ndarray) and X.flags.c_contiguous:
            return X[rows].take(columns, axis=1)  # faster than indexing
        if not is_sparse(X):
            return np.asarray(X[rows, columns])
        block: Floats = X[rows, columns].toarray(order="F")
        block -= np.outer(self.offsets[columns], self.direction[rows]).T
        return block

    def times(self, coef: Floats) -> Floats:
        """Multiply by coefficients of shape (p,) or (p, m)."""
        shift = np.multiply.outer(self.direction, self.offsets @ coef)
        return np.asarray(self.matrix @ coef - shift)

    def correlate(self, vectors: Floats) -> Floats:
        """Multiply the transpose by vectors of shape (n,) or (n, m)."""
        shift = np.multiply.outer(self.offsets, self.direction @ vectors)
        return np.asarray(self.matrix.T @ vectors - shift)


def _centre(X: Any, share: Floats, reference: int) -> tuple[Any, Floats]:
    origin, rest = column_means(X, share, reference)
    X = X - origin
    X -= rest
    return X, origin + rest


def _centre_heavy(X: Any, share: Floats, reference: int) -> tuple[Any, Floats, Floats]:
    """Centre the sparse columns that need it; return X, its means and those left in."""
    shifts = X.T @ share
    means = shifts.copy()
    heavy = np.flatnonzero(shifts**2 > _MEAN_SHARE * (_squared(X).T @ share))
    if len(heavy):
        block, means[heavy] = _centre(X[:, heavy].toarray(), share, reference)
        shifts[heavy], order = 0, np.arange(X.shape[1])
        order[heavy] = X.shape[1] + np.arange(len(heavy))
        X = sparse.hstack([X, sparse.csc_array(block)], format="csc")[:, order]
    return X, means, shifts


def _squared(X: Any) -> Any:
    return sparse.csc_array((X.data**2, X.indices, X.indptr), shape=X.shape)
