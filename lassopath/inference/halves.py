"""Which variables enter first on half of the rows, whatever the columns' order."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.inputs.arrays import Indices
from lassopath.inputs.options import Limits
from lassopath.path.knots import Knots
from lassopath.theory.scaled import ScaledProblem


def first_entries(
    scaled: ScaledProblem, count: int, rows: Indices, probe: Any, stop: Any
) -> tuple[Indices, Indices]:
    """Return the first `count` penalised columns to enter on some rows, with ranks.

    Of columns that tie on these rows the first would always win, so they are sorted by
    their products with a random `probe`.
    """
    X, y, options = scaled.source[:3]
    order = abs(scaled.correlate(probe)).argsort()
    half = Problem(X[rows][:, order], y[rows], options.for_columns(order))
    free = scaled.weights[order] == 0
    path = solve(half, Limits(max_active=count + int(free.sum())), check=stop)
    columns, sizes = _in_order(path.knots, free)
    return order[columns[sizes <= count]], sizes[sizes <= count]


def _in_order(knots: Knots, free: Any) -> tuple[Indices, Indices]:
    """Return each column that enters, and how many had entered by the same knot."""
    columns, places = np.unique(knots.features, return_index=True)
    columns, places = columns[~free[columns]], places[~free[columns]]
    at = np.searchsorted(knots.starts, places, side="right")
    return columns.astype(np.intp), np.searchsorted(np.sort(at), at, side="right")
