"""Numbers as people type them: ``1,234.5``, ``1 234,5``, ``$12``, ``(7)``, ``3 kg``."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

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


def decimal_marks(
    numerals: Mapping[str, Numeral], trusts_point: bool
) -> tuple[list[str], list[str]]:
    """Return the marks that cells demand, the commonest first, and the cells in doubt.

    One mistyped 1,5 must not turn every 1.234 into a thousand. So such a cell stays in
    doubt unless one that can be read in only one way has the same punctuation.
    """
    sure = {a: next(iter(n.values)) for a, n in numerals.items() if len(n.values) == 1}
    doubtful = [a for a, n in numerals.items() if len(set(n.values.values())) > 1]
    if trusts_point and not sure and "." in "".join(doubtful):
        sure = {"0.5": "."}
    shown = set(".,").intersection("".join(sure))
    marks = [mark for mark, _ in Counter(sure.values()).most_common()]
    return marks, [label for label in doubtful if shown.isdisjoint(label)]
