"""A problem read twice: exactly for the proof, and rounded for the kernel."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from lassopath.engine.problem import Problem, as_problem
from lassopath.frames import check_aligned, is_frame
from lassopath.inputs.arrays import check_matrix_shape, is_sparse
from lassopath.inputs.names import weights_by_name
from lassopath.inputs.sparse import well_formed
from lassopath.theory.rational.numbers import Exact, as_fraction, as_fractions
from lassopath.theory.rational.proof import ExactProblem, Vector

MOST_COLUMNS, MOST_ENTRIES = 40, 20_000


def read_exactly(
    X: Any,
    y: Any,
    names: Any,
    fit_intercept: Any,
    penalty_weights: Any,
    sample_weight: Any,
    positive: Any,
    l2: Any,
) -> tuple[Problem, ExactProblem, Vector]:
    """Return the rounded problem, the exact one, and the means of X and y."""
    check_aligned(X=X, y=y, sample_weight=sample_weight)
    if is_frame(X):
        names = (
            (getattr(X, "column_names", None) or X.columns) if names is None else names
        )
    X, y, l2 = _as_matrix(X), as_fractions(y, "y"), as_fraction(l2, "l2")
    if penalty_weights is not None:
        penalty_weights = as_fractions(
            weights_by_name(penalty_weights, names), "penalty_weights"
        )
    if sample_weight is not None:
        sample_weight = as_fractions(sample_weight, "sample_weight")
    rounded = as_problem(
        X,
        y,
        names,
        fit_intercept=fit_intercept,
        penalty_weights=penalty_weights,
        sample_weight=sample_weight,
        positive=positive,
        l2=float(l2),
    )
    n, p = X.shape
    data, weight = np.column_stack([X, y]), _or_ones(sample_weight, n)
    means = weight @ data / weight.sum() * int(rounded.options.fit_intercept)
    data -= means
    if rounded.options.fit_intercept:  # rounding first would lose a large mean's digits
        rounded = rounded._replace(
            X=data[:, :p].astype(float), y=data[:, p].astype(float)
        )
    products = (data[:, :p].T * weight) @ data
    gram = products[:, :p] + np.diag([l2] * p)
    weights = _or_ones(penalty_weights, p)
    exact = ExactProblem(gram, products[:, p], weights, rounded.options.positive)
    return rounded, exact, tuple(means)


def _as_matrix(X: Any) -> Exact:
    if not hasattr(X, "shape"):
        X = np.asarray(X, dtype=object)
        if X.ndim == 1:
            as_fractions(X, "X")  # tells ragged rows from a vector
    check_matrix_shape(X.shape, "X")
    n, p = X.shape
    if p > MOST_COLUMNS or n * p > MOST_ENTRIES:
        raise ValueError(
            f"X has shape {X.shape}, and rational_path takes at most {MOST_COLUMNS} "
            f"columns and {MOST_ENTRIES:,} entries; use lasso_path"
        )
    if is_frame(X):  # column by column, so that none is converted to another's type
        import narwhals as nw

        columns = nw.from_native(X, eager_only=True).iter_columns()
        X = np.array([list(column.to_numpy()) for column in columns], dtype=object).T
    return as_fractions(well_formed(X).toarray() if is_sparse(X) else X, "X")


def _or_ones(values: Exact | None, length: int) -> Exact:
    return np.full(length, Fraction(1)) if values is None else values.ravel()
