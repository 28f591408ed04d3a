"""The small, plain problems that can be drawn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lassopath.frames import encode, is_frame
from lassopath.inputs.arrays import Floats, as_matrix, as_number
from lassopath.inputs.names import as_names
from lassopath.plot.style import column_names

MOST_COLUMNS = 200


def as_design(
    X: Any, feature_names: Any, side: str, sizes: Sequence[int]
) -> tuple[Floats, tuple[str, ...]]:
    """Return X and its names; its "rows" or "columns" are the picture's dimensions."""
    if is_frame(X):
        X, encoding = encode(X)
        feature_names = encoding.names if feature_names is None else feature_names
    X = as_matrix(X)
    n, p = X.shape
    if (n if side == "rows" else p) not in sizes:
        allowed = " or ".join(map(str, sizes))
        raise ValueError(f"X must have {allowed} {side} to be drawn, got shape {n, p}")
    if p > MOST_COLUMNS:
        raise ValueError(f"X has {p:,} columns; at most {MOST_COLUMNS:,} can be drawn")
    if feature_names is None:
        feature_names = column_names(range(p), None)
    return X, as_names(feature_names, p)


def as_positive(lam: Any) -> float:
    """Return a λ at which the null polytope has an inside."""
    if (value := as_number(lam, "lam")) == 0:
        raise ValueError("lam must be above 0: at 0 the null polytope is flat")
    return value
