"""`Model`, the fit at one λ."""

from __future__ import annotations

import html
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lassopath.errors import import_extra
from lassopath.frames import Encoding
from lassopath.inputs.arrays import Floats, Indices, as_count, read_only
from lassopath.inputs.names import names_of
from lassopath.path.knots import sparse_columns
from lassopath.path.predict import as_rows, fitted_values
from lassopath.path.result import Result
from lassopath.text import PREVIEW_ROWS, html_table, preview

_SPARSE = 0.1  # above this share of nonzeros, the BLAS beats a sparse product


@dataclass(frozen=True, eq=False, repr=False)
class Model(Result):
    """The fit at one λ: for one response, or for each of m.

    It comes from `lasso`, `LassoPath.model`, `CrossValidation.model` and `refit`.
    `print` lists its variables, the largest effect first.

    Attributes
    ----------
    lam : float or array of shape (m,)
    backward_error : float
        The certificate's figure; for several responses, the worst.
    column_norms, column_means : array of shape (p,)
        The norms after centring and weighting; the means, or None with no intercept.
    y_mean : float or array of shape (m,)
        The prediction at the column means; 0 with no intercept.
    total_weight : float or None
        The number of rows, or the sum of their weights.
    relax : float
        The share of the penalty that `refit` kept; 1 for the Lasso itself.
    method : {"lasso", "lar"}

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, names = lp.load_diabetes()
    >>> options = dict(fit_intercept=True, normalize=True, feature_names=names)
    >>> model = lp.lasso_path(X, y, **options).model(n_active=3)
    >>> print(model)
    Lasso at λ = 316.073: 3 of 10 variables, intercept -155.904
    name  coefficient  effect per s.d.
    bmi       4.68591            20.68
    s5        34.1758            17.83
    bp        0.27279            3.769
    >>> model.predict(X[:2]).round(1)
    array([188.2, 102. ])
    """

    # Response k has the entries _starts[k]:_starts[k + 1], in any order.
    _starts: NDArray[np.integer[Any]]
    _features: NDArray[np.integer[Any]]
    _values: Floats
    lam: Any
    backward_error: float
    column_norms: Floats
    column_means: Floats | None = None
    y_mean: Any = 0.0
    total_weight: float | None = None
    column_names: tuple[str, ...] | None = None
    encoding: Encoding | None = None
    relax: float = 1.0
    method: str = "lasso"

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return self.to_text(PREVIEW_ROWS)

    def _repr_html_(self) -> str:
        table = html_table(*self._layout(PREVIEW_ROWS)) if len(self._values) else ""
        return f"<p>{html.escape(self._title())}</p>\n{table}"

    @property
    def n_features(self) -> int:
        """The number of columns, p."""
        return len(self.column_norms)

    @property
    def fit_intercept(self) -> bool:
        """Whether the model has an intercept."""
        return self.column_means is not None

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """The names of all p columns."""
        return names_of(range(self.n_features), self.column_names)

    @cached_property
    def support(self) -> Indices:
        """The columns in the model, in order; for several responses, in any model."""
        used = np.zeros(self.n_features, dtype=bool)
        used[self._features] = True
        return read_only(used.nonzero()[0])

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the `support`."""
        return names_of(self.support.tolist(), self.column_names)

    @cached_property
    def coef(self) -> Floats:
        """The coefficients, as a dense array of shape (p,) or (p, m)."""
        return read_only(self._dense(self._features, self.n_features))

    @cached_property
    def sparse_coef(self) -> Any:
        """The coefficients, as a `scipy.sparse.csc_array` of shape (p, 1) or (p, m)."""
        return sparse_columns(
            self._starts, self._features, self._values, self.n_features
        )

    @cached_property
    def intercept(self) -> Any:
        """b₀: a number, or an array of shape (m,)."""
        shifts: Any = np.zeros(len(self._starts) - 1)
        if self.column_means is not None:
            terms = self.column_means[self._features] * self._values
            shifts = np.bincount(self._responses(), terms, len(shifts))
        intercepts = read_only(self.y_mean - shifts)
        return intercepts if np.ndim(self.lam) else float(intercepts[0])

    def predict(self, X: Any, *, unseen: str = "error") -> Any:
        """Return b₀ + Xb.

        Parameters
        ----------
        X : array, sparse array, data frame or Dask collection
            A frame's columns are matched by name, and only those in the model are
            read. For Dask, the result is lazy.
        unseen : {"error", "average"}
            "average" gives a new level the training mean of its factor's indicators.

        Returns
        -------
        array of shape (rows,) or (rows, m)

        Examples
        --------
        >>> import lassopath as lp
        >>> lp.lasso_path([[1, 0], [0, 1]], [3, 1]).model(0.5).predict([[2, 2]])
        array([6.])
        """
        used, means = self.support, self.column_means
        X = as_rows(self, X, unseen, used)
        if len(self._values) < _SPARSE * len(used) * (len(self._starts) - 1):
            coef = self.sparse_coef[used]
        else:
            coef = self._dense(used.searchsorted(self._features), len(used))
        centre = np.zeros(len(used)) if means is None else means[used]
        fitted = fitted_values(X, used, centre, coef)
        fitted += self.y_mean
        return fitted

    def to_frame(self) -> Any:
        """Return a pandas DataFrame of the variables, the largest effect first.

        Returns
        -------
        DataFrame
            With the columns `name`, `coefficient` and `effect`, after `response` if
            there are several. The effect is the coefficient times the column's standard
            deviation or, with no intercept, its root mean square.
        """
        return import_extra("pandas", "tables").DataFrame(self._columns())

    def to_text(self, max_rows: int | None = None) -> str:
        """Return what `print` shows, with at most `max_rows` variables."""
        max_rows = None if max_rows is None else as_count(max_rows, "max_rows")
        return f"{self._title()}\n{preview(*self._layout(max_rows))}".rstrip()

    def _responses(self) -> Indices:
        """Return the response that each entry belongs to."""
        return np.arange(len(self._starts) - 1).repeat(
            self._starts[1:] - self._starts[:-1]
        )

    def _dense(self, rows: Any, height: int) -> Floats:
        """Spread the entries over some `rows` of a dense array."""
        dense = np.zeros((len(self._starts) - 1, height))
        dense[self._responses(), rows] = self._values
        return dense.T if np.ndim(self.lam) else dense[0]

    def _columns(self, max_rows: int | None = None) -> dict[str, Any]:
        effects = self._values * self.column_norms[self._features]
        responses = self._responses()
        order = np.lexsort((self._features, -abs(effects), responses))[:max_rows]
        return ({"response": responses[order]} if np.ndim(self.lam) else {}) | {
            "name": list(names_of(self._features[order].tolist(), self.column_names)),
            "coefficient": self._values[order],
            "effect": effects[order] / (self.total_weight or np.nan) ** 0.5,
        }

    def _layout(self, max_rows: int | None) -> tuple[list[str], list[Any], str, int]:
        columns = self._columns(max_rows)
        effects = columns.pop("effect")
        unit = "s.d." if self.fit_intercept else "r.m.s."
        columns["coefficient"] = [f"{value:.6g}" for value in columns["coefficient"]]
        if self.total_weight:
            columns[f"effect per {unit}"] = [f"{value:.4g}" for value in effects]
        cells = [map(str, column) for column in columns.values()]
        sides = "".join("l" if heading == "name" else "r" for heading in columns)
        return list(columns), list(zip(*cells, strict=True)), sides, len(self._values)

    def _title(self) -> str:
        name, whose = ("LAR", "LAR") if self.method == "lar" else ("Lasso", "the Lasso")
        kinds = {1.0: name, 0.0: f"Least squares on {whose}'s choice"}
        kind = kinds.get(self.relax, f"Relaxed {name} ({self.relax:g})")
        size = f"{len(self.support):,} of {self.n_features:,} variables"
        if np.ndim(self.lam):
            ending = "each with an intercept" if self.fit_intercept else "no intercept"
            return f"{kind}, {len(self.lam):,} fits: {size}, {ending}"
        ending = (
            f"intercept {self.intercept:.6g}" if self.fit_intercept else "no intercept"
        )
        return f"{kind} at λ = {self.lam:.6g}: {size}, {ending}"
