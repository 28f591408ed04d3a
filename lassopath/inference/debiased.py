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

from lassopath.engine.problem import Problem, as_problem
from lassopath.inference.active_set.null import Flags
from lassopath.inference.adjusted import Family
from lassopath.inference.data import (
    TALL,
    as_deviation,
    as_level,
    merge_replicates,
    reference_levels,
    scaled_view,
)
from lassopath.inference.intervals import Intervals
from lassopath.inference.noise import Fit, scaled_lasso
from lassopath.inference.projections import Projections, least_squares, nodewise
from lassopath.inputs.arrays import Floats, Indices, as_count, as_generator
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.names import names_of
from lassopath.inputs.options import MEMORY_LIMIT
from lassopath.text import list_names
from lassopath.theory.scaled import ScaledProblem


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
        Two-sided. The second allow for testing all m.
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
        return np.isfinite(self.standard_errors)

    def _promise(self) -> str:
        method, hedge, sparse = "Debiased Lasso", "about ", ", and few variables matter"
        if self.least_squares:
            method, hedge, sparse = "Least squares", "", ""
        text = (
            f"{method}: each interval covers its coefficient with chance {hedge}"
            f"{self.level:g}, if y is linear in X with independent noise{sparse}. "
            f"The adjusted p-values allow for testing all {len(self.names):,}."
        )
        if self.reference_levels:
            text += f" Levels are compared with {list_names(self.reference_levels)}."
        if lost := [self.names[i] for i in np.flatnonzero(~self.identifiable)]:
            text += (
                " Not identifiable, being constant or duplicated by other columns: "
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
    fit_intercept: bool = True,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
    rng: Any = 0,
    progress: bool | None = None,
) -> Debiased:
    """Give an interval and a p-value for every coefficient, even if p exceeds n.

    It assumes that y is linear in X, and that few coefficients are far from zero.
    With at least 1.5 rows to a column, it is least squares with t intervals.

    Parameters
    ----------
    X, y
        As for `lasso_path`, in memory. With an intercept, the levels of a frame's
        factor are compared with its commonest level.
    level : float, default 0.95
        The chance that an interval covers its coefficient.
    noise_variance : float, optional
        By default it is estimated.
    columns : list of int or str, or a mask, optional
        The columns to report; by default all. The model always has them all.
    fit_intercept : bool, default True
    feature_names, missing, progress
        As for `lasso_path`.
    rng : int, Generator or None, default 0
        Seeds the simulation behind the adjusted p-values.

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
    level, sigma = as_level(level), as_deviation(noise_variance)
    seed = int(as_generator(rng).integers(2**63))
    problem = _without_references(as_problem(X, y, normalize=True, **options))
    scaled = scaled_view(problem)
    scaled = merge_replicates(scaled) if sigma is None else scaled
    chosen = _as_columns(columns, scaled)
    if _is_tall(scaled):
        fit, projections = least_squares(scaled, sigma, chosen)
    else:
        fit = scaled_lasso(scaled, sigma, progress)
        projections = nodewise(scaled, chosen, progress)
    family = Family(projections.directions, seed)
    return correct(scaled, fit, chosen, projections, family, level)


def correct(
    scaled: ScaledProblem,
    fit: Fit,
    columns: Indices,
    projections: Projections,
    family: Family,
    level: float,
) -> Debiased:
    """Take the bias out of a fit. `projections` and `family` depend on X alone."""
    (directions, gains), n, tall = projections, scaled.n, _is_tall(scaled)
    known, residual = np.isfinite(gains), scaled.residual(fit.coef * scaled.scales)
    # The Lasso's own degrees of freedom have taken this share out of the residual.
    adjustment = 1 if tall else n / max(n - np.count_nonzero(fit.coef), 1)
    gains = adjustment * gains / scaled.scales[columns]
    estimates = fit.coef[columns] + np.where(known, gains, np.nan) * (
        directions @ residual
    )
    errors = fit.sigma * gains
    sizes = np.where(known, abs(estimates) / errors, 0.0)
    pvalues = 2 * stdtr(fit.df, -sizes)
    margins = -stdtrit(fit.df, (1 - level) / 2) * errors
    return Debiased(
        features=columns,
        names=list(scaled.names_of(columns)),
        estimates=estimates,
        standard_errors=errors,
        lower=np.where(known, estimates - margins, -np.inf),
        upper=np.where(known, estimates + margins, np.inf),
        pvalues=pvalues,
        level=level,
        sigma=fit.sigma,
        _deviations=scaled.scales[columns] / np.sqrt(n),
        adjusted_pvalues=family.adjust(sizes, pvalues, fit.df, fit.noise / fit.sigma),
        least_squares=tall,
        reference_levels=scaled.names_of(np.flatnonzero(np.isinf(scaled.weights))),
    )


def _is_tall(scaled: ScaledProblem) -> bool:
    count = np.count_nonzero(scaled.norms[np.isfinite(scaled.weights)])
    return bool(scaled.n - scaled.options.fit_intercept >= TALL * count)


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
        chosen = np.array(
            [_place(key, places, modelled) for key in keys], dtype=np.intp
        )
    if not len(chosen) or len(set(chosen)) < len(chosen):
        raise ValueError("columns must list at least one column, and none twice")
    if (size := 8 * scaled.n * len(chosen)) > MEMORY_LIMIT:
        raise ValueError(
            f"{len(chosen):,} columns of {scaled.n:,} rows would take "
            f"{size / 2**30:.0f} GiB: choose fewer with columns="
        )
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
