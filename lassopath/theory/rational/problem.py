"""A problem read twice: exactly, and rounded for the kernel."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from lassopath.engine.problem import Problem, as_problem
from lassopath.frames import check_aligned, column_keys, is_frame
from lassopath.inputs.arrays import check_matrix_shape, is_sparse
from lassopath.inputs.names import as_names, by_name, names_of
from lassopath.inputs.sparse import well_formed
from lassopath.theory.rational.conditions import ExactProblem
from lassopath.theory.rational.numbers import (
    Exact,
    as_fraction,
    as_fractions,
    looks_rounded,
)
from lassopath.theory.rational.walk import Vector

MOST_COLUMNS, MOST_ENTRIES = 40, 20_000


def read_exactly(
    X: Any, y: Any, options: dict[str, Any]
) -> tuple[Problem, ExactProblem, Vector, bool]:
    """Return the rounded problem, the exact one, and the means of X and y.

    The flag tells whether a number in X or y looks like a rounded float.
    """
    check_aligned(X=X, y=y, sample_weight=options.get("sample_weight"))
    names = options.pop("feature_names", None)
    if names is None and is_frame(X):
        names = column_keys(X)
    X, y = _as_matrix(X), as_fractions(y, "y")
    if (given := options.get("penalty_weights")) is not None:
        options["penalty_weights"] = by_name(given, "penalty_weights", names, 1)
    for name in options.keys() & {"penalty_weights", "sample_weight", "l2"}:
        options[name] = as_fractions(options[name], name)
    n, p = X.shape
    labels = names_of(range(p)) if names is None else as_names(names, p)
    lower = _as_bound(options.pop("lower", -np.inf), "lower", -1, labels)
    upper = _as_bound(options.pop("upper", np.inf), "upper", 1, labels)
    options |= {"lower": lower.astype(float), "upper": upper.astype(float)}
    rounded = as_problem(X, y, names, **options)
    data, weight = np.column_stack([X, y]), _or_ones(options.get("sample_weight"), n)
    means = weight @ data / weight.sum() * int(rounded.options.fit_intercept)
    data -= means
    if rounded.options.fit_intercept:  # rounding first would lose a large mean's digits
        rounded = rounded._replace(
            X=data[:, :p].astype(float), y=data[:, p].astype(float)
        )
    products = (data[:, :p].T * weight) @ data
    gram = products[:, :p] + options.get("l2", 0) * np.eye(p, dtype=object)
    weights = _or_ones(options.get("penalty_weights"), p)
    lower[rounded.options.bounds(p)[0] == 0] = Fraction(0)  # as `positive` asks
    is_lar = rounded.options.method == "lar"
    exact = ExactProblem(gram, products[:, p], weights, lower, upper, is_lar)
    return rounded, exact, tuple(means), any(map(looks_rounded, [*X.flat, *y.flat]))


def _as_bound(given: Any, name: str, side: int, names: tuple[str, ...]) -> Exact:
    """Read a number, one for each column, or a dict by name."""
    given = by_name(given, name, names, side * np.inf)
    given = [given] * len(names) if np.ndim(given) == 0 else list(given)
    if len(given) != len(names):
        raise ValueError(f"{name} has {len(given)} values for {len(names)} columns")
    bounds = np.full(len(names), side * np.inf, dtype=object)
    for j, column in enumerate(names):
        if given[j] != side * np.inf:
            bounds[j] = as_fraction(given[j], f"{name} for {column!r}")
    return bounds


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
