"""How far an objective is above the minimum: at most, and at least."""

from __future__ import annotations

import numpy as np
from scipy import linalg

from lassopath.inputs.arrays import Floats, Indices
from lassopath.theory.linear import nonnegative_fit
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.tolerances import DISTANCE, REACHED, ROUNDING, SHORT

MOST_PROJECTED = 2**24  # entries of the unpenalised columns


def duality_gap(problem: ScaledProblem, b: Floats, lam: float) -> float:
    """Return the gap between b and the best dual point made from its residual."""
    residual, bounds, l2 = problem.residual(b), problem.bounds(lam), problem.options.l2
    penalty = lam * problem.penalty(b) + float(l2 * b @ b) / 2
    rounding = ROUNDING * problem.norms * problem.scale(b)

    def gap(dual: Floats) -> float:
        distance = float(np.sum((residual - dual) ** 2)) / 2
        return distance + penalty - float(problem.fit(b) @ dual)

    gaps = [gap(_make_feasible(problem, residual, bounds, rounding))]
    if l2:  # a ridge term turns the dual's constraint into a price
        excess = np.maximum(problem.reach(problem.correlate(residual)) - bounds, 0)
        with np.errstate(over="ignore"):  # an infinite price just loses to the other
            gaps.append(gap(residual) + float(excess @ excess) / (2 * l2))
    return max(min(gaps), 0.0)


def better_fit(problem: ScaledProblem, b: Floats, lam: float) -> Floats | None:
    """Return least-squares coefficients, if their objective is clearly below b's."""
    kept = problem.kept
    if problem.n * len(kept) > MOST_PROJECTED:
        return None
    columns, residual = problem.unit_columns(kept), problem.residual(b)
    step, _, rank, singular = np.linalg.lstsq(columns, residual, REACHED)
    if (
        singular[rank:] > DISTANCE
    ).any():  # the rank is in doubt, and so is the minimum
        return None
    better = b.copy()
    better[kept] += step / problem.units[kept]
    given, found = (np.sqrt(2 * problem.objective(each, lam)) for each in (b, better))
    rounding = ROUNDING * max(problem.scale(b), problem.scale(better))
    return better if (1 + SHORT) * found + rounding < given else None


def _make_feasible(
    problem: ScaledProblem, dual: Floats, bounds: Floats, rounding: Floats
) -> Floats:
    """Move a residual into the null polytope."""
    reach = problem.reach(problem.correlate(dual))
    free, most = np.flatnonzero(bounds <= rounding), problem.norms * linalg.norm(dual)
    # On nearly dependent columns, a correlation under `rounding` can hide a better fit.
    matters = (reach > ROUNDING * most) & (most > rounding)
    # Shrinking meets a bound of zero only at the origin, which is a poor dual point.
    if matters[free].any() and problem.n * len(free) <= MOST_PROJECTED:
        dual = project_off(problem, free, dual)
        reach = problem.reach(problem.correlate(dual))
    over = reach - rounding > bounds
    return dual * float(np.min(bounds[over] / (reach - rounding)[over], initial=1))


def project_off(problem: ScaledProblem, free: Indices, dual: Floats) -> Floats:
    """Return what is left of a vector after least squares on the `free` columns."""
    if not problem.options.positive and (factor := problem.cholesky(free)) is not None:
        return problem.with_correlations(dual, free, np.zeros(len(free)), factor)
    columns = problem.unit_columns(free)
    if problem.options.positive:
        return np.asarray(dual - columns @ nonnegative_fit(columns, dual))
    basis = linalg.orth(columns, rcond=DISTANCE)
    return np.asarray(dual - basis @ (basis.T @ dual))
