"""The ℓ1 ball touching a contour of the loss."""

from __future__ import annotations

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lassopath.engine.solve import lasso_path
from lassopath.inputs.arrays import Floats, as_number, as_vector
from lassopath.plot.geometry.canvas import Canvas
from lassopath.plot.geometry.inputs import as_design
from lassopath.plot.geometry.polytope import in_order, row_basis
from lassopath.plot.geometry.projection import coordinates
from lassopath.plot.style import colour, ink, tint


class _Loss(NamedTuple):
    """The loss, less its least value, is ½‖gains · axes(b − centre)‖²."""

    centre: Floats
    gains: Floats
    axes: Floats

    def radius(self, coef: Floats) -> float:
        return float(np.hypot.reduce(self.gains * (self.axes @ (coef - self.centre))))

    def ring(self, radius: float, reach: float) -> Floats:
        """Return a contour in the plane of the first two axes, cut to `reach` if long.

        It is an ellipse, or two lines where the second gain is 0.
        """
        angles = np.linspace(0, 2 * np.pi, 361)
        along, left = self._slices(1, radius, reach, np.sin(angles))
        across = np.copysign(left, np.cos(angles)) / self.gains[0]
        ring: Floats = self.centre + np.column_stack([across, along]) @ self.axes[:2]
        return ring

    def surface(self, radius: float, reach: float) -> Floats:
        """Return a contour in space, as a stack of rings along the third axis."""
        shares = np.cos(np.linspace(0, np.pi, 25))
        shifts, radii = self._slices(2, radius, reach, shares)
        rings = np.array([self.ring(left, reach) for left in radii])
        return np.asarray(rings + shifts[:, None, None] * self.axes[2])

    def _slices(
        self, axis: int, radius: float, reach: float, shares: Floats
    ) -> tuple[Floats, Floats]:
        """Return steps along an axis, and the radius that each leaves to the others."""
        gain = self.gains[axis]
        extent = radius / gain if 3 * gain * reach > radius else reach
        used = gain * extent / radius if radius else 0.0
        left = np.sqrt(np.maximum(1 - (used * shares) ** 2, 0))
        return extent * shares, radius * left


def l1_ball(
    X: Any,
    y: ArrayLike,
    lam: float,
    ax: Axes | None = None,
    *,
    feature_names: Any = None,
) -> Axes:
    """Draw the ℓ1 ball, the loss contour that touches it at the solution, and the path.

    Parameters
    ----------
    X : array of shape (n, 2) or (n, 3)
    y : array of shape (n,)
    lam : float
    ax : matplotlib Axes, optional
        With three columns, made with ``projection="3d"``.
    feature_names : list of str, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> ax = lp.plot.l1_ball([[1, 0], [0, 1]], [3, 1], 2)
    >>> ax.get_title().splitlines()[1]
    'at λ = 2 they touch at (1, 0)'
    """
    X, names = as_design(X, feature_names, "columns", (2, 3))
    y, lam, p = as_vector(y, "y", len(X)), as_number(lam, "lam"), X.shape[1]
    path = lasso_path(X, y)
    coef, route = path.coef(lam), path.coefs.T
    tips = abs(coef).sum() * np.vstack([np.eye(p), -np.eye(p)])
    _, gains, axes = np.linalg.svd(np.linalg.qr(X, mode="r"))
    loss = _Loss(route[-1], np.pad(gains, (0, p - len(gains))), axes)

    scene = np.vstack([tips, route])
    reach = 1.2 * (abs(scene).max() or 1.0)
    radius = loss.radius(coef)
    if not radius:
        contour = route[None, -1:]
    elif p == 2:
        contour = loss.ring(radius, 0.5 * reach)[None]
    else:
        contour = loss.surface(radius, 0.6 * reach)
    titles = [f"coefficient of {name}" if p == 2 else name for name in names]
    canvas = Canvas(
        ax, np.vstack([scene, *contour]), titles, 0.12, (loss.centre - coef, 0.15)
    )
    _draw_ball(canvas, tips)
    if p == 2:
        _draw_contours(canvas, loss, radius)
    elif radius:
        _draw_surface(canvas, contour)
    canvas.line(route, color=ink(), marker="o", markersize=3, zorder=5, gid="path")
    canvas.dots(
        coef, color=colour(1), markersize=8, markeredgecolor=ink(), gid="solution"
    )
    canvas.label("solution", coef, coef)
    # With dependent columns, the path's end is only one of many least-squares fits.
    end = "least squares" if len(row_basis(X)) == p else "limit at λ = 0"
    canvas.label(end, loss.centre, loss.centre - coef)
    canvas.cross()
    found = f"at λ = {lam:.4g} they touch at {coordinates(coef, canvas.size)}"
    return canvas.title("The ℓ1 ball, a loss contour and the path", found)


def _draw_surface(canvas: Canvas, grid: Floats) -> None:
    look = {"color": colour(1), "linewidth": 0, "shade": False}
    # Strides that divide the grid: mplot3d pads uneven faces with unset memory.
    canvas.ax.plot_surface(*grid.T, alpha=0.1, rstride=6, cstride=1, zorder=0.9, **look)
    for ring in [*grid[::4], *grid.transpose(1, 0, 2)[:-1:45]]:
        canvas.line(
            ring,
            avoid=False,
            color=colour(1),
            linewidth=0.5,
            alpha=0.5,
            zorder=0.9,
            gid="contour",
        )


def _draw_contours(canvas: Canvas, loss: _Loss, radius: float) -> None:
    if not loss.gains.any():
        return
    reach = 2 * canvas.size
    step = radius or 0.15 * canvas.size * loss.gains[0]
    for share in 0.33, 0.67, 1.33, 1.67:
        ring = loss.ring(share * step, reach)
        canvas.line(
            ring, avoid=False, color=tint(colour(1), 0.3), linewidth=0.8, zorder=0.8
        )
    if radius:
        canvas.line(loss.ring(radius, reach), color=colour(1), zorder=3, gid="contour")


def _draw_ball(canvas: Canvas, tips: Floats) -> None:
    if canvas.dimension == 2:
        canvas.fill(in_order(tips), color=colour(0), alpha=0.2, gid="ball")
        canvas.outline(in_order(tips), color=colour(0))
        return
    for signs in product([1, -1], repeat=3):
        canvas.facet(tips[:3] * signs, np.array(signs) / np.sqrt(3), colour(0))
