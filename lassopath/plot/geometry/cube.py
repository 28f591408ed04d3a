"""The row space of X cutting the cube, which decides uniqueness for every y."""

from __future__ import annotations

from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lassopath.inputs.arrays import Floats
from lassopath.plot.geometry.canvas import Canvas, square
from lassopath.plot.geometry.inputs import as_design
from lassopath.plot.geometry.polytope import in_order, row_basis, within
from lassopath.plot.geometry.projection import coordinates
from lassopath.plot.style import colour, ink


def row_space(X: Any, ax: Axes | None = None, *, feature_names: Any = None) -> Axes:
    """Draw the row space of X cutting the cube [−1, 1]ᵖ.

    Some y has many solutions exactly when the cut has a point with more than rank X
    entries equal to ±1. Such points are starred.

    Parameters
    ----------
    X : array of shape (n, 2) or (n, 3)
    ax : matplotlib Axes, optional
        With three columns, made with ``projection="3d"``.
    feature_names : list of str, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.plot.row_space([[1, 1]]).get_title().splitlines()
    ['Row space of X, of dimension 1, in the cube', 'some y has many solutions']
    """
    X, names = as_design(X, feature_names, "columns", (2, 3))
    basis = row_basis(X)
    rank, p = basis.shape
    titles = [f"correlation of {name} / λ" if p == 2 else name for name in names]
    across = (np.cross(*basis), 0.75) if (rank, p) == (2, 3) else None
    canvas = Canvas(ax, square(1.0, p), titles, margin=0.25, across=across)
    _draw_cube(canvas, filled=rank == p)
    crowded = _draw_cut(canvas, basis) if 0 < rank < p else False
    if rank == 0:
        canvas.dots(np.zeros(p), color=colour(0), gid="vertices")
    verdict = "some y has many solutions" if crowded else "every y has one solution"
    canvas.cross()
    return canvas.title(f"Row space of X, of dimension {rank}, in the cube", verdict)


def _draw_cube(canvas: Canvas, filled: bool) -> None:
    corners = square(1.0, canvas.dimension)
    for edge in map(np.array, combinations(corners, 2)):
        if np.count_nonzero(edge[0] != edge[1]) == 1:
            sides = np.diag(edge.mean(axis=0))[edge[0] == edge[1]]
            hidden = all(map(canvas.hides, sides))
            shade, zorder = (ink(0.35), 0.8) if hidden else (ink(0.8), 3)
            canvas.line(edge, color=shade, linewidth=1, zorder=zorder, gid="cube")
    if filled and canvas.dimension == 2:
        canvas.fill(in_order(corners), color=colour(0), alpha=0.25)
    elif filled:
        for normal in np.vstack([np.eye(3), -np.eye(3)]):
            side = corners[corners @ normal == 1]
            canvas.fill(in_order(side, normal), color=colour(0), alpha=0.12)


def _draw_cut(canvas: Canvas, basis: Floats) -> bool:
    """Draw the cut, and tell whether it meets a face of too low a dimension."""
    cut = within(basis, reach=2.0)  # in the row space's own coordinates
    points = cut.vertices @ basis
    if len(basis) == 1:
        canvas.line(1.5 * points, color=colour(0), linewidth=0.8, linestyle=":")
        canvas.line(points, color=colour(0), linewidth=2.5)
    else:
        ring = in_order(cut.vertices) @ basis
        canvas.fill(ring, color=colour(0), alpha=0.25)
        canvas.outline(ring, color=colour(0))
    crowded = np.count_nonzero(cut.signs, axis=1) > len(basis)
    canvas.dots(points, color=colour(0), markersize=5, gid="vertices")
    canvas.dots(
        points[crowded], color=colour(1), marker="*", markersize=15, gid="crowded"
    )
    for point in points[crowded] if crowded.any() else points:
        canvas.label(coordinates(point, 1), point, point)
    return bool(crowded.any())
