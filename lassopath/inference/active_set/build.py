"""From a design to its rule."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.frames import check_aligned, is_frame
from lassopath.inference.active_set.arguments import as_covariance
from lassopath.inference.active_set.calibration import METHODS, calibrate
from lassopath.inference.active_set.estimator import check_size, efficient_estimator
from lassopath.inference.active_set.null import NullLaw
from lassopath.inference.active_set.rule import ActiveSetRule
from lassopath.inference.data import as_data, reference_levels
from lassopath.inference.noise import as_noise
from lassopath.inference.sandwich import Sandwich
from lassopath.inputs.arrays import (
    as_flag,
    as_generator,
    as_matrix,
    as_positive,
    check_choice,
    is_sparse,
)
from lassopath.inputs.names import names_of
from lassopath.theory.scaled import count_rows


def active_set_rule(
    X: Any,
    noise_cov: Any = None,
    *,
    alpha: float = 0.05,
    method: str = "lasso",
    objective: str = "volume",
    alternative: str = "two-sided",
    errors: str = "robust",
    groups: Any = None,
    rng: Any = 0,
    fit_intercept: bool = True,
    feature_names: Any = None,
    missing: str = "error",
) -> ActiveSetRule:
    """Make a rule that selects no irrelevant variable, with probability 1 − α.

    The model is y = β₀ + Xβ + ε. The rule is the Lasso on a transformed problem whose
    columns are orthogonal, at a λ calibrated to the level α.

    Parameters
    ----------
    X : array_like or data frame of shape (n, p)
        The design, of full column rank. With an intercept, the levels of a frame's
        factor are compared with its commonest level.
    noise_cov : float or array_like of shape (n,) or (n, n), optional
        The variance of ε, a variance for each row, or its covariance matrix; ε is
        then taken as Gaussian. By default the noise is estimated from each y.
    alpha : float
        The greatest chance of selecting any irrelevant variable. Below 0.001 it is
        not simulated: Šidák's or Bonferroni's bound is used.
    method : {"lasso", "adaptive", "maxt", "sidak", "bonferroni"}
        The first two select the same variables, with optimised thresholds; the
        adaptive Lasso shrinks them less. The others are the classical tests.
    objective : {"volume", "l1"}
        Whether to minimise the product of the thresholds or their sum. Only the
        product is independent of the columns' units.
    alternative : {"two-sided", "greater"}
        With "greater", only positive coefficients count as relevant.
    errors, groups, missing
        As for `debiased`.
    rng : int, numpy.random.Generator or None
        Seeds the simulation; None gives a fresh one each time.
    fit_intercept : bool, default True
        Allow for a constant term, which is not tested.
    feature_names : list of str, optional
        Names for the columns; by default a frame's own, or x0, x1, and so on.

    Returns
    -------
    ActiveSetRule

    Examples
    --------
    >>> import numpy as np, lassopath as lp
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 8))
    >>> y = 2 * X[:, 1] - X[:, 5] + rng.normal(size=100)
    >>> lp.active_set_rule(X).select(y).names
    ['x1', 'x5']
    """
    alpha = as_positive(alpha, "alpha", 0.5)
    check_choice(method, "method", METHODS)
    check_choice(objective, "objective", ("volume", "l1"))
    check_choice(alternative, "alternative", ("two-sided", "greater"))
    fit_intercept = as_flag(fit_intercept, "fit_intercept")
    generator = as_generator(rng)
    check_aligned(X=X, noise_cov=noise_cov)
    row_labels = X.iloc[:, :0].copy() if is_frame(X) and hasattr(X, "iloc") else None
    zeros, given = np.zeros(count_rows(X)), noise_cov is not None
    problem = as_data(X, zeros, groups, feature_names=feature_names, missing=missing)
    X, (n, p) = problem.X, problem.X.shape
    left_out = reference_levels(X, problem.encoding) if fit_intercept else []
    check_size((n, p - len(left_out)), fit_intercept, given)
    X = as_matrix(X.toarray() if is_sparse(X) else X)
    noise = as_noise(problem, errors, 1.0 if given else None)
    X, tested = np.delete(X, left_out, axis=1), np.delete(range(p), left_out)
    names, references = (names_of(each, problem.names) for each in (tested, left_out))
    covariance = None if noise_cov is None else as_covariance(noise_cov, n)
    estimator = efficient_estimator(X, covariance, fit_intercept, names)
    sandwich = None
    if estimator.basis is not None and noise.errors == "robust":
        directions = estimator.matrix / estimator.errors[:, None]
        sandwich = Sandwich(directions, estimator.basis, noise.groups)
    df = None if sandwich else estimator.df  # a sandwich has its own for each variable
    law = NullLaw(estimator.factor, df, alternative == "two-sided")
    costs = estimator.errors if objective == "l1" else None
    calibration = calibrate(law, alpha, method, costs, generator)
    return ActiveSetRule(
        method,
        alternative,
        names,
        references,
        estimator,
        calibration,
        noise,
        sandwich,
        row_labels,
    )
