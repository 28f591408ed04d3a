"""A trend filter's knots: the engine proposes signs, and each proposal is checked.

Neither Lasso form resolves b at every λ, but their signs are nearly always right. A
segment is computed afresh from its signs, with the range of λ in which it is optimal.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from lassopath._kernel.tolerances import EPS
from lassopath.errors import CertificationError, PathTooLargeError
from lassopath.generalized.conditions import Conditions
from lassopath.generalized.forms import (
    ILL_CONDITIONED,
    MOST_ROWS,
    dual,
    follow,
    follow_steps,
)
from lassopath.generalized.result import Knot
from lassopath.generalized.splines import Splines, differences
from lassopath.inputs.arrays import Floats
from lassopath.inputs.options import Limits

MOST_ENTRIES = 2**27  # points times kinks: the engine keeps a column for each kink
MOST_KINKS = 2000
_PIECE = 100  # knots: in a longer run, a kink's neighbours crowd the working set
_FEW = 100  # with more kinks than this, the dual is as accurate and much faster
_ROUNDING = 1e-13  # of λ, for u; and of the terms that make up Db
_UNSEEN = 1e-10  # of the data's spread: an excess of u that moves y by less is ignored
_TOUCHING = 1e-10  # of λ: b moves by no more than this share of ‖y − b‖ in such a gap
_REPAIRS = 8  # signs that are nearly right need one or two


class Trend:
    """One signal at increasing x, with more than `order` + 1 points."""

    def __init__(self, x: Floats, y: Floats, order: int) -> None:
        self.x, self.y, self.order, self.level = x, y, order, np.median(y)
        # Even gaps of 1 suit the banded system, and a power of two rounds nothing.
        unit: float = 2.0 ** round(np.log2(np.ptp(x) / (len(x) - 1)))
        self.D = differences(x / unit, order)
        self.splines, self.unit = Splines(x / unit, order), unit**order
        self.conditions = Conditions(x / unit, y - self.level, order)
        self.rest = self.splines.detrended(y - self.level)
        self.lengths, self.spread = abs(self.D).sum(axis=1), abs(self.rest).max()
        self.unseen = _UNSEEN * self.spread / self.lengths

    def fit(self, lam: float, signs: Any) -> Floats:
        """Return b at a knot. A long signal has too many to keep them."""
        b: Floats = self.conditions.solve(lam / self.unit, signs)[0][0] + self.level
        return b

    def knots(self, limits: Limits) -> Iterator[Knot]:
        """Yield the lower end of each segment, once it is shown to meet the last."""
        end, top, above = limits.lambda_min / self.unit, np.inf, None
        signs = np.zeros(self.D.shape[0], np.int8)
        if self.spread <= _ROUNDING * abs(self.y).max():
            yield Knot(0.0, self.y, signs, self.order + 1, 0.0)
            return
        for proposal in self._proposals(end, limits.max_active):
            waiting = [proposal]
            while waiting:
                lam, guess = waiting.pop()
                if lam >= top:
                    continue
                segment = self._settle(lam, signs if guess is None else guess)
                if above is None:
                    top = lam
                high = lam if segment is None else segment.reach(top)
                if segment is None or high < top * (1 - _TOUCHING):
                    if lam >= top * (1 - _TOUCHING):
                        raise CertificationError(ILL_CONDITIONED)
                    # The engine has merged or missed a knot. Look in the gap.
                    waiting += [
                        (lam, segment and segment.signs),
                        ((top + high) / 2, None),
                    ]
                    continue
                jump = 0 if above is None else abs(segment.fit(top) - above).max()
                top = segment.reach(0.0 if above is None else end)
                above, signs = segment.fit(top), segment.signs
                kinks = segment.signs_at(top)
                df = int(np.count_nonzero(kinks)) + self.order + 1
                lam, b = top * self.unit, above + self.level
                error = jump + segment.excess(top)
                if (kinks != signs).any():  # `coef` will have only the kinks to go on
                    error += abs(self.fit(lam, kinks) - b).max()
                yield Knot(lam, b, kinks, df, error)

    def _proposals(self, end: float, max_active: int) -> Iterator[tuple[float, Any]]:
        """Yield a λ inside each of the engine's segments, with its signs."""
        m = self.D.shape[0]
        most = _FEW if m <= MOST_ROWS else min(MOST_ENTRIES // m, MOST_KINKS)
        primal = partial(follow, self.splines) if self.order else follow_steps
        limits = Limits(end, min(max_active, most), _PIECE)
        lambdas, coefs, finished = primal(self.rest, limits)
        yield 2 * lambdas[0], np.zeros(m, np.int8)
        yield from _midpoints(lambdas, coefs.sign().astype(np.int8))
        if lambdas[-1] <= end or (finished and max_active <= most):
            return
        if m > MOST_ROWS and finished:
            raise PathTooLargeError(f"a signal this long may have {most:,} kinks")
        if m > MOST_ROWS:
            raise CertificationError(ILL_CONDITIONED)
        lambdas, _, signs = dual(
            self.D, self.y, EPS * abs(self.D) @ abs(self.y), 2 * lambdas[-1]
        )
        for lam, guess in _midpoints(lambdas, signs):
            yield max(lam, end), guess

    def _settle(self, lam: float, guess: Any) -> Segment | None:
        """Return the segment that holds λ, if a few changes of sign reach it."""
        signs = guess.copy()
        for _ in range(_REPAIRS):
            segment = Segment(self, lam, signs)
            short = segment.slack + segment.allowed
            if short.min() >= 0:
                return segment
            wrong = (short.min(axis=0) < 0) & (signs != 0)
            side, row = np.unravel_index(short.argmin(), short.shape)
            if wrong.any():
                signs[wrong.argmax()] = 0
            else:
                signs[row] = (1, -1)[side]
        return None


class Segment:
    """The solution for fixed signs. It is optimal wherever no `slack` is negative."""

    def __init__(self, trend: Trend, lam: float, signs: Any) -> None:
        self.lam, self.signs, self.lengths = lam, signs, trend.lengths
        self.b, slopes, u = trend.conditions.solve(lam, signs)
        theta = signs * np.diff(slopes)
        self.slack = np.where(signs, theta[0], [lam - u[0], lam + u[0]])
        self.rate = np.where(signs, theta[1], [1 - u[1], 1 + u[1]])
        terms = np.minimum(abs(slopes[0]).max(), trend.spread * trend.lengths)
        terms += lam * abs(theta[1])
        self.allowed = np.where(
            signs, _ROUNDING * terms, _ROUNDING * lam + trend.unseen
        )

    def fit(self, lam: float) -> Floats:
        """Return b at another λ."""
        b: Floats = self.b[0] + (lam - self.lam) * self.b[1]
        return b

    def reach(self, goal: float) -> float:
        """Return the λ nearest to `goal` at which these signs are still optimal."""
        fails = self.slack + (goal - self.lam) * self.rate < -self.allowed
        if not fails.any():
            return goal
        steps = -self.slack[fails].clip(0) / self.rate[fails]
        return float(self.lam + steps[abs(steps).argmin()])

    def signs_at(self, lam: float) -> Any:
        """Return the signs of Db, without those that have come to zero."""
        theta = self.slack[0] + (lam - self.lam) * self.rate[0]
        return self.signs * (theta > self.allowed)

    def excess(self, lam: float) -> float:
        """Return the change of y that brings u within its bounds."""
        over = -(self.slack + (lam - self.lam) * self.rate).min(axis=0)
        return float(
            ((over - _ROUNDING * self.lam) * self.lengths).max(
                initial=0, where=self.signs == 0
            )
        )


def _midpoints(lambdas: Floats, signs: Any) -> Iterator[tuple[float, Any]]:
    for k in range(len(lambdas)):
        pair = slice(k, k + 2)  # the last is the end itself
        yield lambdas[pair].mean(), np.sign(signs[pair].sum(axis=0)).astype(np.int8)
