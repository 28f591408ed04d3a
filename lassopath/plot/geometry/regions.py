"""The plane of y, divided by the signs of the solution."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from lassopath.inputs.arrays import Floats, Indices
from lassopath.plot.geometry.canvas import Canvas, square
from lassopath.plot.geometry.inputs import as_design, as_positive
from lassopath.plot.geometry.polytope import Polytope, in_order, inradius, unit, within
from lassopath.plot.geometry.projection import MOST_LABELS, signed_names
from lassopath.plot.style import FIRST, colour, ink, tint

_SHORT = 4  # a pattern of up to this many signs is written in full


def sign_regions(
    X: Any, lam: float, ax: Axes | None = None, *, feature_names: Any = None
) -> Axes:
    """Divide the plane of y by the signs of the solution.

    In a hatched region there are many solutions; its label gives the signs that they
    can have.

    Parameters
    ----------
    X : array of shape (2, p)
        With at most 200 columns.
    lam : float
        Above 0.
    ax : matplotlib Axes, optional
    feature_names : list of str, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> len(lp.plot.sign_regions([[1, 0], [0, 1]], 1).patches)
    9
    """
    X, names = as_design(X, feature_names, "rows", (2,))
    lam = as_positive(lam)
    near = inradius(X / lam)
    whole = within(X / lam, 8 * near)
    farthest = abs(whole.vertices[~whole.cut]).max(initial=near)
    titles = [f"y, row {i + FIRST.get()}" for i in (0, 1)]
    canvas = Canvas(ax, square(3 * farthest), titles)
    reach = canvas.reach
    # A projection is no longer than y, so no part beyond 2·reach matters.
    regions = list(_regions(within(X / lam, 2 * reach), reach))
    for corners, signs, rank in regions:
        shade = tint(colour(rank - 1), 0.2) if rank else ink(0.05)
        hatch = "//" if np.count_nonzero(signs) > rank else None
        canvas.fill(
            corners, facecolor=shade, edgecolor=ink(0.4), linewidth=0.7, hatch=hatch
        )
        if len(regions) <= 2 * MOST_LABELS + 1:
            backing = {"facecolor": shade, "linewidth": 0, "pad": 2} if hatch else None
            middle = _centroid(corners / reach) * reach
            canvas.label(_pattern(signs, names), middle, bbox=backing)
    subject = f"({', '.join(names)})" if len(names) <= _SHORT else "the solution"
    crowded = any(np.count_nonzero(signs) > rank for _, signs, rank in regions)
    key = "hatched: many solutions" if crowded else ""
    return canvas.title(f"Signs of {subject} at λ = {lam:.4g}", key)


def _regions(polytope: Polytope, reach: float) -> Iterator[tuple[Floats, Indices, int]]:
    """Yield each region in view, its signs, and the rank of its columns.

    The y that project on a face are the face plus the cone of its normals.
    """
    far = 10 * reach
    edges = [face for face in polytope.faces() if len(face.corners) == 2]
    regions = [(polytope.vertices, np.zeros(polytope.signs.shape[1], np.intp), 0)]
    for corners, signs, normal in edges:
        regions.append((np.vstack([corners, corners + far * normal]), signs, 1))
    for k in np.flatnonzero(~polytope.cut):
        signs = polytope.signs[k]
        rays = [edge.normal for edge in edges if edge.signs @ signs > 0]
        cone = np.array([np.zeros(2), *rays, unit(np.sum(rays, axis=0))])
        regions.append((polytope.vertices[k] + far * cone, signs, 2))
    for corners, signs, rank in regions:
        ring = in_order(corners) / reach
        seen = Path(np.vstack([ring, ring[:1]]), closed=True).clip_to_bbox(
            Bbox([[-1, -1], [1, 1]])
        )
        if len(seen) > 3:
            yield np.asarray(seen.vertices)[:-1] * reach, signs, rank


def _centroid(corners: Floats) -> Floats:
    following = np.roll(corners, -1, axis=0)
    areas = corners[:, 0] * following[:, 1] - corners[:, 1] * following[:, 0]
    if not areas.sum():
        return np.asarray(corners[0])
    return np.asarray(areas @ (corners + following) / (3 * areas.sum()))


def _pattern(signs: Indices, names: Sequence[str]) -> str:
    if len(signs) <= _SHORT:
        return f"({', '.join('0+−'[sign] for sign in signs)})"
    return signed_names(signs, names) or "0"
