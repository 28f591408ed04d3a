"""Critical values that irrelevant variables exceed with chance at most α."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import brentq
from scipy.special import ndtri

from lassopath.inference.active_set.null import (
    Flags,
    NullLaw,
    Singles,
    box_scale,
    upper_quantile,
)
from lassopath.inference.active_set.shape import best_shape
from lassopath.inputs.arrays import Floats

METHODS = ("lasso", "adaptive", "maxt", "sidak", "bonferroni")

_DRAWS = 50_000
_LEAST_EXCEEDANCES = 1_000
# Below this level a simulation would need more than a million draws.
_LEAST_SIMULATED_ALPHA = 1e-3


def calibrate(
    law: NullLaw,
    alpha: float,
    method: str,
    costs: Floats | None,
    rng: np.random.Generator,
) -> Calibration:
    """Choose the shape of the critical values and the means of scaling it."""
    seed = int(rng.integers(2**63))
    shape = np.ones(law.size)
    if method == "sidak":
        return Product(law, alpha, shape, seed)
    if method == "bonferroni":
        return Union(law, alpha, shape, seed)
    if alpha < _LEAST_SIMULATED_ALPHA:
        # Šidák's inequality holds for every correlation only when two-sided.
        bound = Product if law.two_sided or law.independent else Union
        return bound(law, alpha, shape, seed)
    if method != "maxt":
        shape = best_shape(law, alpha, costs, rng)
    return (Product if law.independent else Simulated)(law, alpha, shape, seed)


@dataclass(frozen=True, eq=False)
class Calibration:
    """The `critical` values s: a `shape`, which each subclass scales in its way."""

    law: NullLaw
    alpha: float
    shape: Floats
    seed: int
    critical: Floats = field(init=False)

    def scale(self, among: Flags) -> float:
        """Return the multiple of the shape that holds the level on these variables."""
        raise NotImplementedError

    def __post_init__(self) -> None:
        everything = np.ones(self.law.size, dtype=bool)
        object.__setattr__(self, "critical", self.shape * self.scale(everything))

    def stepped_down(self, statistics: Floats) -> Floats:
        """Return the critical values that each column of statistics steps down to.

        The shape stays: optimising it on the variables left would void the level.
        """
        scale = cache(lambda among: self.scale(np.frombuffer(among, dtype=bool)))
        lowered = np.empty(statistics.shape)
        for k, column in enumerate(statistics.T):
            critical, count = self.critical, self.law.size
            while 0 < (left := column <= critical).sum() < count:
                count = left.sum()
                critical = np.minimum(critical, self.shape * scale(left.tobytes()))
            lowered[:, k] = critical
        return lowered

    def margin(self, eta: float) -> float:
        """Return what no |Zᵢ| exceeds, on the side that matters, with chance 1 − η."""
        size = self.law.size
        margin = -float(ndtri(eta / size))
        if not self.law.independent and eta >= _LEAST_SIMULATED_ALPHA:
            margin = min(margin, upper_quantile(self._largest_errors, eta))
        return margin

    @cached_property
    def _largest_errors(self) -> Singles:
        """A sample of max |Zᵢ|."""
        batches = self.law.normals(_DRAWS, np.random.default_rng(self.seed))
        return np.concatenate([np.abs(z, out=z).max(axis=0) for z in batches])


class Union(Calibration):
    """Bonferroni's bound, for an even shape."""

    def scale(self, among: Flags) -> float:
        """Give each variable an equal share of α."""
        return self.law.quantile(self.alpha / among.sum())


class Product(Calibration):
    """Šidák's formula, which is exact for independent statistics."""

    def scale(self, among: Flags) -> float:
        """Make the chances of staying inside multiply to 1 − α."""
        shape, target = self.shape[among], np.log1p(-self.alpha)
        even = self.law.quantile(-np.expm1(target / len(shape)))
        if shape.min() == shape.max():
            return float(even / shape[0])

        def surplus(scale: float) -> float:
            return float(np.log1p(-self.law.tail(scale * shape)).sum() - target)

        return float(brentq(surplus, even / shape.max() / 2, 2 * even / shape.min()))


class Simulated(Calibration):
    """An order statistic of a sample that played no part in choosing the shape."""

    @property
    def _count(self) -> int:
        return max(_DRAWS, int(_LEAST_EXCEEDANCES / self.alpha))

    def scale(self, among: Flags) -> float:
        """Return the 1 − α quantile of the largest ratio of statistic to shape."""
        # No variable can be tested more leniently than it would be alone.
        alone = self.law.quantile(self.alpha) / self.shape[among].min()
        if among.all():
            batches = self.law.draws(self._count, np.random.default_rng(self.seed))
            return float(max(alone, box_scale(batches, self.shape, self.alpha)))
        ratios, largest = self._extremes[among], np.zeros(self._count, np.float32)
        np.maximum.at(largest, ratios.indices, ratios.data)
        return float(max(alone, upper_quantile(largest, self.alpha)))

    @cached_property
    def _extremes(self) -> Any:
        """The same sample's ratios that can matter, with a row for each variable."""
        least, shape = self.law.quantile(self.alpha), self.shape.astype(np.float32)
        batches = self.law.draws(self._count, np.random.default_rng(self.seed))
        parts = [sparse.csr_array((t > least) * t / shape[:, None]) for t in batches]
        return sparse.hstack(parts, format="csr")
