"""Excel and OpenDocument workbooks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from lassopath.errors import import_extra
from lassopath.frames.source import listing
from lassopath.tables.layout import (
    HEAD_ROWS,
    Rows,
    decimal_mark,
    describe,
    find_header,
    is_number,
    likeliest_header,
)
from lassopath.tables.parsing import parse_rows
from lassopath.tables.table import FileOptions, Table, name_key, no_such_column


def read_workbook(
    file: Path, anchors: Sequence[str], options: FileOptions, text: Sequence[str]
) -> Table:
    """Read the one sheet whose header names one of `anchors`."""
    sheets = _load_sheets(file, options.sheet)
    sheet, header = _choose_sheet(sheets, anchors)
    layout = describe(sheets[sheet][:HEAD_ROWS], header, None)
    options = replace(options, decimal=options.decimal or decimal_mark(layout, None))
    rows = (
        [_spell(cell, options.decimal) for cell in row]
        for row in sheets[sheet][layout.skipped :]
    )
    parsed = parse_rows(rows, layout, options, text)
    form = f"sheet {sheet!r}, header in row {header + 1}"
    return Table.tidied(parsed.data, parsed.rows, form, options, layout.notes)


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


def _choose_sheet(sheets: dict[str, Rows], anchors: Sequence[str]) -> tuple[str, int]:
    headers = {
        name: found[0]
        for name, rows in sheets.items()
        if (found := find_header(rows[:HEAD_ROWS], anchors))
    }
    if not headers:
        seen = [row for rows in sheets.values() for row in rows[:20]]
        raise ValueError(no_such_column(anchors[0], likeliest_header(seen)))
    # A sheet of notes can name the target too, but has no numbers under the name.
    names = [n for n, h in headers.items() if _has_numbers(sheets[n][h:], anchors)]
    names = names or list(headers)
    if len(names) > 1:
        raise ValueError(f"the table could be in {listing(names)}; choose with --sheet")
    return names[0], headers[names[0]]


def _has_numbers(rows: Rows, anchors: Sequence[str]) -> bool:
    keys = set(map(name_key, anchors))
    columns = [index for index, cell in enumerate(rows[0]) if name_key(cell) in keys]
    return any(is_number(row[index]) for row in rows[1:HEAD_ROWS] for index in columns)


def _spell(cell: object, decimal: str | None) -> object:
    """Write a number, without loss, in the convention of the sheet's text cells."""
    if isinstance(cell, timedelta):
        cell = cell / timedelta(days=1)
    if not isinstance(cell, float):
        return cell
    if cell.is_integer():
        return int(cell)
    if decimal is None:  # with more than three decimals, the mark leaves no doubt
        return f"{cell:.17e}"
    return repr(cell).replace(".", decimal)
