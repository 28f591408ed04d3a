"""From delimited text to typed columns: the one place where pyarrow parses."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from lassopath.inputs.cells import PLACEHOLDERS, label_of
from lassopath.tables.layout import Layout
from lassopath.tables.table import FileOptions, is_blank, name_key

# A mark that no number has: every decimal then reaches the reader of single cells.
_UNDECIDED_MARK = "\x01"
_BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN = 2**20, 2**12


class Parsed(NamedTuple):
    """The rows that are not empty, and their numbers in the file."""

    data: pa.Table
    rows: NDArray[np.intp]


def parse(
    source: Path | pa.Buffer, layout: Layout, options: FileOptions, text: Iterable[str]
) -> Parsed:
    """Parse rows of equal length. Columns that are not plain numbers stay text."""
    wanted = {name_key(part) for name in text for part in (name, *name.split(","))}
    named = [i for i, name in enumerate(layout.names) if name_key(name) in wanted]
    data = _read_csv(source, layout, options, [*named, *layout.padded])
    empty = _empty_rows(data)
    if empty.any():  # a row of NA is an observation, and only its text tells
        empty = _empty_rows(_read_csv(source, layout, options, range(data.num_columns)))
        data = data.filter(~empty)
    return Parsed(data, np.flatnonzero(~empty) + layout.skipped + 1)


def parse_rows(
    rows: Iterable[Sequence[object]],
    layout: Layout,
    options: FileOptions,
    text: Iterable[str],
) -> tuple[Parsed, list[str]]:
    """Parse the rows below the header by writing them as regular CSV first."""
    width = len(layout.names)
    needed = max(index for index, name in enumerate(layout.names) if name) + 1
    buffer, notes = io.BytesIO(), []
    stream = io.TextIOWrapper(buffer, "utf-8", newline="", write_through=True)
    writer = csv.writer(stream)
    for number, row in enumerate(rows, layout.skipped + 1):
        if len(row) < needed or any(map(label_of, row[width:])):
            filled = [label for label in map(label_of, row) if label]
            if len(filled) > 1 or "\n" in "".join(map(str, row)).strip():
                raise ValueError(
                    f"row {number} has {len(row)} fields but the header has {needed}; "
                    "look for a stray or missing separator or quote"
                )
            notes += [f"row {number} holds only {cell[:40]!r}" for cell in filled]
            row = []
        writer.writerow([*row[:width], *[""] * (width - len(row))])
    if not buffer.tell():
        raise ValueError("there are no rows below the header")
    plain = replace(options, separator=",", encoding=None)
    regular = pa.py_buffer(buffer.getvalue())
    data, positions = parse(regular, replace(layout, skipped=0), plain, text)
    return Parsed(data, positions + layout.skipped), notes


def _read_csv(
    source: Path | pa.Buffer, layout: Layout, options: FileOptions, text: Iterable[int]
) -> pa.Table:
    keys = [str(index) for index in range(len(layout.names))]
    gaps = {f(word) for word in PLACEHOLDERS for f in (str.lower, str.upper, str.title)}
    reading = pyarrow.csv.ReadOptions(
        column_names=keys,
        skip_rows=layout.skipped,
        encoding=options.encoding or "utf8",
        block_size=max(_BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN * len(keys)),
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=options.separator or ",",
        newlines_in_values=layout.multiline,
        ignore_empty_lines=False,  # so that rows keep their numbers
    )
    converting = pyarrow.csv.ConvertOptions(
        column_types={keys[index]: pa.string() for index in text},
        null_values=["", "NaN", *gaps, *options.missing],
        true_values=[],
        false_values=[],
        decimal_point=options.decimal or _UNDECIDED_MARK,
    )
    with pa.input_stream(source) as stream:
        data = pyarrow.csv.read_csv(stream, reading, parsing, converting)
    if pa.binary() in data.schema.types:
        raise UnicodeError
    return data.rename_columns(layout.names)


def _empty_rows(data: pa.Table) -> NDArray[np.bool_]:
    if any(c.type != pa.string() and not c.null_count for c in data.itercolumns()):
        return np.zeros(data.num_rows, dtype=bool)
    empty = np.ones(data.num_rows, dtype=bool)
    for column in data.itercolumns():
        if empty.any():
            empty &= is_blank(column)
    return empty
