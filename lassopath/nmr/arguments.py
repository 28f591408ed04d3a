"""Checks on the arguments of `quantify`."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.inputs.arrays import (
    Floats,
    as_real,
    as_vector,
    check_finite,
    first_place,
)
from lassopath.inputs.frames import is_frame
from lassopath.inputs.problem import as_names
from lassopath.selection.active_set.null import Flags

LEAST_POINTS = 200


def as_axis(ppm: Any, name: str) -> Floats:
    """Return a copy of an axis that strictly rises or strictly falls."""
    axis = as_real(ppm, name).astype(float)
    if axis.ndim != 1 or len(axis) < LEAST_POINTS:
        raise ValueError(
            f"{name} must be a vector of at least {LEAST_POINTS} points, but has "
            f"shape {axis.shape}"
        )
    check_finite(axis, name)
    wrong = np.diff(axis) * np.sign(axis[-1] - axis[0]) <= 0
    if wrong.any():
        raise ValueError(
            f"{name} must strictly rise or strictly fall, but turns or repeats"
            f"{first_place(np.append(False, wrong))}"
        )
    return axis


def column_labels(table: Any) -> tuple[str, ...] | None:
    """Return a data frame's column names."""
    if not is_frame(table):
        return None
    return tuple(map(str, getattr(table, "column_names", None) or table.columns))


def compound_names(names: Any, library: Any, count: int) -> tuple[str, ...]:
    """Return the names given, or else a frame's, or else numbered ones."""
    if names is None:
        names = column_labels(library) or [f"x{j}" for j in range(count)]
    try:
        return as_names(names, count)
    except (TypeError, ValueError) as error:
        raise type(error)(str(error).removeprefix("feature_")) from None


def as_protons(protons: Any, names: tuple[str, ...]) -> Floats:
    """Return a positive count per compound; a mapping is read by name."""
    if protons is None:
        return np.ones(len(names))
    if hasattr(protons, "keys"):
        labelled = {str(key): value for key, value in protons.items()}
        if isinstance(protons, dict) or not labelled.keys().isdisjoint(names):
            if missing := [name for name in names if name not in labelled]:
                raise ValueError(f"protons has no count for {missing[0]!r}")
            protons = [labelled[name] for name in names]
    counts = as_vector(protons, "protons", len(names), "compound")
    if (counts <= 0).any():
        j = int(np.argmax(counts <= 0))
        raise ValueError(
            f"protons must be positive, but is {counts[j]:g} for {names[j]!r}"
        )
    return counts


def masked_points(mask: Any, ppm: Floats) -> Flags:
    """Return which points lie in any of the intervals."""
    intervals = as_real(() if mask is None else mask, "mask")
    if intervals.size and (intervals.ndim > 2 or intervals.shape[-1:] != (2,)):
        raise ValueError(f"mask must be a list of (from, to) in ppm, got {mask!r:.80}")
    if np.isnan(intervals).any():
        raise ValueError(f"mask has NaN{first_place(np.isnan(intervals))}")
    masked = np.zeros(len(ppm), dtype=bool)
    for low, high in np.sort(intervals.reshape(-1, 2), axis=1):
        masked |= (low <= ppm) & (ppm <= high)
    return masked
