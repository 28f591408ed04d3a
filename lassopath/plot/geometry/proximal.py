"""One variable: its objective, and the soft threshold that minimises it."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lassopath.inputs.arrays import as_number, as_vector
from lassopath.plot.geometry.canvas import Canvas, square
from lassopath.plot.legend import draw_legend
from lassopath.plot.style import colour, get_axes, ink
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
    titles = ["least-squares coefficient z", "Lasso coefficient"]
    canvas = Canvas(ax, square(3 * lam or 1.0), titles)
    reach = canvas.reach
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


def objective(
    lam: float = 1.0, ax: Axes | None = None, *, z: ArrayLike = (-2, 0.5, 2)
) -> Axes:
    """Draw ½(b − z)² + λ|b|, whose kink at 0 is the minimum if ``|z| ≤ λ``.

    Parameters
    ----------
    lam : float
    ax : matplotlib Axes, optional
    z : float or list of floats
        The least-squares coefficient of each curve. The default has the three cases
        at λ = 1: a negative, a zero and a positive minimiser.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.plot.objective(1, z=3).lines[-1].get_xydata()
    array([[2. , 2.5]])
    """
    lam = as_number(lam, "lam")
    centres = as_vector(np.atleast_1d(z), "z", np.size(z))
    ax = get_axes(ax)
    reach = max(1.5 * abs(centres).max(initial=0), 2 * lam) or 1.0
    b = reach * np.arange(-300, 301) / 100  # and beyond, for axes that are shared
    ax.axvline(0, color=ink(0.35), linewidth=0.6)
    for k, centre in enumerate(centres):
        best = float(projection.soft_threshold(centre, lam))
        case = ["|z| ≤ λ", "z > λ", "z < −λ"][int(np.sign(best))]
        label = f"z = {centre:.4g}: {case}, least at {best + 0:.4g}".replace("-", "−")
        points = np.append(b, best)
        values = (points - centre) ** 2 / 2 + lam * abs(points)
        ax.plot(b, values[:-1], color=colour(k), label=label)
        ax.plot(best, values[-1], "o", color=colour(k), gid="minimum")
    ax.set(xlim=(-reach, reach), ylim=(0, 0.7 * reach**2))
    ax.set(xlabel="coefficient b", ylabel="½(b − z)² + λ|b|")
    ax.set_title(f"The objective of one variable at λ = {lam:.4g}", fontsize="medium")
    draw_legend(ax)
    return ax
