"""A Lasso problem as the user gave it, validated but not yet transformed."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lassopath.frames import Encoding, check_aligned, check_missing, encode, is_frame
from lassopath.inputs.arrays import (
    Floats,
    as_real,
    as_vector,
    check_matrix_shape,
    is_dask,
    is_sparse,
)
from lassopath.inputs.names import as_names, weights_by_name
from lassopath.inputs.options import Options, as_options


class Problem(NamedTuple):
    """X is a NumPy, SciPy sparse or Dask array of real numbers.

    X and y have not been searched for NaN: the solver's own pass over them does that.
    `groups` label the rows for cross-validation, and are kept in their order.
    """

    X: Any
    y: Floats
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
    **options: Any,
) -> Problem:
    """Validate the data and the problem options of `lasso_path`."""
    check_missing(missing, X)
    encoding = None
    if type(X) is np.ndarray:
        X = as_real(X, "X")
    elif is_dask(X):
        from lassopath.frames.lazy import unpack_dask

        weight = options.get("sample_weight")
        X, encoding, known = unpack_dask(X, y=y, sample_weight=weight, groups=groups)
        y, groups = known["y"], known["groups"]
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
    if (weights := options.get("penalty_weights")) is not None:
        options["penalty_weights"] = weights_by_name(weights, names or feature_names)
    if feature_names is not None:
        names = as_names(feature_names, p)
    y = as_vector(y, "y", n, finite=False)
    return Problem(X, y, as_options(n, p, **options), names, encoding, groups)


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
