"""Finding the table in the first rows of a file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import mode

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lassopath.frames.cells import PLACEHOLDERS, label_of
from lassopath.frames.numerals import parse_numeral
from lassopath.tables.table import FileOptions, Table, empty_rows, name_key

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
    header: int | None = None  # the index of its row
    notes: tuple[str, ...] = ()

    @property
    def skipped(self) -> int:
        """The number of rows above the data."""
        return len(self.above)

    @property
    def even(self) -> bool:
        """Whether most rows have as many fields as the header."""
        fitting = sum(len(row) == len(self.names) for row in self.sample)
        # With no names to go by, cells such as "8 307.0" show a separator too few.
        joined = self.header is None and any(map(_is_several_numbers, self.sample[0]))
        return len(self.names) > 1 and 2 * fitting > len(self.sample) and not joined

    def sort_out(self, uneven: Mapping[int, Row]) -> tuple[dict[int, Row], list[str]]:
        """Fit rows that differ only by empty fields at the end, and note remarks."""
        fitting: dict[int, Row] = {}
        width, notes = len(self.names), []
        needed = max(index for index, name in enumerate(self.names) if name) + 1
        for position, row in uneven.items():
            number, cells = position + self.skipped + 1, [*filter(label_of, row)]
            if len(row) >= needed and not any(map(label_of, row[width:])):
                fitting[position] = [*row, *[""] * width][:width]
            elif len(cells) <= 1 and not any(map(_could_be_data, cells)):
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
        data, header = data.rename_columns(self.names), self.header
        form += ", no header" if header is None else f", header in row {header + 1}"
        return Table.tidied(data, rows, form, options, (*self.notes, *notes))


def find_layout(
    rows: Rows,
    anchors: Sequence[str],
    options: FileOptions,
    are_row_names: Callable[[list[str]], bool] = bool,
) -> Layout | None:
    """Find the header, and describe the table under it.

    `are_row_names` says whether first cells with no name over them may be R's.
    """
    if options.no_header:
        sample = _sample(rows)
        width = mode([len(row) for row in sample] or [0])
        return Layout([*map(str, range(1, width + 1))], [], sample) if width else None
    if (header := _find_header(rows, anchors, options.header_row)) is None:
        return None
    skipped, notes = header + 1, []
    if len(rows) > skipped + 1 and _is_units_row(*rows[skipped : skipped + 20]):
        skipped += 1
        notes.append(f"row {skipped} holds units, not data")
    sample = _sample(rows[skipped:])
    names = [label_of(cell) for cell in rows[header]]
    if below := [row for row in sample if len(row) > 1]:
        names = _fit_names(names, below, are_row_names)
    return Layout(names, rows[:skipped], sample, header, tuple(notes))


def _find_header(rows: Rows, anchors: Sequence[str], given: int | None) -> int | None:
    """Pick a row that names an anchor. A title can too, so the most names win."""
    keys = set(map(name_key, anchors))
    named = [
        index
        for index, row in enumerate(rows)
        if given in (None, index + 1) and (not keys or keys & {*map(name_key, row)})
    ]

    def count_names(index: int) -> int:
        return sum(is_word(cell) or name_key(cell) in keys for cell in rows[index])

    return max(named, key=count_names, default=None)


def _sample(rows: Rows) -> Rows:
    filled = [row for row in rows if any(map(label_of, row))]
    return filled[: max(5, _SAMPLE_CELLS // max(map(len, filled), default=1))]


def _fit_names(
    names: list[str], below: Rows, are_row_names: Callable[[list[str]], bool]
) -> list[str]:
    """Give the header as many names as the rows have fields, where that is clear."""
    row = below[0]
    if names[0] == "#" and len(row) == len(names) - 1:
        return names[1:]
    if names[0].startswith("#") and all(map(is_number, row)):  # from numpy.savetxt
        bare = names[0][1:].strip()
        if bare.isidentifier() and bare not in names:
            names = [bare, *names[1:]]
    if _has_bare_row_names(names, below, are_row_names):
        return ["", *names]
    # A separator may end the header alone, or the rows alone.
    if not any(names[len(row) :]) and not any(map(label_of, row[len(names) :])):
        return (names + [""] * len(row))[: len(row)]
    return names


def is_number(cell: object) -> bool:
    """Tell whether a cell holds a number, in any spelling."""
    return parse_numeral(label_of(cell)) is not None


def is_word(cell: object) -> bool:
    """Tell whether a cell holds text that is neither a number nor a gap."""
    return name_key(cell) not in ("", *PLACEHOLDERS) and not is_number(cell)


def _is_several_numbers(cell: object) -> bool:
    return is_word(cell) and all(map(is_number, str(cell).split()))


def _could_be_data(cell: object) -> bool:
    return is_number(cell) or "\n" in str(cell).strip()


def _is_units_row(row: Row, *following: Row) -> bool:
    """Tell whether a row has no number, and words where the next rows have numbers."""
    if any(map(is_number, row)):
        return False
    columns = zip_longest(row, *following, fillvalue="")
    above = [cell for cell, *below in columns if any(map(is_number, below))]
    return len(above) > 1 and any(map(is_word, above))


def _has_bare_row_names(
    names: list[str], rows: Rows, are_row_names: Callable[[list[str]], bool]
) -> bool:
    """Recognise R's ``write.table``, whose header has no field for row names."""
    if any(len(row) != len(names) + 1 for row in rows):
        return False
    first = [label_of(row[0]) for row in rows]
    distinct = len(set(first)) == len(first) and are_row_names(first)
    return distinct and any(label_of(row[-1]) for row in rows)
