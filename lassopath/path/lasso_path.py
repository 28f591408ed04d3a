"""`LassoPath`, the immutable result."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lassopath.frames import Encoding
from lassopath.inputs.arrays import (
    Floats,
    Indices,
    as_count,
    as_nonnegative,
    as_number,
    read_only,
)
from lassopath.inputs.names import names_of
from lassopath.inputs.options import Options
from lassopath.path import archive, lookup
from lassopath.path.events import Event, count_moving, find_events
from lassopath.path.knots import Knots, sparse_columns
from lassopath.path.model import Model
from lassopath.path.result import Result
from lassopath.path.table import ADVICE, NOTE, PathTable, Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from lassopath.plot import Explorer


@dataclass(frozen=True, eq=False, repr=False)
class LassoPath(Result):
    """The solution for every λ: affine between knots, and certified optimal.

    It is read-only, pickles, and keeps no reference to X or y.

    Attributes
    ----------
    stop_reason : str
        "complete" at λ = 0, or else the argument that ended the path: "lambda_min",
        "max_active", "max_knots" or "memory_limit". It is "minimum" if
        cross-validation stopped once its minimum was behind, and "uncertified" for the
        part that a `CertificationError` carries.
    backward_error : float
        The certificate's figure: the worst violation of optimality, relative to the
        terms that make up a correlation. It is below 1e-12.
    stage : str
        The most careful method needed: "tableau", "rebuilt", "qr" or "refined".
    column_norms, column_means : array of shape (p,)
        The norms after centring and weighting; the means, or None with no intercept.
    options : Options
        The arguments that defined the problem.
    n_samples : int or None
    total_ss : float or None
        ‖y‖² after centring and weighting.
    replicates : (int, float)
        How many rows of X repeat another, and y's sum of squares among them. They
        are looked for only on a complete path without `l2`.

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, names = lp.load_diabetes()
    >>> options = dict(fit_intercept=True, normalize=True, feature_names=names)
    >>> path = lp.lasso_path(X, y, **options)
    >>> path
    <LassoPath: 13 knots from λ = 949.435 to 0, 10 of 10 variables active (complete)>
    >>> [event.name for event in path.events[:3]]
    ['bmi', 's5', 'bp']
    """

    knots: Knots
    stop_reason: str
    backward_error: float
    stage: str
    column_norms: Floats
    column_means: Floats | None
    options: Options
    n_samples: int | None
    total_ss: float | None
    y_mean: float = 0.0
    names: tuple[str, ...] | None = None
    encoding: Encoding | None = None
    replicates: tuple[int, float] = 0, 0.0

    def __post_init__(self) -> None:
        # The knots and options come locked, and a search of them would slow small fits.
        self.column_norms.setflags(write=False)
        if self.column_means is not None:
            self.column_means.setflags(write=False)

    def __repr__(self) -> str:
        method = "least angle regression, " * (self.options.method == "lar")
        held = self.options.holds(*self.knots.at(len(self.lambdas) - 1)).sum()
        bounded = f" and {held:,} held at a bound" if held else ""
        return (
            f"<LassoPath: {method}{len(self.lambdas):,} knots from "
            f"λ = {self.lambdas[0]:.6g} to {self.lambdas[-1]:.6g}, {self.df[-1]:,} of "
            f"{self.n_features:,} variables active{bounded} ({self.stop_reason})>"
        )

    @property
    def lambdas(self) -> Floats:
        """The knots, strictly decreasing from λmax."""
        return self.knots.lambdas

    @property
    def n_features(self) -> int:
        """The number of columns, p."""
        return len(self.column_norms)

    @property
    def column_names(self) -> tuple[str, ...] | None:
        """The names that were given, if any were."""
        return self.names

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """The columns' names."""
        return names_of(range(self.n_features), self.names)

    @cached_property
    def total_weight(self) -> float:
        """The number of rows, or the sum of their weights."""
        if self.n_samples is None:
            raise ValueError("this needs n_samples: pass it to lasso_path_gram")
        return self.options.total_weight(self.n_samples)

    @cached_property
    def alphas(self) -> Floats:
        """The knots on scikit-learn's scale, λ/n."""
        return read_only(self.lambdas / self.total_weight)

    @cached_property
    def scales(self) -> Floats:
        """What turns each coefficient into the one that is penalised."""
        scaled = self.options.normalize & (self.column_norms > 0)
        return read_only(np.where(scaled, self.column_norms, 1.0))

    @cached_property
    def sparse_coefs(self) -> Any:
        """The coefficients, as a `scipy.sparse.csc_array` of shape (p, knots)."""
        knots = self.knots
        return sparse_columns(
            knots.starts, knots.features, knots.values, self.n_features
        )

    @cached_property
    def coefs(self) -> Floats:
        """The coefficients, as a dense array of shape (p, knots)."""
        return read_only(self.sparse_coefs.toarray())

    @cached_property
    def intercepts(self) -> Floats:
        """b₀ at each knot."""
        if (means := self.column_means) is None:
            return read_only(np.zeros(len(self.lambdas)))
        return read_only(self.y_mean - self.knots.sums(lambda j, b: means[j] * b))

    @property
    def rss(self) -> Floats:
        """The weighted residual sum of squares at each knot."""
        if self.total_ss is None:
            raise ValueError("this needs yty: pass it to lasso_path_gram")
        return self.knots.rss

    @cached_property
    def df(self) -> Indices:
        """At each knot, how many nonzero coefficients are not held at a bound.

        Without l2 this is their rank, and the degrees of freedom. In least angle
        regression it counts all that have entered, even one that is crossing zero.
        """
        return read_only(count_moving(self.knots, self.options, self.n_features))

    @cached_property
    def prices(self) -> Floats:
        """What each |bⱼ|, in the units of X, is multiplied by in the penalty."""
        given = self.options.penalty_weights
        return self.scales if given is None else read_only(self.scales * given)

    @cached_property
    def l1_norms(self) -> Floats:
        """The penalty Σ wⱼ|bⱼ| at each knot, on the scale that is penalised."""
        return read_only(self.knots.sums(lambda j, b: self.prices[j] * abs(b)))

    @cached_property
    def _norm_curve(self) -> tuple[Floats, Floats]:
        """Each λ at which the penalty bends, and the penalty there."""
        parts = [(self.lambdas, self.l1_norms)]
        if self.options.method == "lar":  # it crosses zero between knots
            segments = range(len(self.lambdas) - 1)
            parts += [lookup.crossings(self.knots, self.prices, k) for k in segments]
        lambdas, norms = np.concatenate(parts, axis=1)
        first = np.unique(lambdas, return_index=True)[1][::-1]
        return lambdas[first], norms[first]

    @cached_property
    def may_not_be_unique(self) -> NDArray[np.bool_]:
        """For each segment, whether a tied column was left out; see `uniqueness`."""
        return read_only(self.knots.left_out[1:] & (self.options.l2 == 0))

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """Each entry, departure, hold and release, from λmax down."""
        return tuple(find_events(self.knots, self.options, self.n_features, self.names))

    def name_of(self, feature: int) -> str:
        """Return one column's name."""
        return names_of([feature], self.names)[0]

    def coef(self, lam: ArrayLike) -> Floats:
        """Return the coefficients at any λ in the computed range, or above it.

        Parameters
        ----------
        lam : float or array of shape (m,)

        Returns
        -------
        array of shape (p,) or (p, m)

        Examples
        --------
        >>> import lassopath as lp
        >>> lp.lasso_path([[1, 0], [0, 1]], [3, 1]).coef([5, 2, 0.5])
        array([[0. , 1. , 2.5],
               [0. , 0. , 0.5]])
        """
        above, below, upper, lower = lookup.locate(self.lambdas, lam)
        coefs = np.zeros((np.size(above), self.n_features))
        for ends, weights in (above, upper), (below, lower):
            for coef, k, weight in zip(coefs, ends.flat, weights.flat, strict=True):
                columns, values = self.knots.at(int(k))
                coef[columns] += weight * values
        coefs = self.options.snapped(slice(None), coefs)
        return coefs.T if np.ndim(above) else coefs[0]

    def intercept(self, lam: ArrayLike) -> Any:
        """Return b₀ at a λ, or at each of several."""
        return lookup.interpolate(self.lambdas, self.intercepts, lam)

    def l1_norm(self, lam: ArrayLike) -> Any:
        """Return the penalty Σ wⱼ|bⱼ| at a λ, or at each of several."""
        return lookup.interpolate(*self._norm_curve, lam)

    def support(self, lam: ArrayLike) -> Any:
        """Return the indices of the nonzero coefficients; for several λ, a list."""
        if np.ndim(lam):
            return [self.support(each) for each in as_nonnegative(lam, "lam")]
        return np.flatnonzero(self.coef(lam))

    def model(
        self, lam: ArrayLike | None = None, *, n_active: int | None = None
    ) -> Model:
        """Return the fit at one λ, to print, export or predict with.

        Parameters
        ----------
        lam : float or array of shape (m,), optional
            Several give a model with m columns of coefficients.
        n_active : int, optional
            Instead of `lam`: take the last, and so the least shrunk, model on the path
            with no more variables than this.

        Returns
        -------
        Model

        Examples
        --------
        >>> import lassopath as lp
        >>> path = lp.lasso_path([[1, 0], [0, 1]], [3, 1])
        >>> path.model(2).coef, path.model(n_active=1).coef
        (array([1., 0.]), array([2., 0.]))
        """
        if (lam is None) == (n_active is None):
            raise TypeError("give exactly one of lam and n_active")
        if lam is None:
            with self._advising():
                lam = lookup.last_of_size(self.knots, as_count(n_active, "n_active"))
        lams = as_nonnegative(lam, "lam")
        if lams.ndim:
            coefs = self.sparse_coefs @ lookup.interpolation_matrix(self.lambdas, lams)
            values = self.options.snapped(coefs.indices, coefs.data)
            columns = coefs.indptr, coefs.indices, values
        else:
            coef = self.coef(lams)
            support = np.flatnonzero(coef)
            columns = np.array([0, len(support)]), support, coef[support]
        return Model(
            *columns,
            lams if lams.ndim else float(lams),
            self.backward_error,
            self.column_norms,
            self.column_means,
            self.y_mean,
            self.n_samples and self.total_weight,
            self.names,
            self.encoding,
            method=self.options.method,
        )

    def predict(self, X: Any, lam: ArrayLike, *, unseen: str = "error") -> Any:
        """Return b₀ + Xb.

        Parameters
        ----------
        X : array, sparse array, data frame or Dask collection
            As for `Model.predict`.
        lam : float or array of shape (m,)
        unseen : {"error", "average"}
            "average" gives a new level the training mean of its factor's indicators.

        Returns
        -------
        array of shape (rows,) or (rows, m)

        Examples
        --------
        >>> import lassopath as lp
        >>> lp.lasso_path([[1, 0], [0, 1]], [3, 1]).predict([[2, 2]], 0.5)
        array([6.])
        """
        return self.model(lam).predict(X, unseen=unseen)

    def lambda_at(
        self,
        *,
        l1_norm: float | None = None,
        fraction: float | None = None,
        n_active: int | None = None,
        residual_norm: float | None = None,
    ) -> float:
        """Return the largest λ, up to λmax, that reaches one given value.

        Parameters
        ----------
        l1_norm : float, optional
            The penalty Σ wⱼ|bⱼ|.
        fraction : float, optional
            The penalty as a share of that at the path's last knot.
        n_active : int, optional
            The number of nonzero coefficients. The answer is the float just below
            the knot where the last of them enters, so that one is still tiny;
            ``model(n_active=k)`` is the model to use.
        residual_norm : float, optional
            The root of the weighted residual sum of squares.

        Returns
        -------
        float

        Examples
        --------
        >>> import lassopath as lp
        >>> lp.lasso_path([[1, 0], [0, 1]], [3, 1]).lambda_at(fraction=0.25)
        2.0
        """
        given = l1_norm, fraction, n_active, residual_norm
        if sum(value is not None for value in given) != 1:
            raise TypeError(
                "give exactly one of l1_norm, fraction, n_active and residual_norm"
            )
        with self._advising():
            if residual_norm is not None:
                norm = as_number(residual_norm, "residual_norm")
                knots = self.knots._replace(rss=self.rss)  # which refuses if unknown
                l2 = self.options.l2
                return lookup.lambda_of_residual(knots, l2, self.scales, norm)
            if n_active is not None:
                count = as_count(n_active, "n_active")
                return lookup.lambda_of_size(self.knots, self.n_features, count)
            if fraction is not None:
                if as_number(fraction, "fraction") > 1:
                    raise ValueError(f"fraction must be at most 1, got {fraction}")
                if self.stop_reason == "minimum":
                    raise ValueError("fraction needs the ℓ1 norm at the path's end")
                l1_norm = fraction * self.l1_norms[-1]
            norm = as_number(l1_norm, "l1_norm")
            return lookup.lambda_of_norm(*self._norm_curve, norm)

    @contextmanager
    def _advising(self) -> Iterator[None]:
        """Say how to get the rest of a path that its user did not cut short."""
        try:
            yield
        except ValueError as error:
            if self.stop_reason != "minimum":
                raise
            raise ValueError(f"{error}. {lookup.GO_FURTHER}") from None

    def table(self) -> PathTable:
        """Return the events in order, with df, R² and the ℓ1 norm.

        Returns
        -------
        PathTable
            It prints as text, and has `to_html`, `to_latex` and `to_frame`.

        Examples
        --------
        >>> import lassopath as lp
        >>> print(lp.lasso_path([[1, 0], [0, 1]], [3, -1]).table())
        step  λ  event       variable  df      R²  ℓ1 norm
           0  3  enters (+)  x0         0  0.0000        0
           1  1  enters (−)  x1         1  0.8000        2
           2  0  end                    2  1.0000        4
        """
        lambdas, events = self.lambdas.tolist(), defaultdict(list)
        for lam, feature, name, kind, sign in self.events:
            events[lam].append((kind, feature, name, sign))
        ending: Any = ("end", None, "", 0)
        events[lambdas[-1]].append(ending)
        total = self.total_ss or float("nan")
        r2 = (1 - self.knots.rss / total).clip(min=0).tolist()
        df, norms = self.df.tolist(), self.l1_norms.tolist()
        marks = [*self.may_not_be_unique.tolist(), False]
        rows = tuple(
            Row(k, lam, *event, df[k], r2[k], norms[k], marks[k])
            for k, lam in enumerate(lambdas)
            for event in events[lam]
        )
        return PathTable(rows, NOTE + ADVICE * self.options.rests_at_zero)

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the path to a versioned ``.npz`` file, which `load` reads.

        Parameters
        ----------
        file : str or path
            Used as given. If writing fails, an existing file stays whole.

        Examples
        --------
        >>> import lassopath as lp
        >>> lp.lasso_path([[1, 0], [0, 1]], [3, 1]).save("path.npz")
        >>> lp.load("path.npz").lambdas
        array([3., 1., 0.])
        """
        archive.write(vars(self), file)

    def plot(
        self,
        ax: Axes | None = None,
        *,
        x: str | None = None,
        lam: float | None = None,
        highlight: int | Sequence[str | int] | None = None,
        scale: str | None = None,
        knots: bool | None = None,
        ranges: tuple[Any, Any] | None = None,
    ) -> Axes:
        """Draw the coefficient path; see `lassopath.plot.coefficients`."""
        from lassopath.plot import coefficients

        return coefficients(
            self,
            ax,
            x=x,
            lam=lam,
            highlight=highlight,
            scale=scale,
            knots=knots,
            ranges=ranges,
        )

    def explore(
        self,
        X: Any,
        y: ArrayLike,
        *,
        lam: float | None = None,
        chosen_by: str | None = None,
        title: str | None = None,
    ) -> Explorer:
        """Return an interactive page; see `lassopath.plot.explore`."""
        from lassopath.plot import explore

        return explore(self, X, y, lam=lam, chosen_by=chosen_by, title=title)


def as_path(path: object) -> LassoPath:
    """Validate the argument `path`."""
    if not isinstance(path, LassoPath):
        raise TypeError(f"path must be a LassoPath, not {type(path).__name__}")
    return path
