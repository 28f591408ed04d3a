"""Encoding the training rows, and learning what stands in for a gap or a new level."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

from lassopath.frames.column import AVERAGE, Column, Values
from lassopath.frames.columns import infer_column, is_row_names
from lassopath.frames.encoding import Encoding
from lassopath.frames.native import as_block, open_frame
from lassopath.frames.source import Source
from lassopath.inputs.arrays import as_vector
from lassopath.text import quote_names

MISSING_LEVEL = "(missing)"


def infer_encoding(native: Any, impute: bool, weights: Any) -> tuple[Values, Encoding]:
    """Decide what each column of a frame is, and build the design matrix."""
    frame, keys = open_frame(native)
    plain = not impute and not any(map(is_row_names, keys))
    if plain and (X := as_block(frame)) is not None:
        return X, Encoding.numeric(keys)
    if weights is not None:
        weights = as_vector(weights, "sample_weight", len(frame))
    source = Source()
    read = [infer_column(n, frame.get_column(key), source) for n, key in keys.items()]
    read = _without_empty(read) if impute else read
    if left_out := [c.name for c, _ in read if c.kind == "identifier"]:
        warnings.warn(
            f"left out of X, since they only identify rows: {quote_names(left_out)}; "
            "a categorical dtype keeps such a column",
            stacklevel=2,
        )
    return encode_training(read, len(frame), weights, impute, source)


def _without_empty(read: list[tuple[Column, Values]]) -> list[tuple[Column, Values]]:
    empty = [column.name for column, values in read if np.isnan(values).all()]
    if empty:
        warnings.warn(f"left out of X, since empty: {quote_names(empty)}", stacklevel=2)
    return [(column, values) for column, values in read if column.name not in empty]


def encode_training(
    read: list[tuple[Column, Values]],
    rows: int,
    weights: Values | None,
    impute: bool,
    source: Source,
) -> tuple[Values, Encoding]:
    """Return the design matrix of the columns that were `read`, and its recipe."""
    encoding = Encoding(tuple(_trained(*each, weights, impute) for each in read))
    values = {column.name: values for column, values in read}
    return encoding.assemble(values, rows, source), encoding


def _trained(
    column: Column, values: Values, weights: Values | None, impute: bool
) -> Column:
    """Record a factor's shares and, to impute, what fills a gap.

    A number is filled with its mean. A factor's gaps are a level of their own; if
    it had none in training, nothing was learnt about them, and they are `AVERAGE`.
    """
    if column.kind == "factor":
        return _trained_factor(column, values, weights, impute)
    if not impute or not (present := ~np.isnan(values)).any():
        return column
    weights = None if weights is None else weights[present]
    mean = np.average(values[present], weights=_usable(weights))
    return column._replace(fill=float(mean))


def _trained_factor(
    column: Column, values: Values, weights: Values | None, impute: bool
) -> Column:
    if (gaps := np.isnan(values)).any():
        if not impute:
            return column
        levels = tuple(dict.fromkeys((*column.levels, MISSING_LEVEL)))
        column = column._replace(levels=levels, fill=levels.index(MISSING_LEVEL))
        values = np.where(gaps, levels.index(MISSING_LEVEL), values)
    elif impute:
        column = column._replace(fill=AVERAGE)
    totals = np.bincount(values.astype(np.intp), _usable(weights), len(column.levels))
    shares = totals[column.coded_levels] / totals.sum()
    return column._replace(shares=tuple(shares.tolist()))


def _usable(weights: Values | None) -> Values | None:
    """Return the weights, or None where they give no mean."""
    return weights if weights is not None and weights.sum() > 0 else None
