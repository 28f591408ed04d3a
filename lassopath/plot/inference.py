"""Intervals for coefficients, and how often variables are selected."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lassopath.inputs.arrays import Floats
from lassopath.plot.labels import name_ends, shortened
from lassopath.plot.lines import draw_grey, draw_level, draw_named
from lassopath.plot.style import colour, get_axes, ink, name_ticks

_REACH = 3  # times the largest estimate: a longer interval is cut, and ends in an arrow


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
    known = np.isfinite(effects[1])
    widths = (effects[2] - effects[0])[known]
    reach = (
        _REACH * max(abs(effects[1, known]).max(), widths.min()) if known.any() else 1
    )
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
