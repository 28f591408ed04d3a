"""The joint law of the standardised estimates of irrelevant variables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import rq
from scipy.linalg.blas import strmm
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from lassopath.inputs.arrays import Floats

Singles = NDArray[np.float32]
Flags = NDArray[np.bool_]

# Correlations below this are the rounding errors of an orthogonal design.
_NO_CORRELATION = 1e-9
# Numbers simulated at a time: few enough to stay in the cache.
_BATCH = 2**17


@dataclass(frozen=True, eq=False)
class NullLaw:
    """T = Z/√(χ²/df), where Z = `factor` @ N(0, I) has unit variances.

    A square `factor` is upper triangular. `df` is None when the variance is known, and
    then T = Z. A variable's statistic is |T| if `two_sided`, and otherwise T.
    """

    factor: Floats
    df: int | None
    two_sided: bool

    @classmethod
    def along(
        cls, directions: Floats, df: int | None = None, two_sided: bool = True
    ) -> NullLaw:
        """Build the law of unit noise along some unit rows."""
        count, length = directions.shape
        narrow = directions if count > length else rq(directions, mode="r")[:, -count:]
        return cls(narrow, df, two_sided)

    @property
    def size(self) -> int:
        """The number of variables."""
        return len(self.factor)

    @cached_property
    def uncorrelated(self) -> bool:
        """Whether the components of Z are independent."""
        return bool(np.abs(np.triu(self.factor, 1)).max() < _NO_CORRELATION)

    @property
    def independent(self) -> bool:
        """Whether those of T are too; an estimated variance ties them together."""
        return self.size == 1 or (self.df is None and self.uncorrelated)

    def fold(self, values: Singles) -> Singles:
        """Turn values of T into statistics, in place."""
        return np.abs(values, out=values) if self.two_sided else values

    def tail(self, critical: Floats) -> Floats:
        """Return the chance that one statistic exceeds each critical value."""
        above = ndtr(-critical) if self.df is None else stdtr(self.df, -critical)
        return np.asarray(above * (1 + self.two_sided))

    def quantile(self, tail: float) -> float:
        """Return the value that one statistic exceeds with chance `tail`."""
        above = tail / (1 + self.two_sided)
        return -float(ndtri(above) if self.df is None else stdtrit(self.df, above))

    def log_density(self, values: Floats) -> Floats:
        """Return the log-density of one T, up to a constant."""
        if self.df is None:
            return -0.5 * values**2
        return -0.5 * (self.df + 1) * np.log1p(values**2 / self.df)

    def decay(self, values: Floats) -> Floats:
        """Return the rate at which `log_density` falls."""
        if self.df is None:
            return values
        return (self.df + 1) * values / (self.df + values**2)

    def normals(self, count: int, rng: np.random.Generator) -> Iterator[Singles]:
        """Yield `count` draws of Z in batches, each with one draw to a column."""
        factor = np.asfortranarray(self.factor, dtype=np.float32)
        batch = max(_BATCH // self.size, 256)
        for start in range(0, count, batch):
            white = _white_noise(factor.shape[1], min(batch, count - start), rng)
            if len(white) == self.size:
                yield strmm(1.0, factor, white.T, side=1, trans_a=1, overwrite_b=1).T
            else:
                yield factor @ white

    def draws(self, count: int, rng: np.random.Generator) -> Iterator[Singles]:
        """Yield `count` draws of the statistics, in batches as `normals` does."""
        for batch in self.normals(count, rng):
            if self.df is not None:
                variance = rng.chisquare(self.df, batch.shape[1]) / self.df
                batch /= np.sqrt(variance).astype(np.float32)
            yield self.fold(batch)


def _white_noise(rows: int, columns: int, rng: np.random.Generator) -> Singles:
    """Draw by Box and Muller's method, which vectorises as NumPy's own does not."""
    pairs = (rows * columns + 1) // 2
    bits = rng.integers(2**64, size=pairs, dtype=np.uint64).view(np.uint32)
    uniform = (bits.astype(np.float32).reshape(2, pairs) + 0.5) * 2.0**-32
    radius = np.sqrt(-2 * np.log(uniform[0]))
    angle = uniform[1] * (2 * np.pi)
    np.cos(angle, out=uniform[0])
    np.sin(angle, out=uniform[1])
    uniform *= radius
    return uniform.ravel()[: rows * columns].reshape(rows, columns)


def box_scale(batches: Iterable[Singles], shape: Floats, level: float) -> float:
    """Return the multiple of `shape` that a share `level` of the draws exceed."""
    inverse = (1 / shape).astype(np.float32)[:, None]
    largest = [(batch * inverse).max(axis=0) for batch in batches]
    return upper_quantile(np.concatenate(largest), level)


def upper_quantile(sample: ArrayLike, level: float) -> float:
    """Return a bound that a new draw exceeds with chance at most `level`."""
    values = np.asarray(sample)
    k = int(level * (values.size + 1))
    return float(np.partition(values, -k)[-k]) if k else np.inf
