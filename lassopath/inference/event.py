"""How far a least-squares estimate can move before the Lasso's selection changes."""

from __future__ import annotations

import numpy as np
from scipy import linalg

from lassopath.inputs.arrays import Floats, Indices
from lassopath.theory.scaled import ScaledProblem

_INDEPENDENT = 1e-10  # the least distance of a unit column from those before it


def truncations(
    scaled: ScaledProblem, coef: Floats, lam: float
) -> tuple[Indices, Floats]:
    """Return the free columns, and the room that their estimates have to fall and rise.

    It is how far y can move along an estimate's own unit direction. The selection
    lasts until one of the Lasso's conditions, each affine in y, fails.
    """
    lower, upper = scaled.options.bounds(scaled.p)
    active = np.flatnonzero((coef != 0) & (lower < coef) & (coef < upper))
    if not len(active):
        return active, np.zeros((2, 0))
    factor = scaled.unit_factor(active)
    if len(factor) < len(active) or abs(np.diag(factor)).min() < _INDEPENDENT:
        raise ValueError(
            f"the {len(active)} selected columns are linearly dependent, so they have "
            "no least-squares coefficients: raise lam or lower l2"
        )
    factor = factor * scaled.units[active]
    inverse = linalg.cho_solve((factor, False), np.eye(len(active)))
    moves = inverse / np.sqrt(np.diag(inverse))  # of least squares: a column to each
    # Without a ridge the Lasso follows least squares, so the residual does not move.
    ranges = [_coefficient_ranges(scaled, coef, active)]
    if l2 := scaled.options.l2:
        lag, ridged = np.zeros((scaled.p, len(active))), factor.T @ factor
        ridged += l2 * np.eye(len(active))
        lag[active] = l2 * linalg.solve(ridged, moves, assume_a="pos")
        drift = np.delete(scaled.correlate(scaled.fit(lag)), active, axis=0)
        moves = np.vstack([moves - lag[active], drift])
        ranges.append(np.delete(_correlation_ranges(scaled, coef, lam), active, axis=1))
    down, up = np.hstack(ranges)[:, :, None]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        steps = [np.where(s * moves > 0, up, down) / abs(moves) for s in (-1, 1)]
    return active, np.min(steps, axis=1, where=moves != 0, initial=np.inf)


def _coefficient_ranges(scaled: ScaledProblem, coef: Floats, active: Indices) -> Floats:
    """Return how far each can fall and rise: to a bound or, if penalised, to zero."""
    (lower, upper), penalised = scaled.options.bounds(scaled.p), scaled.weights > 0
    lower = np.where(penalised & (coef > 0), 0, lower)
    upper = np.where(penalised & (coef < 0), 0, upper)
    return np.asarray(
        (np.array([coef - lower, upper - coef]) * scaled.scales)[:, active]
    )


def _correlation_ranges(scaled: ScaledProblem, coef: Floats, lam: float) -> Floats:
    """Return how far each can fall and rise before a coefficient at rest would move."""
    (lower, upper), reach = scaled.options.bounds(scaled.p), scaled.bounds(lam)
    least = np.where(coef == lower, -np.inf, np.where(coef > 0, reach, -reach))
    most = np.where(coef == upper, np.inf, np.where(coef < 0, -reach, reach))
    correlations = scaled.correlations(coef * scaled.scales)
    return np.array([correlations - least, most - correlations])
