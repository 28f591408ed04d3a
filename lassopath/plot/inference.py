"""The plots of inference: intervals, frequencies of selection, and thresholds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lassopath.inference.active_set.rule import Selection
from lassopath.inputs.arrays import Floats
from lassopath.plot.labels import name_ends, shortened
from lassopath.plot.lines import draw_grey, draw_level, draw_named
from lassopath.plot.style import colour, get_axes, ink, name_ticks

_REACH = 3  # times the largest estimate: a longer interval is cut, and ends in an arrow
_MOST_NAMES = 40


def plot_intervals(
    ax: Axes | None,
    names: list[str],
    effects: Floats,
    marked: Any,
    meaning: str,
    level: float,
) -> Axes:
    """Draw one interval to a line. The rows of `effects` are lower, estimate, upper."""
    ax = get_axes(ax)
    ax.set_xlabel(f"effect per standard deviation, with its {100 * level:g}% interval")
    places = np.arange(len(names))
    name_ticks(ax.yaxis, places, [shortened(name, names) for name in names])
    if not names:
        ax.text(
            0.5, 0.5, "no variable is selected", ha="center", transform=ax.transAxes
        )
        return ax
    widths = effects[2] - effects[0]
    sizes = np.append(abs(effects[1]), widths.min())
    reach = _REACH * sizes[np.isfinite(sizes)].max(initial=0) or 1
    lower, estimates, upper = effects.clip(-reach, reach)
    ax.axvline(0, color=ink(0.4), linewidth=0.8, zorder=1)
    for shown, tone, face, label in (
        (marked, colour(0), colour(0), meaning),
        (~marked, ink(0.55), ink(0), None),
    ):
        ax.hlines(places[shown], lower[shown], upper[shown], color=tone)
        ax.plot(estimates[shown], places[shown], "o", color=tone, mfc=face, label=label)
        for end, edge, arrow in (lower, -reach, "<"), (upper, reach, ">"):
            cut = shown & (end == edge)
            ax.plot(end[cut], places[cut], arrow, color=tone)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), frameon=False, borderaxespad=0)
    return ax


def plot_frequencies(
    ax: Axes | None, names: Sequence[str], curves: Floats, threshold: float
) -> Axes:
    """Draw a curve for each row, from the empty model on; the first have `names`."""
    ax = get_axes(ax)
    curves = np.pad(curves, [(0, 0), (1, 0)])
    sizes = np.arange(curves.shape[1], dtype=float)
    draw_grey(ax, [np.column_stack([sizes, curve]) for curve in curves[len(names) :]])
    lines = draw_named(ax, sizes, curves[: len(names)], names)
    draw_level(ax, threshold, color=ink(0.7), linestyle="--", linewidth=1)
    ax.annotate(
        f"threshold {threshold:.2f}",
        (0, threshold),
        xytext=(4, 3),
        textcoords="offset points",
        color=ink(0.7),
        fontsize="small",
    )
    ax.set(xlim=(0, sizes[-1]), ylim=(0, 1.05))
    ax.set(xlabel="variables that have entered", ylabel="share of the halves")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    name_ends(ax, lines)
    return ax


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
    _steps(ax, thresholds, two_sided, f"selection threshold, α = {rule.alpha:g}", "-")
    _steps(ax, detection, two_sided, f"detection threshold, η = {eta:g}", "--")
    places, tested = np.arange(count), np.isfinite(thresholds)
    for shown, label, face, edge in (
        (selected, "selected", colour(0), colour(0)),
        (tested & ~selected, "not selected", "none", ink(0.55)),
        (~tested, None if tested.all() else "too few rows to test", ink(0.2), ink(0.2)),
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
    # A level with two rows has so high a threshold that it would flatten the others.
    top = 1.1 * max(abs(estimates).max(), 2 * detection.min(where=tested, initial=10))
    low, high = ax.get_ylim()
    ax.set_ylim(max(low, -top), min(high, top))
    ax.set_ylabel("estimate / standard error")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return ax


def _steps(ax: Axes, heights: Floats, two_sided: bool, label: str, dashes: str) -> None:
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
