"""What is known about where a table came from, and how to point into it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lassopath.frames.numerals import parse_numeral

# What settles each kind of doubt, for someone who holds a data frame.
_FRAME_REMEDIES = {
    "cell": "correct it, or give the column a categorical dtype",
    "codes": "give the column a numeric or a categorical dtype",
    "decimal": "convert the column to numbers",
    "dates": "convert the column to dates",
    "missing": 'drop those rows or, for prediction alone, fit with missing="impute"',
    "spellings": "respell them",
    "unseen": 'unseen="average" gives such rows the average of the known levels',
    "size": "drop the column, or encode it yourself as a sparse matrix",
}


@dataclass(frozen=True)
class Source:
    """The conventions of a table; the defaults are those of a data frame.

    Attributes
    ----------
    decimal : str or None
        The decimal mark that settles a cell such as ``1,234``, if it is known.
    day_first : bool or None
        Whether ``01/02/2024`` is in February, if that is known.
    missing : frozenset of str
        The words that stand for a missing value in any column.
    place : callable
        Names the row at a position, as its owner would look it up.
    remedies : mapping
        The advice that ends an error message, by kind of fault.
    trusts_point : bool
        Whether ``1.234`` has a decimal point when nothing says otherwise.
    merges_spellings : bool
        Whether ``North`` and ``north`` are one level.
    """

    decimal: str | None = None
    day_first: bool | None = None
    missing: frozenset[str] = frozenset()
    place: Callable[[int], str] = "row {}".format
    remedies: Mapping[str, str] = field(default_factory=_FRAME_REMEDIES.copy)
    trusts_point: bool = True
    merges_spellings: bool = False

    @cached_property
    def codes(self) -> list[float]:
        """The numbers among the words for a missing value, such as -999."""
        numerals = filter(None, map(parse_numeral, self.missing))
        return [next(iter(n.values.values())) for n in numerals if not n.unit]

    def without_codes(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Put NaN for each of the `codes`, however it was spelled."""
        if not self.codes:
            return values
        return np.where(np.isin(values, self.codes), np.nan, values)

    def error(self, column: str, row: int, fault: str, remedy: str = "") -> ValueError:
        """Build the error for one cell."""
        advice = f"; {self.remedies[remedy]}" if remedy else ""
        return ValueError(f"column {column!r}, {self.place(row)}: {fault}{advice}")
