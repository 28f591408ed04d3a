"""P-values that allow for many tests, from the law of the largest statistic."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath.inference.active_set.null import NullLaw
from lassopath.inference.resampling import departs_from_gaussian, largest_resampled
from lassopath.inputs.arrays import Floats

_DRAWS = 10_000
_FEWEST_EXCEEDANCES = 10  # with fewer, Bonferroni's bound is the better estimate


class Family:
    """The statistics |dᵀε|/σ̂, for the rows d of `directions`, of norm 1 or 0."""

    def __init__(self, directions: Floats, seed: int) -> None:
        self.directions, self.seed = directions, seed
        law, rng = NullLaw.along(directions), np.random.default_rng(seed)
        self.largest = np.concatenate([t.max(axis=0) for t in law.draws(_DRAWS, rng)])

    def adjust(
        self, sizes: Floats, pvalues: Floats, df: float, residuals: Floats
    ) -> Floats:
        """Return the chance that noise takes any statistic to each of these sizes."""
        largest, rng = self.largest, np.random.default_rng([self.seed, 1])
        if df < np.inf:
            largest = largest / np.sqrt(rng.chisquare(df, _DRAWS) / df)
        shares, bound = share_above(largest, sizes), len(sizes) * pvalues
        resolved = shares * _DRAWS >= _FEWEST_EXCEEDANCES
        shares = np.where(resolved, shares, _FEWEST_EXCEEDANCES / _DRAWS)
        adjusted = np.clip(shares, pvalues, bound)
        if departs_from_gaussian(residuals):
            largest = largest_resampled(self.directions, residuals, df, self.seed)
            adjusted = np.maximum(adjusted, share_above(largest, sizes))
        return np.asarray(adjusted)


def share_above(sample: Any, sizes: Floats) -> Floats:
    """Return the share of a sample that reaches each size."""
    return 1 - np.searchsorted(np.sort(sample), sizes) / len(sample)
