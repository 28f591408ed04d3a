"""What the results of `debiased` and `selective_inference` have in common."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from lassopath.errors import import_extra
from lassopath.inference.noise import Noise
from lassopath.inputs.arrays import Floats, Indices, as_count
from lassopath.path.result import Result
from lassopath.text import summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class Intervals(Result):
    """An estimate, an interval and a p-value for each of some columns."""

    features: Indices
    names: list[str]
    estimates: Floats
    standard_errors: Floats
    lower: Floats
    upper: Floats
    pvalues: Floats
    df: Floats
    level: float
    sigma: float
    _noise: Noise
    _deviations: Floats  # of the columns, which put the effects on one scale

    # The attributes that make up a table, with their printed headings.
    _COLUMNS: ClassVar[dict[str, str]] = {
        "estimates": "estimate",
        "lower": "lower",
        "upper": "upper",
        "pvalues": "p-value",
    }

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with a row for each variable, in the order of X."""
        fields = "estimates", "standard_errors", *self._COLUMNS
        columns = {field.removesuffix("s"): getattr(self, field) for field in fields}
        pandas = import_extra("pandas", "tables")
        return pandas.DataFrame({"name": self.names, **columns})

    def to_text(self, max_rows: int = SHOWN) -> str:
        """Return the promise, above a table of the smallest p-values."""
        headings, rows = ["variable", *self._COLUMNS.values()], []
        for i in self._strongest(as_count(max_rows, "max_rows")):
            values = (getattr(self, field)[i] for field in self._COLUMNS)
            rows.append([self.names[i], *(f"{value:.4g}" for value in values)])
        caveats = self._noise.caveats(self.names, self.df)
        return summary(self._promise() + caveats, headings, rows, len(self.names))

    def plot(self, ax: Axes | None = None, *, max_names: int = 20) -> Axes:
        """Draw the intervals with the smallest p-values, per standard deviation of X.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default a new figure.
        max_names : int, default 20
            How many variables to show.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from lassopath.plot.inference import plot_intervals

        shown = self._strongest(as_count(max_names, "max_names", 1))
        ends = np.array([self.lower, self.estimates, self.upper])[:, shown]
        names = [self.names[i] for i in shown]
        significant, meaning = self._significant()
        effects = ends * self._deviations[shown]
        return plot_intervals(
            ax, names, effects, significant[shown], meaning, self.level
        )

    def __repr__(self) -> str:
        return self.to_text()

    def _strongest(self, count: int) -> Indices:
        sizes = abs(self.estimates) / self.standard_errors  # as p-values underflow
        return np.lexsort([-sizes, self.pvalues])[:count]

    def _promise(self) -> str:
        raise NotImplementedError

    def _significant(self) -> tuple[Any, str]:
        """Return the variables that a plot marks, and what the mark means."""
        return self.pvalues < 1 - self.level, f"p < {1 - self.level:.3g}"
