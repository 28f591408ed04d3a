"""A column seen as text: its distinct labels, and which one each row holds."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from lassopath.frames.source import Source

# Among numbers or dates these mark a gap. In a factor they can be real levels.
PLACEHOLDERS = frozenset(
    {"na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "?", ".", "-", "--", "–", "—"}
)
_SPACING = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\ufeff]+")


def label_of(value: object) -> str:
    """Spell a value so that 2, 2.0 and " 2" are one label."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value)
    if " " in text or not text.isprintable():
        text = _SPACING.sub(" ", text).strip()
    return unicodedata.normalize("NFC", text)


@dataclass(frozen=True)
class Cells:
    """A column's labels, so that each is interpreted once however often it occurs."""

    name: str
    labels: list[str]
    codes: NDArray[np.intp]  # an index into labels, or -1 where the value is missing
    source: Source

    @classmethod
    def of(cls, name: str, series: nw.Series[Any], source: Source) -> Cells:
        """Collect the labels of a series, in order of first appearance."""
        try:
            distinct, codes = _factorize(series)
        except (TypeError, NotImplementedError):
            raise TypeError(f"column {name!r} is not numbers, dates or text") from None
        labels = [label_of(value) if value == value else "" for value in distinct]
        return cls(name, labels, codes, source)._without(source.missing.__contains__)

    def without_placeholders(self) -> Cells:
        """Count as missing the marks that people put where a number is lacking."""
        return self._without(lambda label: label.lower() in PLACEHOLDERS)

    def _without(self, is_missing: Callable[[str], bool]) -> Cells:
        kept: dict[str, int] = {}
        recoded = [
            kept.setdefault(label, len(kept)) if label and not is_missing(label) else -1
            for label in self.labels
        ]
        codes = np.array([*recoded, -1], dtype=np.intp)[self.codes]
        return Cells(self.name, list(kept), codes, self.source)

    def counts(self) -> NDArray[np.intp]:
        """Count the rows that hold each label."""
        return np.bincount(self.codes + 1, minlength=len(self.labels) + 1)[1:]

    def mostly(self, holds: Sequence[bool]) -> bool:
        """Tell whether something holds for half of the labels, or of the rows."""
        counts, mask = self.counts(), np.array(holds, dtype=bool)
        share = max(mask.mean(), counts[mask].sum() / counts.sum()) if any(holds) else 0
        return bool(share >= 0.5)

    def spread(self, values: Sequence[float]) -> NDArray[np.float64]:
        """Give each row the value of its label, and NaN where it is missing."""
        return np.array([*values, np.nan], dtype=np.float64)[self.codes]

    def error(self, index: int, fault: str, remedy: str = "") -> ValueError:
        """Build the error for the first row that holds ``labels[index]``."""
        row = int(np.argmax(self.codes == index))
        cell = repr(self.labels[index][:60])
        return self.source.error(self.name, row, f"{cell} {fault}", remedy)


def _factorize(series: nw.Series[Any]) -> tuple[list[Any], NDArray[np.intp]]:
    if series.implementation.is_pandas():  # its columns can mix Python objects
        codes, values = series.to_native().factorize()
        return values.tolist(), codes
    if series.dtype in (nw.Categorical, nw.Enum):
        series = series.cast(nw.String)
    if series.implementation.is_pyarrow() and series.dtype == nw.String:  # in one pass
        encoded = series.to_native().dictionary_encode().combine_chunks()
        return encoded.dictionary.to_pylist(), encoded.indices.fill_null(-1).to_numpy()
    distinct = series.drop_nulls().unique(maintain_order=True).to_list()
    if not distinct:
        return [], np.full(len(series), -1)
    indices = range(len(distinct))
    coded = series.replace_strict(distinct, indices, default=-1, return_dtype=nw.Int64)
    return distinct, coded.to_numpy()
