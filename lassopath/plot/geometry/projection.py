"""The residual as the projection of y on the null polytope."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lassopath.inputs.arrays import Floats, Indices, as_vector
from lassopath.plot.geometry.canvas import Canvas, square
from lassopath.plot.geometry.inputs import as_design, as_positive
from lassopath.plot.geometry.polytope import (
    Face,
    Polytope,
    in_order,
    inradius,
    row_basis,
    touching,
    within,
)
from lassopath.plot.style import FIRST, colour, ink, tint
from lassopath.theory.projection import project_null_polytope

MOST_LABELS = 16


def null_polytope(
    X: Any,
    y: ArrayLike,
    lam: float,
    ax: Axes | None = None,
    *,
    feature_names: Any = None,
) -> Axes:
    """Draw {r: ‖Xᵀr‖∞ ≤ λ}, with y and its projection, which is the residual.

    A face is labelled with the variable that may be active on it, and its sign. The
    faces that the residual touches stand out.

    Parameters
    ----------
    X : array of shape (n, p)
        With one, two or three rows, and at most 200 columns.
    y : array of shape (n,)
    lam : float
        Above 0.
    ax : matplotlib Axes, optional
        With three rows, made with ``projection="3d"``.
    feature_names : list of str, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> ax = lp.plot.null_polytope([[1, 1, 2], [1, -1, 0]], [0.6, 1.2], 1)
    >>> print(ax.get_title())
    Null polytope at λ = 1
    y = (0.6, 1.2), residual = (0.2, 0.8)
    """
    X, names = as_design(X, feature_names, "rows", (1, 2, 3))
    n, lam = len(X), as_positive(lam)
    y = as_vector(y, "y", n)
    residual = project_null_polytope(X, y, lam)
    canvas, polytope = _frame(ax, X / lam, y, y - residual)
    _draw_projection(canvas, y, residual)
    _draw_polytope(canvas, polytope, touching(X / lam, residual), names)
    canvas.cross()
    extent = ", unbounded" if len(row_basis(X)) < n else ""
    given, found = (coordinates(point, canvas.size) for point in (y, residual))
    return canvas.title(
        f"Null polytope at λ = {lam:.4g}{extent}", f"y = {given}, residual = {found}"
    )


def signed_names(signs: Indices, names: Sequence[str]) -> str:
    """Name the variables that have a sign, as in "+age, −bmi"."""
    named = [
        ("+" if signs[j] > 0 else "−") + names[j] for j in signs.nonzero()[0].tolist()
    ]
    return ", ".join(named if len(named) <= 4 else [*named[:3], "…"])


def coordinates(point: Floats, size: float) -> str:
    """Write a point; what is tiny beside the `size` of the picture is rounding."""
    values = [f"{value:.3g}" if abs(value) > 1e-12 * size else "0" for value in point]
    return f"({', '.join(values)})".replace("-", "−")


def _frame(
    ax: Axes | None, columns: Floats, y: Floats, fit: Floats
) -> tuple[Canvas, Polytope]:
    """Show the whole polytope, unless it runs on far beyond y."""
    near = max(abs(y).max(), inradius(columns))
    polytope = within(columns, 8 * near)
    scene, margin = np.vstack([polytope.vertices, y]), 0.14
    if polytope.cut.any():
        reach = (1.1 if len(y) == 3 else 1.6) * near
        polytope, margin = within(columns, reach), 0.0
        scene = (
            np.vstack([polytope.vertices, y]) if len(y) == 3 else square(reach, len(y))
        )
    titles = [f"row {i + FIRST.get()}" for i in range(len(y))]
    canvas = Canvas(ax, scene, titles, margin, across=(fit, 0.55))
    if polytope.cut.any() and len(y) < 3:
        polytope = within(columns, canvas.reach)
    return canvas, polytope


def _draw_projection(canvas: Canvas, y: Floats, residual: Floats) -> None:
    fit = y - residual
    outward = [0, 1] if canvas.dimension == 1 else fit if fit.any() else np.ones(len(y))
    canvas.line([residual, y], color=colour(1), linestyle="--", zorder=5, gid="fit")
    canvas.dots(y, color=ink(), gid="y")
    canvas.dots(residual, color=colour(1), markeredgecolor=ink(), gid="residual")
    canvas.label("y", y, outward, fontsize="medium")
    canvas.label("residual", residual, outward, color=colour(1))
    if np.linalg.norm(fit / canvas.size) > 0.25:
        canvas.label("fit Xb", residual + 0.6 * fit, outward, color=colour(1))


def _draw_polytope(
    canvas: Canvas, polytope: Polytope, tight: Indices, names: Sequence[str]
) -> None:
    if canvas.dimension == 1:
        look: dict[str, Any] = {
            "color": tint(colour(0), 0.4),
            "linewidth": 7,
            "solid_capstyle": "butt",
        }
        canvas.line(polytope.vertices, avoid=False, gid="polytope", **look)
    elif canvas.dimension == 2:
        canvas.fill(
            in_order(polytope.vertices), color=colour(0), alpha=0.14, gid="polytope"
        )
    true_vertices = polytope.vertices[~polytope.cut]
    canvas.dots(
        true_vertices, color=colour(0), markersize=2.5, zorder=4, gid="vertices"
    )
    faces = polytope.faces()
    visible = sum(not canvas.hides(face.normal) for face in faces)
    for face in faces:
        touched = bool(face.signs @ tight > 0)
        _draw_face(canvas, face, touched)
        rivals = np.count_nonzero(tight) if touched else visible
        if rivals <= MOST_LABELS and (touched or not canvas.hides(face.normal)):
            _label_face(canvas, face, touched, names)


def _draw_face(canvas: Canvas, face: Face, touched: bool) -> None:
    shade = colour(1 if touched else 0)
    if len(face.corners) == 1 and canvas.dimension == 2:
        # The constraint only grazes a vertex: show its line, which is no edge.
        along = 0.15 * canvas.size * face.normal[::-1] * [1, -1]
        canvas.line(
            face.corners + np.array([along, -along]), color=shade, linestyle=":"
        )
    else:
        canvas.facet(face.corners, face.normal, shade, bold=touched)


def _label_face(
    canvas: Canvas, face: Face, touched: bool, names: Sequence[str]
) -> None:
    toward: Any = -face.normal if touched else face.normal  # y is on the outer side
    if len(face.corners) > 2:
        toward = None
    elif canvas.dimension == 1:
        toward = [0, -1]
    text, weight = signed_names(face.signs, names), "bold" if touched else "normal"
    canvas.label(text, face.corners.mean(axis=0), toward, fontweight=weight)
