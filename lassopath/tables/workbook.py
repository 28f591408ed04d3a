"""Excel and OpenDocument workbooks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa

from lassopath.errors import import_extra
from lassopath.frames.source import listing
from lassopath.tables.conversion import converted, decimal_mark
from lassopath.tables.layout import (
    HEAD_ROWS,
    Layout,
    Rows,
    find_layout,
    is_number,
    no_header,
)
from lassopath.tables.table import FileOptions, Table, name_key


def read_workbook(
    file: Path, anchors: Sequence[str], options: FileOptions, text: Sequence[str]
) -> Table:
    """Read the one sheet whose header names one of `anchors`."""
    sheets = _load_sheets(file, options.sheet)
    sheet, layout = _choose_sheet(sheets, anchors)
    body = sheets[sheet][layout.skipped :]
    # A workbook's real numbers say nothing about how its text is written.
    written = [cell for row in body for cell in row if isinstance(cell, str)]
    mark = options.decimal or decimal_mark([pa.chunked_array([written], "string")], "")
    keys = range(len(layout.names))
    columns = {str(j): pa.array([_spell(row[j], mark) for row in body]) for j in keys}
    rows = np.arange(len(body)) + layout.skipped + 1
    form, options = f"sheet {sheet!r}, {layout.form}", replace(options, decimal=mark)
    return converted(layout.table(pa.table(columns), rows, form, options), text)


def _load_sheets(file: Path, wanted: str | None) -> dict[str, Rows]:
    calamine = import_extra("python_calamine", "tables")
    try:
        with calamine.CalamineWorkbook.from_path(file) as book:
            names = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == calamine.SheetTypeEnum.WorkSheet
                and (wanted or sheet.visible == calamine.SheetVisibleEnum.Visible)
            ]
            chosen = [n for n in names if not wanted or name_key(n) == name_key(wanted)]
            if not chosen:
                raise ValueError(f"no sheet is named {wanted!r}, only {listing(names)}")
            sheets = (
                book.get_sheet_by_name(n, load_merged_cells=False) for n in chosen
            )
            return {s.name: s.to_python(skip_empty_area=False) for s in sheets}
    except calamine.CalamineError as error:
        raise ValueError(f"it is not a readable workbook ({error})") from None


def _choose_sheet(
    sheets: dict[str, Rows], anchors: Sequence[str]
) -> tuple[str, Layout]:
    layouts = {
        name: layout
        for name, rows in sheets.items()
        if (layout := find_layout(rows[:HEAD_ROWS], anchors, ""))
    }
    if not layouts:
        raise no_header(sheets.values(), anchors)
    # A sheet of notes can name the target too, but has no numbers under the name.
    names = [n for n in layouts if _has_numbers(layouts[n], anchors)] or list(layouts)
    if len(names) > 1:
        raise ValueError(f"the table could be in {listing(names)}; choose with --sheet")
    return names[0], layouts[names[0]]


def _has_numbers(layout: Layout, anchors: Sequence[str]) -> bool:
    keys = set(map(name_key, anchors))
    columns = [j for j, name in enumerate(layout.names) if name_key(name) in keys]
    return any(is_number(row[j]) for row in layout.sample for j in columns)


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
