"""What the solver is handed, and the choice between its two strategies."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lassopath._kernel.design import Design, RowDesign
from lassopath._kernel.tolerances import LARGEST_NORM, SMALLEST_NORM
from lassopath.engine.designs.response import out_of_range
from lassopath.inputs.arrays import Floats, Indices

# Up to this many columns, a working set would hold nearly all of them anyway.
FEW_COLUMNS = 256


class Plan(NamedTuple):
    """The ways to present one problem to the kernel.

    `with_gram` carries every column in the tableau, and is None where that would
    not pay. `with_rows` runs on a working set, and is what QR needs.
    `exact_rss(coef)` measures a residual that a Gram matrix would lose to rounding.
    """

    with_rows: Callable[[], RowDesign]
    with_gram: Callable[[], Design] | None = None
    means: Floats | None = None
    exact_rss: Callable[[Floats], float] | None = None
    expects_few_active: bool = False


def check_columns(design: Design, has_entries: Callable[[Indices], Indices]) -> None:
    """Refuse a column whose norm is out of range, unless it is exactly zero.

    `has_entries` picks, from some columns, those with a nonzero entry.
    """
    for column in np.flatnonzero(~(design.lengths <= LARGEST_NORM)):
        raise out_of_range(f"column {column} of X", "large")
    for column in has_entries(np.flatnonzero(design.lengths < SMALLEST_NORM)):
        raise out_of_range(f"column {column} of X", "small")
