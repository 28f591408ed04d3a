"""The rows that belong together: those with one label or, by default, replicates."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.inputs.arrays import Indices, first_place
from lassopath.inputs.replicates import number_replicates


def number_groups(X: Any, groups: Any, rows: Indices) -> Indices:
    """Number the groups of some rows of X, in order of appearance."""
    if groups is None:
        return number_replicates(X, rows)
    check_groups(groups, X.shape[0])
    labels = np.asarray(groups, dtype=object)
    # NaN differs from itself, and pandas' NA does not even say whether it does.
    missing = np.array([g is None or (g == g) not in {True} for g in labels])
    if missing.any():
        raise ValueError(f"groups has a missing label{first_place(missing)}")
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(g, len(numbers)) for g in labels[rows]])


def check_groups(groups: Any, n: int) -> None:
    """Refuse labels that are not one for each row."""
    if groups is not None and np.shape(groups) != (n,):
        raise ValueError(
            f"groups must have one label per row of X, that is shape ({n},), "
            f"but has shape {np.shape(groups)}"
        )
