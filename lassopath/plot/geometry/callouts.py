"""Labels beside points of a drawing, each where it covers the least.

One that ends up far from its point is tied to it by a line.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from mpl_toolkits.mplot3d.proj3d import proj_transform

from lassopath.inputs.arrays import Floats
from lassopath.plot.style import ink, write

_TURNS = np.radians([0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180])
_GAPS = np.array([7, 14, 24, 40, 60])  # from a point to its label, in points
_MARGIN = 2  # kept clear around a label, in points


class Callouts:
    """The labels of one drawing. They are placed afresh whenever its view changes."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.texts: list[Any] = []
        self.wishes: list[tuple[Floats, Floats | None, Floats]] = []
        self.obstacles: list[Floats] = []
        self.view, self.centres = b"", np.empty((0, 2))

    def avoid(self, line: Floats) -> None:
        """Keep labels off a line, given by its corners."""
        steps = np.linspace(0, len(line) - 1, min(40 * len(line), 240))
        along = [np.interp(steps, np.arange(len(line)), values) for values in line.T]
        self.obstacles.append(np.transpose(along))

    def add(self, text: str, at: Floats, toward: Floats | None, **look: Any) -> None:
        """Label a point, if possible on the side `toward`; with None, right on it."""
        look = {
            "ha": "center",
            "va": "center",
            "fontsize": "small",
            "zorder": 9,
            **look,
        }
        leader: dict[str, Any] = {
            "arrowstyle": "-",
            "color": look.get("color", ink()),
            "linewidth": 0.5,
        }
        label = write(
            self.ax, text, (0, 0), annotation_clip=False, arrowprops=leader, **look
        )
        size = np.array(Text.get_window_extent(label).size) * 72 / self.ax.figure.dpi
        label.set_in_layout(False)
        label.xycoords = partial(self._anchor, at)
        label.anncoords = partial(self._transform, len(self.texts))
        self.texts.append(label)
        self.wishes.append((at, toward, size + 2 * _MARGIN))

    def _anchor(self, at: Floats, renderer: Any) -> Affine2D:
        return Affine2D().translate(*self._pixels(at[None])[0])

    def _transform(self, index: int, renderer: Any) -> Affine2D:
        point = renderer.points_to_pixels(1)
        anchors = self._pixels(np.array([at for at, _, _ in self.wishes]))
        view = np.append(anchors, [point, *self.ax.bbox.bounds]).tobytes()
        if view != self.view:
            self.view, self.centres = view, self._arrange(anchors, point)
        return Affine2D().translate(*self.centres[index])

    def _pixels(self, points: Floats) -> Floats:
        if points.shape[1] == 3:
            projection = self.ax.get_proj()  # type: ignore[attr-defined]
            points = np.transpose(proj_transform(*points.T, projection)[:2])
        return self.ax.transData.transform(points)

    def _arrange(self, anchors: Floats, point: float) -> Floats:
        """Give each label in turn the cheapest of the places around its anchor."""
        marks = np.vstack([anchors[:0], *map(self._pixels, self.obstacles)])
        halves = np.array([size for _, _, size in self.wishes]) * point / 2
        low, high = self.ax.bbox.get_points()
        centres = np.empty((len(anchors), 2))
        for k, (at, toward, _) in enumerate(self.wishes):
            ahead = None
            if toward is not None:
                ahead = self._pixels((at + toward)[None])[0] - anchors[k]
            half = halves[k]
            offsets, cost = _places(ahead, half, point)
            places = anchors[k] + offsets
            on_marks = _count_near(places, marks, half)
            on_labels = _count_near(places, centres[:k], half + halves[:k])
            outside = ((places - half < low) | (places + half > high)).any(axis=1)
            cost += 2 * np.sqrt(on_marks) + 50 * outside + 1000 * on_labels
            centres[k] = places[cost.argmin()]
            gap = np.hypot(*np.maximum(abs(centres[k] - anchors[k]) - half, 0))
            self.texts[k].arrow_patch.set_visible(gap > _GAPS[0] * point)
        return centres


def _count_near(places: Floats, points: Floats, reach: Floats) -> Any:
    """Count, for each place, the points that are within `reach` along both axes."""
    return (abs(places[:, None] - points) < reach).all(axis=2).sum(axis=1)


def _places(ahead: Floats | None, half: Floats, point: float) -> tuple[Floats, Floats]:
    """Return the offsets that a label may take, and how much each is disliked."""
    turns, gaps = (grid.ravel() for grid in np.meshgrid(_TURNS, _GAPS))
    angles = turns + (np.pi / 2 if ahead is None else np.arctan2(ahead[1], ahead[0]))
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    to_edge = 1 / (abs(rays) / half).max(axis=1)
    offsets = rays * (to_edge + (gaps - _MARGIN) * point)[:, None]
    cost = abs(turns) + gaps / 3
    if ahead is None:
        return np.vstack([[0, 0], offsets]), np.append(-6, cost)
    return offsets, cost
