"""The kinds of X that are not held in memory: files, Dask arrays and operators."""

from __future__ import annotations

import mmap
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lassopath.inputs.arrays import Indices, is_dask, row_blocks

LARGE = 2**26  # entries, whose rough copy in memory would take 128 MB


def is_operator(X: object) -> bool:
    """Tell whether `X` is a SciPy `LinearOperator`, without importing SciPy."""
    module = sys.modules.get("scipy.sparse.linalg")
    return isinstance(X, getattr(module, "LinearOperator", ()))


def is_mapped(X: Any) -> bool:
    """Tell whether `X` is a view of a file."""
    while isinstance(X, np.ndarray):
        X = X.base
    return isinstance(X, mmap.mmap)


def is_streamed(X: Any) -> bool:
    """Tell whether `X` is wide, and is read in passes."""
    n, p = X.shape
    return p > n and (is_dask(X) or (n * p > LARGE and is_mapped(X)))


def is_read_by_column(X: Any) -> bool:
    """Tell whether `X` is an operator or a streamed file, which is never loaded."""
    return is_operator(X) or (is_mapped(X) and is_streamed(X))


def read_columns(X: Any, columns: Indices) -> NDArray[Any]:
    """Return some columns of an array, a Dask array or an operator, in memory."""
    if not is_operator(X):
        return np.asarray(X[:, columns])
    found = np.empty((X.shape[0], len(columns)), order="F")
    for some in row_blocks(len(columns), max(X.shape)):
        units = np.zeros((X.shape[1], some.stop - some.start))
        units[columns[some], range(units.shape[1])] = 1
        found[:, some] = X.matmat(units)
    return found


def too_large_to_load(X: Any) -> TypeError:
    """Build the error of a function that works on all of X at once."""
    return TypeError(
        f"this would have to load all of X, which is {X.shape[0]:,} × {X.shape[1]:,}: "
        "load it yourself if it fits, or pass some of its columns"
    )
