"""Test statistics under noise that is shaped like the residuals.

An estimate that rests on a few rows, as a rare level's does, inherits the noise's
tails, so Gaussian critical values are too low for skewed or heavy-tailed noise.

One long shuffled sequence holds the residuals' quantiles, and each of its cyclic
windows is one draw of the noise. Every value then visits every row once, and one
Fourier transform gives a statistic on all the draws: n·log n operations, not n².
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft
from scipy.special import ndtri

from lassopath.inputs.arrays import Floats, row_blocks

_FEWEST_RESIDUALS = 8
# Above this leverage, a residual says more of the other rows' noise than of its own.
MOST_LEVERAGE = 0.9
# In standard errors. About one Gaussian sample in 25 passes one of the two.
_KURTOSIS, _SKEWNESS = 2.2, 2.8
_EXCEEDANCES, _MOST_DRAWS = 200, 20_000


def unit_residuals(residuals: Floats, leverage: Floats) -> Floats:
    """Correct least-squares residuals, one set to a column, to the noise's variance."""
    telling = leverage < MOST_LEVERAGE
    return np.asarray((residuals[telling].T / np.sqrt(1 - leverage[telling])).T)


def departs_from_gaussian(residuals: Floats, margin: float = 0.0) -> NDArray[np.bool_]:
    """Tell which columns of residuals, of size about 1, are skewed or heavy-tailed.

    Resampling the others would add only noise to a threshold, and cost power. A
    `margin`, in standard errors, asks for more evidence.
    """
    m = len(residuals)
    if m < _FEWEST_RESIDUALS:
        return np.zeros(residuals.shape[1:], dtype=bool)
    centred = residuals - residuals.mean(axis=0)
    squares = centred**2
    variance = squares.mean(axis=0)
    third, fourth = (np.einsum("i...,i...", squares, v) / m for v in (centred, squares))
    spread = np.sqrt(24 * m * (m - 2) * (m - 3) / ((m + 3) * (m + 5))) / (m + 1)
    kurtosis = 3 * (m - 1) / (m + 1) + (_KURTOSIS + margin) * spread
    skewness = (_SKEWNESS + margin) * np.sqrt(6 / m)
    heavy, skewed = (
        fourth > kurtosis * variance**2,
        third**2 > skewness**2 * variance**3,
    )
    return np.asarray(heavy | skewed)


class Resampler:
    """Draws dᵀε/√(χ²/df) for each of some unit `directions` d, which are rows.

    The χ² is independent. Dividing by each draw's own deviation gave too low a
    quantile: a draw can repeat the outlier that in the data occurs once. There are
    enough draws to resolve a chance of `level`.
    """

    def __init__(self, directions: Floats, df: float, level: float, seed: int) -> None:
        rng, wanted = np.random.default_rng(seed), int(_EXCEEDANCES / level)
        count = max(directions.shape[1], min(wanted, _MOST_DRAWS))
        count = fft.next_fast_len(count, real=True)
        self.scores = ndtri((rng.permutation(count) + 0.5) / count)
        self.stretch = np.sqrt(df / rng.chisquare(df, count)).astype(np.float32)
        self.waves = fft.rfft(directions.astype(np.float32), count).conj()

    def draws(self, residuals: Floats) -> NDArray[np.float32]:
        """Return the statistics, with a row for each direction."""
        noise = _quantiles(residuals, self.scores).astype(np.float32)
        sums = fft.irfft(self.waves * fft.rfft(noise), len(noise), overwrite_x=True)
        return np.multiply(sums, self.stretch, out=sums)  # type: ignore[no-any-return]


def largest_resampled(
    directions: Floats, residuals: Floats, df: float, seed: int
) -> Any:
    """Return draws of the largest absolute statistic, in little memory."""
    largest: Any = 0.0
    for some in row_blocks(len(directions), max(directions.shape[1], _MOST_DRAWS)):
        draws = Resampler(directions[some], df, 0.05, seed).draws(residuals)
        largest = np.maximum(largest, np.abs(draws, out=draws).max(axis=0))
    return largest


def _quantiles(residuals: Floats, scores: Floats) -> Floats:
    """Return the noise's quantiles at some normal scores, with mean zero.

    A new value passes the largest of m with chance 1/(m + 1), which may be more than
    one test's share of the level. So each tail goes on as a power of the score, the
    steeper the further its last residual lies beyond a Gaussian's.
    """
    ordered = np.sort(residuals - residuals.mean()) / residuals.std()
    known = ndtri(np.arange(1, len(ordered) + 1) / (len(ordered) + 1))
    values = np.interp(scores, known, ordered)
    for end in 0, -1:
        beyond = scores / known[end] > 1
        power = max(ordered[end] / known[end], 1.0)
        values[beyond] *= (scores[beyond] / known[end]) ** power
    return np.asarray(values - values.mean())
