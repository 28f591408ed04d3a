"""Points, lines and polygons, drawn the same way in one, two and three dimensions."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from lassopath.inputs.arrays import Floats
from lassopath.plot.geometry import view
from lassopath.plot.geometry.callouts import Callouts
from lassopath.plot.style import as_typed, get_axes, ink, tint
from lassopath.text import printable


def square(reach: float, dimension: int = 2) -> Floats:
    """Return the corners of the cube of half-width `reach`."""
    return np.array(list(product([-reach, reach], repeat=dimension)))


class Canvas:
    """Axes with one unit of length in every direction, so that angles are true.

    They show all of `scene`, and a `margin` around it as a share of its size. A line is
    drawn as a thin strip of plane. Space is seen at a cosine to a direction, `across`.

    Limits that are already set, by a neighbouring panel or for an animation, only
    grow; in space, they and the viewpoint stay as they are.
    """

    def __init__(
        self,
        ax: Axes | None,
        scene: Floats,
        titles: Sequence[str],
        margin: float = 0.0,
        across: tuple[Floats, float] | None = None,
    ) -> None:
        self.dimension, self.titles = scene.shape[1], titles
        self.ax: Any = get_axes(ax, "3d" if self.dimension == 3 else None)
        self.callouts = Callouts(self.ax)
        low, high = scene.min(axis=0), scene.max(axis=0)
        self.size = float((high - low).max()) or 1.0
        half = np.maximum((high - low) / 2, 0.3 * self.size) + margin * self.size
        self.low, self.high = (low + high) / 2 - half, (low + high) / 2 + half
        if self.dimension == 3:
            self._frame_space(scene, across)
            return
        if not self.ax.get_autoscalex_on():
            held = np.sort([self.ax.get_xlim(), self.ax.get_ylim()])[: self.dimension]
            self.low = np.minimum(self.low, held[:, 0])
            self.high = np.maximum(self.high, held[:, 1])
            self.size = max(self.size, float(np.ptp(held, axis=1).max()))
        for axis, start, stop, title in zip(
            "xy", self.low, self.high, titles, strict=False
        ):
            getattr(self.ax, f"set_{axis}lim")(start, stop)
            getattr(self.ax, f"set_{axis}label")(printable(title), **as_typed())
        self.ax.set_aspect("equal")
        if self.dimension == 1:
            self.ax.set(ylim=(-0.12 * self.size, 0.12 * self.size), yticks=[])
            self.ax.locator_params(axis="x", nbins=5)

    def _frame_space(self, scene: Floats, across: tuple[Floats, float] | None) -> None:
        view.hide_box(self.ax)
        if not self.ax.get_autoscalex_on():
            self.low, self.high = view.extent(self.ax)
            return
        self.low = scene.min(axis=0) - 0.08 * self.size
        self.high = scene.max(axis=0) + 0.16 * self.size
        view.look_across(self.ax, *across or (np.zeros(3), 0))
        tips = np.diag(self.low), np.diag(self.high)
        view.close_in(self.ax, np.vstack([scene, *tips]))

    @property
    def reach(self) -> float:
        """The half-width of a square about 0 that covers the view."""
        return float(abs(np.append(self.low, self.high)).max())

    def title(self, heading: str, detail: str = "") -> Axes:
        """Say what the picture shows, and return its axes."""
        lines = [printable(line) for line in (heading, detail) if line]
        self.ax.set_title("\n".join(lines), fontsize="medium", **as_typed())
        ax: Axes = self.ax
        return ax

    def line(self, points: Any, avoid: bool = True, **look: Any) -> None:
        """Join points; labels keep off the line if `avoid`."""
        points = self._lift(points)
        self.ax.plot(*points.T, **look)
        if avoid:
            self.callouts.avoid(points)

    def outline(self, corners: Floats, **look: Any) -> None:
        """Join points, and the last to the first."""
        self.line(np.vstack([corners, corners[:1]]), **look)

    def dots(self, points: Any, **look: Any) -> None:
        """Mark a point, or several."""
        points = self._lift(np.atleast_2d(points))
        self.ax.plot(*points.T, **{"marker": "o", "linestyle": "", "zorder": 6, **look})
        self.callouts.obstacles.append(np.repeat(points, 9, axis=0))

    def fill(self, corners: Floats, **look: Any) -> None:
        """Fill a polygon."""
        look = {"linewidth": 0, "zorder": 1, **look}
        if self.dimension == 3:
            self.ax.add_collection(Poly3DCollection([corners], **look), autolim=False)
        else:
            self.ax.add_patch(Polygon(corners, **look))

    def label(self, text: str, at: Floats, toward: Any = None, **look: Any) -> None:
        """Write beside a point, preferably in the direction `toward`."""
        if toward is not None:
            toward = self._lift(np.atleast_2d(toward))[0]
            toward = toward / (abs(toward).max() or 1.0) * self.size / 100
        self.callouts.add(text, self._lift(at[None])[0], toward, **look)

    def cross(self) -> None:
        """Draw the coordinate axes through 0; in space, they carry the titles."""
        for direction, title in zip(np.eye(self.dimension), self.titles, strict=True):
            ends = [self.low * direction, self.high * direction]
            self.line(ends, color=ink(0.35), linewidth=0.6, zorder=0.5)
            if self.dimension == 3:
                self.label(title, ends[1], direction, color=ink(0.6))

    def hides(self, normal: Any) -> bool:
        """Tell whether a face with this outward normal is turned away."""
        return self.dimension == 3 and bool(
            view.eye(self.ax.elev, self.ax.azim) @ normal < 0
        )

    def facet(
        self, corners: Floats, normal: Floats, colour: str, bold: bool = False
    ) -> None:
        """Draw a face of a solid: shaded by its slope, or faint at the back."""
        if self.hides(normal):
            self.outline(
                corners, avoid=False, color=tint(colour, 0.4), linewidth=0.6, zorder=0.8
            )
            return
        self.outline(
            corners, color=colour, linewidth=2 if bold else 1.2, zorder=2 + bold
        )
        if len(corners) > 2:
            light = normal @ view.eye(50, self.ax.azim - 50)
            self.fill(corners, color=colour, alpha=0.3 if bold else 0.26 - 0.16 * light)

    def _lift(self, points: Any) -> Floats:
        array: Floats = np.asarray(points, dtype=float)
        return np.pad(array, [(0, 0), (0, 1)]) if array.shape[1] == 1 else array
