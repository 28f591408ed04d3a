"""SciPy sparse arrays and matrices of any format as input."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from lassopath.inputs.arrays import check_matrix_shape, not_finite, place


def as_csc(X: Any) -> Any:
    """Return our own finite copy of X, with sorted rows and duplicates added up."""
    check_matrix_shape(X.shape, "X")
    if X.dtype.kind not in "fiub":
        raise TypeError(f"X must hold real numbers, not {X.dtype} values")
    if max(X.shape) >= 2**31:
        raise ValueError(f"X has shape {X.shape}; the limit is 2³¹ − 1 each way")
    if X.dtype == bool:  # SciPy joins duplicate booleans by "or"
        X = sparse.csc_array(X, copy=True)
        X.sum_duplicates()
    csc = sparse.csc_array(X.astype(np.float64, copy=X.format == "csc"))
    csc.sum_duplicates()
    for at in np.flatnonzero(~np.isfinite(csc.data))[:1]:
        column = int(np.searchsorted(csc.indptr, at, side="right")) - 1
        raise not_finite("X", csc.data[at], place((csc.indices[at], column)))
    return csc
