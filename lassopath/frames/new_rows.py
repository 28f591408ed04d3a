"""Encoding new rows, of a frame or a file, as the fit's were encoded."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
from numpy.typing import ArrayLike, NDArray

from lassopath.frames.cells import Cells
from lassopath.frames.columns import read_column
from lassopath.frames.encoding import Encoding
from lassopath.frames.levels import level_indices
from lassopath.frames.source import Source
from lassopath.text import counted, first_few, quote_names

_LEVELS_LISTED = 100


class NewRows(NamedTuple):
    """A design matrix, and by column the counts of the cells that were stood in for."""

    X: NDArray[np.float64]
    filled: dict[str, int]
    averaged: dict[str, int]


def encode_new_rows(
    encoding: Encoding,
    series_of: Callable[[str], nw.Series[Any]],
    rows: int,
    source: Source,
    unseen: str,
    needed: ArrayLike | None,
) -> NewRows:
    """Read the columns behind the `needed` predictors; see `Encoding.apply`."""
    values, gaps, new = {}, {}, {}
    # It is too late to declare the column a factor, or to drop it.
    source = replace(source, remedies={**source.remedies, "cell": "correct it"})
    for column in encoding.behind(needed):
        name, series = column.name, series_of(column.name)
        if column.kind == "factor":
            cells = Cells.of(name, series, source)
            values[name], new[name] = level_indices(cells, column)
        else:
            values[name] = read_column(column, series, source)
        gaps[name] = np.flatnonzero(np.isnan(values[name]))
    new = {name: counts for name, counts in new.items() if counts}
    gaps = {name: where for name, where in gaps.items() if len(where)}
    unfilled = [c.name for c in encoding.used if c.fill is None and c.name in gaps]
    faults = [_unseen_fault(new, source)] if new and unseen == "error" else []
    if unfilled:
        faults.append(_gap_fault({name: gaps[name] for name in unfilled}, source))
    if faults:
        raise ValueError(". Also, ".join(faults))
    return NewRows(
        encoding.assemble(values, rows, source),
        {name: len(where) for name, where in gaps.items()},
        {name: sum(counts.values()) for name, counts in new.items()},
    )


def check_present(
    encoding: Encoding, needed: ArrayLike | None, is_present: Callable[[str], object]
) -> None:
    """Name the columns behind the `needed` predictors that new rows lack."""
    # Columns that are only numbered all move up if one is left out.
    numbered = all(column.name.isdecimal() for column in encoding.used)
    columns = encoding.behind(None if numbered else needed)
    if absent := [column.name for column in columns if not is_present(column.name)]:
        raise ValueError(f"the new rows lack columns of the fit: {quote_names(absent)}")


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
