"""A response that is mostly one value, on columns that are mostly one value too.

Among many rare columns, some match the few other rows by chance. A close fit then
says nothing about the noise.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.inputs.arrays import Floats
from lassopath.inputs.replicates import agreement

_SQUARE = 1.5  # rows to a column, below which a fit can match most of y
_RARE = 0.75  # two rows agree this often in a column that is 0 in six rows of seven
_ROWS_TO_MATCH = 4  # for each rare column, at most
_FIRST_PAIRS = 4


def ties_abound(X: Any, y: Floats) -> bool:
    """Tell whether half of y is one value, and X is wide with many rare columns."""
    n, p = X.shape
    if not 2 <= n < _SQUARE * p:
        return False
    ordered, half = np.sort(y), (n - 1) // 2
    if not (ordered[: n - half] == ordered[half:]).any():
        return False
    if isinstance(X, np.ndarray) and n >= 2 * _FIRST_PAIRS:
        # A rare column all but surely agrees in one of a few pairs; a measured one not.
        equal = X[:_FIRST_PAIRS] == X[_FIRST_PAIRS : 2 * _FIRST_PAIRS]
        if 8 * np.count_nonzero(some := equal.any(axis=0)) < p:
            X = X[:, some]
    shares = agreement(X, np.arange(n))
    return bool(_ROWS_TO_MATCH * np.sum((shares > _RARE) & (shares < 1)) >= n)
