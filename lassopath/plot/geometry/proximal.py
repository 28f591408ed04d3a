"""The soft threshold."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from lassopath.inputs.arrays import as_number
from lassopath.plot.geometry.canvas import Canvas, square
from lassopath.plot.style import colour, ink
from lassopath.theory import projection


def soft_threshold(lam: float = 1.0, ax: Axes | None = None) -> Axes:
    """Draw the Lasso's coefficient against least squares', for orthonormal columns.

    Parameters
    ----------
    lam : float
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.plot.soft_threshold(2).lines[-1].get_ydata()
    array([-4.,  0.,  0.,  4.])
    """
    lam = as_number(lam, "lam")
    reach = 3 * lam or 1.0
    titles = ["least-squares coefficient z", "Lasso coefficient"]
    canvas = Canvas(ax, square(reach), titles)
    z = np.array([-reach, -lam, lam, reach])
    shrunk = np.column_stack([z, projection.soft_threshold(z, lam)])
    canvas.ax.axvspan(-lam, lam, color=colour(0), alpha=0.1, linewidth=0)
    canvas.cross()
    canvas.line(np.column_stack([z, z]), color=ink(0.55), linestyle="--", linewidth=1)
    canvas.line(shrunk, color=colour(0), linewidth=2.2, gid="threshold")
    canvas.label("no penalty", np.full(2, 0.85 * reach), [-1, 1], color=ink(0.65))
    canvas.label("z − λ", shrunk[2:].mean(axis=0), [1, -1], color=colour(0))
    canvas.label("z + λ", shrunk[:2].mean(axis=0), [-1, 1], color=colour(0))
    canvas.label("0 if |z| ≤ λ", np.array([lam / 2, 0]), [1, -1], color=colour(0))
    return canvas.title(f"Soft threshold at λ = {lam:.4g}")
