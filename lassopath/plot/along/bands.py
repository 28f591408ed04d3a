"""The range of each coefficient, where there are many solutions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from lassopath.inputs.arrays import Floats
from lassopath.plot.abscissa import Abscissa
from lassopath.plot.style import ink

_UNSEEN = 1e-3  # a bend this small, beside the tallest curve, does not show


def find_bands(axis: Abscissa, factors: Floats, data: Any) -> dict[int, Floats]:
    """Return rows of λ, lower and upper bounds, for each variable that varies."""
    from lassopath.theory.solutions.solution_set import solution_set
    from lassopath.theory.uniqueness.intervals import uniqueness

    if not isinstance(data, tuple | list) or len(data) != 2:
        raise TypeError("ranges must be the pair (X, y)")
    path, (X, y) = axis.path, data
    verdicts = uniqueness(X, y, path=path)
    varying = sorted({j for interval in verdicts.intervals for j in interval.columns})
    if not varying:
        return {}
    # At 0 every least-squares fit is a solution; the band ends at its limit instead.
    least = path.lambdas[-1] or 1e-6 * path.lambdas[path.lambdas > 0].min(initial=1e300)

    @cache
    def bounds(lam: float) -> Floats:
        lam = max(lam, least)
        if verdicts.at(lam).unique:
            return np.tile(path.coef(lam)[varying] * factors[varying], (2, 1))
        found = solution_set(X, y, lam, path=path)
        return np.array([found.lower[varying], found.upper[varying]]) * factors[varying]

    height = (abs(path.knots.values) * factors[path.knots.features]).max(initial=0)
    bends = [
        lam
        for upper, lower in pairwise(path.lambdas)
        for lam in _bends(bounds, upper, lower, _UNSEEN * height)
    ]
    known = np.union1d(path.lambdas, bends)
    values = np.array([bounds(lam) for lam in known])
    # Dependent columns with no penalty are unbounded: their band fills the height.
    top = max(abs(values[np.isfinite(values)]).max(initial=0), height)
    values = values.clip(-top, top)
    grid = np.union1d(axis.lambdas, known[known >= axis.lambdas[-1]])
    return {
        j: np.array([grid, *(np.interp(grid, known, end) for end in values[..., k].T)])
        for k, j in enumerate(varying)
    }


def is_open(band: Floats, lam: float) -> bool:
    """Tell whether the solutions at `lam` differ in this coefficient."""
    lambdas, lower, upper = band
    return bool(np.interp(lam, lambdas, upper - lower) > 0)


def draw_bands(
    ax: Axes, axis: Abscissa, bands: dict[int, Floats], lines: dict[int, Line2D]
) -> None:
    """Shade each band in the colour of its line, or in grey."""
    for j, (lambdas, lower, upper) in bands.items():
        shade = lines[j].get_color() if j in lines else ink(0.5)
        look: dict[str, Any] = {"facecolor": (shade, 0.16), "edgecolor": (shade, 0.7)}
        at = axis.position(lambdas)
        ax.fill_between(at, lower, upper, linewidth=0.7, gid=f"range {j}", **look)
    if bands:
        ax.set_ylabel(f"{ax.get_ylabel()}\n(shaded: range over all solutions)")


def _bends(
    bounds: Callable[[float], Floats],
    upper: float,
    lower: float,
    unseen: float,
    depth: int = 10,
) -> Iterator[float]:
    """Bisect a segment until the bounds are straight between the λ yielded.

    On a segment each bound is convex or concave, so its middle tells whether it bends.
    """
    middle = (upper + lower) / 2
    chord, between = (bounds(upper) + bounds(lower)) / 2, bounds(middle)
    if depth and not np.allclose(chord, between, rtol=0, atol=unseen):
        yield middle
        yield from _bends(bounds, upper, middle, unseen, depth - 1)
        yield from _bends(bounds, middle, lower, unseen, depth - 1)
