"""Reading new rows, of a frame or a file, as the fit's were read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from lassopath.frames.cells import Cells
from lassopath.frames.column import Column, Values
from lassopath.frames.columns import read_column
from lassopath.frames.levels import level_indices
from lassopath.frames.source import Source
from lassopath.text import counted, first_few

_LEVELS_LISTED = 100


def read_new_rows(
    columns: list[Column],
    series_of: Callable[[str], nw.Series[Any]],
    source: Source,
    unseen: str,
) -> tuple[dict[str, Values], dict[str, int], dict[str, int]]:
    """Return by column the values, and how many were gaps and how many new levels."""
    values, gaps, new = {}, {}, {}
    # It is too late to declare the column a factor, or to drop it.
    source = replace(source, remedies={**source.remedies, "cell": "correct it"})
    for column in columns:
        name, series = column.name, series_of(column.name)
        if column.kind == "factor":
            cells = Cells.of(name, series, source)
            values[name], new[name] = level_indices(cells, column)
        else:
            values[name] = read_column(column, series, source)
        gaps[name] = np.flatnonzero(np.isnan(values[name]))
    new = {name: counts for name, counts in new.items() if counts}
    gaps = {name: where for name, where in gaps.items() if len(where)}
    unfilled = [c.name for c in columns if c.fill is None and c.name in gaps]
    faults = [_unseen_fault(new, source)] if new and unseen == "error" else []
    if unfilled:
        faults.append(_gap_fault({name: gaps[name] for name in unfilled}, source))
    if faults:
        raise ValueError(". Also, ".join(faults))
    return (
        values,
        {name: len(where) for name, where in gaps.items()},
        {name: sum(counts.values()) for name, counts in new.items()},
    )


def _unseen_fault(new: dict[str, dict[str, int]], source: Source) -> str:
    columns = []
    for name, counts in new.items():
        levels = (f"{level!r} ({counted(n, 'row')})" for level, n in counts.items())
        columns.append(f"column {name!r} has {first_few(levels, _LEVELS_LISTED)}")
    remedy = source.remedies["unseen"]
    return f"the fit has not seen some levels: {'; '.join(columns)}; {remedy}"


def _gap_fault(gaps: dict[str, NDArray[np.intp]], source: Source) -> str:
    columns = (
        f"column {name!r}, {source.place(int(where[0]))}: the value is missing "
        f"({counted(len(where), 'row')} in all)"
        for name, where in gaps.items()
    )
    return f"{'; '.join(columns)}; {source.remedies['missing']}"
