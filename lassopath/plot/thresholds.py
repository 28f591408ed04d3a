"""Estimates against the thresholds of a selection rule."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from lassopath.inputs.arrays import Floats
from lassopath.plot.style import colour, get_axes, ink, name_ticks

if TYPE_CHECKING:
    from lassopath.inference.active_set.result import Selection

_MOST_NAMES = 40


def plot_thresholds(
    found: Selection, ax: Axes | None, eta: float, response: int
) -> Axes:
    """Draw one response's estimates, in standard errors so that units do not matter."""
    rule = found.rule
    count = len(rule.feature_names)
    errors = rule.standard_errors * (np.ravel(found.sigma)[response] or 1.0)
    estimates = found.estimates.reshape(count, -1)[:, response] / errors
    thresholds = found.thresholds.reshape(count, -1)[:, response] / errors
    selected = found.selected.reshape(count, -1)[:, response]
    detection = rule.detection_thresholds(eta) / rule.standard_errors
    ax = get_axes(ax)
    two_sided = rule.alternative == "two-sided"
    _bound(ax, thresholds, two_sided, f"selection threshold, α = {rule.alpha:g}", "-")
    _bound(ax, detection, two_sided, f"detection threshold, η = {eta:g}", "--")
    places = np.arange(count)
    for shown, label, face, edge in (
        (selected, "selected", colour(0), colour(0)),
        (~selected, "not selected", "none", ink(0.55)),
    ):
        size = 6 if count <= _MOST_NAMES else 3
        ax.plot(
            places[shown],
            estimates[shown],
            "o",
            label=label,
            ms=size,
            mfc=face,
            mec=edge,
        )
    if count <= _MOST_NAMES:
        name_ticks(ax.xaxis, places, rule.feature_names, rotation=90)
    else:
        ax.set_xlabel("column of X")
    ax.set_ylabel("estimate / standard error")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return ax


def _bound(ax: Axes, heights: Floats, two_sided: bool, label: str, dashes: str) -> None:
    edges = np.arange(len(heights) + 1) - 0.5
    for sign in (1, -1)[: 1 + two_sided]:
        ax.stairs(
            sign * heights,
            edges,
            baseline=None,
            color=colour(1),
            linestyle=dashes,
            label=label if sign > 0 else None,
        )
