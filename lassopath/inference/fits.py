"""The fits that estimates and their standard errors are built on."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy import linalg

from lassopath.inference.data import FEWEST_ROWS
from lassopath.inference.noise import Noise
from lassopath.inference.sandwich import Sandwich
from lassopath.inputs.arrays import Floats, Indices, row_blocks
from lassopath.inputs.groups import number_groups
from lassopath.inputs.options import MEMORY_LIMIT, Limits, Options
from lassopath.theory.scaled import ScaledProblem
from lassopath.tuning.cross_validation import error_as_variance, score_folds
from lassopath.tuning.splits import as_splits

# Of ‖y‖. When y is fitted exactly, rounding errors must not pass for discoveries.
_ROUNDING = 1e-13
_SINGULAR = 1e-10  # a smaller singular value is a linear dependence
_FOLDS = 5


class Fit(NamedTuple):
    """Scaled coefficients, and σ with its degrees of freedom."""

    b: Floats
    sigma: float
    df: float

    @classmethod
    def of(cls, scaled: ScaledProblem, b: Floats, rank: int) -> Fit:
        """Take σ² = RSS/df from a fit on `rank` columns."""
        df = scaled.n - scaled.options.fit_intercept - rank
        sigma = np.linalg.norm(scaled.residual(b)) / np.sqrt(df)
        return cls(b, float(max(sigma, _ROUNDING * scaled.response.norm)), df)


class Projections(NamedTuple):
    """The estimate of a scaled coefficient is its gain times its unit direction @ y.

    A column that others stand in for has no direction, and an infinite gain.
    """

    directions: Floats
    gains: Floats


class LeastSquares:
    """Least squares on the columns `used`; `root` is that of their inverse Gram."""

    def __init__(self, scaled: ScaledProblem, used: Indices) -> None:
        self.scaled, self.known = scaled, np.isin(np.arange(scaled.p), used)
        inverse = np.zeros((0, 0))
        if len(used):
            factor = scaled.unit_factor(used)
            factor = np.pad(factor, [(0, len(used) - len(factor)), (0, 0)])
            inverse, singular = linalg.lapack.dtrtri(factor)
            if singular or not abs(inverse).max() * len(used) * _SINGULAR < 1:
                _, values, vectors = linalg.svd(factor)
                kept = values > _SINGULAR
                inverse = vectors[kept].T / values[kept]
                self.known[used] = np.square(vectors[~kept]).sum(axis=0) < _SINGULAR
        self.rank = inverse.shape[1]
        self.root = np.zeros((scaled.p, self.rank))
        self.root[used] = inverse / scaled.units[used, None]

    def fit(self, start: Floats | None = None) -> Floats:
        """Return b. The columns that are not used keep their values in `start`."""
        scaled, root = self.scaled, self.root
        b = np.zeros(scaled.p) if start is None else start
        for _ in range(2):  # the second round corrects the first one's rounding
            b = b + root @ (root.T @ scaled.correlate(scaled.residual(b)))
        return b

    def projections(self, columns: Indices) -> Projections:
        """Return what gives the coefficients of some columns."""
        scaled, rows = self.scaled, self.root[columns]
        gains = np.where(self.known[columns], np.linalg.norm(rows, axis=1), np.inf)
        directions = np.zeros((len(columns), scaled.n))
        known = np.flatnonzero(self.known[columns])
        directions[known] = self._times(rows[known].T / gains[known]).T
        return Projections(directions, gains)

    def errors(
        self, noise: Noise, fit: Fit, directions: Floats, own: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """Return the deviation of each direction @ y, and its degrees of freedom.

        A robust one is the larger of σ and the sandwich of the fit's residuals.
        """
        scaled, rank = self.scaled, self.rank
        if noise.errors != "robust":
            return np.full(len(directions), fit.sigma), np.full(len(directions), fit.df)
        check_room(scaled.n, rank, 'errors="equal" needs no such matrix')
        basis = self._times(np.eye(rank))
        if scaled.options.fit_intercept:
            basis = np.column_stack([scaled.constant, basis])
        sandwich = Sandwich(directions, basis, noise.groups, own)
        errors = sandwich.errors(scaled.residual(fit.b)[:, None])[:, 0]
        return np.maximum(errors, fit.sigma), np.minimum(sandwich.df, fit.df)

    def _times(self, coordinates: Floats) -> Floats:
        """Combine the orthonormal basis of the columns."""
        product = np.empty((self.scaled.n, coordinates.shape[1]), order="F")
        for some in row_blocks(product.shape[1], self.scaled.n, len(coordinates) // 8):
            product[:, some] = self.scaled.fit(self.root @ coordinates[:, some])
        return product


def cross_validated(
    scaled: ScaledProblem, noise: Noise, rng: Any, progress: bool | None
) -> tuple[Floats, float]:
    """Return the Lasso that cross-validation chooses, and the root of its error.

    Columns have unit norm, so that units decide nothing. The search ends at half as
    many columns as there are distinct rows, which leaves the other half as residuals.
    """
    if noise.errors != "given" and noise.n_groups < FEWEST_ROWS:
        raise ValueError(
            f"{noise.n_groups} independent rows are too few to estimate the noise: "
            f"give {FEWEST_ROWS} or more, or noise_variance"
        )
    prices = np.where(np.isin(scaled.weights, (0, np.inf)), scaled.weights, 1.0)
    given = scaled.options
    options = Options(given.fit_intercept, True, prices, given.sample_weight)
    problem = scaled.source._replace(options=options)
    splits = as_splits(min(_FOLDS, scaled.n), problem, noise.groups, rng)
    most = (count_distinct(scaled) + int(np.sum(prices == 0)) - 1) // 2
    cv = score_folds(problem, Limits(max_active=most), splits, None, progress)
    b = cv.path.coef(cv.lambda_best) * scaled.scales
    return b, max(error_as_variance(cv) ** 0.5, _ROUNDING * scaled.response.norm)


def usable_columns(scaled: ScaledProblem) -> Indices:
    """Return the columns that are neither constant nor excluded."""
    return np.flatnonzero((scaled.norms > 0) & np.isfinite(scaled.weights))


def count_distinct(scaled: ScaledProblem) -> int:
    """Count the rows, with each set of replicates as one."""
    return int(number_groups(scaled.source.X, None, np.arange(scaled.n)).max()) + 1


def check_room(rows: int, columns: int, remedy: str) -> None:
    """Refuse to make a matrix that would pass the memory limit."""
    if (size := 8 * rows * columns) > MEMORY_LIMIT:
        raise ValueError(
            f"{columns:,} columns of {rows:,} rows would take "
            f"{size / 2**30:.0f} GiB: {remedy}"
        )
