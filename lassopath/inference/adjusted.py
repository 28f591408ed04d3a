"""P-values that allow for many tests, from the law of the largest statistic."""

from __future__ import annotations

import numpy as np
from scipy.special import ndtri

from lassopath.inference.active_set.null import NullLaw
from lassopath.inputs.arrays import Floats

_DRAWS = 10_000
_FEWEST_EXCEEDANCES = 10  # with fewer, Bonferroni's bound is the better estimate


def largest_statistics(directions: Floats, rng: np.random.Generator) -> Floats:
    """Draw max |dᵀε| under unit Gaussian noise, for rows d of norm 1 or 0, and sort."""
    draws = NullLaw.along(directions).draws(_DRAWS, rng)
    return np.sort(np.concatenate([z.max(axis=0) for z in draws])).astype(float)


def adjust(pvalues: Floats, largest: Floats) -> Floats:
    """Return the chance that noise gives any of the tests so small a p-value."""
    above = _DRAWS - np.searchsorted(largest, -ndtri(pvalues / 2))
    shares = np.maximum(above, _FEWEST_EXCEEDANCES) / _DRAWS
    return np.asarray(np.clip(shares, pvalues, len(pvalues) * pvalues))
