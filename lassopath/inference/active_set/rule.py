"""The rule for one design: its thresholds, its Lasso problem, and what it selects."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import chdtri, ndtr, ndtri, stdtr, stdtrit

from lassopath.errors import import_extra
from lassopath.frames import check_aligned
from lassopath.inference.active_set.arguments import as_columns
from lassopath.inference.active_set.calibration import Calibration
from lassopath.inference.active_set.estimator import Estimator
from lassopath.inference.active_set.null import Flags
from lassopath.inference.noise import Noise
from lassopath.inference.sandwich import Sandwich
from lassopath.inputs.arrays import Floats, as_count, as_flag, as_positive, read_only
from lassopath.path.result import Result
from lassopath.text import summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class ActiveSetRule(Result):
    """A selection rule for one design, made by `active_set_rule`.

    When the variance is unknown, `thresholds`, `lam` and the detection thresholds
    are those for noise of deviation 1, where the classical standard error applies.

    Attributes
    ----------
    method, alternative : str
        As given to `active_set_rule`.
    feature_names : tuple of str
        One name per column that is tested.
    reference_levels : tuple of str
        The level of each of a frame's factors that the others are compared with.
    """

    method: str
    alternative: str
    feature_names: tuple[str, ...]
    reference_levels: tuple[str, ...]
    _estimator: Estimator
    _calibration: Calibration
    _noise: Noise
    _sandwich: Sandwich | None  # if the errors are robust
    _row_labels: Any

    @property
    def alpha(self) -> float:
        """The greatest chance that any irrelevant variable is selected."""
        return self._calibration.alpha

    @property
    def df(self) -> int | None:
        """The degrees of freedom for estimating the variance; None if it is known."""
        return self._estimator.df

    @property
    def standard_errors(self) -> Floats:
        """The standard deviations of the maximum-likelihood estimates."""
        return read_only(self._estimator.errors.copy())

    @property
    def thresholds(self) -> Floats:
        """What each estimate must exceed; infinite if it cannot be tested."""
        sizes = self._estimator.errors * self._critical
        return read_only(np.where(np.isnan(self._df), np.inf, sizes))

    @property
    def lam(self) -> float:
        """The λ at which the Lasso on the transformed problem applies the rule."""
        return float(np.exp(self._power * np.log(self._critical).mean()))

    @property
    def delta(self) -> Floats:
        """The diagonal of (UX)ᵀUX, whose other entries are zero."""
        return read_only(
            self.lam / (self.standard_errors * self._critical) ** self._power
        )

    @property
    def transform(self) -> Floats:
        """The p × n matrix U. The Lasso is applied to ``U @ X`` and ``U @ y``."""
        sizes = self.standard_errors * self._critical
        roots = np.sqrt(self.lam) / sizes ** (self._power / 2)
        return read_only(roots[:, None] * self._estimator.matrix)

    @property
    def _power(self) -> int:
        """The adaptive Lasso selects the same set with δ² and λ²."""
        return 2 if self.method == "adaptive" else 1

    @property
    def _df(self) -> Floats:
        """The degrees of freedom of each standard error; NaN if there is none."""
        same = np.full(len(self.feature_names), self.df or np.inf)
        return self._sandwich.df if self._sandwich else same

    @cached_property
    def _critical(self) -> Floats:
        return self._to_student(self._calibration.critical[:, None])[:, 0]

    def _to_student(self, critical: Floats) -> Floats:
        """Map Gaussian critical values to the same tail of each variable's own law."""
        if not self._sandwich:
            return critical
        mapped = -stdtrit(self._df[:, None], ndtr(-critical))
        return np.where(np.isnan(mapped), critical, mapped)

    def detection_thresholds(self, eta: float = 0.05) -> Floats:
        """Return the sizes above which true coefficients will be selected.

        Parameters
        ----------
        eta : float
            The greatest chance that any coefficient above its threshold is missed.

        Returns
        -------
        ndarray of shape (p,)

        Examples
        --------
        >>> import numpy as np, lassopath as lp
        >>> rule = lp.active_set_rule(np.eye(2), 1.0, fit_intercept=False)
        >>> rule.detection_thresholds().round(2)
        array([4.2, 4.2])
        """
        eta, count = as_positive(eta, "eta", 0.5), len(self.feature_names)
        if self.df is None:
            margins = self.standard_errors * self._calibration.margin(eta)
            return read_only(self.thresholds + margins)
        # Half of η goes to overestimated standard errors, and half to the estimates.
        df = np.nan_to_num(self._df, nan=self.df)
        share = eta / 2 / (count + 1 if self._sandwich else 1)
        margins = -self.standard_errors * ndtri(eta / (2 * count))
        return read_only(self.thresholds * np.sqrt(chdtri(df, share) / df) + margins)

    def select(self, y: Any, step_down: bool = False) -> Selection:
        """Apply the rule to one response or to many.

        Parameters
        ----------
        y : array_like of shape (n,) or (n, m)
            The level α holds for each column on its own.
        step_down : bool
            Test the remaining variables again, at lower thresholds, for as long as
            more are selected. The level still holds.

        Returns
        -------
        Selection

        Examples
        --------
        >>> import numpy as np, lassopath as lp
        >>> rule = lp.active_set_rule(np.eye(3), 1.0, fit_intercept=False)
        >>> rule.select([5.0, 2.3, 0.1]).names
        ['x0']
        >>> rule.select([5.0, 2.3, 0.1], step_down=True).names
        ['x0', 'x1']
        """
        estimator, calibration = self._estimator, self._calibration
        check_aligned(X=self._row_labels, y=y)
        responses, single = as_columns(y, "y", estimator.matrix.shape[1], "row of X")
        estimates = estimator.matrix @ responses
        sigma, residuals = estimator.noise(responses)
        factors = np.ones_like(estimates)  # on the classical standard errors
        if self._sandwich:
            factors = np.maximum(factors, self._sandwich.errors(residuals))
        errors = np.outer(estimator.errors, np.where(sigma > 0, sigma, 1)) * factors
        sizes = np.abs(estimates) if calibration.law.two_sided else estimates
        critical = self._critical[:, None]
        if as_flag(step_down, "step_down"):
            statistics = sizes / errors
            if self._sandwich:
                scores = -ndtri(stdtr(self._df[:, None], -statistics))
                statistics = np.where(np.isnan(scores), 0, scores)
            critical = self._to_student(calibration.stepped_down(statistics))
        thresholds = errors * critical
        selected = sizes > thresholds
        coef = self._shrink(estimates, thresholds, selected)
        intercept = estimator.averaging @ responses - estimator.centres @ coef
        least = (critical.T / self._critical).min(axis=1)
        lam = self.lam * (sigma * least) ** self._power
        fields: Any = selected, coef, estimates, thresholds, intercept, sigma, lam
        if single:
            fields = [f[:, 0] if f.ndim == 2 else float(f[0]) for f in fields]
        return Selection(*fields, rule=self)  # type: ignore[misc]

    def _shrink(self, estimates: Floats, thresholds: Floats, selected: Any) -> Floats:
        """Solve the transformed problem, whose columns are orthogonal."""
        if self.method not in ("lasso", "adaptive"):
            return np.where(selected, estimates, 0.0)
        ratios = np.where(selected, thresholds, 0) / np.where(selected, estimates, 1)
        return np.where(selected, estimates * (1 - abs(ratios) ** self._power), 0.0)

    @property
    def promise(self) -> str:
        """What the level assumes, and which variables can hardly be tested."""
        assumption = self._noise.assumption
        if self.df is None:
            assumption = "the noise is Gaussian, with the given covariance"
        return (
            f"The chance of any false selection is at most "
            f"{'about ' * bool(self._sandwich)}{self.alpha:g}, if y is linear in X, "
            f"and {assumption}.{self._noise.caveats(self.feature_names, self._df)}"
        )

    def __repr__(self) -> str:
        variance = "known" if self.df is None else f"estimated with {self.df} df"
        variance += ", robust errors" * bool(self._sandwich)
        return (
            f"ActiveSetRule({self.method}, {self.alternative}, α = {self.alpha:g}, "
            f"{len(self.feature_names)} variables, variance {variance})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Result):
    """The variables that `ActiveSetRule.select` found relevant.

    For m responses, each attribute but `rule` gains a last axis of length m.

    Attributes
    ----------
    selected : ndarray of bool, shape (p,)
        Whether each variable is declared relevant.
    coef : ndarray of shape (p,)
        The Lasso or adaptive Lasso estimate; for a comparator, `estimates` where
        selected. It is zero elsewhere.
    estimates : ndarray of shape (p,)
        The maximum-likelihood estimates, which are unbiased.
    thresholds : ndarray of shape (p,)
        What the estimates had to exceed, after any step-down. It is infinite for an
        estimate that rests on too few rows to be tested.
    intercept : float
        The intercept that goes with `coef`; 0 if the rule fits none.
    sigma : float
        The estimated noise deviation, or 1 if ``noise_cov`` was given.
    lam : float
        The λ of the transformed problem. Its penalty weights are 1, except where a
        sandwich standard error raises a threshold.
    rule : ActiveSetRule
        The rule that was applied.
    """

    selected: Flags
    coef: Floats
    estimates: Floats
    thresholds: Floats
    intercept: Any
    sigma: Any
    lam: Any
    rule: ActiveSetRule

    @property
    def names(self) -> list[Any]:
        """The names of the selected variables; one list per response if several."""
        names = np.array(self.rule.feature_names, dtype=object)
        if self.selected.ndim == 1:
            return list(names[self.selected])
        return [list(names[column]) for column in self.selected.T]

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with a row for each response and variable."""
        names = self.rule.feature_names
        count = self.selected.size // len(names)
        columns: dict[str, Any] = {"name": names * count}
        if self.selected.ndim == 2:
            columns = {"response": np.repeat(range(count), len(names)), **columns}
        for field in ("selected", "coef", "estimates", "thresholds"):
            columns[field.removesuffix("s")] = getattr(self, field).flatten("F")
        return import_extra("pandas", "tables").DataFrame(columns)

    def plot(
        self, ax: Axes | None = None, *, eta: float = 0.05, response: int = 0
    ) -> Axes:
        """Draw the estimates against the selection and detection thresholds.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default a new figure.
        eta : float
            As in `ActiveSetRule.detection_thresholds`.
        response : int
            Which column of y to show.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from lassopath.plot.inference import plot_thresholds

        count = np.size(self.sigma)
        if as_count(response, "response") >= count:
            raise ValueError(f"response must be below {count}, got {response}")
        return plot_thresholds(self, ax, eta, response)

    def __repr__(self) -> str:
        names, counts = self.rule.feature_names, self.selected.sum(axis=0)
        level = f"of {len(names)} variables selected at α = {self.rule.alpha:g}"
        if self.selected.ndim == 2:
            span = f"{len(counts)} responses: {counts.min()} to {counts.max()}"
            return f"{span} {level}\n{summary(self.rule.promise, (), ())}"
        values = np.column_stack([self.estimates, self.thresholds, self.coef])
        rows = [
            (names[j], *(f"{value:.4g}" for value in values[j]))
            for j in np.flatnonzero(self.selected)
        ]
        headings = "variable", "estimate", "threshold", "coef"
        return f"{counts} {level}\n{summary(self.rule.promise, headings, rows)}"
