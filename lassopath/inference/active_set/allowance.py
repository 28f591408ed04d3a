"""Higher thresholds, for responses whose residuals are not like white noise."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from lassopath.inference.active_set.calibration import Calibration
from lassopath.inference.active_set.estimator import Estimator
from lassopath.inference.replicates import Replicates
from lassopath.inference.resampling import (
    MOST_LEVERAGE,
    Resampler,
    departs_from_gaussian,
    unit_residuals,
)
from lassopath.inputs.arrays import Floats
from lassopath.path.outliers import rest_on_few_rows

_LOUD = 4.0  # in σ². Under Gaussian noise, one pair of rows in 20 varies this much
_MOST_RAISE = 2.0  # a larger outlier marks the residuals as a whole
# If that check covers every variable, this much more evidence of odd tails is needed.
# The two together then cost less than 0.02 of the power under Gaussian noise.
_MARGIN = 0.5


class Allowance:
    """What one design's residuals can show: shared noise, odd tails and outliers."""

    def __init__(
        self, X: Floats, estimator: Estimator, calibration: Calibration
    ) -> None:
        assert estimator.basis is not None  # the variance is estimated
        self.estimator, self.calibration = estimator, calibration
        self.basis, self.replicates = estimator.basis, Replicates(X)
        self.df = len(X) - self.basis.shape[1]
        self.leverage = np.einsum("ij,ij->i", self.basis, self.basis)
        self.directions = estimator.matrix / estimator.errors[:, None]
        self.rare = rest_on_few_rows(self.directions)
        self.own_rows = (
            self.directions[self.rare][:, self.leverage < MOST_LEVERAGE] ** 2
        )

    def critical(self, residuals: Floats, statistics: Floats | None = None) -> Floats:
        """Return each response's critical values; given its statistics, step down.

        The residuals are in units of σ.
        """
        noise, calibration = unit_residuals(residuals, self.leverage), self.calibration
        factors = self._sharing(residuals) * self._loudness(noise)
        statistics = None if statistics is None else statistics / factors
        odd = departs_from_gaussian(noise, _MARGIN * self.own_rows.sum() / len(factors))
        critical = np.empty(factors.shape)
        plain = None if statistics is None else statistics[:, ~odd]
        critical[:, ~odd] = calibration.gaussian(plain)
        for k in np.flatnonzero(odd):
            draws = self._resampler.draws(noise[:, k])
            own = None if statistics is None else statistics[:, k]
            critical[:, k] = calibration.resampled(draws, self.rare, own)
        return critical * factors

    @cached_property
    def raises(self) -> Floats:
        """A sample of the most that Gaussian noise raises any critical value."""
        rng, factors = np.random.default_rng(self.calibration.seed), []
        for _ in range(20):
            noise = rng.standard_normal((len(self.basis), 50))
            critical = self.critical(self.estimator.noise(noise)[1])
            factors.append((critical.T / self.calibration.critical).max(axis=1))
        return np.concatenate(factors)

    def _sharing(self, residuals: Floats) -> Floats:
        """Return the factor for each response whose replicates share their noise."""
        sets = self.replicates
        if not (shared := sets.share_noise(residuals, self.df)).any():
            return np.ones(len(shared))
        within, between = sets.mean_squares(residuals, self.df)
        left = self.df - sets.surplus
        # What a shared variance of 1 adds to `between`, and at most to a statistic's.
        seen = (len(self.basis) - ((sets.sums @ self.basis) ** 2).sum()) / left
        felt = ((sets.sums @ self.directions.T) ** 2).sum(axis=0).max()
        variance = within + (between - within).clip(0) * felt / seen
        level = self.calibration.alpha / (2 * len(self.directions))
        student = stdtrit(left, level) / stdtrit(self.df, level)
        return np.where(shared, np.maximum(student * np.sqrt(variance), 1), 1.0)

    def _loudness(self, noise: Floats) -> Floats:
        """Return a factor for each variable whose few rows have large residuals.

        An outlier that makes a rare level's estimate large sets that level's rows
        apart too, even when it is too small to mark the residuals as a whole.
        """
        factors = np.ones((len(self.rare), noise.shape[1]))
        factors[self.rare] = (self.own_rows @ noise**2 / _LOUD).clip(1, _MOST_RAISE)
        return factors

    @cached_property
    def _resampler(self) -> Resampler:
        calibration = self.calibration
        return Resampler(self.directions, self.df, calibration.alpha, calibration.seed)
