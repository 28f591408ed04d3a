"""Rows of totals among the data, which would pass for one huge observation."""

from __future__ import annotations

import re
from functools import partial
from math import isclose

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lassopath.frames.cells import label_of
from lassopath.frames.column import Values
from lassopath.tables.table import Table

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt):?", re.IGNORECASE)
_MEAN = re.compile(r"(mean|average|avg):?", re.IGNORECASE)
_SUBTOTAL = r"(?i)\b(sub-?)?totals?\b"
_MOST_ROWS = 3
_ROUNDING = 5e-3  # a summary is often shown with fewer digits than the data


def summary_rows(table: Table, y: Values) -> list[int]:
    """Return the positions of the rows that sum or average the target."""
    inner, rest = _subtotals(table, y), np.ones(len(y), dtype=bool)
    rest[inner] = False
    return [*inner, *np.flatnonzero(rest)[_final_rows(table.keep(rest), y[rest])]]


def _subtotals(table: Table, y: Values) -> list[int]:
    """Find rows such as "North total" that sum the rows since the one before.

    Total can be a level too, so most of these rows must add up before any counts.
    """
    labelled = np.zeros(len(y), dtype=bool)
    for column in table.data.itercolumns():
        if column.type == pa.string():
            labels = column.unique()
            totals = labels.filter(pc.match_substring_regex(labels, _SUBTOTAL))
            if len(totals):
                labelled |= pc.is_in(column, totals).to_numpy()
    rows = np.flatnonzero(labelled & ~np.isnan(y))
    running = np.nancumsum(np.where(labelled, 0, y))[rows]
    near = partial(np.isclose, y[rows], rtol=_ROUNDING, atol=0)
    adds_up = near(np.diff(running, prepend=0))
    telling = adds_up & (y[rows] != 0) & (np.diff(rows, prepend=-1) > 2)
    adds_up |= near(running)  # a grand total
    if telling.sum() < 2 or adds_up.mean() < 0.75:
        return []
    if not adds_up.all():
        raise _false_summary(table, rows[adds_up.argmin()], "a total")
    return [*map(int, rows)]


def _final_rows(table: Table, y: Values) -> list[int]:
    present = np.flatnonzero(~np.isnan(y))
    labels = [_first_cell(table, row) for row in present[-_MOST_ROWS:]]
    while labels and not _is_summary(labels[0]):
        labels.pop(0)
    if len(present) <= _MOST_ROWS:
        return []
    if not labels or not all(map(_is_summary, labels)):
        last = int(present[-1])
        return [last] if _is_unlabelled_total(table, last, y) else []
    data, found = y[present[: -len(labels)]], []
    for row, label in zip(present[-len(labels) :], labels, strict=True):
        expected = data.sum() if _TOTAL.fullmatch(label) else data.mean()
        if _is_a_level(table, row, label):
            continue
        if abs(y[row] - expected) > _ROUNDING * max(abs(expected), data.std()):
            raise _false_summary(table, row, repr(label))
        found.append(int(row))
    return found


def _false_summary(table: Table, row: int, label: str) -> ValueError:
    return ValueError(
        f"row {table.rows[row]} is labelled {label} but does not summarise the rows "
        "above; delete it, or change the label if it is data"
    )


def _is_summary(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label) or _MEAN.fullmatch(label))


def _first_cell(table: Table, row: int) -> str:
    cells = (column[row].as_py() for column in table.data.itercolumns())
    return next((label_of(c) for c in cells if c is not None and label_of(c)), "")


def _is_a_level(table: Table, row: int, label: str) -> bool:
    """Tell whether the rows above use the label too, as with a rating of Average."""
    for column in table.data.itercolumns():
        if label_of(column[row].as_py()) == label:
            return label in map(label_of, column[:row].unique().to_pylist())
    return False


def _is_unlabelled_total(table: Table, row: int, y: Values) -> bool:
    """Recognise a total by its sums. One sum alone could be chance."""
    if not y[row] or not isclose(np.nansum(y[:row]), y[row]):
        return False
    sums = blanks = 0
    for column in table.data.itercolumns():
        cell = column[row].as_py()
        if cell in (None, ""):
            blanks += 1
        elif isinstance(cell, int | float):
            if not isclose(np.nansum(column[:row].to_numpy()), cell):
                return False
            sums += 1
    return sums + blanks > 1
