"""Rows of totals under the data, which would pass for one huge observation."""

from __future__ import annotations

import re
from math import isclose

import numpy as np

from lassopath.frames.cells import label_of
from lassopath.frames.encoding import Values
from lassopath.tables.table import Table

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt):?", re.IGNORECASE)
_MEAN = re.compile(r"(mean|average|avg):?", re.IGNORECASE)
_MOST_ROWS = 3
_ROUNDING = 5e-3  # a summary is often shown with fewer digits than the data


def summary_rows(table: Table, y: Values) -> list[int]:
    """Return the positions of the final rows that sum or average the target."""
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
            raise ValueError(
                f"row {table.rows[row]} is labelled {label!r} but does not summarise "
                "the rows above; delete it, or change the label if it is data"
            )
        found.append(int(row))
    return found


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
