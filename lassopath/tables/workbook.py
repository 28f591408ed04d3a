"""Excel and OpenDocument workbooks."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from lassopath.errors import import_extra
from lassopath.tables.grid import read_grid, transposed
from lassopath.tables.header import check_header, no_header
from lassopath.tables.layout import HEAD_ROWS, Layout, Rows, find_layout, is_number
from lassopath.tables.table import FileOptions, Table, name_key
from lassopath.text import quote_names


def read_workbook(
    file: Path, anchors: Sequence[str], options: FileOptions, text: Sequence[str]
) -> Table:
    """Read the one sheet whose header names one of `anchors`."""
    sheets = _load_sheets(file, options.sheet)
    if options.transpose:
        sheets = {name: transposed(rows) for name, rows in sheets.items()}
    sheet, layout = _choose_sheet(sheets, anchors, options)
    check_header(layout, anchors, options)
    return read_grid(sheets[sheet], layout, f"sheet {sheet!r}", options, text)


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
                raise ValueError(
                    f"no sheet is named {wanted!r}, only {quote_names(names)}"
                )
            sheets = (
                book.get_sheet_by_name(n, load_merged_cells=False) for n in chosen
            )
            return {s.name: s.to_python(skip_empty_area=False) for s in sheets}
    except calamine.CalamineError as error:
        raise ValueError(f"it is not a readable workbook ({error})") from None


def _choose_sheet(
    sheets: dict[str, Rows], anchors: Sequence[str], options: FileOptions
) -> tuple[str, Layout]:
    layouts = {
        name: layout
        for name, rows in sheets.items()
        if (layout := find_layout(rows[:HEAD_ROWS], anchors, options))
    }
    if not layouts:
        raise no_header(sheets.values(), anchors)
    # A sheet of notes can name the target too, but has no numbers under the name.
    names = [n for n in layouts if _has_numbers(layouts[n], anchors)] or list(layouts)
    if len(names) > 1:
        raise ValueError(
            f"the table could be in {quote_names(names)}; choose with --sheet"
        )
    return names[0], layouts[names[0]]


def _has_numbers(layout: Layout, anchors: Sequence[str]) -> bool:
    keys = set(map(name_key, anchors))
    columns = [j for j, name in enumerate(layout.names) if name_key(name) in keys]
    return any(is_number(row[j]) for row in layout.sample for j in columns)
