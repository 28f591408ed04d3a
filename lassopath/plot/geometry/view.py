"""Choosing where to stand, and how close, before a drawing in space."""

from __future__ import annotations

from typing import Any

import numpy as np
from mpl_toolkits.mplot3d.proj3d import proj_transform

from lassopath.inputs.arrays import Floats
from lassopath.plot.geometry.polytope import unit

# (elevation, azimuth), all oblique, so that no axis or diagonal hides behind another.
_VIEWS = [
    (elevation, quarter + turn)
    for elevation in (18, 28, -18)
    for quarter in (-90, 0, 90, 180)
    for turn in (30, 20, 60, 70)
]
_FILL = 0.84  # the share of the axes that the drawing spans


def eye(elevation: float, azimuth: float) -> Floats:
    """Return the direction of the viewer, from angles in degrees."""
    tilt, turn = np.radians([elevation, azimuth])
    return np.append(
        np.cos(tilt) * np.array([np.cos(turn), np.sin(turn)]), np.sin(tilt)
    )


def look_across(ax: Any, direction: Floats, cosine: float) -> None:
    """Turn until the viewer is at about this cosine to a direction."""
    ahead = unit(direction) if direction.any() else direction
    ax.view_init(
        *min(_VIEWS, key=lambda view: abs(eye(*view) @ ahead - cosine) // 0.15)
    )


def hide_box(ax: Any) -> None:
    """Show the drawing alone, without perspective, in the order of its z-orders."""
    ax.set_axis_off()
    ax.set_proj_type("ortho")
    ax.set_box_aspect((1, 1, 1))
    ax.computed_zorder = False


def close_in(ax: Any, points: Floats) -> None:
    """Centre and zoom until the points fill the axes."""
    screen = np.array([eye(0, ax.azim + 90), eye(ax.elev + 90, ax.azim)])
    seen = points @ screen.T
    centre = (seen.min(axis=0) + seen.max(axis=0)) / 2 @ screen
    half = abs(points - centre).max()
    _set_cube(ax, centre, half)
    span = np.ptp(proj_transform(*points.T, ax.get_proj())[:2], axis=1).max()
    _set_cube(ax, centre, half * span / (_FILL * ax.viewLim.width))


def extent(ax: Any) -> tuple[Floats, Floats]:
    """Return how far each coordinate axis can run, either way, and stay in view."""
    low, high = np.transpose([ax.get_xlim(), ax.get_ylim(), ax.get_zlim()])
    return np.minimum(low, 0), np.maximum(high, 0)


def _set_cube(ax: Any, centre: Floats, half: float) -> None:
    for axis, middle in zip("xyz", centre, strict=True):
        getattr(ax, f"set_{axis}lim")(middle - half, middle + half)
