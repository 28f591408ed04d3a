"""The levels of a factor: their order, their spellings, and those not seen before."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Sequence

import numpy as np

from lassopath.frames.cells import Cells
from lassopath.frames.column import AVERAGE, Column, Values
from lassopath.text import first_few

# Accents, what joins two words, and a full stop after the last. A sign or a mark beside
# a digit has a meaning.
_INCIDENTAL = re.compile(r"[\u0300-\u036f]|(?<=[^\W\d_])(?:[-_ ]+(?=[^\W\d_])|\.$)")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # to ASCII


def read_factor(cells: Cells, declared: Sequence[str] = ()) -> tuple[Column, Values]:
    """Make a factor of the labels in use; `declared` are a dtype's, in order."""
    rank = {label: index for index, label in enumerate(declared)}

    def order(label: str) -> tuple[int, int, str]:
        return rank.get(label, 0), len(label) if label.isdigit() else 1000, label

    merged = cells.source.merges_spellings
    spellings = _spellings(cells)
    labels = [group[0] for group in spellings] if merged else cells.labels
    if not merged and (alike := [group for group in spellings if len(group) > 1]):
        warnings.warn(
            f"column {cells.name!r} has levels that differ only in spelling: "
            f"{first_few((' and '.join(map(repr, group)) for group in alike), 10)}; "
            f"they stay apart unless you {cells.source.remedies['spellings']}",
            stacklevel=2,
        )
    column = Column(cells.name, "factor", tuple(sorted(labels, key=order)))
    column = column._replace(merged=merged)
    return column, level_indices(cells, column)[0]


def level_indices(cells: Cells, column: Column) -> tuple[Values, dict[str, int]]:
    """Return each row's level, and the count of rows for each level that is new."""
    key = _spelling_key if column.merged else str
    index_of = dict.fromkeys(map(key, column.unused), AVERAGE)
    index_of |= {key(level): index for index, level in enumerate(column.levels)}
    keys = list(map(key, cells.labels))
    counted = zip(cells.labels, keys, cells.counts().tolist(), strict=True)
    new = {label: count for label, k, count in counted if k not in index_of}
    return cells.spread([index_of.get(k, AVERAGE) for k in keys]), new


def _spellings(cells: Cells) -> list[list[str]]:
    """Group the labels that are one word, with the commonest spelling first."""
    groups: dict[str, list[str]] = {}
    for _, label in sorted(zip(np.negative(cells.counts()), cells.labels, strict=True)):
        groups.setdefault(_spelling_key(label), []).append(label)
    return list(groups.values())


def _spelling_key(label: str) -> str:
    plain = label.translate(_FULL_WIDTH).casefold()
    return _INCIDENTAL.sub("", unicodedata.normalize("NFD", plain))
