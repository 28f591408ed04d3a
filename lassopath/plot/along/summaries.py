"""What all the solutions at a λ share: their ℓ1 norm, and their fitted values."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lassopath.frames.dask_rows import unpack_dask
from lassopath.inputs.arrays import as_vector, is_dask
from lassopath.path.lasso_path import LassoPath
from lassopath.path.predict import as_rows
from lassopath.plot.abscissa import FEW_KNOTS, Abscissa
from lassopath.plot.along.variables import norm_title
from lassopath.plot.labels import name_ends, room_for_names
from lassopath.plot.lines import draw_grey, draw_level, draw_named
from lassopath.plot.style import FIRST, colour, get_axes

MOST_ROWS = 200
_NAMED_ROWS = 6
_EXACT_FIT = 1e-14  # of the total sum of squares


def l1_norm(
    path: LassoPath,
    ax: Axes | None = None,
    *,
    x: str = "lambda",
    lam: float | None = None,
) -> Axes:
    """Draw the ℓ1 norm rising to its limit: for an exact fit, the basis pursuit value.

    Parameters
    ----------
    path : LassoPath
    ax : matplotlib Axes, optional
    x, lam
        As for `coefficients`.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.plot.l1_norm(lp.lasso_path([[2, 1]], [1])).lines[-1].get_label()
    'basis pursuit value, 0.5'
    """
    axis = Abscissa(path, x, lam)
    ax = get_axes(ax)
    axis.draw(ax, knots=False)
    few = len(path.lambdas) <= FEW_KNOTS
    ax.plot(
        axis.positions,
        path.l1_norm(axis.lambdas),
        color=colour(0),
        marker="o",
        markersize=4,
        markevery=list(few & np.isin(axis.lambdas, path.lambdas)),
        gid="norm",
    )
    ax.set_ylabel(norm_title(path, r"$\ell_1$"))
    axis.mark(ax, *([] if path.lambdas[-1] else [_draw_limit(ax, path)]))
    return ax


def fitted(
    path: LassoPath,
    X: Any,
    y: ArrayLike | None = None,
    ax: Axes | None = None,
    *,
    x: str = "lambda",
    lam: float | None = None,
) -> Axes:
    """Draw each row's fitted value along the path, with a few rows named.

    Parameters
    ----------
    path : LassoPath
    X
        Any rows that `path.predict` takes. Of more than 200, an even sample is drawn.
    y : array of shape (rows,), optional
        The observed values. Those of the named rows are marked at the right.
    ax : matplotlib Axes, optional
    x, lam
        As for `coefficients`.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.plot.fitted(lp.lasso_path([[2, 1]], [1]), [[2, 1]]).lines[0].get_ydata()
    array([0., 1.])
    """
    axis, X = Abscissa(path, x, lam), as_rows(path, X)
    if is_dask(X):
        X, _, known = unpack_dask(X, y=y)
        y = known["y"]
    n = X.shape[0]
    observed = None if y is None else as_vector(y, "y", n)
    rows = _evenly(n, MOST_ROWS)
    curves = np.asarray(replace(path, encoding=None).predict(X[rows], axis.lambdas))
    ax = get_axes(ax)
    count = min(_NAMED_ROWS, room_for_names(ax))
    named = np.argsort(curves[:, -1])[_evenly(len(rows), count)]
    axis.draw(ax)
    sample = f" ({len(rows)} of {n:,} rows)" if len(rows) < n else ""
    ax.set_ylabel(f"fitted value{sample}")
    others = np.delete(curves, named, 0)
    draw_grey(ax, [np.column_stack([axis.positions, c]) for c in others])
    names = [f"row {i + FIRST.get()}" for i in rows[named]]
    lines = draw_named(ax, axis.positions, curves[named], names)
    dots = []
    if observed is not None:
        look: dict[str, Any] = {"label": "observed y", "gid": "y", "clip_on": False}
        for line, value in zip(lines, observed[rows[named]], strict=True):
            dots += ax.plot(axis.positions[-1], value, "o", c=line.get_color(), **look)
    name_ends(ax, lines)
    axis.mark(ax, *dots[:1])
    return ax


def _evenly(size: int, most: int) -> Any:
    return np.linspace(0, size - 1, min(size, most)).round().astype(np.intp)


def _draw_limit(ax: Axes, path: LassoPath) -> Any:
    limit, name = path.l1_norms[-1], r"limit at $\lambda$ = 0"
    if path.total_ss is not None and not (path.options.l2 or path.options.can_hold):
        if path.rss[-1] > _EXACT_FIT * path.total_ss:
            name = "least-squares limit"
        elif path.options.method == "lasso":
            name = "basis pursuit value"
    label = f"{name}, {limit:.5g}"
    return draw_level(ax, limit, c=colour(1), ls="--", lw=1, gid="limit", label=label)
