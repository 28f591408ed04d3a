"""Applying coefficients to new rows."""

from __future__ import annotations

from operator import matmul
from typing import Any

import numpy as np

from lassopath.frames import is_frame
from lassopath.frames.dask_rows import as_dask_array
from lassopath.frames.encoding import Encoding, check_unseen
from lassopath.inputs.arrays import (
    Floats,
    Indices,
    as_matrix,
    as_real,
    check_finite,
    check_matrix_shape,
    is_dask,
    is_sparse,
    row_blocks,
)
from lassopath.inputs.implicit import is_mapped, is_operator, read_columns
from lassopath.inputs.sparse import as_csc
from lassopath.text import quote_names


def as_rows(
    fit: Any, X: Any, unseen: str = "error", needed: Indices | None = None
) -> Any:
    """Return X as a finite dense or sparse array, or on Dask, with a fit's p columns.

    `fit` is a path or a model. Of a frame, only the `needed` predictors are read.
    """
    check_unseen(unseen)
    p, names, encoding = fit.n_features, fit.column_names, fit.encoding
    if is_frame(X):
        if names and not encoding:
            encoding = Encoding.numeric(names)
        X = encoding.apply(X, unseen, needed) if encoding else as_matrix(X)
    elif is_dask(X):
        X = _pick_columns(X, encoding.names if encoding else names)
    elif is_sparse(X):
        X = as_csc(X)
    elif not (is_operator(X) or hasattr(X, "iloc")):  # a Series is refused next
        X = as_real(X, "X")
        if needed is None or not is_mapped(X) or X.shape[1:] != (p,):
            check_finite(X, "X")
        else:  # of a file, too, only those columns are read
            for rows in row_blocks(len(X), len(needed)):
                for j in needed[~np.isfinite(X[rows, needed]).all(axis=0)]:
                    check_finite(X[:, j : j + 1], "X", left=j)
    if X.ndim == 1:
        raise ValueError(
            "X must be 2-dimensional; for one row, use X[None, :], or frame.iloc[[i]]"
        )
    check_matrix_shape((1, *X.shape[1:]), "X")
    if X.shape[1] != p:
        raise ValueError(f"X has {X.shape[1]} columns, but the path has {p}")
    return X


def fitted_values(X: Any, used: Indices, means: Floats, coef: Any) -> Any:
    """Return (X − means)·coef, from the `used` columns alone; `coef` may be sparse."""
    if is_sparse(X):
        fitted = X[:, used] @ coef
        fitted = fitted.toarray() if is_sparse(fitted) else fitted
        fitted -= means @ coef
        return fitted
    if is_operator(X):
        return fitted_values(read_columns(X, used), np.arange(len(used)), means, coef)
    # Centring first keeps the digits that a large mean would cancel.
    if is_dask(X):
        X = as_dask_array(X)[:, used] - means
        if not is_sparse(coef):
            return X @ coef
        X = X.rechunk({0: "auto", 1: -1})
        chunks = X.chunks[0], coef.shape[1]
        return X.map_blocks(matmul, coef, chunks=chunks, meta=np.empty((0, 0)))
    fitted = np.empty((len(X), *coef.shape[1:]))
    for rows in row_blocks(len(X), max(coef.shape)):
        fitted[rows] = (X[rows, used] - means) @ coef
    return fitted


def _pick_columns(X: Any, names: tuple[str, ...] | None) -> Any:
    if not names or not hasattr(X, "columns"):
        return X
    keys = {str(key): key for key in X.columns}
    if missing := [name for name in names if name not in keys]:
        raise ValueError(f"X lacks the columns {quote_names(missing)}")
    return X[[keys[name] for name in names]]
