"""Dates as predictors: each becomes its number of days since 1970-01-01."""

from __future__ import annotations

import re
from datetime import date

import numpy as np
from numpy.typing import NDArray

from lassopath.frames.cells import Cells

_NAMES = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTHS = {name: number for number, name in enumerate(_NAMES.split(), 1)}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY, _YEAR = r"(?P<day>\d\d?)", r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(rf"(?:{form})(?:,?[T ](?P<time>\d\d?:\d\d.*))?", re.IGNORECASE)
    for form in [
        rf"(?P<year>\d{{4}})([-/.])(?P<month>\d\d?)\2{_DAY}",
        rf"{_DAY}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark){_YEAR}",  # in either order
        rf"{_DAY}[-. ]+{_MONTH}[-, ]+{_YEAR}",
        rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
    ]
]
# A zone's name, such as CST or IST, stands for several offsets.
_TIME = re.compile(
    r"([01]?\d|2[0-4]):([0-5]\d)(?::([0-6]\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?"
    r"(?:Z|UTC|GMT)?(?:([-+])([01]?\d):?([0-5]\d)?(?: ?\(?[a-z ]+\)?)?)?",
    re.IGNORECASE,
)
_EPOCH = date(1970, 1, 1)


def match_date(label: str) -> re.Match[str] | None:
    """Match a cell that has a year, a month and a day."""
    return next(filter(None, (form.fullmatch(label) for form in _FORMS)), None)


def read_dates(cells: Cells) -> NDArray[np.float64]:
    """Return a column's days since 1970, or name a cell that does not fit."""
    matches = []
    for index, label in enumerate(cells.labels):
        if (match := match_date(label)) is None:
            raise cells.error(index, "is not a date", "cell")
        if match["time"] and not _TIME.fullmatch(match["time"]):
            fault = (
                "has no clear time or zone; write them like 13:30 UTC or 13:30-05:00"
            )
            raise cells.error(index, fault)
        matches.append(match.groupdict())
    day_first = _is_day_first(cells, matches)
    days = []
    for index, parts in enumerate(matches):
        try:
            days.append(_days(parts, day_first))
        except ValueError:
            raise cells.error(index, "is not a date like the others", "cell") from None
    return cells.spread(days)


def _is_day_first(cells: Cells, dates: list[dict[str, str]]) -> bool:
    if cells.source.day_first is not None:
        return cells.source.day_first
    pairs = {
        i: (int(d["day"]), int(d["month"])) for i, d in enumerate(dates) if "mark" in d
    }
    doubtful = [index for index, (first, second) in pairs.items() if first != second]
    for index in doubtful:
        if max(pairs[index]) > 12 or dates[index]["mark"] == ".":
            return pairs[index][1] <= 12
    if doubtful:
        raise cells.error(doubtful[0], "could have day or month first", "dates")
    return False


def _days(parts: dict[str, str], day_first: bool) -> float:
    year, day = int(parts["year"]), int(parts["day"])
    month = _MONTHS.get(parts["month"].lower()) or int(parts["month"])
    if "mark" in parts and not day_first:
        day, month = month, day
    if len(parts["year"]) == 2:  # 1930 to 2029, whatever today's date is
        year = 1930 + (year - 30) % 100
    return (date(year, month, day) - _EPOCH).days + _hours(parts["time"]) / 24


def _hours(time: str | None) -> float:
    """Count the hours since midnight in UTC. GMT+2 is two hours ahead of it."""
    if not (match := time and _TIME.fullmatch(time)):
        return 0
    hour, minute, second, half, sign, hours, minutes = match.groups("0")
    clock = int(hour) if half == "0" else int(hour) % 12 + 12 * (half in "pP")
    offset = (int(hours) + int(minutes) / 60) * (-1 if sign == "-" else 1)
    return clock - offset + int(minute) / 60 + float(second.replace(",", ".")) / 3600
