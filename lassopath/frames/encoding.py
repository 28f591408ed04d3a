"""The recipe that turns the columns of a table into a design matrix."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lassopath.frames.source import Source

# Indicators are dense, so a factor's size is checked before they are allocated.
_MAX_INDICATOR_BYTES = 4 * 2**30

Kind = Literal["number", "date", "factor", "identifier"]
Values = NDArray[np.float64]  # numbers, days or indices of levels; NaN where missing


class Column(NamedTuple):
    """How one column of a table becomes predictors."""

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    unit: str = ""
    fill: float | None = None  # what takes the place of a missing value

    @property
    def coded_levels(self) -> range:
        """The levels with an indicator: the second of two, and otherwise all."""
        return range(int(len(self.levels) == 2), len(self.levels))

    @property
    def names(self) -> list[str]:
        """The names of the predictors."""
        if self.kind in ("number", "date"):
            return [self.name]
        return [f"{self.name}={self.levels[index]}" for index in self.coded_levels]


@dataclass(frozen=True, repr=False)
class Encoding:
    """How a table's columns became predictors, so that new rows get the same.

    Attributes
    ----------
    columns : tuple of Column
        Each column's `name`, `kind`, `levels`, `unit` and `fill`.
    target : str or None
    lam : float or None
        The column that ``lassopath fit`` modelled, and the λ that it chose.
    missing, decimal, day_first
        What it was told about missing values, the decimal mark and dates, if anything.
    """

    columns: tuple[Column, ...]
    target: str | None = None
    lam: float | None = None
    missing: tuple[str, ...] | None = None
    decimal: str | None = None
    day_first: bool | None = None

    @classmethod
    def numeric(cls, names: Iterable[str]) -> Encoding:
        """Describe named columns that are numbers already."""
        return cls(tuple(map(Column, names)))

    @classmethod
    def from_json(cls, text: str) -> Encoding:
        """Restore what `to_json` wrote."""
        try:
            saved = json.loads(text)
            columns = (Column(**column) for column in saved["columns"])
            saved["columns"] = tuple(
                c._replace(levels=tuple(c.levels)) for c in columns
            )
            if saved.get("missing") is not None:
                saved["missing"] = tuple(saved["missing"])
            return cls(**saved)
        except (KeyError, TypeError) as error:
            raise ValueError(f"not an encoding of columns: {error}") from None

    def to_json(self) -> str:
        """Write the encoding as text, leaving out columns' default fields."""
        defaults = Column._field_defaults
        columns = [
            {
                key: value
                for key, value in c._asdict().items()
                if value != defaults.get(key)
            }
            for c in self.columns
        ]
        saved = {field.name: getattr(self, field.name) for field in fields(self)}
        return json.dumps(saved | {"columns": columns})

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the predictors, such as ``Division=W``."""
        return tuple(name for column in self.columns for name in column.names)

    @property
    def used(self) -> list[Column]:
        """The columns that new rows must have."""
        return [column for column in self.columns if column.kind != "identifier"]

    def apply(self, frame: Any) -> NDArray[np.float64]:
        """Encode new rows, finding each column by its name."""
        from lassopath.frames.encoder import apply_encoding  # loads narwhals

        return apply_encoding(self, frame)

    def assemble(
        self, values: Iterable[Values], rows: int, source: Source
    ) -> NDArray[np.float64]:
        """Lay out the values of the `used` columns as a design matrix."""
        self._check_layout(rows, source)
        X = np.empty((rows, len(self.names)), order="F")
        predictors = iter(X.T)
        for column, read in zip(self.used, values, strict=True):
            if column.fill is not None:
                read = np.where(np.isnan(read), column.fill, read)
            check_finite(column.name, read, source)
            if column.kind != "factor":
                next(predictors)[:] = read
            for level in column.coded_levels:
                next(predictors)[:] = read == level
        return X

    def _check_layout(self, rows: int, source: Source) -> None:
        for name, count in Counter(self.names).items():
            if count > 1:
                raise ValueError(f"{count} predictors would be named {name!r}")
        for column in self.columns:
            size = 8 * rows * len(column.coded_levels)
            if size > _MAX_INDICATOR_BYTES:
                raise ValueError(
                    f"column {column.name!r} has {len(column.levels)} levels, whose "
                    f"indicators need {size / 2**30:.1f} GiB (the limit is "
                    f"{_MAX_INDICATOR_BYTES // 2**30}); {source.remedies['size']}"
                )

    def __repr__(self) -> str:
        kinds = Counter(column.kind for column in self.columns)
        counts = ", ".join(f"{kind}: {count}" for kind, count in kinds.items())
        return f"<Encoding of {len(self.names)} predictors ({counts})>"


def check_finite(
    name: str, values: Values, source: Source, remedy: str = "missing"
) -> None:
    """Name the first value of a column that is missing or infinite."""
    finite = np.isfinite(values)
    if not finite.all():
        row = int(np.argmin(finite))
        if np.isnan(values[row]):
            raise source.error(name, row, "the value is missing (NaN)", remedy)
        raise source.error(name, row, f"the value {values[row]} is not finite")
