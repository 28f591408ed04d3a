"""The debiased Lasso: an interval and a p-value for every coefficient.

The method is that of Zhang and Zhang (2014) and van de Geer, Bühlmann, Ritov and
Dezeure (2014), with Bellec and Zhang's adjustment for the degrees of freedom.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from lassopath.engine.problem import Problem
from lassopath.inference.active_set.null import Flags
from lassopath.inference.adjusted import adjust
from lassopath.inference.data import as_data, reference_levels, scaled_view
from lassopath.inference.fits import (
    Fit,
    LeastSquares,
    check_room,
    count_distinct,
    cross_validated,
    usable_columns,
)
from lassopath.inference.intervals import Intervals
from lassopath.inference.nodewise import nodewise
from lassopath.inference.noise import as_noise
from lassopath.inputs.arrays import Floats, Indices, as_count, as_generator, as_positive
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.names import names_of
from lassopath.text import list_names
from lassopath.theory.scaled import ScaledProblem

_TALL = 1.25  # rows to a column: least squares then has at most five times the variance


@dataclass(frozen=True, eq=False, repr=False)
class Debiased(Intervals):
    """An estimate and an interval for each coefficient; see `debiased`.

    Attributes
    ----------
    features : ndarray of int, shape (m,)
    names : list of str
        The columns that are reported, and their names.
    estimates, standard_errors, lower, upper : ndarray of shape (m,)
        In the units of X. A column that is not `identifiable` has the estimate NaN,
        an infinite interval and the p-value 1.
    pvalues, adjusted_pvalues : ndarray of shape (m,)
        Two-sided. The second allow for testing all m. An estimate that rests on too
        few rows to be tested has an infinite interval, and NaN for both.
    df : ndarray of shape (m,)
        The degrees of freedom of each standard error.
    level, sigma : float
        The intervals' level, and the noise's deviation.
    least_squares : bool
        Whether X was tall enough for least squares, which assumes no sparsity.
    reference_levels : tuple of str
        The level of each of a frame's factors that the others are compared with.
    """

    adjusted_pvalues: Floats
    least_squares: bool
    reference_levels: tuple[str, ...]

    _COLUMNS: ClassVar = {**Intervals._COLUMNS, "adjusted_pvalues": "adjusted"}

    @property
    def identifiable(self) -> Flags:
        """Whether each column can be told from the others and from the intercept."""
        return np.isfinite(self.estimates)

    def _promise(self) -> str:
        method = "Least squares" if self.least_squares else "Debiased Lasso"
        exact = self.least_squares and self._noise.errors != "robust"
        sparse = "" if self.least_squares else " few variables matter,"
        text = (
            f"{method}: each interval covers its coefficient with chance "
            f"{'' if exact else 'about '}{self.level:g}, if y is linear in X,{sparse} "
            f"and {self._noise.assumption}. The adjusted p-values allow for testing "
            f"all {len(self.names):,}."
        )
        if self.reference_levels:
            text += f" Levels are compared with {list_names(self.reference_levels)}."
        if lost := [self.names[i] for i in np.flatnonzero(~self.identifiable)]:
            text += (
                " Not identifiable, being constant or too like other columns: "
                f"{list_names(lost)}."
            )
        return text

    def _significant(self) -> tuple[Any, str]:
        alpha = 1 - self.level
        return self.adjusted_pvalues < alpha, f"adjusted p < {alpha:.3g}"


@lists_options
def debiased(
    X: Any,
    y: ArrayLike,
    level: float = 0.95,
    noise_variance: float | None = None,
    columns: Any = None,
    *,
    errors: str = "robust",
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    fit_intercept: bool = True,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
    rng: Any = 0,
    progress: bool | None = None,
) -> Debiased:
    """Give an interval and a p-value for every coefficient, even if p exceeds n.

    It assumes that y is linear in X, and that few coefficients are far from zero.
    With at least 1.25 rows to a column, it is least squares.

    Parameters
    ----------
    X, y
        As for `lasso_path`, in memory. With an intercept, the levels of a frame's
        factor are compared with its commonest level.
    level : float, default 0.95
        The chance that an interval covers its coefficient.
    noise_variance : float, optional
        The variance of independent Gaussian noise, if it is known.
    columns : list of int or str, or a mask, optional
        The columns to report; by default all. A factor's name covers its levels. The
        model always has them all.
    errors : {"robust", "equal"}
        "robust" takes the larger of the classical and the sandwich standard error,
        with Bell and McCaffrey's degrees of freedom. "equal" takes the classical one,
        for independent Gaussian noise of one variance.
    groups : array of shape (n,), optional
        Rows with one label may share their noise. By default, replicates may.
    sample_weight : array of shape (n,), optional
        The precision of each row, as in weighted least squares.
    fit_intercept : bool, default True
    feature_names, progress
        As for `lasso_path`.
    missing : {"error"}
        Gaps are refused, since filling them makes false discoveries.
    rng : int, Generator or None, default 0
        Seeds the folds of the first fit, and the draws behind the adjusted p-values.

    Returns
    -------
    Debiased

    Examples
    --------
    >>> import numpy as np, lassopath as lp
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(60, 100))
    >>> found = lp.debiased(X, 2 * X[:, 3] - X[:, 7] + rng.normal(size=60))
    >>> np.flatnonzero(found.adjusted_pvalues < 0.05)
    array([3, 7])
    """
    options = given_options(locals())
    level = as_positive(level, "level", 1)
    generator = as_generator(rng)
    problem = as_data(X, y, groups, normalize=True, **options)
    noise = as_noise(problem, errors, noise_variance)
    scaled = scaled_view(_without_references(problem))
    columns = _as_columns(columns, scaled)
    check_room(scaled.n, len(columns), "choose fewer with columns=")
    if tall := _is_tall(scaled):
        model, own = LeastSquares(scaled, usable_columns(scaled)), None
        b, (directions, gains) = model.fit(), model.projections(columns)
    else:
        b = cross_validated(scaled, noise, generator, progress)[0]
        model = LeastSquares(scaled, np.flatnonzero(b))
        directions, gains = nodewise(scaled, columns, progress)
        # The Lasso's own degrees of freedom have taken this share out of the residual.
        gains = gains / (1 - model.rank / count_distinct(scaled))
        own = model.projections(columns).directions
    fit = Fit(b, noise.sigma, np.inf) if noise.sigma else Fit.of(scaled, b, model.rank)
    known, scales = np.isfinite(gains), scaled.scales[columns]
    steps = np.where(known, gains, np.nan) * (directions @ scaled.residual(b))
    estimates = (b[columns] + steps) / scales
    deviations, df = model.errors(noise, fit, directions, own)
    errors, df = deviations * gains / scales, np.where(known, df, np.inf)
    pvalues = np.where(known, 2 * stdtr(df, -abs(estimates) / errors), 1.0)
    margins, tested = -stdtrit(df, (1 - level) / 2) * errors, np.isfinite(errors)
    return Debiased(
        features=columns,
        names=list(scaled.names_of(columns)),
        estimates=estimates,
        standard_errors=errors,
        lower=np.where(tested, estimates - margins, -np.inf),
        upper=np.where(tested, estimates + margins, np.inf),
        pvalues=pvalues,
        df=df,
        level=level,
        sigma=fit.sigma,
        _noise=noise,
        _deviations=scales / np.sqrt(scaled.options.total_weight(scaled.n)),
        adjusted_pvalues=adjust(pvalues, directions, generator),
        least_squares=tall,
        reference_levels=scaled.names_of(np.flatnonzero(np.isinf(scaled.weights))),
    )


def _is_tall(scaled: ScaledProblem) -> bool:
    count, intercept = len(usable_columns(scaled)), scaled.options.fit_intercept
    return scaled.n - intercept >= _TALL * count and (
        count_distinct(scaled) - intercept >= count
    )


def _without_references(problem: Problem) -> Problem:
    weights = np.ones(problem.X.shape[1])
    if problem.options.fit_intercept:
        weights[reference_levels(problem.X, problem.encoding)] = np.inf
    return problem._replace(options=problem.options._replace(penalty_weights=weights))


def _as_columns(columns: Any, scaled: ScaledProblem) -> Indices:
    """Return the columns to report, given by number, by name or as a mask."""
    p, modelled = scaled.p, np.isfinite(scaled.weights)
    keys = (
        [columns] if isinstance(columns, str) or not np.iterable(columns) else columns
    )
    if columns is None:
        chosen = np.flatnonzero(modelled)
    elif np.shape(keys := list(keys)) == (p,) and np.asarray(keys).dtype == bool:
        chosen = np.flatnonzero(modelled & keys)
    else:
        places = {
            name: j for j, name in enumerate(names_of(range(p), scaled.source.names))
        }
        found, encoding = [], scaled.source.encoding
        for key in keys:
            if encoding and isinstance(key, str) and key in encoding.covers:
                levels = map(encoding.names.index, encoding.covers[key])
                found += [j for j in levels if modelled[j]]
            else:
                found.append(_place(key, places, modelled))
        chosen = np.array(found, dtype=np.intp)
    if not len(chosen) or len(set(chosen)) < len(chosen):
        raise ValueError("columns must list at least one column, and none twice")
    return chosen


def _place(key: Any, places: dict[str, int], modelled: Flags) -> int:
    j = places.get(key) if isinstance(key, str) else as_count(key, "each of columns")
    if j is None or j >= len(places):
        raise ValueError(f"columns has {key!r}, which is no column of X once encoded")
    if not modelled[j]:
        raise ValueError(
            f"columns has {key!r}, the level that the others are compared with"
        )
    return j
