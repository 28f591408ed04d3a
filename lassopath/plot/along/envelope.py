"""The correlations with the residual, inside their bound ±λ."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lassopath.inputs.arrays import Floats, Indices, row_blocks
from lassopath.path.lasso_path import LassoPath
from lassopath.plot.abscissa import Abscissa
from lassopath.plot.along.variables import (
    allowed_signs,
    colours_of,
    highlighted,
    leading,
    scaled_coefs,
)
from lassopath.plot.labels import LEFT, name_ends, room_for_names
from lassopath.plot.lines import draw_grey, draw_named
from lassopath.plot.style import column_names, get_axes, ink
from lassopath.theory.paths import problem_of
from lassopath.theory.scaled import ScaledProblem

MOST_COLUMNS = 300


def correlations(
    path: LassoPath,
    X: Any,
    y: ArrayLike,
    ax: Axes | None = None,
    *,
    x: str = "lambda",
    lam: float | None = None,
    highlight: int | Sequence[str | int] | None = None,
) -> Axes:
    """Draw each column's correlation with the residual, inside the envelope ±λ.

    A variable is active while its line runs along the envelope. Correlations are on
    the scale that is penalised, and divided by their penalty weights. Of more than 300
    columns, the leading 300 are drawn.

    Parameters
    ----------
    path : LassoPath
    X, y
        The path's data.
    ax : matplotlib Axes, optional
    x, lam, highlight
        As for `coefficients`.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y = [[1, 0], [0, 1]], [3, -1]
    >>> lp.plot.correlations(lp.lasso_path(X, y), X, y).lines[-1].get_ydata()
    array([-1., -1.,  0.])
    """
    axis, problem = Abscissa(path, x, lam), problem_of(X, y, path, {})
    named = bounded(problem, highlighted(path, highlight, axis.lam))
    ax = get_axes(ax)
    if highlight is None:
        named = named[: room_for_names(ax)]
    others = np.setdiff1d(columns_to_show(problem, path, MOST_COLUMNS), named)
    curves = axis.sample(at_knots(problem, path, np.append(named, others)))

    axis.draw(ax)
    ax.set_ylabel(correlation_title(problem, len(curves)))
    edges = _draw_envelope(ax, axis)
    draw_grey(ax, [np.column_stack([axis.positions, c]) for c in curves[len(named) :]])
    names = column_names(named, path.names)
    colours = colours_of(path, named.tolist(), highlight)
    lines = draw_named(ax, axis.positions, curves[: len(named)], names, colours)
    # The lines all meet at the right, so their names go on the left.
    ax.yaxis.tick_right()
    ax.yaxis.set_label_position("right")
    ax.spines["right"].set_visible(True)
    name_ends(ax, lines, LEFT)
    axis.mark(ax, *edges[:1])
    return ax


def bounded(problem: ScaledProblem, columns: Any) -> Indices:
    """Drop the columns that are excluded or not penalised: ±λ is not their bound."""
    kept = np.asarray(columns, dtype=np.intp)
    return kept[(problem.weights[kept] > 0) & (problem.weights[kept] < np.inf)]


def columns_to_show(problem: ScaledProblem, path: LassoPath, count: int) -> Indices:
    """Return those that enter, the leading first, then those most correlated with y."""
    rest = bounded(problem, np.arange(problem.p))
    strengths = abs(problem.correlate(problem.y))[rest] / problem.weights[rest]
    rest = rest[np.argsort(-strengths, kind="stable")[:count]]
    ranked = dict.fromkeys([*leading(path)[:count], *rest])
    return bounded(problem, list(ranked))[:count]


def at_knots(problem: ScaledProblem, path: LassoPath, columns: Indices) -> Floats:
    """Return cⱼ/wⱼ for some columns, of shape (columns, knots)."""
    coefs = scaled_coefs(path, problem.scales)
    found = -path.options.l2 * coefs[columns].toarray()
    entered = np.flatnonzero(np.diff(coefs.indptr))
    used = coefs[entered].toarray()
    for rows in row_blocks(problem.n, max(*used.shape, len(columns))):
        residuals = problem.y[rows, None] - problem.columns(entered, rows) @ used
        found += problem.columns(columns, rows).T @ residuals
    return np.asarray(found / problem.weights[columns, None])


def correlation_title(problem: ScaledProblem, shown: int) -> str:
    """Say what is measured, and whether columns were left out."""
    title = "correlation with the residual"
    if problem.options.penalty_weights is not None:
        title += " / weight"
    if shown != problem.p:
        title += f"\n({shown:,} of {problem.p:,} columns)"
    return title


def envelope_rule(path: LassoPath) -> str:
    """Say where an active variable's correlation is."""
    bound = ["±λ", "λ", "−λ"][sum(allowed_signs(path))]
    return f"{bound} if active" + ", or beyond at a bound" * path.options.can_hold


def _draw_envelope(ax: Axes, axis: Abscissa) -> list[Any]:
    look: dict[str, Any] = {"color": ink(0.16), "linewidth": 6, "zorder": 1}
    if len(axis.lambdas) == 1:
        look |= {"marker": "o", "markersize": 12}
    look["label"] = envelope_rule(axis.path)
    return [
        ax.plot(axis.positions, sign * axis.lambdas, gid=name, **look)[0]
        for sign, name in ((1, "upper"), (-1, "lower"))
        if sign in allowed_signs(axis.path)
    ]
