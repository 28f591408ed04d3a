"""Rows that were measured or copied more than once.

They tell less about new rows than their number suggests. Equal rows are replicates
unless the columns take so few values that new rows would repeat the old ones too.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lassopath._kernel.data.dense_matrix import DenseMatrix
from lassopath._kernel.support.pulse import Pulse
from lassopath.inputs.arrays import Floats, Indices, is_dask, is_sparse, row_blocks
from lassopath.inputs.implicit import is_operator, is_streamed
from lassopath.inputs.sparse import as_csc

_SAMPLED = 2000  # columns of a streamed X, which stand for them all
_PAIRS = 1000  # pairs of rows that show how often two agree in a column
# Equal pairs expected for each repeat, above which repeats are no surprise. It is low
# because columns are seldom independent, but chance would leave some rows single.
_BY_CHANCE, _ALL_BY_CHANCE = 0.02, 0.5


def number_replicates(X: Any, rows: Indices) -> Indices:
    """Number some rows in order, but give a replicate the number of its original."""
    units = _search(X, rows)
    return np.arange(len(rows)) if units is None else units


def find_replicates(X: Any, y: Floats, weight: Floats | None) -> tuple[int, float]:
    """Return how many rows repeat another, and y's sum of squares among replicates."""
    rows = None if weight is None else np.flatnonzero(weight)
    if (units := _search(X, rows)) is None:
        return 0, 0.0
    y, weight = (y, np.ones(len(y))) if weight is None else (y[rows], weight[rows])
    means = np.bincount(units, weight * y) / np.bincount(units, weight)
    return len(y) - len(means), float(np.sum(weight * (y - means[units]) ** 2))


def _search(X: Any, rows: Indices | None) -> Indices | None:
    """Number the replicates among some rows, or all; return None if there are none."""
    n = X.shape[0] if rows is None else len(rows)
    if is_streamed(X):
        X = X[:, :: X.shape[1] // _SAMPLED + 1]
    elif is_operator(X) or (is_dask(X) and X.shape[0] > X.shape[1]):
        return None  # it may not fit in memory
    if n < 2:
        return None
    X = as_csc(X).tocsr() if is_sparse(X) else np.asarray(X)
    if not is_sparse(X) and DenseMatrix(X, None, None, Pulse()).rows_differ():
        return None
    pairs = n * (n - 1) / 2
    # Where chance would explain even n repeats, a long search can be spared.
    if n > _PAIRS and pairs * _agreement(X, rows, n).prod() > _ALL_BY_CHANCE * n:
        return None
    if _all_differ(_hash_rows(X, rows)):
        return None
    _, first, units, counts = np.unique(_hash_rows(X, rows), True, True, True)
    least = counts @ (counts - 1) / 2 / pairs  # no column agrees less than whole rows
    expected = pairs * _agreement(X, rows, n).clip(least).prod()
    limit = _BY_CHANCE if counts.min() == 1 else _ALL_BY_CHANCE
    by_chance = expected > limit * (n - len(counts))
    return None if by_chance else first.argsort().argsort()[units]


def _agreement(X: Any, rows: Indices | None, n: int) -> Floats:
    """Estimate for each column how often two of these rows agree in it.

    Columns that agree on the same pairs, as a variable and its powers do, count once,
    unless they identify a sample: half of those pairs or more are equal rows.
    """
    rng = np.random.default_rng(0)
    first = rng.integers(n, size=_PAIRS)
    second = (first + rng.integers(1, n, size=_PAIRS)) % n
    if rows is not None:
        first, second = rows[first], rows[second]
    # Sums of these give a set of pairs' size and its signature, without rounding.
    marks = np.stack([np.ones(_PAIRS), rng.integers(2**32, size=_PAIRS)])
    sums, equal = np.zeros((2, X.shape[1])), 0
    for some in row_blocks(_PAIRS, X.shape[1]):
        differ = X[first[some]] != X[second[some]]
        sums += marks[:, some] @ differ
        equal += int(np.count_nonzero(differ.sum(axis=1) == 0))
    agree = _PAIRS - sums[0]
    counted = agree <= 2 * equal
    counted[np.unique(sums[1], return_index=True)[1]] = True
    return np.asarray(agree[counted] / _PAIRS)


def _all_differ(values: NDArray[Any]) -> bool:
    """Sort in place, so that a tall X costs only one more vector."""
    values.sort()
    return not (values[1:] == values[:-1]).any()


def _hash_rows(X: Any, rows: Indices | None) -> NDArray[np.uint64]:
    """Mix each row's bits in integers, which unlike floats lose no small column."""
    odd = np.random.PCG64(0).random_raw(X.shape[1]) | np.uint64(1)
    keys = np.empty(X.shape[0], np.uint64)
    if is_sparse(X):
        keys[:] = type(X)((_bits(X.data), X.indices, X.indptr), X.shape) @ odd
    else:
        for some in row_blocks(len(X), 32 * X.shape[1]):  # small, to stay in the cache
            keys[some] = np.einsum("ij,j", _bits(X[some]), odd)
    return keys if rows is None else keys[rows]


def _bits(values: NDArray[Any]) -> NDArray[np.uint64]:
    """Adding 0 turns −0 into 0. Round numbers differ in high bytes, which go low."""
    floats: Floats = np.add(values, 0.0, dtype=float)
    return floats.view(np.uint64).byteswap(inplace=True)
