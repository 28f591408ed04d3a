"""A bundle of lines along the path: a few in colour and named, the rest grey."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from lassopath.inputs.arrays import Floats
from lassopath.plot.style import colours, ink, line_styles


def draw_named(
    ax: Axes,
    x: Floats,
    rows: Floats,
    names: Sequence[str],
    colour_indices: Sequence[int] | None = None,
) -> list[Line2D]:
    """Draw each row in its own colour, by default the next; the first is on top."""
    marker = "o" if len(x) == 1 else None
    indices = range(len(names)) if colour_indices is None else colour_indices
    styles = line_styles(max(indices, default=0) + 1, colours())
    looks = [styles[k] for k in indices]
    return [
        ax.plot(x, row, label=name, marker=marker, zorder=2 + 1 / (2 + k), **look)[0]
        for k, (row, name, look) in enumerate(zip(rows, names, looks, strict=True))
    ]


def draw_grey(ax: Axes, curves: Sequence[Floats]) -> None:
    """Draw curves of shape (points, 2) in the background, fainter if they are many."""
    if curves and len(curves[0]) == 1:  # a path of one knot
        ax.plot(*np.vstack(curves).T, ".", color=ink(0.28), zorder=1.5, gid="others")
        return
    width = float(np.interp(len(curves), [20, 300], [0.9, 0.5]))
    grey = LineCollection(curves, colors=ink(0.28), linewidths=width, zorder=1.5)
    grey.set_gid("others")
    ax.add_collection(grey)
    ax.autoscale_view(scalex=False)


def draw_level(ax: Axes, level: float, **look: Any) -> Line2D:
    """Draw a line across the axes.

    ``axhline`` adds a rounding error to the limits, which swamps data in small units.
    """
    across = ax.get_yaxis_transform()
    ax.add_artist(line := Line2D([0, 1], [level, level], transform=across, **look))
    ax.update_datalim([(0, level)], updatex=False)
    ax.autoscale_view(scalex=False)
    return line
