"""From delimited text to typed columns: the one place where pyarrow parses."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from lassopath.frames.cells import label_of
from lassopath.tables.layout import Layout
from lassopath.tables.retyping import gap_words, respelled, ungrouped
from lassopath.tables.table import FileOptions, is_blank, name_key

# A mark that no number has: every decimal then reaches the reader of single cells.
_UNDECIDED_MARK = "\x01"
_BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN = 2**20, 2**12
_FOOTER_BYTES = 2**12


class Parsed(NamedTuple):
    """The rows that hold data, their numbers in the file, and notes on the others."""

    data: pa.Table
    rows: NDArray[np.intp]
    notes: list[str]


def parse(
    content: bytes, layout: Layout, options: FileOptions, text: Iterable[str]
) -> Parsed:
    """Parse UTF-8 rows of equal length. Columns that are not numbers stay text."""
    wanted = {name_key(part) for name in text for part in (name, *name.split(","))}
    named = {i for i, name in enumerate(layout.names) if name_key(name) in wanted}
    read = partial(_read_csv, content, layout, options)
    data, rows, notes = read([*named, *layout.padded])
    if more := respelled(data, layout):
        data = read([*named, *layout.padded, *more]).data
    empty = _empty_rows(data)
    if empty.any():  # a row of NA is an observation, and only its text tells
        empty = _empty_rows(read(range(data.num_columns)).data)
        data, rows = data.filter(~empty), rows[~empty]
    columns = [
        column if index in named else ungrouped(column, options)
        for index, column in enumerate(data.itercolumns())
    ]
    return Parsed(pa.table(columns, layout.names), rows, notes)


def parse_rows(
    rows: Iterable[Sequence[object]],
    layout: Layout,
    options: FileOptions,
    text: Iterable[str],
) -> Parsed:
    """Parse the rows below the header by writing them as regular CSV first."""
    width = len(layout.names)
    needed = max(index for index, name in enumerate(layout.names) if name) + 1
    stream, notes = io.StringIO(), []
    writer = csv.writer(stream)
    for number, row in enumerate(rows, layout.skipped + 1):
        if len(row) != width and (len(row) < needed or any(map(label_of, row[width:]))):
            if not _is_remark(row):
                raise ValueError(
                    f"row {number} has {len(row)} fields but the header has {needed}; "
                    "look for a stray or missing separator or quote"
                )
            notes += _noted(number, row)
            row = []
        writer.writerow(row if len(row) == width else [*row, *[""] * width][:width])
    if not (content := stream.getvalue().encode()).strip():
        raise ValueError("there are no rows below the header")
    plain = replace(options, separator=",")
    data, positions, _ = parse(content, replace(layout, skipped=0), plain, text)
    return Parsed(data, positions + layout.skipped, notes)


def _is_remark(row: Sequence[object]) -> bool:
    """Tell whether a row of the wrong length is one line with at most one cell."""
    filled = sum(bool(label_of(cell)) for cell in row)
    return filled <= 1 and "\n" not in "".join(map(str, row)).strip()


def _noted(number: int, remark: Sequence[object]) -> list[str]:
    cells = filter(None, map(label_of, remark))
    return [f"row {number} holds only {cell[:40]!r}" for cell in cells]


def _read_csv(
    content: bytes, layout: Layout, options: FileOptions, text: Iterable[int]
) -> Parsed:
    keys = [str(index) for index in range(len(layout.names))]
    reading = pyarrow.csv.ReadOptions(
        column_names=keys,
        skip_rows=layout.skipped,
        block_size=max(_BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN * len(keys)),
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=options.separator or ",",
        newlines_in_values=layout.multiline,
        ignore_empty_lines=False,  # so that rows keep their numbers
    )
    converting = pyarrow.csv.ConvertOptions(
        column_types={keys[index]: pa.string() for index in text},
        null_values=gap_words(options),
        true_values=[],
        false_values=[],
        decimal_point=options.decimal or _UNDECIDED_MARK,
        check_utf8=False,  # it has been decoded
    )
    end, footer = _footer(content, layout, parsing.delimiter)
    body = pa.BufferReader(pa.py_buffer(content)[:end])
    data = pyarrow.csv.read_csv(body, reading, parsing, converting)
    first, after = layout.skipped + 1, layout.skipped + 1 + data.num_rows
    notes = [n for row in enumerate(footer, after) for n in _noted(*row)]
    return Parsed(data, np.arange(first, after), notes)


def _footer(content: bytes, layout: Layout, mark: str) -> tuple[int, list[list[str]]]:
    """Split off the last lines that are empty or a lone cell, which pyarrow refuses."""
    end, footer = len(content), []
    for line in reversed(content[-_FOOTER_BYTES:].splitlines(keepends=True)[1:]):
        is_cell = len(list(filter(None, layout.names))) == 1 and line.strip()
        if is_cell or mark.encode() in line or b'"' in line:
            break
        end -= len(line)
        footer.append([line.decode()])
    return end, footer[::-1]


def _empty_rows(data: pa.Table) -> NDArray[np.bool_]:
    if any(c.type != pa.string() and not c.null_count for c in data.itercolumns()):
        return np.zeros(data.num_rows, dtype=bool)
    empty = np.ones(data.num_rows, dtype=bool)
    for column in data.itercolumns():
        if empty.any():
            empty &= is_blank(column)
    return empty
