"""A Lasso problem as the user gave it, validated but not yet transformed."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lassopath.frames import Encoding, check_aligned, check_missing, encode, is_frame
from lassopath.inputs.arrays import (
    as_real,
    as_vector,
    check_matrix_shape,
    is_dask,
    is_sparse,
)
from lassopath.inputs.implicit import is_operator
from lassopath.inputs.names import as_names
from lassopath.inputs.options import Options, as_options
from lassopath.inputs.sparse import as_csc


class Problem(NamedTuple):
    """X is a NumPy, SciPy sparse or Dask array of real numbers, or an operator.

    X and y have not been searched for NaN: the solver's own pass over them does that.
    `groups` label the rows for cross-validation, and are kept in their order.
    """

    X: Any
    y: Any
    options: Options
    names: tuple[str, ...] | None = None
    encoding: Encoding | None = None
    groups: Any = None


def as_problem(
    X: Any,
    y: Any,
    feature_names: Any = None,
    groups: Any = None,
    missing: str = "error",
    several: bool = False,
    **options: Any,
) -> Problem:
    """Validate the data and the problem's options; y may be a matrix if `several`."""
    check_missing(missing, X)
    encoding = None
    if type(X) is np.ndarray:
        X = as_real(X, "X")
    elif is_operator(X):
        if X.dtype.kind not in "fiub":
            raise TypeError(f"X must be real, not an operator of {X.dtype} values")
    elif is_dask(X):
        from lassopath.frames.dask_rows import unpack_dask

        weight = options.get("sample_weight")
        # To pair the rows, one mixture of sparse responses stands in for them all.
        rows = as_csc(y, "y") @ np.sin(np.arange(y.shape[1]) + 1) if is_sparse(y) else y
        X, encoding, known = unpack_dask(X, y=rows, sample_weight=weight, groups=groups)
        y, groups = y if is_sparse(y) else known["y"], known["groups"]
        options["sample_weight"] = known["sample_weight"]
    else:
        X, encoding, y, options["sample_weight"] = _unpack(
            X, y, options.get("sample_weight"), missing
        )
    if options.get("sample_weight") is not None:
        check_aligned(y=y, sample_weight=options["sample_weight"])
    check_matrix_shape(X.shape, "X")
    n, p = X.shape
    names = encoding.names if encoding else None
    labels = names or feature_names
    if feature_names is not None:
        names = as_names(feature_names, p)
    y = as_responses(y, n) if several else as_vector(y, "y", n, finite=False)
    return Problem(
        X, y, as_options(n, p, names=labels, **options), names, encoding, groups
    )


def as_responses(Y: Any, n: int) -> Any:
    """Return a dense, sparse or Dask matrix with one column for each response."""
    if is_sparse(Y):
        Y = as_csc(Y, "y")
    elif not is_dask(Y):
        Y = as_real(Y, "y")
    elif hasattr(Y, "columns") or np.isnan(Y.shape).any():
        Y = as_real(Y.compute(), "y")  # its rows keep their order only within one run
    check_matrix_shape(Y.shape, "y")
    if Y.shape[0] != n:
        raise ValueError(
            f"y must have one row per row of X and one column per response, that is "
            f"shape ({n}, m), but has shape {Y.shape}"
        )
    return Y


def _unpack(
    X: Any, y: Any, weight: Any, missing: str
) -> tuple[Any, Encoding | None, Any, Any]:
    if is_frame(X):
        check_aligned(X=X, y=y, sample_weight=weight)
        return *encode(X, missing, weight), y, weight
    if type(X).__name__ == "LazyFrame":
        raise TypeError("X is a lazy frame: call its collect() first")
    if is_sparse(X):
        return X, None, y, weight
    return as_real(X, "X"), None, y, weight
