"""`is_identifiable`: whether basis pursuit could return these coefficients."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from lassopath.inputs.arrays import Indices
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.theory.pursuit.limit import limit_for_signs
from lassopath.theory.scaled import ScaledProblem, check_lasso
from lassopath.theory.solutions.dependence import relate_columns
from lassopath.theory.tolerances import COMBINED, DISTANCE, UNSEEN


@lists_options
def is_identifiable(
    X: Any,
    coef: ArrayLike,
    *,
    fit_intercept: bool = False,
    normalize: bool = False,
    penalty_weights: Any = None,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
    lower: Any = -np.inf,
    upper: Any = np.inf,
    l2: float = 0.0,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
) -> bool:
    """Tell whether no vector with the fit of `coef` has a smaller ℓ1 norm.

    Others may have an equal one. The answer depends on the signs of `coef` alone, so
    even a tiny nonzero counts.

    Parameters
    ----------
    X
        As for `lasso_path`.
    coef : array of shape (p,)
    fit_intercept, normalize, penalty_weights, sample_weight, positive, l2
        As for `lasso_path`, but `l2` must be 0.
    lower, upper
        As for `lasso_path`, but only 0 or ±inf, which fix signs.
    feature_names, missing
        As for `lasso_path`.

    Returns
    -------
    bool

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.is_identifiable([[2, 1]], [0.5, 0]), lp.is_identifiable([[2, 1]], [0, 1])
    (True, False)
    """
    problem = ScaledProblem.of_design(X, **given_options(locals()))
    check_lasso(problem.options, "is_identifiable", takes_l2=False)
    signs = np.sign(problem.scaled(coef))
    for j in np.flatnonzero(signs * problem.only_side < 0)[:1]:
        sign = "negative" if signs[j] < 0 else "positive"
        raise ValueError(f"coef is {sign} at position {j}, which its bounds forbid")
    if problem.forbidden(signs).any():
        return False
    if not problem.norms[signs != 0].any():  # the fit is zero
        return problem.penalty(signs) == 0
    limit = limit_for_signs(problem, signs)
    if limit.misfit > COMBINED or _hides_part_of_fit(problem, np.flatnonzero(signs)):
        problem, signs = _in_own_basis(problem), signs[problem.kept]
        limit = limit_for_signs(problem, signs)
    # Complementary slackness: a minimiser is tied, on its own side, with any dual.
    agrees = limit.tied & ((limit.sides == signs) | (problem.weights == 0))
    return bool(agrees[signs != 0].all())


def _hides_part_of_fit(problem: ScaledProblem, support: Indices) -> bool:
    """Tell whether the support is so nearly dependent that a path may overlook it."""
    least = linalg.svdvals(problem.unit_factor(support))[-1]
    return bool(DISTANCE < least < UNSEEN**0.5)


def _in_own_basis(problem: ScaledProblem) -> ScaledProblem:
    """Write the columns in a basis of themselves: same kernel, well conditioned."""
    kept = problem.kept
    basis, others, coordinates, _ = relate_columns(problem, kept)
    X = np.zeros((len(basis), len(kept)))
    X[:, basis], X[:, others] = np.eye(len(basis)), coordinates
    return ScaledProblem.of_design(
        X * problem.units[kept],
        penalty_weights=problem.weights[kept],
        lower=problem.lower[kept],
        upper=problem.upper[kept],
    )
