"""Trying peaks at every shift against a residual."""

from __future__ import annotations

from functools import cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import ndtri

from lassopath.inputs.arrays import Floats
from lassopath.nmr.fitting.noise import Noise, Series
from lassopath.nmr.fitting.regression import Fit
from lassopath.nmr.library import Library
from lassopath.nmr.multiplets import Peaks

_FALSE_MOVES = 0.01


class Search:
    """A weighted residual, kept current as peaks are moved.

    A gain is a fall in the weighted sum of squares. Arrays of them run over the
    whole shifts from −reach to reach.
    """

    def __init__(self, fit: Fit, noise: Noise) -> None:
        both = np.array([noise.weights, fit.residual * noise.weights])
        self.weights, self.pull = both
        # Views, which follow `pull` and are slow to make.
        self._windows = cache(partial(sliding_window_view, both, axis=1))

    def subtract(self, peaks: Peaks, amount: float) -> None:
        """Take peaks out of the residual, or put them back if `amount` < 0."""
        if amount:
            change = amount * peaks.heights * self.weights[peaks.points]
            np.subtract.at(self.pull, peaks.points, change)

    def gain(self, peaks: Peaks) -> tuple[float, float]:
        """Return the gain of peaks where they are, and the amount that gives it."""
        line = np.bincount(peaks.points, peaks.heights)[peaks.points]
        length = (line * peaks.heights) @ self.weights[peaks.points]
        product = max(peaks.heights @ self.pull[peaks.points], 0.0)
        return (product**2 / length, product / length) if product else (0.0, 0.0)

    def amounts(self, peaks: Peaks, reach: int) -> tuple[Floats, Floats]:
        """Return each shift's best amount of the peaks, and their squared length."""
        rows, (weights, pull) = peaks.points - reach, self._windows(2 * reach + 1)
        lengths, products = peaks.heights**2 @ weights[rows], peaks.heights @ pull[rows]
        # Peaks that have slid almost wholly under a mask tell nothing.
        seen = lengths > 1e-6 * lengths.max()
        return products / np.where(seen, lengths, np.inf), lengths

    def gains(self, peaks: Peaks, reach: int) -> Floats:
        """Return each shift's gain, at a positive amount."""
        amounts, lengths = self.amounts(peaks, reach)
        return np.asarray(np.maximum(amounts, 0.0) ** 2 * lengths)


def summit(gains: Floats) -> float:
    """Return the best shift, placed between points by a parabola."""
    top, reach = int(gains.argmax()), len(gains) // 2
    if not 0 < top < 2 * reach:
        return top - reach
    rise, fall = gains[top] - gains[top - 1], gains[top] - gains[top + 1]
    return float(top - reach + (rise - fall) / (2 * (rise + fall)))


def least_gains(library: Library, series: Series) -> Floats:
    """Return the gain that noise is unlikely to give any compound at any shift."""
    tried = len(library.compounds) * (2 * library.grid.reach + 1)
    overlaps = library.overlaps
    squares = np.where(overlaps[:, 0] > 0, overlaps[:, 0], np.inf)
    # xᵀRx / xᵀx: how much better than white noise this noise imitates a compound x.
    inflation = 2 * overlaps @ series.autocovariance / squares - series.variance
    return np.asarray(ndtri(_FALSE_MOVES / tried) ** 2 * np.maximum(inflation, 1.0))
