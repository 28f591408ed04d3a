"""Dates as predictors: each becomes its number of days since 1970-01-01."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
from dateutil import parser
from numpy.typing import NDArray

from lassopath.frames.cells import Cells

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = r"(?:\d{4}|\d\d)"
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?"
    rf"|(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}"
    rf"|\d\d?[-. ]+{_MONTH}[-, ]+{_YEAR}|{_MONTH} \d\d?,? \d{{4}})"
    r"(?:,?[T ]\d\d?:\d\d.*)?",
    re.IGNORECASE,
)
_SECONDS_PER_DAY = 86_400


class _Calendar(parser.parserinfo):  # type: ignore[misc]
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Read a year of two digits as 1930 to 2029, whatever today's date is."""
        return year if year >= 100 or century_specified else 1930 + (year - 30) % 100


_PARSER = parser.parser(_Calendar())


def looks_like_date(label: str) -> bool:
    """Tell whether a cell has a year, a month and a day."""
    return _DATE.fullmatch(label) is not None


def read_dates(cells: Cells) -> NDArray[np.float64]:
    """Return a column's days since 1970, or name a cell that does not fit."""
    matches = []
    for index, label in enumerate(cells.labels):
        if (match := _DATE.fullmatch(label)) is None:
            raise cells.error(index, "is not a date", "cell")
        matches.append(match)
    day_first = _is_day_first(cells, matches)
    days = []
    for index, match in enumerate(matches):
        try:
            days.append(_days(match, day_first))
        except (ValueError, OverflowError):
            raise cells.error(index, "is not a date like the others", "cell") from None
    return cells.spread(days)


def _is_day_first(cells: Cells, matches: list[re.Match[str]]) -> bool:
    if cells.source.day_first is not None:
        return cells.source.day_first
    doubtful = {i: m for i, m in enumerate(matches) if m["first"] != m["second"]}
    for match in doubtful.values():
        first, second = int(match["first"]), int(match["second"])
        if max(first, second) > 12 or match["mark"] == ".":
            return second <= 12
    if doubtful:
        raise cells.error(min(doubtful), "could have day or month first", "dates")
    return False


def _days(match: re.Match[str], day_first: bool) -> float:
    moment = None
    with suppress(ValueError):  # far quicker than the general parser
        moment = datetime.fromisoformat(match[0])
    moment = moment or _PARSER.parse(
        match[0],
        dayfirst=day_first and bool(match["mark"]),
        tzinfos=lambda _name, offset: offset,  # never the machine's own zone
    )
    # The general parser swaps day and month when the order asked for is impossible.
    if match["mark"] and moment.day != int(match["first" if day_first else "second"]):
        raise ValueError(match[0])
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / _SECONDS_PER_DAY
