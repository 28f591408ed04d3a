"""Fitting around the peaks of compounds that the library lacks."""

from __future__ import annotations

from dataclasses import replace

from scipy import sparse
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from lassopath.nmr.fitting.mixture import Mixture
from lassopath.nmr.fitting.noise import misfit, spread
from lassopath.nmr.fitting.regression import Fit

_ROUNDS = 8
_STANDS_OUT = 4.5  # standard deviations
_NEARLY_NOISE = 2.0  # a misfit; the feet of the unknown peaks remain
_MOST_HIDDEN = 0.5  # of the sum of squares of the fit
_MOST_LEFT_OUT = 0.15  # of the points


def without_unknown_peaks(
    mixture: Mixture, design: sparse.csc_array, fit: Fit, width: float
) -> tuple[Mixture, Fit] | None:
    """Leave out what stands above the fit, and refit, until only noise is left.

    A missing compound can only add to a spectrum, so the rule is one-sided: a
    compound that borrows an unknown peak still pays for each of its own that is not
    there. Returns None if a few peaks of `width` points are not all that is wrong.
    """
    rest, size = mixture, 2 * round(width / 2) + 1
    for _ in range(_ROUNDS):
        scaled = mixture.noise(fit).standardised
        means = uniform_filter1d(scaled, size)
        above = means > _STANDS_OUT * spread(means[mixture.usable])
        usable = mixture.usable & ~maximum_filter1d(above, 2 * size + 1)
        if usable.sum() < (1 - _MOST_LEFT_OUT) * mixture.usable.sum():
            return None
        if (usable == rest.usable).all() or not above.any():
            break
        rest = replace(mixture, usable=usable)
        fit = rest.regression(design, rest.noise(fit)).non_negative(rest.y)
    # Lines of the wrong width stand out too, but those are the fit's own.
    hidden = fit.signal[mixture.usable & ~rest.usable]
    if not len(hidden) or hidden @ hidden > _MOST_HIDDEN * (fit.signal @ fit.signal):
        return None
    explained = misfit(rest.noise(fit)).max() <= _NEARLY_NOISE
    return (rest, fit) if explained else None
