"""Encoding the training rows, and learning what stands in for a gap or a new level."""

from __future__ import annotations

import numpy as np

from lassopath.frames.encoding import AVERAGE, Column, Encoding, Values
from lassopath.frames.source import Source

MISSING_LEVEL = "(missing)"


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
