"""Dask collections as input: X stays lazy, and its vectors are computed."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.errors import import_extra
from lassopath.frames import Encoding, check_aligned
from lassopath.inputs.arrays import is_dask


def unpack_dask(X: Any, y: Any, weight: Any) -> tuple[Any, Encoding | None, Any, Any]:
    """Return X as a Dask array of known shape, its encoding, y and the weights."""
    y, weight = import_extra("dask", "dask").compute(y, weight)
    encoding = None
    if hasattr(X, "columns"):
        if hasattr(y, "iloc") or hasattr(weight, "iloc"):
            check_aligned(X=X.index.compute().to_series(), y=y, sample_weight=weight)
        encoding = Encoding.numeric(map(str, X.columns))
    return as_dask_array(X), encoding, y, weight


def as_dask_array(X: Any) -> Any:
    """Return a Dask array of floats whose chunk sizes are known."""
    assert is_dask(X)
    if hasattr(X, "columns"):
        for name, dtype in X.dtypes.items():
            if dtype.kind not in "fiub":
                raise TypeError(
                    f"column {name!r} of a Dask frame must hold numbers, not {dtype}; "
                    "encode it first, with dask.dataframe.get_dummies"
                )
        return X.astype(np.float64).to_dask_array(lengths=True)
    if X.dtype.kind not in "fiub":
        raise TypeError(f"X must hold real numbers, not {X.dtype} values")
    X = X.astype(np.float64).copy()  # finding the sizes changes the collection
    return X.compute_chunk_sizes() if np.isnan(X.shape).any() else X
