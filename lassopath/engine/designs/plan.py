"""What the solver is handed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lassopath._kernel.data.design import Design
from lassopath._kernel.tolerances import LARGEST_NORM, SMALLEST_NORM
from lassopath.engine.designs.response import CentredY, out_of_range
from lassopath.inputs.arrays import Floats, Indices


class Plan(NamedTuple):
    """The ways to present one problem to the kernel, each prepared when called.

    `with_gram` carries every column in the tableau, and `with_rows` a working set.
    `for_qr` stands in for the first once QR is needed, and for the second if QR
    outgrows its room there. `source` is the array behind the kernel's `matrix`; both
    are None if there is only a Gram matrix.
    """

    with_gram: Callable[[], Design]
    with_rows: Callable[[], Design]
    for_qr: Callable[[], Design]
    response: CentredY
    means: Floats | None = None
    matrix: Any = None
    source: Any = None


def check_columns(lengths: Floats, has_entries: Callable[[Indices], Indices]) -> None:
    """Refuse a column whose norm is out of range, unless it is exactly zero.

    `has_entries` picks, from some columns, those with a nonzero entry.
    """
    for column in np.flatnonzero(~(lengths <= LARGEST_NORM)):
        raise out_of_range(f"column {column} of X", "large")
    for column in has_entries(np.flatnonzero(lengths < SMALLEST_NORM)):
        raise out_of_range(f"column {column} of X", "small")
