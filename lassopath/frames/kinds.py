"""What a column of text was meant to be."""

from __future__ import annotations

import re

from lassopath.frames.cells import Cells
from lassopath.frames.column import Kind
from lassopath.frames.dates import match_date
from lassopath.frames.numerals import parse_numeral

_PADDED = re.compile(r"0[0-9]+")
_FEW_LEVELS = 20
# Quantities in a form that is not read: <0.5, ="12" or pH 7.2; 12:30 or 5 ft 3 in.
_QUALIFIED = re.compile(r"[<>≤≥~≈=]=? ?\"?[-+]?[\d.,]+\D*|\D+ [-+]?\d+[.,]\d+")
_FIGURES = re.compile(r"\W*\d.*")


def kind_of_text(cells: Cells) -> Kind:
    """Classify a column. It counts as numbers or dates even if some cells are not.

    Reading it then names the stray cell, where a factor would have hidden it.
    """
    filled = cells.without_placeholders()
    distinct, rows = len(cells.labels), len(cells.codes)
    many, codes = distinct > _FEW_LEVELS, _is_codes(filled)
    if filled.mostly([bool(match_date(label)) for label in filled.labels]):
        return "date"
    # A column of nothing but the likes of "None" and "-" is a factor.
    if not codes and (filled.labels or not distinct) and _is_numeric(filled):
        return "number"
    if distinct == rows > 2 or (many and distinct > cells.counts().sum() / 2):
        return "identifier"
    if many and codes:
        padded = next(i for i, a in enumerate(filled.labels) if _PADDED.fullmatch(a))
        raise filled.error(padded, "could be a number or a code", "codes")
    if many and cells.mostly([bool(_FIGURES.fullmatch(a)) for a in cells.labels]):
        return "number"
    return "factor"


def _is_codes(cells: Cells) -> bool:
    """Tell whether the labels are digits padded to one width, like postcodes."""
    labels = cells.labels
    return any(map(_PADDED.fullmatch, labels)) and all(
        len(label) == len(labels[0]) and label.isdigit() for label in labels
    )


def _is_numeric(cells: Cells) -> bool:
    numerals = map(parse_numeral, cells.labels)
    units = [None if numeral is None else numeral.unit for numeral in numerals]
    if None not in units and len(set(units)) <= 1:
        return True
    # A few labels such as 1Story, 2Story and SLvl, or <30 and >60, are levels.
    if len(units) <= min(_FEW_LEVELS, len(cells.codes) / 2):
        return cells.mostly([u is not None and not u[:1].isalpha() for u in units])
    pairs = zip(units, cells.labels, strict=True)
    return cells.mostly(
        [u is not None or bool(_QUALIFIED.fullmatch(a)) for u, a in pairs]
    )
