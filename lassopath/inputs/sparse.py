"""SciPy sparse arrays and matrices of any format as input."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from lassopath.inputs.arrays import check_matrix_shape, not_finite, place


def well_formed(X: Any, name: str = "X") -> Any:
    """Return X, perhaps in another format, once its indices are shown to be sound.

    SciPy trusts them, so this comes before anything else reads a user's sparse array.
    """
    check_matrix_shape(X.shape, name)
    try:
        return _rebuilt(X)
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"{name} is not a valid {X.format.upper()} array of shape {X.shape}: "
            f"{error}. Are its indices counted from 1?"
        ) from error


def _rebuilt(X: Any) -> Any:
    """Wrap the same arrays anew, which runs SciPy's checks and leaves X alone."""
    if X.format == "dia":
        return sparse.dia_array((X.data, X.offsets), shape=X.shape)
    if X.format in ("coo", "dok"):
        X = X.tocoo(copy=False)
        return sparse.coo_array((X.data, (X.row, X.col)), shape=X.shape)
    if X.format == "lil":
        lengths = list(map(len, X.rows))
        if len(lengths) != X.shape[0] or lengths != list(map(len, X.data)):
            raise ValueError("its rows and data differ in length")
        X = X.tocsr()
    if (np.diff(X.indptr) < 0).any():  # SciPy misses this when the last is zero
        raise ValueError("indptr must not decrease")
    X = type(X)((X.data, X.indices, X.indptr), shape=X.shape)
    X.check_format(full_check=True)
    if X.format == "bsr" and np.remainder(X.shape, X.blocksize).any():
        raise ValueError("its blocks do not divide its shape")
    return X


def as_csc(X: Any, name: str = "X") -> Any:
    """Return our own finite copy of X, with sorted rows and duplicates added up."""
    if X.dtype.kind not in "fiub":
        raise TypeError(f"{name} must hold real numbers, not {X.dtype} values")
    if max(X.shape) >= 2**31:
        raise ValueError(f"{name} has shape {X.shape}; the limit is 2³¹ − 1 each way")
    X = well_formed(X, name)
    if X.dtype == bool:  # SciPy joins duplicate booleans by "or"
        X = sparse.csc_array(X, copy=True)
        X.sum_duplicates()
    csc = sparse.csc_array(X.astype(np.float64, copy=X.format == "csc"))
    csc.sum_duplicates()
    for at in np.flatnonzero(~np.isfinite(csc.data))[:1]:
        column = int(np.searchsorted(csc.indptr, at, side="right")) - 1
        raise not_finite(name, csc.data[at], place((csc.indices[at], column)))
    return csc
