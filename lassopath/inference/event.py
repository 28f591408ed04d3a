"""How far a least-squares estimate can move before the Lasso's selection changes."""

from __future__ import annotations

import numpy as np

from lassopath.inference.fits import LeastSquares
from lassopath.inputs.arrays import Floats, Indices
from lassopath.theory.scaled import ScaledProblem


def truncations(
    model: LeastSquares, active: Indices, coef: Floats, lam: float
) -> Floats:
    """Return the room that each of the model's estimates has to fall, and to rise.

    It is how far y can move along an estimate's own unit direction. The selection
    lasts until one of the Lasso's conditions, each affine in y, fails.
    """
    scaled, root = model.scaled, model.root[active]
    if model.rank < len(active):
        raise ValueError(
            f"the {len(active)} selected columns are linearly dependent, so they have "
            "no least-squares coefficients: raise lam or lower l2"
        )
    inverse = root @ root.T
    moves = inverse / np.sqrt(np.diag(inverse))  # of least squares: a column to each
    # Without a ridge the Lasso follows least squares, so the residual does not move.
    ranges = [_coefficient_ranges(scaled, coef, active)]
    if l2 := scaled.options.l2:
        lag, damping = np.zeros((scaled.p, len(active))), l2 * inverse
        lag[active] = np.linalg.solve(np.eye(len(active)) + damping, damping @ moves)
        drift = np.delete(scaled.correlate(scaled.fit(lag)), active, axis=0)
        moves = np.vstack([moves - lag[active], drift])
        ranges.append(np.delete(_correlation_ranges(scaled, coef, lam), active, axis=1))
    down, up = np.hstack(ranges)[:, :, None]
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        steps = [np.where(s * moves > 0, up, down) / abs(moves) for s in (-1, 1)]
    return np.asarray(np.min(steps, axis=1, where=moves != 0, initial=np.inf))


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
