"""CSV, TSV and their relatives."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lassopath.frames.cells import label_of
from lassopath.frames.numerals import parse_numeral
from lassopath.tables.conversion import (
    contains,
    converted,
    decimal_mark,
    gap_words,
    keys_of,
)
from lassopath.tables.grid import read_grid, transposed
from lassopath.tables.header import check_header, no_header
from lassopath.tables.layout import HEAD_ROWS, Layout, find_layout
from lassopath.tables.parsing import parse, parse_uneven, split_rows, without_padding
from lassopath.tables.table import FileOptions, Table, empty_rows, name_key

_SEPARATORS = {
    ",": "commas",
    ";": "semicolons",
    "\t": "tabs",
    "|": "bars",
    " ": "spaces",
}
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_TEXT = "it is not Unicode or Windows-1252 text; give --encoding"
_HEAD_BYTES, _LEAST_HEAD_ROWS = 2**17, 25
_LINE_BREAK = re.compile(r"\r\n?|\n")


def read_delimited(
    file: Path, anchors: Sequence[str], options: FileOptions, text: Sequence[str]
) -> Table:
    """Read the table whose header names one of `anchors`."""
    with pa.input_stream(file) as stream:
        content, encoding = _as_utf8(stream.read(), options.encoding)
    searched = replace(options, no_header=True) if options.transpose else options
    separator, layout = _find_separator(_head(content), anchors, searched)
    form = f"{encoding} text, separated by {_SEPARATORS.get(separator, separator)}"
    if options.transpose:
        grid = transposed(split_rows(content, separator))
        if (turned := find_layout(grid[:_LEAST_HEAD_ROWS], anchors, options)) is None:
            raise no_header([grid], anchors)
        check_header(turned, anchors, options)
        return read_grid(grid, turned, form, options, text, separator)
    check_header(layout, anchors, options)
    content = without_padding(content, separator)
    data, positions, notes = _parse(content, separator, layout, options, text)
    rows = positions + layout.skipped + 1
    _check_quotes(data, rows, layout.names, separator)
    decimal = options.decimal or decimal_mark(data.columns, separator)
    form += ", decimal commas" * (decimal == ",")
    table = layout.table(data, rows, form, replace(options, decimal=decimal), notes)
    return converted(table, text)


def _as_utf8(raw: bytes, given: str | None) -> tuple[bytes, str]:
    """Return the text in UTF-8, and the name of the encoding that it had."""
    if given:
        return raw.decode(given).encode(), given
    found = charset_normalizer.from_bytes(
        raw, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    ).best()
    if found is None:
        raise ValueError(_NOT_TEXT)
    encoding = found.encoding.replace("_", "-")
    return raw if encoding == "utf-8" else found.output(), encoding


def _head(content: bytes) -> str:
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")
    head = lines.readlines(_HEAD_BYTES)[:HEAD_ROWS]
    head += islice(lines, max(0, _LEAST_HEAD_ROWS - len(head)))
    if head and "\0" in head[0]:
        raise ValueError(_NOT_TEXT)
    if not "".join(head).strip():
        raise ValueError("the file is empty")
    return "".join(head)


def _find_separator(
    head: str, anchors: Sequence[str], options: FileOptions
) -> tuple[str, Layout]:
    """Return the separator that gives the header the most names, and that layout."""
    present = [mark for mark in _SEPARATORS if mark in head or mark == ","]
    found: dict[str, Layout] = {}
    split = []
    for separator in [options.separator] if options.separator else present:
        # Names and titles split into words too, so spaces are the last resort.
        if separator == " " and any(layout.even for layout in found.values()):
            break
        split.append(split_rows(head.encode(), separator))
        are_row_names = partial(_are_row_names, head) if separator == "," else bool
        if layout := find_layout(split[-1], anchors, options, are_row_names):
            found[separator] = layout
    if not found:
        raise no_header(split, anchors)

    def merit(separator: str) -> tuple[bool, bool, int]:
        # With no names to count, a comma may be a decimal mark.
        names = separator != "," if options.no_header else len(found[separator].names)
        return found[separator].even, separator != " ", names

    best = max(found, key=merit)
    return best, found[best]


def _are_row_names(head: str, cells: list[str]) -> bool:
    """Ask for R's quotes or rising numbers, since a decimal comma adds a field too."""
    if all(map(str.isdecimal, cells)) and cells == sorted(cells, key=int):
        return True
    return f'\n"{cells[0]}",' in head


def _parse(
    content: bytes,
    separator: str,
    layout: Layout,
    options: FileOptions,
    text: Sequence[str],
) -> tuple[pa.Table, NDArray[np.intp], list[str]]:
    """Return the data rows, their positions, and notes on the rows left out."""
    width, above = len(layout.names), " ".join(map(str, chain(*layout.above)))
    lines = layout.skipped + len(_LINE_BREAK.findall(above))
    floats = _columns_with_a_point(layout, text) if options.decimal != "," else set()
    with suppress(pa.ArrowInvalid):
        data = parse(content, separator, width, lines, floats, gap_words(options))
        # A row of NA is an observation, and only its text tells it from an empty one.
        if not floats or not empty_rows(data).any():
            return data, np.arange(len(data)), []
    data, others = parse_uneven(content, separator, width, lines)
    positions = np.delete(np.arange(len(data) + len(others)), list(others))
    fitting, notes = layout.sort_out(others)
    if fitting:
        columns = map(list, zip(*fitting.values(), strict=True))
        data = pa.concat_tables([data, pa.table(list(columns), data.column_names)])
        positions = np.append(positions, list(fitting))
        data = data.take(positions.argsort())
    return data, np.sort(positions), notes


def _columns_with_a_point(layout: Layout, text: Sequence[str]) -> set[int]:
    """Find the columns that can be parsed as floats at once, which is quickest.

    One cell such as 0.5 shows that they hold no codes, and which mark they use.
    """
    kept, found = keys_of(text), set()
    for j, name in enumerate(layout.names):
        cells = (label_of(row[j]) for row in layout.sample if j < len(row))
        numerals = (parse_numeral(cell) for cell in cells if "." in cell)
        if name_key(name) not in kept and any(
            n and not n.unit and "," not in n.values for n in numerals
        ):
            found.add(j)
    return found


def _check_quotes(
    data: pa.Table, rows: NDArray[np.intp], names: list[str], separator: str
) -> None:
    """Refuse a cell that has swallowed whole rows through an unclosed quote."""
    ends = rf"[\r\n\x{{{ord(separator):x}}}]"
    number_field = rf"(^|{ends}) *-?[0-9][0-9.,]*({ends}|$)"
    for name, column in zip(names, data.columns, strict=True):
        if column.type == pa.string() and any(
            contains(c, b"\r\n") for c in column.chunks
        ):
            # Prose can have lines and commas too, but seldom a field that is a number.
            row_like = (
                pc.count_substring(column, separator).to_numpy() >= len(names) - 1
            )
            for pattern in r"[\r\n]", number_field:
                row_like &= pc.match_substring_regex(column, pattern).to_numpy()
            if row_like.any():
                raise ValueError(
                    f"column {name!r}, row {rows[row_like.argmax()]}: the cell runs on "
                    "into the rows below; look for a quote that is not closed"
                )
