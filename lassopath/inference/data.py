"""What the methods ask of X and y before they make a claim."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.engine.problem import Problem, as_problem
from lassopath.frames import Encoding, check_aligned
from lassopath.inputs.arrays import check_choice, is_dask, is_sparse
from lassopath.inputs.groups import number_groups
from lassopath.inputs.sparse import as_csc
from lassopath.theory.scaled import ScaledProblem

FEWEST_ROWS = 10  # below this, rows that are held out say little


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
    """Validate a problem that is in memory and has no gaps. Drop weightless rows."""
    check_complete(options["missing"])
    if is_dask(X):
        raise TypeError("X is read many times, so it must be in memory: compute() it")
    check_aligned(X=X, y=y, groups=groups)
    problem = as_problem(as_csc(X) if is_sparse(X) else X, y, groups=groups, **options)
    if (weight := problem.options.sample_weight) is None or weight.all():
        return problem
    ScaledProblem(problem)  # so that a NaN is reported in the user's own row
    X, y, rows = problem.X, problem.y, np.flatnonzero(weight)
    return problem._replace(
        X=X[rows],
        y=y[rows],
        options=problem.options._replace(sample_weight=weight[rows]),
        groups=None if groups is None else number_groups(X, groups, rows),
    )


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
    if encoding and encoding.products:
        predictors = enumerate(encoding.products.predictors)
        return [j for j, pieces in predictors if any(p.spare for p in pieces)]
    return [
        span.start + int(X[:, span].sum(axis=0).argmax())
        for column, span in (encoding.spans() if encoding else ())
        if len(column.names) == len(column.levels) > 1
    ]
