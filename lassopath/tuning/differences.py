"""The noise variance of a generalised Lasso."""

from __future__ import annotations

import numpy as np

from lassopath._kernel.tolerances import EPS
from lassopath.generalized.result import GeneralizedPath
from lassopath.tuning.noise import Noise, least_squares_suffices

_JUMP = 6  # times the median size, which is four standard deviations of the noise


def generalized_noise(path: GeneralizedPath) -> Noise:
    """Estimate σ² from the entries of Dy that are not jumps, or by least squares."""
    y, D = path._data.y, path._data.D
    n, p = len(y), D.shape[1]
    floor = float(EPS**2 * (y @ y) / n) or EPS  # keeps the criteria finite
    if path._data.is_identity and D.nnz:
        lengths = np.sqrt((D * D).sum(axis=1))
        sizes = abs(D @ y)[lengths > 0] / lengths[lengths > 0]
        sizes = sizes[sizes <= (_JUMP * np.median(sizes) or np.inf)]
        variance = max(float(np.mean(sizes**2)), floor)
        return Noise(variance, min(len(sizes), n), "differences")
    if path.stop_reason == "complete" and least_squares_suffices(n, p):
        return Noise(max(float(path.rss[-1]) / (n - p), floor), n - p, "least squares")
    raise ValueError(
        "estimating the noise needs a signal's differences, or the whole path of an X "
        "with far more rows than columns: pass noise_variance"
    )
