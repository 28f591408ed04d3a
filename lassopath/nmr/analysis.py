"""The steps that lead from one spectrum to its compounds."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, ndtri

from lassopath.inference.active_set.calibration import calibrate
from lassopath.inference.active_set.null import Flags, NullLaw
from lassopath.inputs.arrays import Floats
from lassopath.nmr.evidence.competition import Evidence, compete
from lassopath.nmr.evidence.templates import Templates
from lassopath.nmr.fitting.align import align, is_displaced
from lassopath.nmr.fitting.mixture import Mixture
from lassopath.nmr.fitting.noise import Noise, Series, misfit
from lassopath.nmr.fitting.regression import Fit, Regression
from lassopath.nmr.fitting.unknown import without_unknown_peaks
from lassopath.nmr.library import Library

# The share of a compound's squared length that the baseline must leave.
_LEAST_VISIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Method:
    """What the analyses of all the spectra share."""

    library: Library
    alpha: float
    eta: float
    seed: int

    @cached_property
    def templates(self) -> Templates:
        """The library and its decoys, for spectra that the model does not fit."""
        return Templates(self.library)


class Analysis(NamedTuple):
    """What one spectrum shows, in the units of the grid and the scaled inputs.

    `evidence` is None if the rule's guarantee holds.
    """

    fit: Fit
    limits: Floats
    library: Library
    shifts: list[Floats]
    misfit: Floats
    aligned: bool
    autocorrelation: float
    evidence: Evidence | None


class _Attempt(NamedTuple):
    """A fit at some shifts. `mixture` has lost the points of any unknown peaks."""

    mixture: Mixture
    library: Library
    shifts: list[Floats]
    regression: Regression
    fit: Fit
    noise: Noise
    stray: Floats
    misfit: Floats


def analyse(mixture: Mixture, method: Method) -> Analysis:
    """Fit, align if need be, select by the rule, and refit."""
    library, evidence = method.library, None
    shifts = library.unshifted()
    rough = mixture.regression(library.design(shifts), None).non_negative(mixture.y)
    best = plain = _attempt(mixture, library, shifts, rough)
    if plain.misfit.max() > 1 or is_displaced(library, plain.fit, plain.noise):
        evidence = compete(mixture.y, mixture.usable, method.templates)
        best = _best_attempt(plain, rough, evidence)
    regression, rest = best.regression, best.mixture
    if best.stray.max() > 1:
        regression = rest.regression(regression.design, rest.misfit_noise(best.fit))
    fit = regression.least_squares(mixture.y)
    series = _restored_series(rest, regression, fit)
    selected, limits = _select(regression, fit, series, method)
    # A clear match earns a place in the fit, even below the rule's threshold.
    used = selected | (False if evidence is None else evidence.winners)
    return Analysis(
        fit=regression.non_negative(mixture.y, used),
        limits=limits,
        library=best.library,
        shifts=best.shifts,
        misfit=np.where(mixture.usable & ~rest.usable, np.inf, best.misfit),
        aligned=best.shifts is not shifts,
        autocorrelation=series.autocovariance[1] / series.variance * (series.order > 0),
        evidence=evidence,
    )


def _best_attempt(plain: _Attempt, rough: Fit, evidence: Evidence) -> _Attempt:
    """Explain a misfit by shifts, or else by unknown peaks among unmoved ones.

    Once peaks have had to move, what stands above the fit may be a compound's own.
    """
    mixture, library, best = plain.mixture, plain.library, plain
    if library.grid.reach:
        moved = align(mixture, library, rough, evidence.shifts, evidence.winners)
        best = _attempt(mixture, *moved)
        if best.stray.max() <= 1 or evidence.proves_a_shift(library.line_width):
            return best
    design, width = plain.regression.design, library.line_width
    found = without_unknown_peaks(mixture, design, plain.fit, width)
    return _attempt(found[0], library, plain.shifts, found[1]) if found else best


def _attempt(
    mixture: Mixture, library: Library, shifts: list[Floats], earlier: Fit
) -> _Attempt:
    """Fit with the weights that an earlier fit suggests, and model what is left."""
    regression = mixture.regression(library.design(shifts), mixture.noise(earlier))
    fit = regression.non_negative(mixture.y)
    noise = mixture.noise(fit)
    stray = misfit(noise)
    # Weights explain foreign peaks away if the noise is tiny, so those count too.
    worst = np.maximum(stray, noise.foreign)
    return _Attempt(mixture, library, shifts, regression, fit, noise, stray, worst)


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
    regression: Regression, fit: Fit, series: Series, method: Method
) -> tuple[Flags, Floats]:
    """Apply the one-sided rule; return who is selected, and the detection limits."""
    visible = np.diag(regression.gram) > _LEAST_VISIBLE
    selected, limits = np.zeros_like(visible), np.full(len(visible), np.inf)
    if not visible.any():
        return selected, limits
    density = series.density if series.order else series.variance
    covariance = regression.covariance(density)[np.ix_(visible, visible)]
    errors = np.sqrt(np.diag(covariance))
    # The density at low frequencies is known about as well as a variance from this
    # many points would be.
    free = np.count_nonzero(regression.weights) - regression.whitened.shape[1]
    df = max(int(free / (2 * series.order + 2 * series.memory - 1)), 1)
    values, vectors = np.linalg.eigh(covariance / np.outer(errors, errors))
    law = NullLaw.along(vectors * np.sqrt(values.clip(min=0)), df, two_sided=False)
    rng = np.random.default_rng(method.seed)
    calibration = calibrate(law, method.alpha, "lasso", None, rng)
    selected[visible] = fit.coef[visible] > errors * calibration.critical
    # Half of η goes to overestimated noise, and half to the estimates.
    inflation = np.sqrt(chdtri(df, method.eta / 2) / df)
    margin = -ndtri(method.eta / (2 * law.size))
    limits[visible] = errors * (calibration.critical * inflation + margin)
    return selected, limits
