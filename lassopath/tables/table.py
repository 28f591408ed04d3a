"""A table read from a file, which remembers where each row stood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lassopath.frames.cells import label_of
from lassopath.frames.columns import is_row_names
from lassopath.frames.source import Source
from lassopath.text import quote_names

MISSING_WORDS = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")

_REMEDIES = {
    "cell": "correct it, or see --na, --categorical and --drop",
    "codes": "say which with --numeric or --categorical",
    "decimal": "give the decimal mark with --decimal",
    "dates": "give the order with --dates",
    "missing": "fill it in, or fit with --missing impute",
    "spellings": "give --merge-spellings",
    "unseen": "--unseen average gives such rows the average of the known levels",
    "size": "leave it out with --drop",
}


@dataclass(frozen=True)
class FileOptions:
    """What the user said about a file; None leaves it to the file's contents."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    day_first: bool | None = None
    missing: Sequence[str] = MISSING_WORDS
    merge_spellings: bool = False
    no_header: bool = False
    header_row: int | None = None
    transpose: bool = False


def name_key(name: object) -> str:
    """Reduce a name to what must agree for two spellings to be one name."""
    key = label_of(name).casefold()
    return key.removeprefix("#").lstrip() or key  # numpy.savetxt marks its header


@dataclass(frozen=True)
class Table:
    """Named columns, with what is needed to report on them.

    Attributes
    ----------
    data : pyarrow.Table
    rows : ndarray
        The number that a spreadsheet would show beside each row.
    form : str
        How the file was read, for the report.
    options : FileOptions
        The user's options, with the decimal mark that the file showed.
    notes : tuple of str
        What was in the file but is not in the table.
    row_names : tuple of str
        The columns that the file marks as its index.
    """

    data: pa.Table
    rows: NDArray[np.intp]
    form: str
    options: FileOptions
    notes: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()

    @classmethod
    def tidied(
        cls,
        data: pa.Table,
        rows: NDArray[np.intp],
        form: str,
        options: FileOptions,
        notes: Iterable[str] = (),
        row_names: Iterable[str] = (),
    ) -> Table:
        """Make a table in which each column has its own name."""
        if not data.num_rows:
            raise ValueError("there are no rows below the header")
        names = {
            index: name
            for index, name in enumerate(data.column_names)
            if name or not is_blank(data.column(index)).all()
        }
        index = [*row_names, *filter(is_row_names, filter(None, names.values()))]
        for rank, position in enumerate(names):
            if not names[position]:
                names[position] = f"column {position + 1}"
                index += [names[position]] * (rank == 0)
        counts = Counter(names.values())
        if repeated := [name for name, count in counts.items() if count > 1]:
            raise ValueError(f"several columns are named {quote_names(repeated)}")
        data = data.select(list(names)).rename_columns(list(names.values()))
        return cls(data, rows, form, options, tuple(notes), tuple(index))

    @cached_property
    def names(self) -> list[str]:
        """The names of the columns."""
        return list(self.data.column_names)

    @cached_property
    def source(self) -> Source:
        """The conventions under which the cells are read."""
        rows, options = self.rows, self.options
        return Source(
            options.decimal,
            options.day_first,
            frozenset(options.missing),
            lambda position: f"row {rows[position]}",
            _REMEDIES,
            trusts_point=False,  # `conversion.decimal_mark` has weighed that
            merges_spellings=options.merge_spellings,
        )

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for name in self.names:
            spellings.setdefault(name_key(name), []).append(name)
        return spellings

    def spelling(self, name: str) -> str | None:
        """Return the table's own spelling of a name typed in any letter case."""
        found = self._spellings.get(name_key(name), [])
        if label_of(name) in found:
            return label_of(name)
        if len(found) > 1:
            raise ValueError(
                f"{name!r} could be any of the columns {quote_names(found)}"
            )
        return found[0] if found else None

    def find(self, name: str) -> str:
        """Like `spelling`, but the column must exist."""
        if (found := self.spelling(name)) is None:
            raise ValueError(no_such_column(name, self.names))
        return found

    def find_all(self, names: Iterable[str]) -> list[str]:
        """Find several columns; one argument may list them with commas."""
        groups = ([n] if self.spelling(n) else n.split(",") for n in names)
        return [self.find(name) for group in groups for name in group]

    def series(self, name: str) -> nw.Series[Any]:
        """Return one column."""
        column: nw.Series[Any] = nw.from_native(self.data[name], series_only=True)
        return column

    def keep(self, mask: NDArray[np.bool_]) -> Table:
        """Return the table with some of its rows."""
        if mask.all():
            return self
        return replace(self, data=self.data.filter(mask), rows=self.rows[mask])


def is_blank(column: pa.ChunkedArray) -> NDArray[np.bool_]:
    """Tell which cells are null, or hold nothing but spaces."""
    blank = column.is_null()
    if column.type == pa.string():
        blank = pc.or_kleene(blank, pc.match_substring_regex(column, r"^[\s\pZ]*$"))
    return np.asarray(blank, dtype=bool)


def empty_rows(data: pa.Table) -> NDArray[np.bool_]:
    """Tell which rows are blank in every column."""
    empty = np.ones(data.num_rows, dtype=bool)
    for column in data.itercolumns():
        if empty.any():
            empty &= is_blank(column)
    return empty


def no_such_column(name: str, names: Sequence[str]) -> str:
    """Say that a column is absent, and suggest the nearest."""
    if not names:
        return f"no column is named {name!r}: there is no table"
    by_key = {name_key(other): other for other in names}
    if close := get_close_matches(name_key(name), by_key, n=1):
        return f"no column is named {name!r}; did you mean {by_key[close[0]]!r}?"
    return f"no column is named {name!r}; the columns are {quote_names(names)}"
