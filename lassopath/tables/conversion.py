"""Converting whole columns of plain numbers or dates at once.

This is for speed alone. `frames.numerals` says what a number is, and a column that
is left as text here gets the same values from it, cell by cell.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from lassopath.frames.cells import PLACEHOLDERS, label_of
from lassopath.frames.numerals import DIGITS, decimal_marks, parse_numeral
from lassopath.tables.table import FileOptions, Table, name_key

_TRIAL_ROWS = 100
_DATES = [pa.timestamp("us"), pa.timestamp("us", "UTC")]
# How a number is written does not depend on its digits, but for a leading zero.
_SHAPE = bytes.maketrans(b"123456789", b"2" * 9)
_SWAP_MARKS = bytes.maketrans(b",.", b".,")


def gap_words(options: FileOptions) -> list[str]:
    """List the cells that are a gap in a column of numbers."""
    cases = str.lower, str.upper, str.title
    return ["", "NaN", *(c(w) for w in PLACEHOLDERS for c in cases), *options.missing]


def keys_of(names: Iterable[str]) -> set[str]:
    """Return the keys of some columns' names; one name may list several."""
    return {name_key(part) for name in names for part in (name, *name.split(","))}


def decimal_mark(columns: Sequence[pa.ChunkedArray], separator: str) -> str | None:
    """Return the mark that the cells demand, or None if they leave a doubt."""
    texts = [column for column in columns if column.type == pa.string()]
    chunks = [chunk for c in texts for chunk in c.chunks if contains(chunk, b".,")]
    shapes = _translated(pa.chunked_array(chunks, pa.string()), _SHAPE).unique()
    cells = shapes.filter(pc.match_substring_regex(shapes, "[.,][02]")).to_pylist()
    cells += ["0.2"] * (len(texts) < len(columns))  # as the columns of floats showed
    numerals = {cell: n for cell in cells if (n := parse_numeral(label_of(cell)))}
    marks, doubts = decimal_marks(numerals, trusts_point=separator != ";")
    # With semicolons, any decimal comma shows that 1.234 is above a thousand.
    if len(marks) != 1 or (separator != ";" and "." in "".join(doubts)):
        return None if numerals else "."
    return marks[0]


def converted(table: Table, text: Iterable[str]) -> Table:
    """Convert the columns that allow it, except those that are wanted as `text`."""
    kept, gaps = keys_of(text), pa.array(gap_words(table.options))
    columns = [
        _convert(column, table.options.decimal, gaps)
        if column.type == pa.string() and name_key(name) not in kept
        else column
        for name, column in zip(table.names, table.data.columns, strict=True)
    ]
    return replace(table, data=pa.table(columns, table.names))


def contains(chunk: pa.Array, characters: bytes) -> bool:
    """Tell quickly whether any cell of a text may have one of some bytes."""
    text = chunk.buffers()[2].to_pybytes() if len(chunk) else b""
    return any(character in text for character in characters)


def _translated(cells: pa.ChunkedArray, table: bytes) -> pa.ChunkedArray:
    """Replace single characters, in one pass over the bytes."""
    chunks = []
    for chunk in filter(len, cells.chunks):
        valid, offsets, text = chunk.buffers()
        buffers = [valid, offsets, pa.py_buffer(text.to_pybytes().translate(table))]
        chunks += [
            pa.Array.from_buffers(chunk.type, len(chunk), buffers, -1, chunk.offset)
        ]
    return pa.chunked_array(chunks, pa.string())


def _convert(
    column: pa.ChunkedArray, mark: str | None, gaps: pa.Array
) -> pa.ChunkedArray:
    is_gap = pc.is_in(column, gaps)
    cells = pc.if_else(is_gap, None, column) if pc.any(is_gap).as_py() else column
    trial = cells.drop_null()[:_TRIAL_ROWS]  # failing on every row would be slow
    if not len(trial) or _has_padded_digits(cells):
        return column
    mark = mark or _own_mark(cells)
    for dtype in [pa.float64()] * (mark is not None) + _DATES:
        with suppress(pa.ArrowInvalid):
            _cast(trial, dtype, mark)
            return _cast(cells, dtype, mark)
    return column


def _own_mark(cells: pa.ChunkedArray) -> str | None:
    """Return the mark that one column demands, whatever the file's separator.

    So one mistyped 1,5 does not turn every 1.234 into a thousand.
    """
    mark = decimal_mark([cells], ";")
    return mark if mark == decimal_mark([cells], ",") else None


def _cast(
    cells: pa.ChunkedArray, dtype: pa.DataType, mark: str | None
) -> pa.ChunkedArray:
    if mark is None or dtype != pa.float64():
        return cells.cast(dtype)
    groups = " '’\xa0".encode() + (b"," if mark == "." else b".")
    if any(contains(chunk, groups) for chunk in cells.chunks):
        bare = pc.match_substring_regex(cells, rf"^-?(?:{DIGITS[mark].pattern})$")
        if pc.all(bare).as_py():
            cells = pc.replace_substring_regex(cells, f"[^-0-9{mark}]", "")
    return (cells if mark == "." else _translated(cells, _SWAP_MARKS)).cast(dtype)


def _has_padded_digits(cells: pa.ChunkedArray) -> bool:
    """Tell whether the cells could be codes, whose zeros a number would lose."""
    shortest, longest = pc.min_max(pc.binary_length(cells)).as_py().values()
    if not 1 < shortest == longest or not pc.all(pc.ascii_is_decimal(cells)).as_py():
        return False
    return bool(pc.any(pc.starts_with(cells, "0")).as_py())
