"""A generalised Lasso's fit: a signal with its change points, an image, or b."""

from __future__ import annotations

from datetime import date
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lassopath.generalized.result import GeneralizedPath
from lassopath.generalized.signals import plain
from lassopath.plot.abscissa import FEW_KNOTS, Abscissa
from lassopath.plot.legend import draw_legend
from lassopath.plot.style import colour, get_axes, ink
from lassopath.text import counted


class KnotAxis(Abscissa):
    """The log axis of λ, for a path that has no sparse coefficients."""

    def __init__(self, path: Any) -> None:
        knots, self.noun = path.lambdas, path._data.noun
        self.path, self.lam, self.kind = path, None, "log" if knots[0] else "lambda"
        self.lambdas = knots if knots[-1] else np.append(knots[:-1], knots[-2:][0] / 2)


def draw(path: GeneralizedPath, ax: Axes | None, lam: float | None) -> Axes:
    """Draw the fit at `lam`, or at the middle knot."""
    lam = path.lambdas[len(path.lambdas) // 2] if lam is None else lam
    data, rows, b = path._data, path.support(lam), path.coef(lam)
    ax = get_axes(ax)
    ax.set_title(rf"$\lambda$ = {lam:.4g}, {counted(len(rows), data.noun)}")
    if data.image:  # on the data's scale, which every λ then shares
        shown = ax.imshow(b.reshape(data.image), vmin=data.y.min(), vmax=data.y.max())
        ax.figure.colorbar(shown, cax=ax.inset_axes((1.04, 0, 0.05, 1)))
        ax.locator_params(integer=True)
        return ax
    x, fit = np.arange(len(b)), np.empty_like(b)
    fit[data.rank] = b
    labels = plain(x if data.x is None else data.x)
    is_scale = labels.dtype.kind in "iufM" or isinstance(labels[0], date)
    if is_scale and (labels[1:] > labels[:-1]).all():
        x = labels
    if x.dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5], integer=True))
    if data.is_identity:
        size = np.interp(len(b), [100, 3000], [6, 1.5])
        ax.plot(x, data.y, ".", color=ink(0.35), markersize=size, label="data")
    style = "default" if data.order else "steps-mid"
    ax.plot(x, fit, color=colour(0), drawstyle=style, label="fit")
    if data.order is not None and 0 < len(rows) <= FEW_KNOTS:
        at = rows + 1 + data.order // 2
        ax.plot(x[at], fit[at], "o", color=colour(1), markersize=5, label=data.noun)
    ax.set_ylabel("y" if data.is_identity else "coefficient")
    draw_legend(ax)
    return ax
