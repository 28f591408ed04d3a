"""The curves that choose λ: cross-validation error and information criteria."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes

from lassopath.path.lasso_path import LassoPath
from lassopath.plot.abscissa import FEW_KNOTS, Abscissa
from lassopath.plot.lines import draw_level
from lassopath.plot.style import colour, get_axes, ink
from lassopath.tuning.criteria import LABELS, InformationCriterion
from lassopath.tuning.cross_validation import CrossValidation

_POINTS = 600
_AS_ZERO = 1e-12  # a λ this far below the top is drawn where 0 is, at the right edge
_HEADROOM = 3.0  # overfitting is shown up to this many times the gain over no model


def cross_validation(result: CrossValidation, ax: Axes | None = None) -> Axes:
    """Draw the cross-validation error, its standard error and both choices of λ.

    Parameters
    ----------
    result : CrossValidation
    ax : matplotlib Axes, optional
        By default, those of a new figure.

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
    axis = _draw_axis(ax, result.path, best, result.lambdas[0])
    high, low = axis.lambdas[0], max(axis.lambdas[-1], result.lambdas[-1])
    high = max(high, low)
    lambdas = np.geomspace(high, low, _POINTS) if low else np.array([high, low])
    chosen = [best, result.lambda_1se] if result.n_folds > 1 else [best]
    lambdas = np.union1d(lambdas.clip(low, None), chosen)
    x, errors = axis.position(lambdas), result.error(lambdas)
    ax.plot(x, errors, color=colour(0), gid="error")
    ax.set_ylabel("cross-validated mean squared error")
    _mark(ax, axis, result.path, best, result.error(best), "least error", 1)
    if result.n_folds > 1:
        spread = result.standard_error(lambdas)
        band = errors - spread, errors + spread
        ax.fill_between(x, *band, color=colour(0), alpha=0.18, linewidth=0)
        lam = result.lambda_1se
        draw_level(ax, result.error(lam), color=ink(0.5), linewidth=0.8, linestyle=":")
        _mark(ax, axis, result.path, lam, result.error(lam), "one standard error", 2)
        _trim(ax, band[0].min(), band[1][lambdas >= best].max())
    ax.legend(loc="best", fontsize="small")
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
    x, marker = (
        axis.position(result.lambdas),
        "." if len(result.df) <= FEW_KNOTS else "",
    )
    ax.plot(x, result.values, color=colour(0), marker=marker, gid="criterion")
    ax.set_ylabel(label)
    least = result.values[result.lambdas == best][0]
    _mark(ax, axis, result.path, best, least, f"least {label}", 1)
    ax.legend(loc="best", fontsize="small")
    return ax


def _draw_axis(ax: Axes, path: LassoPath, best: float, top: float) -> Abscissa:
    """Set up the coefficient plot's axis, widened to show `best` and `top`."""
    axis = Abscissa(path, "log", best if best > _AS_ZERO * top else None)
    if top > axis.lambdas[0]:
        axis.lambdas = np.append(top, axis.lambdas)
        axis.positions = axis.position(axis.lambdas)
    axis.lam = None  # marked here in another way
    axis.draw(ax, knots=False)
    return axis


def _mark(
    ax: Axes,
    axis: Abscissa,
    path: LassoPath,
    lam: float,
    value: float,
    rule: str,
    rank: int,
) -> None:
    count = len(path.support(lam))
    label = rf"{rule}: $\lambda$ = {lam:.4g}, {count} variable{'s' * (count != 1)}"
    at, shade = axis.position(lam), colour(rank)
    ax.axvline(at, color=shade, linewidth=1, linestyle="--")
    ax.plot(at, value, " os"[rank], color=shade, label=label, gid=rule, clip_on=False)


def _trim(ax: Axes, low: float, high: float) -> None:
    """Keep an error that explodes as λ falls from flattening the part that matters."""
    top = low + _HEADROOM * (high - low)
    if low < top < ax.get_ylim()[1]:
        ax.set_ylim(low - 0.05 * (top - low), top)
