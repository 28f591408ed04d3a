"""Bounds on the coefficients."""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np

from lassopath.inputs.arrays import Floats, as_real, as_vector, read_only
from lassopath.inputs.names import by_name, names_of

# Times the norms of a column and of y, a smaller bound could underflow.
_SMALLEST = 1e-150


def as_bounds(
    lower: Any, upper: Any, positive: bool, p: int, names: Any
) -> tuple[Floats, Floats] | tuple[None, None]:
    """Return each column's bounds, or None twice if none is finite."""
    plain = type(lower) is type(upper) is float and -lower == upper == inf
    if plain and not positive:
        return None, None
    lower = _per_column(lower, "lower", p, names, -inf)
    upper = _per_column(upper, "upper", p, names, inf)
    sizes = abs(np.stack([lower, upper]))
    for wrong, fault in (
        (np.isnan(sizes).any(axis=0), "has a NaN; use ±inf for no bound"),
        (lower > upper, "is reversed"),
        ((lower > 0) | (upper < 0), "excludes 0, where every path starts"),
        (((sizes > 0) & (sizes < _SMALLEST)).any(axis=0), "could underflow; use 0"),
    ):
        for j in np.flatnonzero(wrong)[:1]:
            (name,) = names_of([j], None if names is None else list(names))
            interval = f"[{lower[j]:g}, {upper[j]:g}]"
            raise ValueError(f"the interval {interval} of column {j} ({name}) {fault}")
    if positive:
        lower[:] = 0
    if np.isinf(lower).all() and np.isinf(upper).all():
        return None, None
    return read_only(lower), read_only(upper)


def _per_column(given: Any, name: str, p: int, names: Any, default: float) -> Floats:
    given = default if given is None else by_name(given, name, names, default)
    values = as_real(given, name)
    if values.ndim == 0:
        return np.full(p, values, dtype=np.float64)
    return as_vector(values, name, p, "column of X", finite=False).copy()
