"""Tables that arrive as rows of cells: a sheet, or a file turned on its side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pyarrow as pa

from lassopath.frames.cells import label_of
from lassopath.tables.conversion import converted, decimal_mark
from lassopath.tables.layout import Layout, Rows
from lassopath.tables.table import FileOptions, Table


def read_grid(
    rows: Rows,
    layout: Layout,
    form: str,
    options: FileOptions,
    text: Sequence[str],
    separator: str = "",
) -> Table:
    """Make a table of rows of one length."""
    body = rows[layout.skipped :]
    # A workbook's real numbers say nothing about how its text is written.
    written = [cell for row in body for cell in row if isinstance(cell, str)]
    cells = pa.chunked_array([written], pa.string())
    mark = options.decimal or decimal_mark([cells], separator)
    keys = range(len(layout.names))
    columns = {str(j): pa.array([_spell(row[j], mark) for row in body]) for j in keys}
    numbers = np.arange(len(body)) + layout.skipped + 1
    form += ", transposed" * options.transpose
    table = layout.table(
        pa.table(columns), numbers, form, replace(options, decimal=mark)
    )
    return converted(table, text)


def transposed(rows: Rows) -> Rows:
    """Turn rows into columns, without the titles and footnotes."""
    kept = {
        n: list(row) for n, row in enumerate(rows, 1) if any(map(label_of, row[1:]))
    }
    width = len(next(reversed(kept.values()), []))
    for rank, (number, row) in enumerate(kept.items()):
        if rank == 0 and len(row) == width - 1:  # R writes no name over the row names
            row.insert(0, "")
        if len(row) != width:
            raise ValueError(
                f"row {number} has {len(row)} fields but the last has {width}"
            )
    return list(zip(*kept.values(), strict=True))


def _spell(cell: object, decimal: str | None) -> str:
    """Write a number, without loss, in the convention of the sheet's text cells."""
    if isinstance(cell, timedelta):
        cell = cell / timedelta(days=1)
    if not isinstance(cell, float):
        return str(cell)
    if cell.is_integer():
        return str(int(cell))
    if decimal is None:  # with more than three decimals, the mark leaves no doubt
        return f"{cell:.17e}"
    return repr(cell).replace(".", decimal)
