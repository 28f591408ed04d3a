"""What a rule found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lassopath.errors import import_extra
from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats, as_count
from lassopath.path.result import Result
from lassopath.text import summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from lassopath.inference.active_set.rule import ActiveSetRule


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
