"""Finding the table in the first rows of a file, and its conventions."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from lassopath.frames.cells import PLACEHOLDERS, label_of
from lassopath.frames.numerals import parse_numeral
from lassopath.frames.text import PADDED_CODE
from lassopath.tables.table import name_key

Rows = Sequence[Sequence[object]]

HEAD_ROWS = 500  # how far down the header may be
_SAMPLE_CELLS = 2000


@dataclass(frozen=True)
class Layout:
    """The columns' names, the rows above the data, and a sample of the data."""

    names: list[str]
    skipped: int
    sample: list[list[str]]
    notes: tuple[str, ...]
    multiline: bool = True  # whether to expect line breaks inside cells

    @property
    def padded(self) -> list[int]:
        """The columns with leading zeros, which would be lost in a number."""
        cells = (pair for row in self.sample for pair in enumerate(row))
        return sorted({index for index, cell in cells if PADDED_CODE.fullmatch(cell)})


def find_header(rows: Rows, anchors: Collection[str]) -> tuple[int, int] | None:
    """Return the index of the row that names an anchor, and its count of names.

    A title can name the target too, so the row with the most names wins.
    """
    keys = {name_key(anchor) for anchor in anchors}
    scores = {
        index: sum(_is_word(cell) or name_key(cell) in keys for cell in row)
        for index, row in enumerate(rows)
        if any(name_key(cell) in keys for cell in row)
    }
    return max(scores.items(), key=lambda item: item[1], default=None)


def likeliest_header(rows: Rows) -> list[str]:
    """Return the names in the row that has most, for when none names the target."""
    words = ([label_of(cell) for cell in row if _is_word(cell)] for row in rows)
    return max(words, key=len, default=[])


def describe(rows: Rows, header: int, separator: str | None) -> Layout:
    """Work out the layout of the table whose header is ``rows[header]``."""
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
    # A workbook's real numbers say nothing about how its text is written.
    sample = [[label_of(c) if isinstance(c, str) else "" for c in row] for row in below]
    return Layout(names, skipped, sample, tuple(notes))


def decimal_mark(layout: Layout, separator: str | None) -> str | None:
    """Return the mark that the sample demands, or None if it leaves a doubt."""
    cells = {
        cell for row in layout.sample for cell in row if "." in cell or "," in cell
    }
    fits = {cell: n.values.keys() for cell in cells if (n := parse_numeral(cell))}
    demanded = {mark for marks in fits.values() if len(marks) == 1 for mark in marks}
    # Outside files with semicolons, 1.234 has a decimal point unless 1.234,5 is near.
    pointed = [marks for cell, marks in fits.items() if "." in cell]
    if separator != ";" and (pointed or not fits) and all("." in m for m in pointed):
        demanded.add(".")
    return demanded.pop() if len(demanded) == 1 else None


def is_number(cell: object) -> bool:
    """Tell whether a cell holds a number, in any spelling."""
    return parse_numeral(label_of(cell)) is not None


def _is_word(cell: object) -> bool:
    return bool(label_of(cell)) and not is_number(cell)


def _is_units_row(row: Sequence[object], *following: Sequence[object]) -> bool:
    """Tell whether a row has no number, and words where the next rows have numbers."""
    if any(map(is_number, row)):
        return False
    columns = zip_longest(row, *following, fillvalue="")
    above = [cell for cell, *below in columns if any(map(is_number, below))]
    words = [c for c in above if _is_word(c) and name_key(c) not in PLACEHOLDERS]
    return len(above) > 1 and bool(words)


def _has_bare_row_names(names: list[str], rows: Rows, separator: str | None) -> bool:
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
