"""Rows that were measured or copied more than once.

They tell less about new rows than their number suggests. So they share a fold in
cross-validation, and the estimate of the noise counts them once.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from lassopath.inputs.arrays import Floats, Indices, is_sparse, row_blocks
from lassopath.inputs.options import Limits, Options
from lassopath.inputs.sparse import as_csc

MOST_COPIES = 5  # with more of each row on average, they may be the cells of a design
_CELLS = 2  # if there are more than this many to a column, so that no fit learns them
_TALL = 10  # with this many distinct rows to a column, little can be overfitted
_PAIRS = 200  # pairs of rows that show how often two agree in a column
_BY_CHANCE = 0.01  # equal pairs expected, above which equal rows are no surprise


def number_replicates(X: Any, rows: Indices) -> Indices:
    """Number some rows in order, but give a replicate the number of its original.

    Equal rows are not replicates if the columns take so few values that new rows would
    repeat the old ones too.
    """
    n, apart = len(rows), np.arange(len(rows))
    if n > MOST_COPIES * _TALL * X.shape[1]:
        return apart
    if _plainly_differ(X):
        return apart
    X = as_csc(X).tocsr() if is_sparse(X) else X
    numbers: dict[int, int] = {}
    units = np.array([numbers.setdefault(key, len(numbers)) for key in _keys(X, rows)])
    if len(numbers) == n or _CELLS * X.shape[1] < len(numbers) < n / MOST_COPIES:
        return apart
    return apart if n**2 / 2 * _chance_of_equal_rows(X, rows) > _BY_CHANCE else units


def hide_noise(n: float, p: int) -> bool:
    """Tell whether replicates could shrink least squares' residual enough to matter."""
    return p < n <= _TALL * p


def find_replicates(
    X: Any, y: Floats, options: Options, limits: Limits, active: int
) -> tuple[int, float]:
    """Return how many rows repeat another, and y's sum of squares among replicates.

    A wide X is searched only if its path ends with few columns `active`: the estimate
    of the noise allows for a smaller loss of rank by itself.
    """
    weight, (n, p) = options.sample_weight, X.shape
    n = n if weight is None else int(np.count_nonzero(weight))
    needed = hide_noise(n, p) or 2 * active < n <= p
    if not (needed and limits.runs_to_the_end) or options.l2 or _plainly_differ(X):
        return 0, 0.0
    weight = np.ones(len(y)) if weight is None else weight
    rows = np.flatnonzero(weight)
    units, y, weight = number_replicates(X, rows), y[rows], weight[rows]
    if not (count := len(rows) - int(units.max()) - 1):
        return 0, 0.0
    means = np.bincount(units, weight * y) / np.bincount(units, weight)
    return count, float(np.sum(weight * (y - means[units]) ** 2))


def _plainly_differ(X: Any) -> bool:
    """Tell whether one column, or a mixture of all, is different in every row."""
    if not isinstance(X, np.ndarray):
        return False
    n, p = X.shape
    if len(set(X[:, -1].tolist())) == n:
        return True
    mixture = np.sin(np.arange(1.0, p + 1)) / p
    # Unlike the BLAS, this rounds equal rows alike.
    with np.errstate(invalid="ignore"):  # the solver reports what is not finite
        sums = [(X[rows] * mixture).sum(axis=1) for rows in row_blocks(n, p)]
    return len(set(np.concatenate(sums).tolist())) == len(X)


def _keys(X: Any, rows: Indices) -> Iterator[int]:
    """Yield a hash of each row."""
    if is_sparse(X):
        for i in rows:
            entries = slice(X.indptr[i], X.indptr[i + 1])
            yield hash((X.indices[entries].tobytes(), X.data[entries].tobytes()))
        return
    for block in row_blocks(len(rows), X.shape[1]):
        yield from (hash(row.tobytes()) for row in _dense(X[rows[block]]))


def _chance_of_equal_rows(X: Any, rows: Indices) -> float:
    """Estimate how often two rows would be equal, if the columns were independent."""
    first, second = np.random.default_rng(0).choice(rows, (2, _PAIRS))
    differ = np.asarray((X[first] != X[second]).sum(axis=0))
    return float(np.prod(1 - differ / _PAIRS))


def _dense(X: Any) -> Any:
    return X.toarray() if is_sparse(X) else np.asarray(X)
