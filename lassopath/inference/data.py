"""What the methods ask of X and y before they make a claim."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from lassopath.engine.problem import Problem
from lassopath.frames import Encoding
from lassopath.inputs.arrays import as_number, is_dask, is_sparse
from lassopath.inputs.replicates import number_replicates
from lassopath.inputs.sparse import as_csc
from lassopath.theory.scaled import ScaledProblem

FEWEST_ROWS = 10  # below this, the Lasso's residual says little of the noise
TALL = 1.5  # rows to a column, from which least squares at most triples a variance


def as_level(value: Any) -> float:
    """Return the level of an interval."""
    level = as_number(value, "level")
    if not 0 < level < 1:
        raise ValueError(f"level must lie strictly between 0 and 1, got {level:g}")
    return level


def as_deviation(noise_variance: Any) -> float | None:
    """Return the noise's deviation, if its variance is given."""
    if noise_variance is None:
        return None
    if not (variance := as_number(noise_variance, "noise_variance")):
        raise ValueError("noise_variance must be positive, got 0")
    return float(np.sqrt(variance))


def scaled_view(problem: Problem) -> ScaledProblem:
    """Centre and scale a problem, which must have something to explain."""
    if is_dask(problem.X):
        raise TypeError("X is read many times, so it must be in memory: compute() it")
    if is_sparse(problem.X):
        problem = problem._replace(X=as_csc(problem.X))
    scaled = ScaledProblem(problem)
    if scaled.n < 2:
        raise ValueError("X has only one row, which is too few")
    if not scaled.response.norm:
        raise ValueError("y is constant, so no variable can explain any of it")
    if not (scaled.norms * np.isfinite(scaled.weights)).any():
        raise ValueError("every column of X is constant or excluded")
    return scaled


def merge_replicates(scaled: ScaledProblem) -> ScaledProblem:
    """Average the repeats of a row, which often share most of their noise.

    Least squares on a tall X keeps them, unless they are copies in y too.
    """
    X, y = scaled.source[:2]
    units = number_replicates(X, np.arange(scaled.n))
    _, first, counts = np.unique(units, return_index=True, return_counts=True)
    copies = (y == y[first][units]).all()
    if len(first) == scaled.n or not (copies or len(first) < TALL * scaled.p):
        return scaled
    X = sparse.csr_array(X) if is_sparse(X) else X
    means = np.bincount(units, y) / counts
    return scaled_view(scaled.source._replace(X=X[first], y=means))


def reference_levels(X: Any, encoding: Encoding | None) -> list[int]:
    """Return the column of the commonest level of each fully coded factor.

    The indicators of all the levels add up to the intercept, so only their
    differences have estimates. Leaving one out makes them differences from it.
    """
    return [
        span.start + int(X[:, span].sum(axis=0).argmax())
        for column, span in (encoding.spans() if encoding else ())
        if len(column.names) == len(column.levels) > 1
    ]
