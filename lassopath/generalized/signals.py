"""A signal's arguments: where its points lie, and which of them are neighbours."""

from __future__ import annotations

from datetime import date, timedelta
from typing import Any

import numpy as np
from scipy import sparse

from lassopath._kernel.tolerances import LARGEST_NORM, SMALLEST_NORM
from lassopath.inputs.arrays import (
    Floats,
    as_real,
    as_vector,
    check_finite,
    first_place,
)


def as_signal(y: Any) -> Floats:
    """Return our own copy of a vector or an image."""
    values = as_real(y, "y")
    if values.ndim not in (1, 2) or not values.size:
        raise ValueError(f"y must be a vector or an image, got shape {values.shape}")
    check_finite(values, "y")
    values = values.astype(np.float64)
    if (size := abs(values).max()) and not SMALLEST_NORM < size < LARGEST_NORM:
        raise ValueError(
            f"y reaches {size:g}, whose square is out of range; rescale it"
        )
    return values


def labels_of(y: Any) -> Any:
    """Return a pandas object's index, or else the positions from 0."""
    index = getattr(y, "index", None)
    return index if hasattr(index, "dtype") else np.arange(len(y))


def plain(x: Any) -> Any:
    """Return labels as a NumPy array, in which a pandas period is its start."""
    x = np.asanyarray(x)
    if hasattr(x[0], "start_time"):
        return np.array([period.start_time for period in x])
    return x + np.timedelta64(0, "D") if x.dtype.kind == "M" else x  # months vary


def as_positions(x: Any, name: str, n: int) -> Floats:
    """Return n different numbers; dates count in days."""
    if np.shape(x) != (n,):
        raise ValueError(
            f"x must have one value per value of y, got shape {np.shape(x)}"
        )
    x = plain(x)
    if x.dtype.kind in "mM":
        x = (x - x[0]) / np.timedelta64(1, "D")
    elif isinstance(x[0], date | timedelta):
        x = (x - x[:1]) / timedelta(days=1)
    elif x.dtype == np.int64:  # floats would round nanosecond times
        x = x - x[0]
    positions = as_vector(x, name, n)
    repeats = np.ones(n, dtype=bool)
    repeats[np.unique(positions, return_index=True)[1]] = False
    if repeats.any():
        raise ValueError(
            f"{name} repeats a value{first_place(repeats)}; average y over equal values"
        )
    return positions


def grid_edges(rows: int, columns: int) -> Any:
    """Return the pairs of neighbours along the rows, and then down the columns."""
    nodes = np.arange(rows * columns).reshape(rows, columns)
    tails, heads = (nodes[:, :-1], nodes[:-1]), (nodes[:, 1:], nodes[1:])
    return np.transpose([np.append(*tails), np.append(*heads)])


def incidence(edges: Any, n: int) -> Any:
    """Return the matrix of differences along the edges."""
    pairs = as_real(edges, "edges")
    if pairs.size and pairs.shape[1:] != (2,):
        raise ValueError(f"edges must have shape (m, 2), got {pairs.shape}")
    if (bad := ~np.isin(pairs, np.arange(n))).any():
        raise ValueError(
            f"edges has {pairs[bad][0]}{first_place(bad)}, but the nodes are the "
            f"positions in y, from 0 to {n - 1}"
        )
    m = len(pairs)
    places = np.arange(m).repeat(2), pairs.ravel().astype(np.intp)
    return sparse.csr_array((np.tile([-1.0, 1.0], m), places), shape=(m, n))
