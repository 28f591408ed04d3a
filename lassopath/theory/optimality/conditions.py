"""How far the two forms of the optimality conditions are from holding."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.inputs.arrays import Floats
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.tolerances import CANCELLED, UNRESOLVED


def violations(
    problem: ScaledProblem, b: Floats, c: Floats, lam: float, scale: float
) -> tuple[Floats, Floats]:
    """Measure by column how far |c| ≤ λw, and c = λw·sign(b), are from holding."""
    bounds, norms = problem.bounds(lam), problem.ridge_norms
    outside = _ratio(np.maximum(problem.reach(c) - bounds, 0), norms * scale)
    signs = c if problem.options.method == "lar" else b
    off_sign = _ratio(abs(c - np.copysign(bounds, signs)), norms * scale)
    # A coefficient can also be put right by making it zero, if that is the less.
    size = np.where(norms > 0, _ratio(norms * abs(b), scale), np.where(b, np.inf, 0))
    # Or, if c pulls it harder than the penalty, by moving it on to its bound.
    room = np.where(outside > 0, abs(_limits(problem, c) - b), np.inf)
    with np.errstate(over="ignore"):
        to_bound = _ratio(np.where(norms > 0, norms, 1) * room, scale)
    off_sign = np.minimum(off_sign, np.minimum(size, to_bound))
    off_sign[problem.forbidden(b)] = np.inf
    return np.minimum(outside, to_bound), off_sign


def misalignment(
    problem: ScaledProblem, b: Floats, c: Floats, lam: float, size: float
) -> tuple[Floats, float]:
    """Return each column's share of λ‖b‖₁ − bᵀc, and the size of that violation."""
    bounds, limits = problem.bounds(lam), _limits(problem, c)
    prices = np.where(b != 0, bounds, 0) * abs(b)
    # A bound bears whatever part of c is beyond λw; `violations` sees to that part.
    c = np.where(np.isfinite(limits) & (limits != 0), c.clip(-bounds, bounds), c)
    terms, scale = prices - b * c, problem.scale(b)
    total, penalty = terms.sum(), prices.sum()
    # Large coefficients magnify the rounding in c, and are excused for that. They are
    # not for a penalty that buys no fit, which is how needless cancelling shows.
    excused = _ratio(abs(total), scale * (size + CANCELLED * scale))
    wasted = min(total - UNRESOLVED * penalty, penalty) if penalty < np.inf else np.inf
    return _ratio(terms, total), float(max(excused, _ratio(wasted, size * scale)))


def _limits(problem: ScaledProblem, c: Floats) -> Floats:
    """Return the bound that each correlation pulls its coefficient towards."""
    return np.where(c > 0, problem.upper, problem.lower)


def _ratio(top: Any, bottom: Any) -> Floats:
    with np.errstate(all="ignore"):
        return np.where(top != 0, np.divide(top, bottom), 0.0)
