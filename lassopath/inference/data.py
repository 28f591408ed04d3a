"""What the methods ask of X and y before they make a claim."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.engine.problem import Problem, as_problem
from lassopath.frames import Encoding, check_aligned
from lassopath.inputs.arrays import Indices, as_number, check_choice, is_dask, is_sparse
from lassopath.inputs.sparse import as_csc
from lassopath.theory.scaled import ScaledProblem

FEWEST_ROWS = 10  # below this, rows that are held out say little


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


def check_complete(missing: Any) -> None:
    """Refuse to fill gaps."""
    if missing == "impute":
        raise ValueError(
            "gaps cannot be imputed for a claim about which variables matter: other "
            "columns would stand in for the missing values, and be discovered falsely. "
            "Drop the rows that have gaps"
        )
    check_choice(missing, "missing", ("error",))


def as_data(X: Any, y: Any, groups: Any, **options: Any) -> Problem:
    """Validate a problem that is in memory and has no gaps."""
    check_complete(options["missing"])
    if is_dask(X):
        raise TypeError("X is read many times, so it must be in memory: compute() it")
    check_aligned(X=X, y=y, groups=groups)
    problem = as_problem(X, y, **options)
    return problem._replace(X=as_csc(problem.X)) if is_sparse(X) else problem


def on_rows(problem: Problem, rows: Indices) -> Problem:
    """Keep the rows of positive weight."""
    if (weight := problem.options.sample_weight) is None or weight.all():
        return problem
    ScaledProblem(problem)  # so that a NaN is reported in the user's own row
    options = problem.options._replace(sample_weight=weight[rows])
    return problem._replace(X=problem.X[rows], y=problem.y[rows], options=options)


def scaled_view(problem: Problem) -> ScaledProblem:
    """Centre and scale a problem, which must have something to explain."""
    scaled = ScaledProblem(problem)
    if scaled.n < 2:
        raise ValueError("X has only one row, which is too few")
    if not scaled.response.norm:
        raise ValueError("y is constant, so no variable can explain any of it")
    if not (scaled.norms * np.isfinite(scaled.weights)).any():
        raise ValueError("every column of X is constant or excluded")
    return scaled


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
