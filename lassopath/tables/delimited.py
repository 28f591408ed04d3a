"""CSV, TSV and their relatives."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lassopath.tables.layout import (
    HEAD_ROWS,
    decimal_mark,
    describe,
    find_header,
    likeliest_header,
)
from lassopath.tables.parsing import parse, parse_rows
from lassopath.tables.table import FileOptions, Table, no_such_column

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_TEXT = "it is not Unicode or Windows-1252 text; give --encoding"
_HEAD_CHARACTERS = 2**17


def read_delimited(
    file: Path, anchors: Sequence[str], options: FileOptions, text: Sequence[str]
) -> Table:
    """Read the table whose header names one of `anchors`."""
    with pa.input_stream(file) as stream:
        content, encoding = _as_utf8(stream.read(), options.encoding)
    try:
        return _read(content, anchors, replace(options, encoding=encoding), text)
    except csv.Error as error:
        raise ValueError(f"{error}; look for a quote that is not closed") from None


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


def _read(
    content: bytes, anchors: Sequence[str], options: FileOptions, text: Sequence[str]
) -> Table:
    head = _head(content)
    separator, header = _find_separator(head, anchors, options.separator)
    layout = describe(list(_split(head, separator)), header, separator)
    decimal = options.decimal or decimal_mark(layout, separator)
    options = replace(options, separator=separator, decimal=decimal)
    parsed = None
    # pyarrow skips lines, not rows, and takes no spaces before an opening quote.
    simple = separator != " " and not any(f'{separator} "' in line for line in head)
    unclosed = [line.count('"') % 2 for line in head]
    if simple and not any(unclosed[: layout.skipped]):
        # It fails on rows of unequal length, or if a late line break surprises it.
        with suppress(pa.ArrowInvalid):
            parsed = parse(
                content, replace(layout, multiline=any(unclosed)), options, text
            )
    if parsed is None:
        rows = islice(_split(_lines(content), separator), layout.skipped, None)
        parsed = parse_rows(rows, layout, options, text)
    _check_quotes(parsed.data, parsed.rows, separator)
    between = _SEPARATORS.get(separator, "spaces" if separator == " " else separator)
    form = f"{options.encoding} text, separated by {between}"
    form += ", decimal commas" * (decimal == ",") + f", header in row {header + 1}"
    notes = *layout.notes, *parsed.notes
    return Table.tidied(parsed.data, parsed.rows, form, options, notes)


def _lines(content: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _head(content: bytes) -> list[str]:
    lines = _lines(content)
    head = lines.readlines(_HEAD_CHARACTERS)[:HEAD_ROWS]
    head += islice(lines, max(0, 25 - len(head)))  # however long the lines are
    if head and "\0" in head[0]:
        raise ValueError(_NOT_TEXT)
    if not "".join(head).strip("\ufeff \t\r\n"):
        raise ValueError("the file is empty")
    return [head[0].removeprefix("\ufeff"), *head[1:]]


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _find_separator(
    head: list[str], anchors: Sequence[str], given: str | None
) -> tuple[str, int]:
    """Return the separator under which a row names an anchor, and that row."""
    seen: list[list[str]] = []
    # A title splits into words too, so spaces count only if no other separator does.
    spaced = [" "] * (not any(mark in head[len(head) // 2] for mark in _SEPARATORS))
    for candidates in [[given]] if given else [list(_SEPARATORS), spaced]:
        found = {}
        for separator in candidates:
            if separator in (given, ",") or any(separator in line for line in head):
                rows = list(_split(head, separator))
                seen += rows[:20] if not seen or separator != " " else []
                if header := find_header(rows, anchors):
                    found[separator] = header
        if found:
            best = max(found, key=lambda separator: found[separator][1])
            return best, found[best][0]
    names = likeliest_header(seen)
    hint = "" if "".join(names).isascii() else " (if garbled, give --encoding)"
    raise ValueError(no_such_column(anchors[0], names) + hint)


def _check_quotes(data: pa.Table, rows: NDArray[np.intp], separator: str) -> None:
    """Refuse a cell that has swallowed whole rows through an unclosed quote."""
    ends = rf"[\r\n\x{{{ord(separator):x}}}]"
    number_field = rf"(^|{ends}) *-?[0-9][0-9.,]*({ends}|$)"
    for name, column in zip(data.column_names, data.columns, strict=True):
        if column.type == pa.string() and any(map(_has_line_break, column.chunks)):
            # Prose can have lines and commas too, but seldom a field that is a number.
            row_like = (
                pc.count_substring(column, separator).to_numpy() >= data.num_columns - 1
            )
            for pattern in r"[\r\n]", number_field:
                row_like &= pc.match_substring_regex(column, pattern).to_numpy()
            if row_like.any():
                raise ValueError(
                    f"column {name!r}, row {rows[row_like.argmax()]}: the cell runs on "
                    "into the rows below; look for a quote that is not closed"
                )


def _has_line_break(chunk: pa.Array) -> bool:
    characters = chunk.buffers()[2].to_pybytes()
    return b"\n" in characters or b"\r" in characters
