"""Piecewise-quadratic functions of λ: their sums, minima and crossings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lassopath.inputs.arrays import Floats
from lassopath.path.lookup import locate


class Curve(NamedTuple):
    """The squared norm of a piecewise-affine residual r(λ), constant above its knots.

    With ``values[k]`` = ‖rₖ‖² and ``cross[k]`` = rₖ₋₁·rₖ, the curve at weights u and l
    between knots k − 1 and k is u²·values[k − 1] + 2ul·cross[k] + l²·values[k].
    Unlike powers of λ, these terms do not cancel on a short segment.
    ``cross[0]`` is ``values[0]``.
    """

    lambdas: Floats
    values: Floats
    cross: Floats

    def at(self, lam: Any) -> Any:
        """Evaluate the curve at a λ, or at each of several."""
        above, below, upper, lower = locate(self.lambdas, lam)
        ends = upper**2 * self.values[above] + lower**2 * self.values[below]
        return np.maximum(ends + 2 * upper * lower * self.cross[below], 0)

    def refined(self, lambdas: Floats) -> Curve:
        """Return the same function on more knots, which must include its own."""
        above, below, upper, lower = locate(self.lambdas, lambdas)
        # r(λ)·r at the two ends of the segment that holds λ.
        with_above = upper * self.values[above] + lower * self.cross[below]
        with_below = upper * self.cross[below] + lower * self.values[below]
        values = upper * with_above + lower * with_below
        # The knot before λ is on the same segment, if only as its upper end.
        same = below[1:] == below[:-1]
        before = upper[:-1] * with_above[1:] + lower[:-1] * with_below[1:]
        cross = np.concatenate([values[:1], np.where(same, before, with_above[1:])])
        return Curve(lambdas, values, cross)

    def then(self, lower: Curve) -> Curve:
        """Go on with a curve that begins where this one ends."""
        return Curve._make(map(np.append, self, (each[1:] for each in lower)))

    def lowest_points(self) -> Floats:
        """Return the λ that minimises the curve on the segment above each knot."""
        fall, rise = self.values[:-1] - self.cross[1:], self.values[1:] - self.cross[1:]
        high, low = self.lambdas[:-1], self.lambdas[1:]
        points = np.where(self.values[1:] < self.values[:-1], low, high)
        dips = (fall > 0) & (rise > 0)
        share = rise[dips] / (fall[dips] + rise[dips])
        points[dips] = np.minimum(low[dips] + share * (high - low)[dips], high[dips])
        return np.concatenate([self.lambdas[:1], points])

    def argmin(self) -> float:
        """Return the global minimiser; among equals, the largest."""
        points = self.lowest_points()
        return float(points[self.at(points).argmin()])

    def largest_within(self, level: float) -> float:
        """Return the largest λ, up to the first knot, with a value at most `level`."""
        points = self.lowest_points()
        k = int(np.argmax(self.at(points) <= level))
        inside, outside = points[k], self.lambdas[max(k - 1, 0)]
        # The curve rises between the two. Unlike the formula for a root, narrowing
        # them down to adjacent floats ends on the right side of the level.
        while np.nextafter(inside, outside) < outside:
            trials = np.linspace(inside, outside, 257)
            last = np.flatnonzero(self.at(trials[:-1]) <= level)[-1]
            if trials[last + 1] - trials[last] >= outside - inside:
                break
            inside, outside = trials[last : last + 2]
        return float(inside)


def mean_curve(curves: Sequence[Curve], shares: Floats) -> Curve:
    """Average curves that end at the same λ, with shares that sum to 1."""
    pairs = zip(curves, shares, strict=True)
    return _sum([Curve(c.lambdas, s * c.values, s * c.cross) for c, s in pairs])


def _sum(curves: Sequence[Curve]) -> Curve:
    # Adding by halves visits each knot log(folds) times, not once for every fold.
    if len(curves) == 1:
        return curves[0]
    halves = _sum(curves[: len(curves) // 2]), _sum(curves[len(curves) // 2 :])
    lambdas = np.union1d(halves[0].lambdas, halves[1].lambdas)[::-1]
    first, second = (half.refined(lambdas) for half in halves)
    return Curve(lambdas, first.values + second.values, first.cross + second.cross)
