"""Applying a path to new rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from lassopath.frames import Encoding, is_frame
from lassopath.frames.lazy import as_dask_array
from lassopath.inputs.arrays import (
    as_matrix,
    as_real,
    check_finite,
    check_matrix_shape,
    is_dask,
    is_sparse,
)
from lassopath.inputs.sparse import as_csc
from lassopath.path.lookup import interpolation_matrix

if TYPE_CHECKING:
    from lassopath.path.lasso_path import LassoPath

_BLOCK = 2**20  # entries of X converted at a time


def as_rows(path: LassoPath, X: Any) -> Any:
    """Return X as a finite dense, sparse or Dask array with the path's columns."""
    encoding = path.encoding or (path.names and Encoding.numeric(path.names))
    if is_frame(X):
        X = encoding.apply(X) if encoding else as_matrix(X)
    elif is_dask(X):
        X = _pick_columns(X, encoding.names) if encoding else X
    elif is_sparse(X):
        X = as_csc(X)
    else:
        X = as_real(X, "X")
        check_finite(X, "X")
    if X.ndim == 1:
        raise ValueError("X must be 2-dimensional; for one row, use X[None, :]")
    check_matrix_shape((1, *X.shape[1:]), "X")
    if X.shape[1] != path.n_features:
        raise ValueError(
            f"X has {X.shape[1]} columns, but the path has {path.n_features}"
        )
    return X


def predict(path: LassoPath, X: Any, lam: Any) -> Any:
    """Return b₀ + Xb, from the columns in use alone."""
    X = as_rows(path, X)
    X = as_dask_array(X) if is_dask(X) else X
    if np.ndim(lam) == 0:
        coef = path.coef(lam)
        used = np.flatnonzero(coef)
        coef = coef[used]
    else:
        coef = path.sparse_coefs @ interpolation_matrix(path.lambdas, lam)
        used = np.unique(coef.indices)
        coef = coef[used].toarray()
    if not isinstance(X, np.ndarray):
        return X[:, used] @ coef + path.intercept(lam)
    # Centring first keeps the digits that a large mean would cancel.
    means = 0.0 if path.column_means is None else path.column_means[used]
    fitted = np.empty((len(X), *coef.shape[1:]))
    height = max(_BLOCK // max(len(used), 1), 1)
    for top in range(0, len(X), height):
        rows = slice(top, top + height)
        fitted[rows] = (X[rows, used] - means) @ coef + path.y_mean
    return fitted


def _pick_columns(X: Any, names: tuple[str, ...]) -> Any:
    if not hasattr(X, "columns"):
        return X
    keys = {str(key): key for key in X.columns}
    if missing := [name for name in names if name not in keys]:
        raise ValueError(f"X lacks the columns {', '.join(map(repr, missing))}")
    return X[[keys[name] for name in names]]
