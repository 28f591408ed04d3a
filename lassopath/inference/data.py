"""What the methods ask of X and y before they make a claim."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.frames import Encoding
from lassopath.inference.replicates import Replicates
from lassopath.inputs.arrays import as_number, is_dask, is_sparse
from lassopath.inputs.options import Limits, Options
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

    A tall X keeps them unless its residuals show that they do.
    """
    X, y = scaled.source[:2]
    if not ((sets := Replicates(X)).surplus and _share_noise(scaled, sets)):
        return scaled
    X = sparse.csr_array(X) if is_sparse(X) else X
    return scaled_view(scaled.source._replace(X=X[sets.firsts], y=sets.means(y)))


def _share_noise(scaled: ScaledProblem, sets: Replicates) -> bool:
    intercept = scaled.options.fit_intercept
    if len(sets.counts) < TALL * scaled.p:  # least squares would leave too little
        return not sets.by_chance or bool(sets.share_noise(scaled.y, scaled.n - 1))
    plain = scaled.source._replace(options=Options(intercept, True))
    coef = solve(plain, Limits()).coef(0.0)
    df = scaled.n - intercept - int(np.count_nonzero(coef))
    return bool(sets.share_noise(scaled.residual(coef * scaled.scales), df))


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
