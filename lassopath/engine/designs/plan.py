"""What the solver is handed, and the choice between its two strategies."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lassopath._kernel.data.design import Design
from lassopath._kernel.data.matrix import Matrix
from lassopath._kernel.tolerances import LARGEST_NORM, SMALLEST_NORM
from lassopath.engine.designs.response import out_of_range
from lassopath.inputs.arrays import Floats, Indices

# Up to this many columns, a working set would hold nearly all of them anyway.
FEW_COLUMNS = 256
# The most columns of a wide X that get a Gram matrix, which then takes 8 MB.
MOST_GRAM = 1024


class Plan(NamedTuple):
    """The ways to present one problem to the kernel, each prepared when called.

    `with_gram` carries every column in the tableau, and `with_rows` a working set.
    `for_qr` stands in for the first once QR is needed, and for the second if QR
    outgrows its room there. `start` is the way expected to be quickest: "gram",
    "rows", or "rows while few" are active.
    """

    start: str
    with_gram: Callable[[], Design]
    with_rows: Callable[[], Design]
    for_qr: Callable[[], Design]
    means: Floats | None = None
    matrix: Matrix | None = None
    y: Floats | None = None


def check_columns(lengths: Floats, has_entries: Callable[[Indices], Indices]) -> None:
    """Refuse a column whose norm is out of range, unless it is exactly zero.

    `has_entries` picks, from some columns, those with a nonzero entry.
    """
    for column in np.flatnonzero(~(lengths <= LARGEST_NORM)):
        raise out_of_range(f"column {column} of X", "large")
    for column in has_entries(np.flatnonzero(lengths < SMALLEST_NORM)):
        raise out_of_range(f"column {column} of X", "small")
