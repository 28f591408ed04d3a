"""The peak of TSP or DSS, which marks 0 ppm and is no part of the sample."""

from __future__ import annotations

import numpy as np
from scipy.signal import find_peaks

from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats
from lassopath.nmr.fitting.noise import spread
from lassopath.nmr.grid import spacing

_NEAR = 0.25  # ppm: no metabolite has a line so close to 0
_WIDEST = 0.05  # ppm: a few Hz on a benchtop instrument
_CLEAR = 20.0  # standard deviations of the noise
_LEAST_SHARE = 0.1  # of the tallest line nearby, which rules out its satellites
_FAINTEST = 1e-4  # of the spectrum's height


def around_zero(ppm: Floats) -> Flags:
    """Return the points at which a reference peak may lie."""
    return np.abs(ppm) < _NEAR


def reference_peak(ppm: Floats, y: Floats) -> float:
    """Return the place of the clear, narrow line that is nearest to 0 ppm, or NaN."""
    near = around_zero(ppm)
    if not near.any():
        return np.nan
    noise = spread(y[near] - np.median(y[near]))
    least = max(_CLEAR * noise, _LEAST_SHARE * np.ptp(y[near]), _FAINTEST * np.ptp(y))
    found = find_peaks(y[near], prominence=least, width=(0, _WIDEST / spacing(ppm)))[0]
    return float(min(ppm[near][found], key=abs, default=np.nan))


def referenced(ppm: Floats, spectra: Floats) -> tuple[Floats, Floats]:
    """Move each spectrum's reference peak to 0 ppm; return the moves too.

    They are by whole points, since interpolation would change the noise.
    """
    step, order = spacing(ppm), np.argsort(ppm)
    points = np.rint([-reference_peak(ppm, y) / step for y in spectra.T])
    moves = np.where(np.abs(points) > 1, points * step, 0.0)
    rows = np.rint(np.interp(ppm[:, None] - moves, ppm[order], order)).astype(np.intp)
    return np.take_along_axis(spectra, rows, axis=0), moves


def without_standard(ppm: Floats, pure: Floats) -> Floats:
    """Reference a library, and take out the peak, if several of its spectra have it.

    One that only a single spectrum has is that compound's own.
    """
    if sum(np.isfinite(reference_peak(ppm, y)) for y in pure.T) < 2:
        return pure
    return np.where(around_zero(ppm)[:, None], 0.0, referenced(ppm, pure)[0])
