"""Numbers as people type them: ``1,234.5``, ``1 234,5``, ``$12``, ``(7)``, ``3 kg``."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from lassopath.frames.cells import Cells

TRUTH_UNIT = "true/false"  # as a unit, it keeps a stray TRUE from passing for 1

_ASCII = str.maketrans("０１２３４５６７８９．，－−–", "0123456789.,---")
_CURRENCY = (
    r"[A-Z]{0,2}[$€£¥₹₩₽]|Rs\.?|kr\.?|"
    r"AUD|BRL|CAD|CHF|CNY|DKK|EUR|GBP|INR|JPY|NOK|NZD|PLN|SEK|USD|ZAR"
)
_NUMERAL = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY})? ?(?P<inner_sign>[-+]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,]|[ '’][0-9])*+)(?P<exponent>[eE][-+]?[0-9]+)?"
    r"(?P<last_sign>-?) ?(?P<unit>(?:[%‰°$€£¥₹₩₽]|[^\W\d])\D*(?:(?<=[mt^])[23])?)?"
)
_THIN_SPACE = "\u202f"
_LAKHS = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group} '’\xa0{_THIN_SPACE}][0-9]{{3}})+"
        rf"|{more})(?:[{mark}][0-9]*)?"
    )
    for mark, group, more in [(".", ",", _LAKHS), (",", ".", "")]
}
_NOT_A_DIGIT = {mark: re.compile(rf"[^0-9{mark}]") for mark in ".,"}


class Numeral(NamedTuple):
    """A cell's value under each decimal mark that fits it, and its unit."""

    values: dict[str, float]
    unit: str


def parse_numeral(label: str) -> Numeral | None:
    """Read one cell, or return None if it is no number."""
    if label.lower() in ("true", "false"):
        value = float(label.lower() == "true")
        return Numeral({".": value, ",": value}, TRUTH_UNIT)
    text = label.removeprefix("'").translate(_ASCII)
    bracketed = text.startswith("(") and text.endswith(")")  # accountants' minus
    match = _NUMERAL.fullmatch(text[1:-1] if bracketed else text)
    if match is None:
        return None
    signs = "-" * bracketed + "".join(match.group("sign", "inner_sign", "last_sign"))
    unit = (match["currency"] or "") + (match["unit"] or "")
    values = {}
    for mark, pattern in DIGITS.items():
        if len(signs) <= 1 and pattern.fullmatch(match["digits"]):
            digits = _NOT_A_DIGIT[mark].sub("", match["digits"]).replace(",", ".")
            value = float(signs + digits + (match["exponent"] or ""))
            values[mark] = value / 100 if unit == "%" else value
    return Numeral(values, unit) if values else None


def read_numbers(cells: Cells) -> tuple[NDArray[np.float64], str]:
    """Return a column's values and its one unit, or name a cell that does not fit."""
    numerals = []
    for index, label in enumerate(cells.labels):
        if (numeral := parse_numeral(label)) is None:
            raise cells.error(index, "is not a number", "cell")
        numerals.append(numeral)
    units = Counter(numeral.unit for numeral in numerals)
    unit = max(units, key=units.__getitem__, default="")
    mark = _decimal_mark(cells, numerals)
    for index, numeral in enumerate(numerals):
        if numeral.unit != unit:
            others = f"are in {unit!r}" if unit else "have no unit"
            raise cells.error(index, f"is among numbers that {others}", "cell")
        if mark not in numeral.values:
            fault = f"is among numbers whose decimal mark is {mark!r}"
            raise cells.error(index, fault, "cell")
    values = cells.spread([numeral.values[mark] for numeral in numerals])
    return cells.source.without_codes(values), unit


def _decimal_mark(cells: Cells, numerals: list[Numeral]) -> str:
    """Take the mark that most cells demand, if that settles the likes of 1,234."""
    votes = Counter(next(iter(n.values)) for n in numerals if len(n.values) == 1)
    mark = max(votes, key=votes.__getitem__, default=".")
    doubtful = [i for i, n in enumerate(numerals) if len(set(n.values.values())) > 1]
    if doubtful and cells.source.decimal is not None:
        return cells.source.decimal
    # One mistyped 1,5 must not turn every 1.234 into a thousand.
    sure = (
        a for a, n in zip(cells.labels, numerals, strict=True) if len(n.values) == 1
    )
    shown = set(".,").intersection("".join(sure))
    if cells.source.trusts_point and not votes:
        shown.add(".")
    for index in doubtful:
        if shown.isdisjoint(cells.labels[index]):
            low, high = sorted(numerals[index].values.values(), key=abs)
            raise cells.error(index, f"could be {low:g} or {high:g}", "decimal")
    return mark
