"""A legend inside the axes and off the data, at whatever size the figure is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox, TransformedBbox

from lassopath.inputs.arrays import Floats

_TALLEST = 0.45  # as a share of the axes
_SMALLEST = 5  # font size, in points
_CLEAR = 5  # kept around the legend, in points


def draw_legend(ax: Axes, handles: Sequence[Any] | None = None) -> Legend:
    """Explain `handles`, or all that has a label. Call this once the limits are set."""
    tight: dict[str, Any] = {"handlelength": 1.4, "handletextpad": 0.4}
    legend = ax.legend(handles=handles, fontsize="small", framealpha=1, **tight)
    legend.set_in_layout(False)
    ax.add_artist(_Room(ax, legend)).set_clip_on(False)
    return legend


class _Room(Artist):
    """Runs before the axes are drawn, and stretches them until the legend is clear."""

    zorder = -np.inf

    def __init__(self, ax: Axes, legend: Legend) -> None:
        super().__init__()
        self.ax, self.legend = ax, legend
        self.size = float(legend.texts[0].get_fontsize())
        self.own = self.stretched = ax.get_ylim()
        self.cut: list[Any] = []

    def get_tightbbox(self, renderer: Any = None) -> Bbox | None:
        self.draw(renderer)  # so that a layout engine sees the final ticks
        return self.ax.yaxis.get_tightbbox(renderer, for_layout_only=True)

    def draw(self, renderer: Any) -> None:
        ax, legend = self.ax, self.legend
        while self.cut:
            self.cut.pop().set_clip_box(ax.bbox)
        free = ax.get_ylim() in (self.own, self.stretched)  # else the user has set them
        if free:
            ax.set_ylim(self.own, auto=None)
        if legend is not ax.get_legend() or not legend.get_visible():
            return
        legend.set_loc("upper left")
        clear = 2 * _CLEAR * ax.figure.dpi / 72
        for size in np.linspace(self.size, min(_SMALLEST, self.size), 12):
            for text in legend.texts:
                text.set_fontsize(size)
            width, height = (
                np.add(legend.get_window_extent().size, clear) / ax.bbox.size
            )
            if width <= 1 and height <= _TALLEST:
                break
        points = _points(ax, data := _data(ax))
        places: dict[Any, float] = {}  # how far the data reach towards each
        for side, share in ("left", 0), ("right", 1), ("center", 0.5):
            low, high = _extent(points, share * (1 - width), width)
            places |= {f"upper {side}": high, f"lower {side}": 1 - low}
        place = min(places, key=lambda name: max(places[name], 1 - height))
        legend.set_loc(place)
        if not free:
            return
        if places[place] > 1:  # curves that run off the axes end there, as they did
            self.cut, own = data, Bbox([(0, self.own[0]), (1, self.own[1])])
            for each in data:
                each.set_clip_box(TransformedBbox(own, ax.get_yaxis_transform()))
        if (growth := min(places[place], 1) / max(1 - height, _TALLEST)) > 1:
            start = 0 if "upper" in place else 1 - growth
            ends = [(0, start), (0, start + growth)]
            limits = (ax.transAxes - ax.transData).transform(ends)[:, 1]
            self.stretched = ax.set_ylim(*limits, auto=None)


def _data(ax: Axes) -> list[Any]:
    """Return all that is drawn, except upright guides, which no place could avoid."""
    drawn = *ax.lines, *ax.patches, *ax.collections
    return [each for each in drawn if each.get_transform() != ax.get_xaxis_transform()]


def _points(ax: Axes, data: list[Any]) -> Floats:
    """Return the points of the data as shares of the axes, with NaN between curves."""
    curves = [gap := np.full((1, 2), np.nan)]
    for each in data:
        to_axes = each.get_transform() - ax.transAxes
        for path in each.get_paths() if each in ax.collections else [each.get_path()]:
            curves += [to_axes.transform(path.vertices), gap]
    return np.vstack(curves)


def _extent(points: Floats, left: float, width: float) -> tuple[float, float]:
    """Return the least and the greatest height of the curves in an upright strip."""
    x, y = points.T
    heights = y[(left <= x) & (x <= left + width)]
    for edge in left, left + width:
        k = np.flatnonzero((x[:-1] - edge) * (x[1:] - edge) < 0)
        share = (edge - x[k]) / (x[k + 1] - x[k])
        heights = np.append(heights, y[k] + share * (y[k + 1] - y[k]))
    return np.nanmin(heights, initial=1), np.nanmax(heights, initial=0)
