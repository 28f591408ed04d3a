"""Rows that were measured or copied more than once.

They tell less about new rows than their number suggests. So they share a fold in
cross-validation, and the estimate of the noise counts them once.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from lassopath.inputs.arrays import Floats, Indices, is_dask, is_sparse, row_blocks
from lassopath.inputs.options import Options
from lassopath.inputs.sparse import as_csc

MOST_COPIES = 5  # of each row, on average, where they cannot be counted
TALL = 10  # with this many distinct rows to a column, little can be overfitted
_PAIRS = 200  # pairs of rows that show how often two agree in a column
# Equal pairs expected for each repeat, above which repeats are no surprise. It is low
# because columns are seldom independent, but chance would leave some rows single.
_BY_CHANCE, _ALL_BY_CHANCE = 0.02, 0.5


def number_replicates(X: Any, rows: Indices) -> Indices:
    """Number some rows in order, but give a replicate the number of its original.

    Equal rows are not replicates if the columns take so few values that new rows would
    repeat the old ones too.
    """
    n, p, apart = len(rows), X.shape[1], np.arange(len(rows))
    if (step := n // (MOST_COPIES * TALL * p)) > 1:  # a sample can spare the search
        sample = np.sort(np.random.default_rng(0).choice(rows, n // step, False))
        if is_dask(X) or _count_samples(_by_row(X)[sample]) > TALL * p:
            return apart
    units = number_equal_rows(X, rows)
    return apart if equal_by_chance(X, rows, np.bincount(units)) else units


def number_equal_rows(X: Any, rows: Indices) -> Indices:
    """Number some rows in order, but give equal rows the number of the first."""
    if _plainly_differ(X):
        return np.arange(len(rows))
    numbers: dict[int, int] = {}
    units = [numbers.setdefault(key, len(numbers)) for key in _keys(_by_row(X), rows)]
    return np.array(units, dtype=np.intp)


def equal_by_chance(X: Any, rows: Indices, counts: Indices) -> bool:
    """Tell whether chance could well give sets of equal rows of these sizes.

    The columns are taken to be independent, and to agree as often as on `rows`.
    """
    n = int(counts.sum())
    if n == len(counts) or len(rows) < 2:
        return True
    expected = n**2 / 2 * np.prod(agreement(X, rows)) / (n - len(counts))
    return bool(expected > (_BY_CHANCE if counts.min() == 1 else _ALL_BY_CHANCE))


def find_replicates(
    X: Any, y: Floats, options: Options, active: int
) -> tuple[int, float]:
    """Return how many rows repeat another, and y's sum of squares among replicates.

    A wide X is searched only if its path ends with few columns `active`: the estimate
    of the noise allows for a smaller loss of rank by itself.
    """
    weight, (n, p) = options.sample_weight, X.shape
    n = n if weight is None else int(np.count_nonzero(weight))
    if n > TALL * p:  # replicates then matter only if most rows have one
        needed = n <= MOST_COPIES * TALL * p and _first_may_repeat(X)
    else:
        needed = n > p or 2 * active < n
    if not needed or _plainly_differ(X):
        return 0, 0.0
    weight = np.ones(len(y)) if weight is None else weight
    rows = np.flatnonzero(weight)
    units, y, weight = number_replicates(X, rows), y[rows], weight[rows]
    if not (count := len(rows) - int(units.max()) - 1):
        return 0, 0.0
    means = np.bincount(units, weight * y) / np.bincount(units, weight)
    return count, float(np.sum(weight * (y - means[units]) ** 2))


def agreement(X: Any, rows: Indices) -> Floats:
    """Estimate for each column how often two of these rows agree in it."""
    X, rng, m = _by_row(X), np.random.default_rng(0), len(rows)
    first = rng.integers(m, size=_PAIRS)
    second = (first + rng.integers(1, m, size=_PAIRS)) % m
    differ = sum(
        np.asarray((X[rows[first[some]]] != X[rows[second[some]]]).sum(axis=0))
        for some in row_blocks(_PAIRS, X.shape[1])
    )
    return np.asarray(1 - differ / _PAIRS)


def _count_samples(X: Any) -> int:
    return int(number_replicates(X, np.arange(X.shape[0])).max()) + 1


def _first_may_repeat(X: Any) -> bool:
    """Look for a twin of the first row, in a time that the smallest fit can spare."""
    if not isinstance(X, np.ndarray):
        return not is_dask(X)
    twins = X[:, 0] == X[0, 0]
    return bool(np.count_nonzero(twins) > 1 and (X[twins, -1] == X[0, -1])[1:].any())


def _plainly_differ(X: Any) -> bool:
    """Tell whether one column, or a mixture of all, is different in every row."""
    if not isinstance(X, np.ndarray):
        return False
    n, p = X.shape
    if _all_differ(X[:, -1]):
        return True
    mixture = np.sin(np.arange(1.0, p + 1)) / p
    # Unlike the BLAS, this rounds equal rows alike.
    with np.errstate(invalid="ignore"):  # the solver reports what is not finite
        sums = [(X[rows] * mixture).sum(axis=1) for rows in row_blocks(n, p)]
    return _all_differ(np.concatenate(sums))


def _all_differ(values: Floats) -> bool:
    ordered = np.sort(values)
    return not (ordered[1:] == ordered[:-1]).any()


def _keys(X: Any, rows: Indices) -> Iterator[int]:
    """Yield a hash of each row."""
    if is_sparse(X):
        for i in rows:
            entries = slice(X.indptr[i], X.indptr[i + 1])
            yield hash((X.indices[entries].tobytes(), X.data[entries].tobytes()))
        return
    for block in row_blocks(len(rows), X.shape[1]):
        yield from (hash(row.tobytes()) for row in _dense(X[rows[block]]))


def _by_row(X: Any) -> Any:
    return as_csc(X).tocsr() if is_sparse(X) else X


def _dense(X: Any) -> Any:
    return X.toarray() if is_sparse(X) else np.asarray(X)
