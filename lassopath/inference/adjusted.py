"""P-values that allow for many tests, from the law of the largest statistic."""

from __future__ import annotations

import numpy as np
from scipy.special import ndtri

from lassopath.inference.active_set.null import NullLaw
from lassopath.inputs.arrays import Floats

_DRAWS = 10_000
_FEWEST_EXCEEDANCES = 10  # with fewer, Bonferroni's bound is the better estimate


def adjust(pvalues: Floats, directions: Floats, rng: np.random.Generator) -> Floats:
    """Return the chance that noise along any direction gives so small a p-value."""
    draws = NullLaw.along(directions).draws(_DRAWS, rng)
    largest = np.sort(np.concatenate([z.max(axis=0) for z in draws]))
    above = _DRAWS - np.searchsorted(largest, -ndtri(pvalues / 2))
    shares = np.maximum(above, _FEWEST_EXCEEDANCES) / _DRAWS
    return np.asarray(np.clip(shares, pvalues, len(pvalues) * pvalues))
