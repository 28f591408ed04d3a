"""Inference on the mean of a unit normal variable x that is truncated to an interval.

The interval reaches `below` under x and `above` over it, and `t` is x minus the mean.
Working from these gaps keeps every digit, however far the mean is from the interval.
"""

from __future__ import annotations

import math

from scipy.optimize import brentq
from scipy.special import erfcx, expit, log_ndtr, logit


def pvalue(x: float, below: float, above: float) -> float:
    """Return the two-sided p-value of a mean of zero."""
    return float(2 * expit(-abs(_log_odds(x, below, above))))


def limits(x: float, below: float, above: float, level: float) -> tuple[float, float]:
    """Return the means under which x is the outer quantile on each side."""
    odds = -float(logit((1 - level) / 2))
    return x - _solve(odds, below, above), x - _solve(-odds, below, above)


def _solve(odds: float, below: float, above: float) -> float:
    def excess(t: float) -> float:
        return _log_odds(t, below, above) - odds

    side = 1.0 if excess(0.0) < 0 else -1.0
    near, far = 0.0, 4 * side
    while excess(far) * side < 0:
        near, far = far, 16 * far
    return float(brentq(excess, near, far, xtol=1e-13, rtol=1e-13))


def _log_odds(t: float, below: float, above: float) -> float:
    """Return log P(less than x) − log P(more than x), which rises with t."""
    if t < 0:
        return -_log_odds(-t, above, below)
    fall = _log_fall(t - below, t, below)
    return fall + _log_share(fall) - _log_share(_log_fall(t, t + above, above))


def _log_fall(start: float, end: float, gap: float) -> float:
    """Return log S(start) − log S(end) for the normal tail S; `gap` is unrounded."""
    if end == math.inf:
        return gap
    if gap < 1e-5:  # the difference would cancel, so take the slope in the middle
        return gap * math.sqrt(2 / math.pi) / float(erfcx((start + gap / 2) / 2**0.5))
    if start < 0:
        return float(log_ndtr(-start) - log_ndtr(-end))
    ratio = erfcx(start / 2**0.5) / erfcx(end / 2**0.5)
    return gap * (start + gap / 2) + math.log(ratio)


def _log_share(fall: float) -> float:
    """Return the log of the share of a tail that is lost in such a fall."""
    return math.log(-math.expm1(-fall))
