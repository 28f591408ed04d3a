"""The error of a fold's path on its test rows, at every λ."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import blas

from lassopath.engine.problem import Problem
from lassopath.inputs.arrays import Floats, Indices, is_sparse, row_blocks
from lassopath.inputs.centred import Means, column_means
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath
from lassopath.tuning.quadratic import Curve
from lassopath.tuning.splits import row_weights

_KNOTS = 128  # knots predicted at a time, from the columns that they use alone
_FAR = 100.0  # a mean above this many standard deviations needs two floats


def training_means(problem: Problem, path: LassoPath) -> Means | None:
    """Return the means that `path` was centred on, with what rounding took off."""
    if path.column_means is None:
        return None
    weight = row_weights(problem)
    share, row = weight / weight.sum(), int(weight.argmax())
    origin, rest = np.zeros(path.n_features), path.column_means.copy()
    far = np.flatnonzero(abs(rest) * weight.sum() ** 0.5 > _FAR * path.column_norms)
    far = far[path.column_norms[far] > 0]
    if len(far):
        X, among = problem.X, far
        if is_sparse(X):  # such columns have no zeros to speak of
            X, among = X[:, far].toarray(), np.arange(len(far))
        origin[far], rest[far] = column_means(X, share, row, among)
    y_origin, y_rest = column_means(problem.y[:, None], share, row)
    return Means(np.append(origin, y_origin), np.append(rest, y_rest))


def error_curve(
    problem: Problem, test: Indices, knots: Knots, means: Means | None, check: Any
) -> Curve:
    """Return the weighted mean squared error; `check()` is called now and then."""
    p, weight = problem.X.shape[1], problem.options.sample_weight
    origin, rest = means or np.zeros((2, p + 1))
    used = _used(knots.features, p)
    total = len(test) if weight is None else weight[test].sum()
    values, cross = np.zeros((2, len(knots.lambdas)))
    for rows, block in _blocks(problem.X, test, used, origin):
        y = problem.y[rows] - origin[p] - rest[p]
        share = (np.ones(len(rows)) if weight is None else weight[rows]) / total
        for first, columns, coefs in _batches(knots, used, p):
            check()
            misses = _product(block, columns, coefs)
            misses -= np.einsum("j,jk", rest[used[columns]], coefs)
            misses -= y[:, None]
            misses *= np.sqrt(share)[:, None]
            upper, lower = misses[:, :-1], misses[:, 1:]
            below = slice(first + 1, first + misses.shape[1])
            values[below] += np.einsum("ik,ik->k", lower, lower)
            cross[below] += np.einsum("ik,ik->k", upper, lower)
            if first == 0:
                values[0] += np.square(misses[:, 0]).sum()
    cross[0] = values[0]
    return Curve(knots.lambdas, values, cross)


def _used(features: Any, p: int) -> Indices:
    seen = np.zeros(p, dtype=bool)
    seen[features] = True
    return np.flatnonzero(seen)


def _blocks(
    X: Any, rows: Indices, columns: Indices, origin: Floats
) -> Iterator[tuple[Indices, Any]]:
    """Yield some rows at a time, and their entries in `columns` less `origin`."""
    origin, width = origin[columns], max(len(columns), _KNOTS)
    if is_sparse(X):
        X, width = X[:, columns], _KNOTS
    for part in row_blocks(len(rows), width):
        some = rows[part]
        if is_sparse(X):
            block = X[some]
            if origin.any():
                ones = sparse.csc_array(np.ones((len(some), 1)))
                block -= ones @ sparse.csc_array(origin[None])
        elif not isinstance(X, np.ndarray):
            block = np.asarray(X[some][:, columns]) - origin
        elif len(columns) == X.shape[1]:  # whole rows are much quicker to gather
            block = X[some] - origin
        else:
            block = X[np.ix_(some, columns)] - origin
        yield some, block


def _batches(knots: Knots, used: Indices, p: int) -> Iterator[tuple[int, Any, Floats]]:
    """Yield runs of knots that overlap by one, with their dense coefficients.

    Each comes with its first knot, and the places in `used` of its columns.
    """
    place = np.zeros(p, dtype=np.int32)
    for first in range(0, max(len(knots.lambdas) - 1, 1), _KNOTS):
        starts = knots.starts[first : first + _KNOTS + 2]
        entries = slice(starts[0], starts[-1])
        features = knots.features[entries].astype(np.intp)
        columns = _used(features, p)
        place[columns] = np.arange(len(columns))
        arrays = knots.values[entries], place[features], np.int32(starts - starts[0])
        coefs = sparse.csc_array(arrays, shape=(len(columns), len(starts) - 1))
        yield first, used.searchsorted(columns), coefs.toarray(order="F")


def _product(block: Any, columns: Indices, coefs: Floats) -> Any:
    if is_sparse(block) or not len(columns):
        return block[:, columns] @ coefs
    if len(columns) < block.shape[1]:
        block = block.take(columns, axis=1)
    return blas.dgemm(1.0, block.T, coefs, trans_a=True)  # NumPy has another BLAS
