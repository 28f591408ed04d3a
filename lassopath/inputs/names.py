"""The columns' names, and arguments that are given by name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np


def names_of(
    columns: Iterable[int], names: Sequence[str] | None = None
) -> tuple[str, ...]:
    """Return the names of some columns: by default x0, x1 and so on."""
    return tuple(names[j] if names else f"x{j}" for j in columns)


def as_names(feature_names: Any, p: int) -> tuple[str, ...]:
    """Return one distinct name per column."""
    if isinstance(feature_names, str | set) or not np.iterable(feature_names):
        raise TypeError(f"feature_names must be a list, got {feature_names!r}")
    names = tuple(map(str, feature_names))
    if len(names) != p:
        raise ValueError(f"feature_names has {len(names)} names for {p} columns")
    if len(set(names)) < p:
        raise ValueError(
            f"feature_names repeats {Counter(names).most_common(1)[0][0]!r}"
        )
    return names


def by_name(values: Any, argument: str, names: Any, default: float) -> Any:
    """Put labelled values, a dict or a pandas Series, in the order of the columns."""
    if not hasattr(values, "keys"):
        return values
    labelled = {str(key): value for key, value in values.items()}
    names = () if names is None else tuple(map(str, names))
    if not isinstance(values, dict) and labelled.keys().isdisjoint(names):
        return values
    if unknown := labelled.keys() - set(names):
        raise ValueError(
            f"{argument} names no column of X: {sorted(unknown)}. "
            f"The columns, once encoded, are {', '.join(names[:20]) or 'unnamed'}"
        )
    return [labelled.get(name, default) for name in names] if names else default


def column_keys(frame: Any) -> list[Any]:
    """Return a frame's column names, which in pandas need not be text."""
    is_arrow = hasattr(type(frame), "column_names")
    return list(frame.column_names if is_arrow else frame.columns)
