"""The coefficient path."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lassopath.inputs.arrays import Floats
from lassopath.path.lasso_path import LassoPath
from lassopath.plot.abscissa import Abscissa
from lassopath.plot.along.bands import draw_bands, find_bands, is_open
from lassopath.plot.along.variables import (
    CUT_NOTE,
    coefficient_scale,
    colours_of,
    cut_limits,
    highlighted,
    scaled_coefs,
)
from lassopath.plot.labels import name_ends, room_for_names
from lassopath.plot.lines import draw_grey, draw_level, draw_named
from lassopath.plot.style import column_names, get_axes, ink


def coefficients(
    path: LassoPath,
    ax: Axes | None = None,
    *,
    x: str | None = None,
    lam: float | Mapping[str, float] | None = None,
    highlight: int | Sequence[str | int] | None = None,
    scale: str | None = None,
    knots: bool | None = None,
    ranges: tuple[Any, Any] | None = None,
    legend: bool = True,
) -> Axes:
    """Draw each coefficient along the path, with the leading variables named.

    Parameters
    ----------
    path : LassoPath
    ax : matplotlib Axes, optional
        By default, those of a new figure.
    x : {"log", "lambda", "l1_norm", "fraction", "step"}, optional
        The horizontal axis. On each, the path starts at the left. By default
        "lambda" if the knots are few and can be told apart on it, or else "log".
    lam : float or dict of floats, optional
        A λ to mark, or several by name. The variables named are those of the first.
    highlight : int or list of names or indices, optional
        The variables to colour and name, or how many. By default all, or of
        more than ten the eight that matter most.
    scale : {"comparable", "original"}, optional
        "comparable" multiplies each coefficient by its column's standard deviation,
        or by its norm if there is no intercept. It is the default if the path has
        `fit_intercept` or `normalize`.
    knots : bool, optional
        Whether to mark the knots. By default, if there are at most 40.
    ranges : (X, y), optional
        The path's data. Where there are many solutions, a band then shows the range
        of each coefficient.
    legend : bool, default True
        Whether to give the value of each marked λ.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> path = lp.lasso_path([[1, 0], [0, 1]], [3, 1], feature_names=["a", "b"])
    >>> ax = lp.plot.coefficients(path)
    >>> [text.get_text() for text in ax.texts]
    ['a', 'b']
    """
    axis = Abscissa(path, x, lam)
    lam = axis.lam
    factors, title = coefficient_scale(path, scale)
    bands = {} if ranges is None else find_bands(axis, factors, ranges)
    free = [j for j, band in bands.items() if lam is None or is_open(band, lam)]
    named = highlighted(path, highlight, lam, also=free)
    ax = get_axes(ax)
    if highlight is None:
        named = named[: room_for_names(ax)]
    curves = axis.sample(scaled_coefs(path, factors)).tocsr()
    others = np.setdiff1d(np.flatnonzero(np.diff(curves.indptr)), named)

    axis.draw(ax, knots)
    ax.set_ylabel(title)
    draw_level(ax, 0, color=ink(0.55), zorder=2.6)  # over the lines that rest on it
    draw_grey(ax, list(_while_active(axis.positions, curves[others])))
    names = column_names(named, path.names)
    colours = colours_of(path, named, highlight)
    lines = draw_named(ax, axis.positions, curves[named].toarray(), names, colours)
    draw_bands(ax, axis, bands, dict(zip(named, lines, strict=True)))
    if not curves.nnz:
        ax.set_yticks([0])
        ax.text(0.5, 0.6, "every coefficient is 0", ha="center", transform=ax.transAxes)
    elif highlight is None and not bands and (cut := cut_limits(path, factors, lam)):
        ax.set_ylim(cut)
        ax.set_ylabel(f"{title}\n{CUT_NOTE}")
    name_ends(ax, lines)
    axis.mark(ax, legend=legend)
    return ax


def _while_active(x: Floats, curves: Any) -> Iterator[Floats]:
    """Yield each sparse row as a curve, from its first entry to its last departure."""
    for start, stop in zip(curves.indptr[:-1], curves.indptr[1:], strict=True):
        points, y = curves.indices[start:stop], np.zeros(len(x))
        y[points] = curves.data[start:stop]
        span = slice(max(points.min() - 1, 0), points.max() + 2)
        yield np.column_stack([x[span], y[span]])
