"""How far an objective is above the minimum: at most, and at least."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from lassopath.inputs.arrays import Floats, Indices
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.solutions.programs import nonnegative_fit
from lassopath.theory.tolerances import DISTANCE, REACHED, ROUNDING, SHORT

Mask = NDArray[np.bool_]
MOST_PROJECTED = 2**24  # entries of the unpenalised columns


def duality_gap(problem: ScaledProblem, b: Floats, lam: float) -> float:
    """Return the gap between b and the best dual point made from its residual."""
    residual, bounds, l2 = problem.residual(b), problem.bounds(lam), problem.options.l2
    penalty = lam * problem.penalty(b) + float(l2 * b @ b) / 2
    rounding = ROUNDING * problem.norms * problem.scale(b)

    def gap(dual: Floats, rise: Floats, fall: Floats, ridge: float) -> float:
        """Where c exceeds λw, it costs the most that a b in −fall..rise could gain."""
        c = problem.correlate(dual)
        excess = np.maximum(abs(c) - bounds, 0)
        best = np.where(c > 0, rise, fall)
        with np.errstate(over="ignore", invalid="ignore"):
            best = np.minimum(best, excess / ridge) if ridge else best
            price = float(best @ (excess - ridge * best / 2))
        distance = float(np.sum((residual - dual) ** 2)) / 2
        return distance + penalty + price - float(problem.fit(b) @ dual)

    # A bound that b is near is paid for. Any other side has to have |c| ≤ λw.
    rises, falls = b.clip(min=0) < problem.upper / 2, b.clip(max=0) > problem.lower / 2
    dual = _make_feasible(problem, residual, bounds, rounding, rises, falls)
    rise, fall = np.where(rises, 0, problem.upper), np.where(falls, 0, -problem.lower)
    gaps = [gap(dual, rise, fall, 0.0)]
    if l2:  # a ridge term turns every constraint into a price, which may overflow
        gaps.append(gap(residual, problem.upper, -problem.lower, l2))
    return max(float(np.nanmin(gaps)), 0.0)


def better_fit(problem: ScaledProblem, b: Floats, lam: float) -> Floats | None:
    """Return least-squares coefficients, if their objective is clearly below b's."""
    kept = problem.kept
    kept = kept[(b == 0)[kept] | ((problem.lower < b) & (b < problem.upper))[kept]]
    if problem.n * len(kept) > MOST_PROJECTED:
        return None
    columns, residual = problem.unit_columns(kept), problem.residual(b)
    step, _, rank, singular = np.linalg.lstsq(columns, residual, REACHED)
    if (singular[rank:] > DISTANCE).any():
        return None  # the rank is in doubt, and so is the minimum
    better = b.copy()
    better[kept] += step / problem.units[kept]
    given, found = (np.sqrt(2 * problem.objective(each, lam)) for each in (b, better))
    rounding = ROUNDING * max(problem.scale(b), problem.scale(better))
    return better if (1 + SHORT) * found + rounding < given else None


def _make_feasible(
    problem: ScaledProblem,
    dual: Floats,
    bounds: Floats,
    rounding: Floats,
    rises: Mask,
    falls: Mask,
) -> Floats:
    """Move a residual to where c ≤ λw for what `rises`, and −c for what `falls`."""
    reach = _pull(problem.correlate(dual), rises, falls)
    free, most = np.flatnonzero(bounds <= rounding), problem.norms * linalg.norm(dual)
    # On nearly dependent columns, a correlation under `rounding` can hide a better fit.
    matters = (reach > ROUNDING * most) & (most > rounding)
    # Shrinking meets a bound of zero only at the origin, which is a poor dual point.
    if matters[free].any() and problem.n * len(free) <= MOST_PROJECTED:
        dual = project_off(problem, free[rises[free]], free[falls[free]], dual)
        reach = _pull(problem.correlate(dual), rises, falls)
    over = reach - rounding > bounds
    return dual * float(np.min(bounds[over] / (reach - rounding)[over], initial=1))


def _pull(correlations: Floats, rises: Mask, falls: Mask) -> Floats:
    """Return the greater of c where a coefficient `rises`, and −c where it `falls`."""
    up = np.where(rises, correlations, -np.inf)
    return np.maximum(up, np.where(falls, -correlations, -np.inf))


def project_off(
    problem: ScaledProblem, rising: Indices, falling: Indices, dual: Floats
) -> Floats:
    """Return what least squares leaves, if only some may rise and only some fall."""
    free = np.intersect1d(rising, falling)
    up, down = np.setdiff1d(rising, free), np.setdiff1d(falling, free)
    if not len(up) + len(down) and (factor := problem.cholesky(free)) is not None:
        return problem.with_correlations(dual, free, np.zeros(len(free)), factor)
    basis = linalg.orth(problem.unit_columns(free), rcond=DISTANCE)
    dual = dual - basis @ (basis.T @ dual)
    rays = np.hstack([problem.unit_columns(up), -problem.unit_columns(down)])
    rays -= basis @ (basis.T @ rays)
    rays = rays[:, np.linalg.norm(rays, axis=0) > DISTANCE]
    return dual - rays @ nonnegative_fit(rays, dual) if rays.size else dual
