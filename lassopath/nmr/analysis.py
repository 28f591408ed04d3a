"""The steps that lead from one spectrum to its compounds."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from lassopath.inference.active_set.calibration import calibrate
from lassopath.inference.active_set.null import Flags, NullLaw
from lassopath.inputs.arrays import Floats
from lassopath.nmr.align import align, is_displaced
from lassopath.nmr.library import Library
from lassopath.nmr.mixture import Mixture
from lassopath.nmr.noise import Noise, Series, misfit
from lassopath.nmr.regression import Fit, Regression

# The share of a compound's squared length that the baseline must leave.
_LEAST_VISIBLE = 1e-9


class Analysis(NamedTuple):
    """What one spectrum shows, in the units of the grid and the scaled inputs."""

    fit: Fit
    limits: Floats
    shifts: Floats
    misfit: Floats
    aligned: bool
    autocorrelation: float


def analyse(
    mixture: Mixture, library: Library, alpha: float, eta: float, seed: int
) -> Analysis:
    """Align if need be, check the residuals, select by the rule, and refit."""
    shifts = library.unshifted()
    design = library.design(shifts)
    unweighted = mixture.regression(design, None).non_negative(mixture.y)
    regression, fit, noise = _reweighted(mixture, design, unweighted)
    aligned = library.grid.reach > 0 and bool(
        misfit(noise).max() > 1 or is_displaced(library, fit, noise)
    )
    if aligned:
        shifts, fit = align(mixture, library, unweighted)
        design = library.design(shifts)
        regression, fit, noise = _reweighted(mixture, design, fit)
    stray = misfit(noise)
    if stray.max() > 1:
        regression = mixture.regression(design, mixture.misfit_noise(fit))
    fit = regression.least_squares(mixture.y)
    series = _restored_series(mixture, regression, fit)
    present, limits = _select(regression, fit, series, alpha, eta, seed)
    return Analysis(
        fit=regression.non_negative(mixture.y, present),
        limits=limits,
        shifts=np.array([max(moves, key=abs, default=0.0) for moves in shifts]),
        # With next to no noise, the weights can explain a foreign peak away. That
        # must not earn the guarantee, which an aligned result never has.
        misfit=stray if aligned else np.maximum(stray, noise.foreign),
        aligned=aligned,
        autocorrelation=series.autocovariance[1] / series.variance * (series.order > 0),
    )


def _reweighted(
    mixture: Mixture, design: sparse.csc_array, earlier: Fit
) -> tuple[Regression, Fit, Noise]:
    """Fit with the weights that an earlier fit suggests, and model what is left."""
    regression = mixture.regression(design, mixture.noise(earlier))
    fit = regression.non_negative(mixture.y)
    return regression, fit, mixture.noise(fit)


def _restored_series(mixture: Mixture, regression: Regression, fit: Fit) -> Series:
    """Estimate the noise, after putting back a stand-in for the part that was fitted.

    The baseline and the compounds absorb the slow part of the noise. That is the
    part that imitates a peak, so the residuals alone would understate the risk.
    """
    roots, count = np.sqrt(regression.weights), int(mixture.usable.sum())
    left = mixture.residual(fit) * roots
    draw = Series.fitted_to(left, count).colour(mixture.white[::-1])
    draw /= np.where(mixture.usable, roots, np.inf)
    absorbed = draw - regression.least_squares(draw).residual
    return Series.fitted_to(left + absorbed * roots, count)


def _select(
    regression: Regression,
    fit: Fit,
    series: Series,
    alpha: float,
    eta: float,
    seed: int,
) -> tuple[Flags, Floats]:
    """Apply the one-sided rule; return who is present, and the detection limits."""
    visible = np.diag(regression.gram) > _LEAST_VISIBLE
    present, limits = np.zeros_like(visible), np.full(len(visible), np.inf)
    if not visible.any():
        return present, limits
    density = series.density if series.order else series.variance
    covariance = regression.covariance(density)[np.ix_(visible, visible)]
    errors = np.sqrt(np.diag(covariance))
    # The density at low frequencies is known about as well as a variance from this
    # many points would be.
    free = np.count_nonzero(regression.weights) - regression.whitened.shape[1]
    df = max(int(free / (2 * series.order + 2 * series.memory - 1)), 1)
    law = NullLaw.of(covariance / np.outer(errors, errors), df, two_sided=False)
    calibration = calibrate(law, alpha, "lasso", None, np.random.default_rng(seed))
    present[visible] = fit.coef[visible] > errors * calibration.critical
    limits[visible] = errors * calibration.detection(eta, np.ones(1))
    return present, limits
