"""The noise of a spectrum, estimated from a fit's residuals, and a check on them.

The noise is a stationary autoregressive series, times a standard deviation whose
square grows linearly with the signal.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import fft, linalg, optimize
from scipy.ndimage import convolve1d, uniform_filter1d
from scipy.special import ndtri, stdtrit

from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats
from lassopath.nmr.multiplets import LAGS

_LARGEST_ORDER = 32
_FLATTEST = 1e-7
_ROUGH_MARGIN = 1.5
_BLOCK = 512
_WINDOWS = (1, 4, 16, 64)
_FALSE_ALARMS = 0.01
_LEAST_INDEPENDENT = 10
_LARGEST_OFFSET = 0.75  # standard deviations
_MAD_EFFICIENCY = 0.37
_ROUNDING = 1e-6  # of the tallest peak


@dataclass(frozen=True, eq=False)
class Series:
    """An autoregressive model, and the spectral density that it implies."""

    order: int
    variance: float
    density: Floats

    @classmethod
    def fitted_to(cls, values: Floats, count: int) -> Series:
        """Solve the Yule–Walker equations, at the order that BIC prefers.

        `values` is zero except at `count` points.
        """
        lags = range(min(_LARGEST_ORDER, count // 10) + 1)
        moments = np.array([values[k:] @ values[: len(values) - k] for k in lags])
        moments /= count
        # Row k of this inverse is the prediction filter of order k, scaled so that
        # its errors have unit variance.
        filters = linalg.inv(linalg.cholesky(linalg.toeplitz(moments), lower=True))
        bic = -2 * count * np.log(np.diag(filters)) + np.log(count) * np.array(lags)
        order = int(bic.argmin())
        length = 2 * fft.next_fast_len(len(values) // 2 + 2 * LAGS, real=True)
        response = fft.rfft(filters[order, : order + 1], length)
        return cls(order, float(moments[0]), np.abs(response) ** -2)

    @property
    def memory(self) -> float:
        """How many points it takes to average as well as one independent point."""
        return max(float(self.density[0]) / self.variance, 1.0)

    @cached_property
    def autocovariance(self) -> Floats:
        """The covariances at the first `LAGS` lags."""
        return np.asarray(fft.irfft(self.density)[:LAGS])

    def colour(self, white: Floats) -> Floats:
        """Turn white noise of unit variance into a draw of this series."""
        waves = fft.rfft(white, 2 * (len(self.density) - 1)) * np.sqrt(self.density)
        return np.asarray(fft.irfft(waves)[: len(white)])


class Noise(NamedTuple):
    """Inverse variances, zero where masked, and the residuals scaled by them.

    `foreign` is above 1 at a peak that towers over both the noise and the fit.
    """

    weights: Floats
    standardised: Floats
    series: Series
    foreign: Floats


def estimate_noise(
    residual: Floats, signal: Floats, usable: Flags, steepest: float
) -> Noise:
    """Model residuals, which are zero wherever they are not usable."""
    # Peaks that the fit has left out raise the noise as fitted ones do.
    smooth = uniform_filter1d(residual, 5)[usable]
    left_out = np.maximum(smooth - 5 * spread(smooth), 0.0)
    level = np.maximum(signal[usable], 0.0) + left_out
    weights = np.zeros(len(usable))
    weights[usable] = 1 / _variances(residual, usable, level, steepest)
    standardised = residual * np.sqrt(weights)
    foreign = np.zeros(len(usable))
    floor = max(5 * spread(smooth), _ROUNDING * level.max(), np.finfo(float).tiny)
    foreign[usable] = left_out / np.maximum(signal[usable], floor)
    series = Series.fitted_to(standardised, len(level))
    return Noise(weights, standardised, series, foreign)


def quiet_series(noise: Noise) -> Series:
    """Model the quieter half of the spectrum, where there is noise but no misfit."""
    values = noise.standardised[noise.weights > 0]
    count = len(values) // _BLOCK
    if count < 4:
        return noise.series
    blocks = values[: count * _BLOCK].reshape(count, _BLOCK)
    quiet = blocks[np.sort(np.argsort(blocks.var(axis=1))[: count // 2])]
    quiet -= quiet.mean(axis=1, keepdims=True)
    return Series.fitted_to(quiet.ravel(), quiet.size)


def misfit(noise: Noise) -> Floats:
    """Return at each point how far the residuals stray; noise alone stays below 1.

    Local means over several widths are compared with their own spread along the
    whole spectrum. That spread is a median, so neither autocorrelation nor the
    peaks that are being looked for can distort it.
    """
    usable = noise.weights > 0
    count = int(usable.sum())
    offset = abs(noise.standardised.sum()) / count
    if count < _LEAST_INDEPENDENT * noise.series.memory or offset > _LARGEST_OFFSET:
        # Residuals so smooth or so one-sided are a curve that the model lacks.
        return np.where(usable, np.inf, 0.0)
    worst = np.zeros(len(usable))
    for width in _WINDOWS:
        means = uniform_filter1d(noise.standardised, width)
        df = max(_MAD_EFFICIENCY * count / max(width, noise.series.memory), 1.0)
        limit = -stdtrit(df, _FALSE_ALARMS / (2 * count * len(_WINDOWS)))
        worst = np.maximum(worst, np.abs(means) / (limit * spread(means[usable])))
    return worst * usable


def spread(values: Floats) -> float:
    """Estimate the standard deviation of mostly normal values of mean zero."""
    return float(np.median(np.abs(values)) / ndtri(0.75))


def _variances(
    residual: Floats, usable: Flags, level: Floats, steepest: float
) -> Floats:
    """Fit a·(1 + b·level/mean level) to the squared residuals, with b ≤ `steepest`."""
    squares, shape = residual[usable] ** 2, np.ones(len(level))
    if steepest and level.any():
        level = level / level.mean()
        # Noise shows the same b in its second differences, while a misfit is smooth
        # and hardly shows. Without this bound, b could explain any misfit away.
        rough = convolve1d(residual, [1.0, -2.0, 1.0])[usable] ** 2
        bound = min(_ROUGH_MARGIN * _slope(rough, level, steepest), steepest)
        shape += _slope(squares, level, bound) * level
    return np.asarray(shape * np.mean(squares / shape))


def _slope(squares: Floats, level: Floats, steepest: float) -> float:
    """Return the most likely b, for normal values of variance a·(1 + b·level)."""

    def deviance(log_slope: float) -> float:
        shape = 1 + np.exp(log_slope) * level
        return float(np.log(np.mean(squares / shape)) + np.log(shape).mean())

    bounds = np.log([_FLATTEST, steepest])
    best = optimize.minimize_scalar(deviance, bounds=bounds, options={"xatol": 0.02})
    return float(np.exp(best.x))
