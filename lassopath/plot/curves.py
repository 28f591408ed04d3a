"""The curves that choose λ: cross-validation error and information criteria."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from lassopath.generalized.result import GeneralizedPath
from lassopath.inputs.arrays import Floats
from lassopath.path.lasso_path import LassoPath
from lassopath.plot.abscissa import FEW_KNOTS, Abscissa
from lassopath.plot.generalized import KnotAxis
from lassopath.plot.legend import draw_legend
from lassopath.plot.lines import draw_level
from lassopath.plot.style import colour, colours, get_axes, ink, line_styles
from lassopath.text import counted
from lassopath.tuning.criteria import LABELS, InformationCriterion
from lassopath.tuning.cross_validation import CrossValidation

_POINTS = 600
_AS_ZERO = 1e-12  # a λ this far below the top is drawn where 0 is, at the right edge
_HEADROOM = 1.5  # overfitting is shown up to this many times the gain over no model
_TAIL = 0.5  # the width past the minimum, as a share of that before it
_LEAST_TAIL = 3.0  # but at least this factor in λ
_SETTLED = 0.002  # of an error's whole fall: less is not seen


def cross_validation(
    result: CrossValidation, ax: Axes | None = None, *, legend: bool = True
) -> Axes:
    """Draw the cross-validation error, its standard error and both choices of λ.

    The axis ends soon after the minimum. If several `l2` were tried, each has a curve.

    Parameters
    ----------
    result : CrossValidation
    ax : matplotlib Axes, optional
        By default, those of a new figure.
    legend : bool, default True

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, _ = lp.load_diabetes()
    >>> lp.cross_validate(X, y, fit_intercept=True).plot().get_ylabel()
    'cross-validated mean squared error'
    """
    ax, best = get_axes(ax), result.lambda_best
    tried = result.by_l2
    top = max(each.lambdas[0] for each in tried.values())
    end = _settled(result)
    end = min(end / _LEAST_TAIL, end * (end / top) ** _TAIL) if end else 0.0
    end = min(end, *map(_settled, tried.values()))
    axis = _draw_axis(ax, result.path, best, top, end)
    lambdas = _grid(axis, result)
    x, errors = axis.position(lambdas), result.error(lambdas)
    label = f"l2 = {result.l2_best:g}, the best" if len(tried) > 1 else None
    ax.plot(x, errors, color=colour(0), gid="error", label=label)
    ax.set_ylabel("cross-validated mean squared error")
    rivals = [each for l2, each in tried.items() if l2 != result.l2_best]
    highest = _draw_rivals(ax, axis, rivals)
    _mark(ax, axis, best, result.error(best), "least error", 1)
    if result.n_folds > 1:
        spread = result.standard_error(lambdas)
        band = errors - spread, errors + spread
        ax.fill_between(x, *band, color=colour(0), alpha=0.18, linewidth=0)
        lam = result.lambda_1se
        draw_level(ax, result.error(lam), color=ink(0.5), linewidth=0.8, linestyle=":")
        _mark(ax, axis, lam, result.error(lam), "one standard error", 2)
        _trim(ax, band[0].min(), band[1][lambdas >= best].max(initial=highest))
    if legend:
        draw_legend(ax)
    return ax


def criterion(result: InformationCriterion, ax: Axes | None = None) -> Axes:
    """Draw an information criterion at each knot, and mark the least.

    Parameters
    ----------
    result : InformationCriterion
    ax : matplotlib Axes, optional
        By default, those of a new figure.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, _ = lp.load_diabetes()
    >>> path = lp.lasso_path(X, y, fit_intercept=True)
    >>> lp.information_criterion(path, "cp").plot().get_ylabel()
    'Cp'
    """
    ax, best, label = get_axes(ax), result.lambda_best, LABELS[result.criterion]
    axis = _draw_axis(ax, result.path, best, result.lambdas[0])
    x = axis.position(result.lambdas)
    marker = "." if len(x) <= FEW_KNOTS else ""
    ax.plot(x, result.values, color=colour(0), marker=marker, gid="criterion")
    ax.set_ylabel(label)
    least = result.values[result.lambdas == best][0]
    _mark(ax, axis, best, least, f"least {label}", 1)
    draw_legend(ax)
    return ax


def _settled(result: CrossValidation) -> float:
    """Return the largest λ at which the error has fallen as far as can be seen."""
    errors = result.error(result.lambdas)
    least = result.error(result.lambda_best)
    settled = errors <= least + _SETTLED * (errors[0] - least)
    return float(result.lambdas[settled].max(initial=result.lambda_best))


def _grid(axis: Abscissa, result: CrossValidation) -> Floats:
    """Return the λ to draw an error through: both choices are among them."""
    low = max(axis.lambdas[-1], result.lambdas[-1])
    high = max(axis.lambdas[0], low)
    lambdas = np.geomspace(high, low, _POINTS) if low else np.array([high, low])
    chosen = [result.lambda_best, *([result.lambda_1se] if result.n_folds > 1 else [])]
    return np.union1d(lambdas.clip(low, None), chosen)


def _draw_rivals(ax: Axes, axis: Abscissa, rivals: list[CrossValidation]) -> float:
    """Draw the other ridge terms' errors, and return the highest of their minima."""
    shades = colours()[3:] or colours()  # the first three have their meanings
    for each, look in zip(rivals, line_styles(len(rivals), shades), strict=True):
        lambdas = _grid(axis, each)
        ax.plot(
            axis.position(lambdas),
            each.error(lambdas),
            linewidth=1,
            marker=".",
            markevery=list(lambdas == each.lambda_best),
            label=f"l2 = {each.l2_best:g}",
            **look,
        )
    return max((each.error(each.lambda_best) for each in rivals), default=0.0)


def _draw_axis(
    ax: Axes, path: LassoPath | GeneralizedPath, best: float, top: float, end: float = 0
) -> Abscissa:
    """Set up the coefficient plot's axis to show `best`, from `top` down to `end`."""
    best = best if best > _AS_ZERO * top else 0.0
    axis = (
        Abscissa(path, "log", best or None)
        if isinstance(path, LassoPath)
        else KnotAxis(path)
    )
    axis.span(top, min(end, best or end))
    axis.draw(ax, knots=False)
    return axis


def _mark(
    ax: Axes, axis: Abscissa, lam: float, value: float, rule: str, rank: int
) -> None:
    size = counted(len(axis.path.support(lam)), axis.noun)
    label = rf"{rule}: $\lambda$ = {lam:.4g}, {size}"
    at, shade = axis.position(lam), colour(rank)
    ax.axvline(at, color=shade, linewidth=1, linestyle="--")
    ax.plot(at, value, " os"[rank], color=shade, label=label, gid=rule, clip_on=False)


def _trim(ax: Axes, low: float, high: float) -> None:
    """Keep an error that explodes as λ falls from flattening the part that matters."""
    top = low + _HEADROOM * (high - low)
    if low < top < ax.get_ylim()[1]:
        ax.set_ylim(low - 0.05 * (top - low), top)
