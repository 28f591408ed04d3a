"""One effect among many controls: Belloni, Chernozhukov and Hansen's (2014) method."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtr, stdtrit

from lassopath.engine.lasso import lasso
from lassopath.frames import Encoding, column_keys, is_frame
from lassopath.inference.data import FEWEST_ROWS, as_data, scaled_view
from lassopath.inference.fits import Fit, LeastSquares, usable_columns
from lassopath.inference.noise import Noise, as_noise
from lassopath.inputs.arrays import Indices, as_count, as_positive, row_blocks
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.path.result import Result
from lassopath.text import list_names, quote_names, summary
from lassopath.theory.scaled import ScaledProblem

_FIRST_COLUMNS, _ROUNDS = 5, 15
_LEAST_NOISE = 1e-8  # of y: after an exact fit, no column may go unpenalised


@dataclass(frozen=True, eq=False, repr=False)
class TreatmentEffect(Result):
    """The coefficient of one column; see `treatment_effect`.

    Attributes
    ----------
    treatment : str
    estimate, standard_error, lower, upper, pvalue, df, level : float
        An estimate that rests on too few rows has an infinite interval, and no p-value.
    controls : list of str
        The columns that either Lasso chose.
    """

    treatment: str
    estimate: float
    standard_error: float
    lower: float
    upper: float
    pvalue: float
    df: float
    level: float
    controls: list[str]
    _noise: Noise

    def __repr__(self) -> str:
        text = (
            f"Double selection: the interval covers the effect with chance about "
            f"{self.level:g}, if X holds every confounder, y and the treatment are "
            f"linear in a few of its columns, and {self._noise.assumption}. Controls: "
            f"{list_names(self.controls) or 'none'}."
        ) + self._noise.caveats([self.treatment], np.array([self.df]))
        figures = self.estimate, self.lower, self.upper, self.pvalue
        row = self.treatment, *(f"{figure:.4g}" for figure in figures)
        return summary(
            text, ("variable", "estimate", "lower", "upper", "p-value"), [row]
        )


@lists_options
def treatment_effect(
    X: Any,
    y: ArrayLike,
    treatment: str | int,
    level: float = 0.95,
    *,
    noise_variance: float | None = None,
    errors: str = "robust",
    groups: ArrayLike | None = None,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
) -> TreatmentEffect:
    """Estimate the effect of one column on y, by double selection among the others.

    One Lasso chooses the controls that predict y, and another those that predict the
    treatment. Least squares then fits y on the treatment, both sets and an intercept.

    Parameters
    ----------
    X, y
        As for `lasso_path`, in memory.
    treatment : str or int
        The name or position of a column of X: a number, or a factor with two levels.
    level, noise_variance, errors, groups, feature_names, missing
        As for `debiased`.

    Returns
    -------
    TreatmentEffect

    Examples
    --------
    >>> import numpy as np, lassopath as lp
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 200))
    >>> X[:, 0] += 2 * X[:, 5]
    >>> found = lp.treatment_effect(X, X[:, 0] + X[:, 5] + rng.normal(size=100), 0)
    >>> found.controls, found.lower < 1 < found.upper
    (['x5'], True)
    """
    options = given_options(locals())
    level = as_positive(level, "level", 1)
    problem = as_data(X, y, groups, fit_intercept=True, normalize=True, **options)
    noise, scaled = as_noise(problem, errors, noise_variance), scaled_view(problem)
    names = scaled.names_of(range(scaled.p))
    if not isinstance(treatment, str):
        keys = column_keys(X) if is_frame(X) else names
        if as_count(treatment, "treatment") >= len(keys):
            raise ValueError(f"treatment is {treatment}, but X has {len(keys)} columns")
        treatment = str(keys[treatment])
    encoding = problem.encoding or Encoding.numeric(names)
    j = place_of(treatment, names, encoding)
    if scaled.n < FEWEST_ROWS:
        raise ValueError(f"{scaled.n} rows are too few: this takes {FEWEST_ROWS}")
    others = np.setdiff1d(usable_columns(scaled), j)
    exposure = ScaledProblem(problem._replace(y=scaled.columns([j])[:, 0]))
    controls = np.union1d(_select(scaled, others), _select(exposure, others))
    # A factor confounds through all its levels, and each alone is too rare to be found.
    chosen = {encoding.sources[k] for k in controls}
    controls = others[[encoding.sources[k] in chosen for k in others]]
    model = LeastSquares(scaled, np.append(controls, j))
    if not model.known[j] or model.rank + 1 >= scaled.n:
        raise ValueError(
            f"the effect of {names[j]!r} cannot be estimated: it is constant, or the "
            f"controls leave nothing to vary ({quote_names(scaled.names_of(controls))})"
        )
    b, (direction, gain) = model.fit(), model.projections(np.array([j]))
    fit = Fit(b, noise.sigma, np.inf) if noise.sigma else Fit.of(scaled, b, model.rank)
    deviation, df = (each.item() for each in model.errors(noise, fit, direction))
    estimate, error = (
        np.array([b[j], deviation * gain[0]]) / scaled.scales[j]
    ).tolist()
    margin = np.inf if np.isnan(df) else -float(stdtrit(df, (1 - level) / 2)) * error
    pvalue = 2 * float(stdtr(df, -abs(estimate) / error))
    return TreatmentEffect(
        names[j],
        estimate,
        error,
        estimate - margin,
        estimate + margin,
        pvalue,
        df,
        level,
        list(scaled.names_of(controls)),
        noise,
    )


def place_of(treatment: str, names: Sequence[str], encoding: Encoding) -> int:
    """Return the treatment's predictor. No control may be made from it."""
    known = names if treatment in names else encoding.names
    if treatment not in known and treatment in encoding.covers:
        treatment = encoding.covers[treatment][0]
    if treatment not in known:
        raise ValueError(f"the treatment {treatment!r} is no predictor of X")
    j = known.index(treatment)
    own = set(encoding.sources[j])
    alike = [names[k] for k, each in enumerate(encoding.sources) if own.issubset(each)]
    if len(alike) > 1:
        raise ValueError(
            f"the treatment must be one predictor, but it is in {quote_names(alike)}"
        )
    return j


def _select(scaled: ScaledProblem, columns: Indices) -> Indices:
    """Return those of some columns that the Lasso keeps, under the plug-in penalty."""
    if not len(columns) or not scaled.response.norm:
        return columns[:0]
    lam = -1.1 * ndtri(0.1 / (2 * len(columns) * np.log(scaled.n)))
    strengths = abs(scaled.correlate(scaled.y)[columns])
    support = np.sort(columns[np.argsort(-strengths)[:_FIRST_COLUMNS]])
    y, weights = scaled.y / scaled.response.norm, np.full(scaled.p, np.inf)
    options: Any = {"fit_intercept": True, "normalize": True, "progress": False}
    # As in hdm, half of λ comes first. A confounder that the first fit has missed
    # swells e, and with it its own weight, so the full λ could keep it out for good.
    for share in [0.5] + [1.0] * (_ROUNDS - 1):
        e = scaled.residual(LeastSquares(scaled, support).fit()) / scaled.response.norm
        for some in row_blocks(len(columns), scaled.n):
            squares = e**2 @ scaled.columns(columns[some]) ** 2
            weights[columns[some]] = np.sqrt(squares).clip(min=_LEAST_NOISE)
        model = lasso(
            scaled.source.X, y, share * lam, penalty_weights=weights, **options
        )
        if np.array_equal(support, support := model.support) and share == 1:
            break
    return support
