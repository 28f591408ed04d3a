"""Rows that were measured or copied more than once, which must share a fold."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from lassopath.inputs.arrays import Indices, is_sparse

MOST_COPIES = 5  # with more of each row on average, they are the cells of a design
_TALL = 10  # with this many distinct rows to a column, little can be overfitted
_PAIRS = 200  # pairs of rows that show how often two agree in a column
_BY_CHANCE = 0.01  # equal pairs expected, above which equal rows are no surprise
_BLOCK = 2**20  # entries of X read at a time


def number_replicates(X: Any, rows: Indices) -> Indices:
    """Number some rows in order, but give a replicate the number of its original.

    Equal rows are not replicates if the columns take so few values that new rows would
    repeat the old ones too.
    """
    n, apart = len(rows), np.arange(len(rows))
    if n > MOST_COPIES * _TALL * X.shape[1]:
        return apart
    if len(np.unique(_dense(X[:, -1:])[rows])) == n:  # which saves reading all of X
        return apart
    X = X.tocsr() if is_sparse(X) else X
    numbers: dict[int, int] = {}
    units = np.array([numbers.setdefault(key, len(numbers)) for key in _keys(X, rows)])
    if len(numbers) == n or MOST_COPIES * len(numbers) < n:
        return apart
    return apart if n**2 / 2 * _chance_of_equal_rows(X, rows) > _BY_CHANCE else units


def _keys(X: Any, rows: Indices) -> Iterator[int]:
    """Yield a hash of each row."""
    if is_sparse(X):
        for i in rows:
            entries = slice(X.indptr[i], X.indptr[i + 1])
            yield hash((X.indices[entries].tobytes(), X.data[entries].tobytes()))
        return
    for some in np.array_split(rows, len(rows) * X.shape[1] // _BLOCK + 1):
        yield from (hash(row.tobytes()) for row in _dense(X[some]))


def _chance_of_equal_rows(X: Any, rows: Indices) -> float:
    """Estimate how often two rows would be equal, if the columns were independent."""
    first, second = np.random.default_rng(0).choice(rows, (2, _PAIRS))
    differ = np.asarray((X[first] != X[second]).sum(axis=0))
    return float(np.prod(1 - differ / _PAIRS))


def _dense(X: Any) -> Any:
    return X.toarray() if is_sparse(X) else np.asarray(X)
