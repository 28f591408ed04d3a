"""Finding the table in the first rows of a file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lassopath.frames.cells import PLACEHOLDERS, label_of
from lassopath.frames.numerals import parse_numeral
from lassopath.tables.table import (
    FileOptions,
    Table,
    empty_rows,
    name_key,
    no_such_column,
)

Row = Sequence[object]
Rows = Sequence[Row]

HEAD_ROWS = 500  # how far down the header may be
_SAMPLE_CELLS = 2000


@dataclass(frozen=True)
class Layout:
    """The columns' names, the rows above the data, and a sample of the data."""

    names: list[str]
    above: Rows
    sample: Rows
    form: str
    notes: tuple[str, ...] = ()

    @property
    def skipped(self) -> int:
        """The number of rows above the data."""
        return len(self.above)

    @property
    def even(self) -> bool:
        """Whether most rows have as many fields as the header."""
        fitting = sum(len(row) == len(self.names) for row in self.sample)
        return 2 * fitting > len(self.sample)

    def sort_out(self, uneven: Mapping[int, Row]) -> tuple[dict[int, Row], list[str]]:
        """Fit rows that differ only by empty fields at the end, and note remarks."""
        width, fitting, notes = len(self.names), {}, []
        needed = max(index for index, name in enumerate(self.names) if name) + 1
        for position, row in uneven.items():
            number, cells = position + self.skipped + 1, [*filter(label_of, row)]
            if len(row) >= needed and not any(map(label_of, row[width:])):
                fitting[position] = [*row, *[""] * width][:width]
            elif len(cells) <= 1 and "\n" not in "".join(map(str, cells)).strip():
                notes += [
                    f"row {number} holds only {label_of(c)[:40]!r}" for c in cells
                ]
            else:
                raise ValueError(
                    f"row {number} has {len(row)} fields but the header has {needed}; "
                    "look for a stray or missing separator or quote"
                )
        return fitting, notes

    def table(
        self,
        data: pa.Table,
        rows: NDArray[np.intp],
        form: str,
        options: FileOptions,
        notes: Iterable[str] = (),
    ) -> Table:
        """Name the columns of the rows below the header, and drop the empty rows."""
        if (empty := empty_rows(data)).any():
            data, rows = data.filter(~empty), rows[~empty]
        data = data.rename_columns(self.names)
        return Table.tidied(data, rows, form, options, (*self.notes, *notes))


def find_layout(rows: Rows, anchors: Sequence[str], separator: str) -> Layout | None:
    """Find the header, which names an anchor, and describe the table under it.

    A title can name the target too, so the row with the most names wins.
    """
    keys = set(map(name_key, anchors))
    scores = {
        index: sum(_is_word(cell) or name_key(cell) in keys for cell in row)
        for index, row in enumerate(rows)
        if any(name_key(cell) in keys for cell in row)
    }
    if not scores:
        return None
    header = max(scores, key=scores.__getitem__)
    names = [label_of(cell) for cell in rows[header]]
    skipped, notes = header + 1, []
    if len(rows) > skipped + 1 and _is_units_row(*rows[skipped : skipped + 20]):
        skipped += 1
        notes.append(f"row {skipped} holds units, not data")
    below = [row for row in rows[skipped:] if len(row) > 1]
    below = below[: max(5, _SAMPLE_CELLS // len(names))]
    if _has_bare_row_names(names, below, separator):
        names.insert(0, "")
    elif separator == " " and names[0] == "#" and below and len(below[0]) < len(names):
        del names[0]  # as numpy.savetxt marks its header
    elif below:  # a separator may end the header alone, or the rows alone
        width = len(below[0])
        if not any(names[width:]) and not any(map(label_of, below[0][len(names) :])):
            names = (names + [""] * width)[:width]
    form = f"header in row {header + 1}"
    return Layout(names, rows[:skipped], below, form, tuple(notes))


def no_header(readings: Iterable[Rows], anchors: Sequence[str]) -> ValueError:
    """Build the error for a file in no reading of which a row names an anchor."""
    seen = (row for rows in readings for row in rows[:20])
    words = ([label_of(cell) for cell in row if _is_word(cell)] for row in seen)
    names = max(words, key=len, default=[])
    hint = "" if "".join(names).isascii() else " (if garbled, give --encoding)"
    return ValueError(no_such_column(anchors[0], names) + hint)


def is_number(cell: object) -> bool:
    """Tell whether a cell holds a number, in any spelling."""
    return parse_numeral(label_of(cell)) is not None


def _is_word(cell: object) -> bool:
    return bool(label_of(cell)) and not is_number(cell)


def _is_units_row(row: Row, *following: Row) -> bool:
    """Tell whether a row has no number, and words where the next rows have numbers."""
    if any(map(is_number, row)):
        return False
    columns = zip_longest(row, *following, fillvalue="")
    above = [cell for cell, *below in columns if any(map(is_number, below))]
    words = [c for c in above if _is_word(c) and name_key(c) not in PLACEHOLDERS]
    return len(above) > 1 and bool(words)


def _has_bare_row_names(names: list[str], rows: Rows, separator: str) -> bool:
    """Recognise R's ``write.table``, whose header has no field for row names."""
    if not rows or any(len(row) != len(names) + 1 for row in rows):
        return False
    first = [label_of(row[0]) for row in rows]
    if len(set(first)) < len(first) or not any(label_of(row[-1]) for row in rows):
        return False
    # An unquoted comma in a number adds a field too, so commas need more proof.
    return separator != "," or (
        all(map(str.isdecimal, first))
        and all(a < b for a, b in pairwise(map(int, first)))
    )
