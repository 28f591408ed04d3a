"""Which variables enter first on half of the rows, whatever the columns' order."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.inputs.arrays import Floats, Indices
from lassopath.inputs.options import Limits
from lassopath.path.knots import Knots
from lassopath.theory.scaled import ScaledProblem

_SAME = 1e-9  # the distance within which two unit columns are duplicates


class Entries(NamedTuple):
    """Columns that entered, the size of the model by then, and the credit of each."""

    columns: Indices
    sizes: Indices
    credits: Floats


def first_duplicates(scaled: ScaledProblem, candidates: Indices) -> Indices:
    """Return for each candidate the first one that is a multiple of it."""
    probes = np.random.default_rng(0).standard_normal((scaled.n, 2))
    marks = _marks(scaled.correlate(probes), scaled.norms, scaled)[candidates]
    order = np.argsort(marks.real, kind="stable")
    starts = np.r_[True, abs(np.diff(marks[order])) > _SAME]
    firsts = np.minimum.reduceat(order, np.flatnonzero(starts))
    return np.asarray(candidates[firsts[starts.cumsum() - 1][order.argsort()]])


def first_entries(
    scaled: ScaledProblem, count: int, rows: Indices, stop: Any
) -> Entries:
    """Return the first `count` penalised columns to enter on some rows."""
    X, y, options = scaled.source[:3]
    free = scaled.weights == 0
    limits = Limits(max_active=count + int(free.sum()))
    path = solve(Problem(X[rows], y[rows], options), limits, check=stop)
    columns, sizes = _in_order(path.knots, free)
    early = sizes <= count
    entries = Entries(columns[early], sizes[early], np.ones(np.count_nonzero(early)))
    if not path.knots.left_out.any():
        return entries
    return _shared(entries, scaled, rows, path.column_norms / scaled.scales)


def _shared(
    entries: Entries, scaled: ScaledProblem, rows: Indices, norms: Floats
) -> Entries:
    """Share each credit among the columns that are duplicates on these rows alone."""
    probes = np.zeros((scaled.n, 2))
    probes[rows] = np.random.default_rng(0).standard_normal((len(rows), 2))
    probes[rows] -= scaled.options.fit_intercept * probes[rows].mean(axis=0)
    marks = _marks(scaled.correlate(probes), norms, scaled)
    entered = marks[entries.columns]
    entry, twin = np.nonzero(abs(entered.real[:, None] - marks.real) < _SAME)
    same = abs(entered[entry] - marks[twin]) < _SAME
    entry, twin = entry[same], twin[same]
    return Entries(twin, entries.sizes[entry], 1 / np.bincount(entry)[entry])


def _in_order(knots: Knots, free: Any) -> tuple[Indices, Indices]:
    """Return each column that enters, and how many had entered by the same knot."""
    columns, places = np.unique(knots.features, return_index=True)
    columns, places = columns[~free[columns]], places[~free[columns]]
    at = np.searchsorted(knots.starts, places, side="right")
    return columns.astype(np.intp), np.searchsorted(np.sort(at), at, side="right")


def _marks(products: Floats, norms: Floats, scaled: ScaledProblem) -> Any:
    """Turn products with two random vectors into a number that only duplicates share.

    A duplicate with another penalty does not tie, so the weight is part of the mark.
    """
    marks = (products[:, 0] + 1j * products[:, 1]) / np.where(norms > 0, norms, np.inf)
    return marks * np.sign(marks.real) + np.log(np.clip(scaled.weights, 1e-300, 1e300))
