"""The choices for missing predictors. None is made without being asked for."""

from __future__ import annotations

from typing import Literal

import numpy as np

from lassopath.frames.encoding import Column, Values
from lassopath.frames.source import some

Policy = Literal["stop", "drop", "drop-columns", "impute"]


def refusal(gaps: dict[str, int], incomplete: int, rows: int, first: int) -> ValueError:
    """Build the error that counts the gaps and lists the choices."""
    counts = some((f"{name!r} {count}" for name, count in gaps.items()), 30)
    drop = f"--missing drop (leaves {rows - incomplete} rows), " * (rows > incomplete)
    return ValueError(
        f"predictors are missing in {incomplete} of {rows} rows, first in row {first} "
        f"({counts}); choose {drop}--missing drop-columns or --missing impute"
    )


def without_unused_levels(column: Column, values: Values) -> tuple[Column, Values]:
    """Forget the levels that only dropped rows had."""
    if column.kind != "factor":
        return column, values
    used, renumbered = np.unique(values, return_inverse=True)
    levels = tuple(column.levels[int(index)] for index in used)
    return column._replace(levels=levels), renumbered.astype(np.float64)
