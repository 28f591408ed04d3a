"""The recipe that turns the columns of a table into a design matrix."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lassopath.frames.column import AVERAGE, Column
from lassopath.frames.column import Values as Values
from lassopath.frames.source import Source
from lassopath.inputs.arrays import check_choice
from lassopath.text import quote_names

# Indicators are dense, so a factor's size is checked before they are allocated.
_MAX_INDICATOR_BYTES = 4 * 2**30


@dataclass(frozen=True, repr=False)
class Encoding:
    """How a table's columns became predictors, so that new rows get the same.

    Attributes
    ----------
    columns : tuple of Column
        Each column's `name`, `kind`, `levels`, `unit` and `fill`, and a factor's
        `shares`, `unused` levels and whether its spellings were `merged`.
    target : str or None
    lam : float or None
        The column that ``lassopath fit`` modelled, and the λ that it chose.
    missing, decimal, day_first, no_header
        What it was told about the file's conventions, if anything.
    """

    columns: tuple[Column, ...]
    target: str | None = None
    lam: float | None = None
    missing: tuple[str, ...] | None = None
    decimal: str | None = None
    day_first: bool | None = None
    no_header: bool | None = None

    @classmethod
    def numeric(cls, names: Iterable[str]) -> Encoding:
        """Describe named columns that are numbers already."""
        return cls(tuple(map(Column, names)))

    @classmethod
    def from_json(cls, text: str) -> Encoding:
        """Restore what `to_json` wrote."""
        try:
            saved = json.loads(text)
            columns = (Column(**_with_tuples(column)) for column in saved["columns"])
            saved["columns"] = tuple(columns)
            return cls(**_with_tuples(saved))
        except (AttributeError, KeyError, TypeError) as error:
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
        """The columns that give predictors."""
        return [column for column in self.columns if column.kind != "identifier"]

    def spans(self) -> Iterator[tuple[Column, slice]]:
        """Yield each column, with the place of its predictors in X."""
        stop = 0
        for column in self.columns:
            start, stop = stop, stop + len(column.names)
            yield column, slice(start, stop)

    def behind(
        self, predictors: ArrayLike | None, is_present: Callable[[str], object]
    ) -> list[Column]:
        """Return the columns that some predictors, or all, need; name any absent."""
        columns = used = self.used
        if predictors is not None:
            owners = np.repeat(range(len(used)), [len(c.names) for c in used])
            places = np.unique(owners[np.asarray(predictors, np.intp)])
            columns = [used[k] for k in places]
        # Columns that are only numbered all move up if one is left out.
        required = used if all(c.name.isdecimal() for c in used) else columns
        if absent := quote_names(c.name for c in required if not is_present(c.name)):
            raise ValueError(f"the new rows lack columns of the fit: {absent}")
        return columns

    def with_shares(self, means: Values | None) -> Encoding:
        """Complete an encoding of format version 1 from its predictors' `means`."""
        imputes = any(column.fill is not None for column in self.columns)
        columns = []
        for column, span in self.spans():
            if column.kind == "factor" and not column.shares and means is not None:
                fill = AVERAGE if imputes and column.fill is None else column.fill
                shares = tuple(means[span].tolist())
                column = column._replace(shares=shares, fill=fill)
            columns.append(column)
        return replace(self, columns=tuple(columns))

    def apply(
        self, frame: Any, unseen: str = "error", needed: ArrayLike | None = None
    ) -> NDArray[np.float64]:
        """Encode new rows, finding each column by its name.

        Parameters
        ----------
        frame : data frame
        unseen : {"error", "average"}
            "average" gives a new level the training mean of its factor's indicators.
        needed : array of int, optional
            The predictors that matter. A column that gives none of them is not read,
            and its predictors are zero.
        """
        from lassopath.frames.native import as_block, open_frame  # loads narwhals
        from lassopath.frames.new_rows import read_new_rows

        check_unseen(unseen)
        frame, keys = open_frame(frame)
        source = Source(self.decimal, self.day_first, frozenset(self.missing or ()))
        used, columns = self.used, self.behind(needed, keys.__contains__)
        plain = all(c.kind == "number" and c.name in keys for c in used)
        if used and plain and not source.codes:
            position = {name: index for index, name in enumerate(keys)}
            if (X := as_block(frame[:, [position[c.name] for c in used]])) is not None:
                return X
        values, _, _ = read_new_rows(
            columns, lambda name: frame.get_column(keys[name]), source, unseen
        )
        return self.assemble(values, len(frame), source)

    def assemble(
        self, values: Mapping[str, Values], rows: int, source: Source
    ) -> NDArray[np.float64]:
        """Lay out the values, by column, as a design matrix; zero if none are given."""
        self._check_layout(rows, source)
        X = np.zeros((rows, len(self.names)), order="F")
        for column, span in self.spans():
            if column.kind != "identifier" and column.name in values:
                _write_predictors(column, values[column.name], X[:, span], source)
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


def _with_tuples(saved: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in saved.items()}


def _write_predictors(
    column: Column, values: Values, block: NDArray[np.float64], source: Source
) -> None:
    if column.fill is not None:
        values = np.where(np.isnan(values), column.fill, values)
    check_finite(column.name, values, source)
    if column.kind != "factor":
        block[:, 0] = values
        return
    for indicator, level in zip(block.T, column.coded_levels, strict=True):
        indicator[:] = values == level
    if (averaged := values == AVERAGE).any():
        if not column.shares:
            fault = "a path that release 0.1 saved with no intercept has no means"
            raise source.error(column.name, int(averaged.argmax()), f"{fault}; refit")
        block[averaged] = column.shares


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


def check_unseen(unseen: str) -> None:
    """Validate the option `unseen`."""
    check_choice(unseen, "unseen", ("error", "average"))
