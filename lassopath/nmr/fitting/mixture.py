"""One measured spectrum, and what every fit of it shares."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats
from lassopath.nmr.fitting.noise import Noise, estimate_noise
from lassopath.nmr.fitting.regression import Fit, Regression

# Noise is never taken to be less than this share of the tallest peak, so that
# rounding errors in a noiseless spectrum cannot pass for compounds.
_RESOLUTION = 1e-6
# Limits on how much the variance rises from no signal to the mean signal.
_STEEPEST_NOISE = 1e5
_STEEPEST_MISFIT = 0.4


@dataclass(frozen=True, eq=False)
class Mixture:
    """A spectrum `y` on the grid, divided by its `height`, and 0 where not `usable`.

    `basis` spans its baseline. `white` is a draw of unit noise, and `weighted`
    says whether the variance may depend on the signal.
    """

    y: Floats
    usable: Flags
    basis: sparse.csc_array
    weighted: bool
    white: Floats
    height: float

    def regression(self, design: sparse.csc_array, noise: Noise | None) -> Regression:
        """Set up a fit, weighted by the noise once that has been estimated."""
        weights = np.where(self.usable, 1.0, 0.0) if noise is None else noise.weights
        return Regression(design, self.basis, weights)

    def residual(self, fit: Fit) -> Floats:
        """Return what a fit leaves, plus the least noise that is credible."""
        return (fit.residual + _RESOLUTION * self.white) * self.usable

    def noise(self, fit: Fit, steepest: float = _STEEPEST_NOISE) -> Noise:
        """Estimate the noise from what a fit leaves."""
        limit = steepest if self.weighted else 0.0
        return estimate_noise(self.residual(fit), fit.signal, self.usable, limit)

    def misfit_noise(self, fit: Fit) -> Noise:
        """Estimate it from a fit that is wrong.

        Misfit is greatest at the tallest peaks. Taking it all for noise would
        discount those peaks, which say the most about what is present.
        """
        return self.noise(fit, _STEEPEST_MISFIT)
