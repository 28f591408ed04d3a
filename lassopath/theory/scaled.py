"""The plain problem that X, y and the options stand for.

It is ``min ½‖y − Zb‖² + λ Σ wⱼ|bⱼ| + ½·l2·‖b‖²``, where Z and y are centred and
weighted, and Z is normalised, as the options ask. Here b is always a *scaled*
coefficient: the user's times `scales`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg

from lassopath.engine.designs.plan import check_columns
from lassopath.engine.designs.response import prepare_response
from lassopath.engine.problem import Problem, as_problem
from lassopath.inputs.arrays import (
    Floats,
    Indices,
    as_vector,
    check_finite,
    row_blocks,
)
from lassopath.inputs.centred import Centred
from lassopath.inputs.implicit import is_read_by_column, too_large_to_load
from lassopath.inputs.names import names_of
from lassopath.inputs.options import Options
from lassopath.theory.tolerances import SOLVED

# The least eigenvalue at which Cholesky still keeps half the digits.
_WELL_CONDITIONED = 1e-7


class ScaledProblem:
    """Z and y, with the products that theory needs. A sparse X stays sparse.

    Attributes
    ----------
    source : Problem
        The problem as the user gave it.
    y : array of shape (n,)
    scales, means, norms, weights : arrays of shape (p,)
        What turns the user's coefficients into b; the means taken from X; ‖zⱼ‖; wⱼ.
    ridge_norms : array of shape (p,)
        The norms with the extra row that stands for the ridge term.
    lower, upper : arrays of shape (p,)
        The bounds on b.
    only_side : array of shape (p,)
        The one sign that a coefficient may take, or 0.
    """

    def __init__(self, source: Problem) -> None:
        if is_read_by_column(source.X):
            raise too_large_to_load(source.X)
        self.source, self.options = source, source.options
        self.n, self.p = source.X.shape
        self.response = prepare_response(source.y, source.options)
        self.y = self.response.y
        with np.errstate(all="ignore"):  # `check_columns` reports it
            root, reference = self.response.root_weight, self.response.reference
            self._view = Centred(source.X, root, reference)  # Z, times the scales
            means, lengths = self._view.means, np.sqrt(self._view.squares())
        if isinstance(source.X, np.ndarray) and not np.isfinite(lengths).all():
            check_finite(source.X, "X")  # other kinds are checked as they are read
        check_columns(lengths, self._with_entries)
        self.constant = self._view.direction  # the intercept's unit column
        self.means: Floats = np.zeros(self.p) if means is None else means
        self.scales = np.where(self.options.normalize & (lengths > 0), lengths, 1.0)
        self.norms: Floats = lengths / self.scales
        self.units = np.where(lengths > 0, self.norms, 1.0)  # safe to divide by
        self.ridge_norms = np.hypot(self.norms, np.sqrt(self.options.l2))
        lower, upper = self.options.bounds(self.p)
        with np.errstate(over="ignore"):  # so large a bound is as good as none
            self.lower, self.upper = lower * self.scales, upper * self.scales
        self.only_side: Floats = 1.0 * (upper > 0) - (lower < 0)
        given = self.options.penalty_weights
        self.weights = np.where(lower == upper, np.inf, 1.0 if given is None else given)
        self.kept = np.flatnonzero(np.isfinite(self.weights))  # not excluded

    @classmethod
    def of(cls, X: Any, y: ArrayLike, **options: Any) -> ScaledProblem:
        """Validate and reduce a problem, given the options of `lasso_path`."""
        return cls(as_problem(X, y, **options))

    @classmethod
    def of_design(cls, X: Any, **options: Any) -> ScaledProblem:
        """Do the same for a question about X alone; the response is zero."""
        return cls.of(X, np.zeros(count_rows(X)), **options)

    def names_of(self, columns: Any) -> tuple[str, ...]:
        """Return the names of some columns."""
        return names_of(columns, self.source.names)

    def scaled(self, coef: Any) -> Floats:
        """Validate the user's coefficients, and return b."""
        if hasattr(coef, "keys"):  # a dict or a pandas Series
            names = self.names_of(range(self.p))
            labelled = {str(name): value for name, value in coef.items()}
            if labelled.keys() == set(names):
                coef = [labelled[name] for name in names]
            elif labelled.keys() & set(names):
                odd = sorted(labelled.keys() ^ set(names))[:8]
                raise ValueError(f"coef and X do not name the same columns: {odd}")
        coef = as_vector(coef, "coef", self.p, "column of X")
        return self.options.snapped(slice(None), coef) * self.scales

    def columns(self, which: Any, rows: slice = slice(None)) -> Floats:
        """Return some columns of Z, dense."""
        top, bottom, _ = rows.indices(self.n)
        block = self._view.block(top, bottom - top, which)
        return block / self.scales[which] if self.options.normalize else block

    def unit_columns(self, which: Any, rows: slice = slice(None)) -> Floats:
        """Return some columns at unit norm."""
        return np.asarray(self.columns(which, rows) / self.units[which])

    def factor(self, which: Indices) -> Floats:
        """Return a triangular R with the inner products of some unit columns, by QR."""
        factor = np.zeros((0, len(which)))
        for block in self._blocks(which):
            stack = np.vstack([factor, block])
            factor = np.asarray(np.linalg.qr(stack, mode="r"))
        return factor

    def unit_factor(self, which: Indices) -> Floats:
        """Return that R for columns that are probably independent."""
        factor = self.cholesky(which)
        return self.factor(which) if factor is None else factor

    def cholesky(self, which: Indices) -> Floats | None:
        """Return that R from a Gram matrix, if this is both faster and accurate."""
        if not 0 < 4 * len(which) <= self.n:
            return None
        gram = sum(block.T @ block for block in self._blocks(which))
        factor, failed = linalg.lapack.dpotrf(gram)
        if failed or linalg.lapack.dpocon(factor, 1.0)[0] < _WELL_CONDITIONED:
            return None
        return np.asarray(factor)

    def with_correlations(
        self, start: Floats, which: Indices, wanted: Floats, factor: Floats
    ) -> Floats:
        """Return the v nearest `start` with Zᵀv = `wanted` on columns of unit R."""
        units, step = self.units[which], np.zeros(self.p)
        for _ in range(2):  # the second round corrects the first one's rounding
            missing = wanted - self.correlate(start)[which]
            step[which] = linalg.cho_solve((factor, False), missing / units) / units
            start = start + self.fit(step)
        return start

    def _blocks(self, which: Indices) -> Iterator[Floats]:
        for rows in row_blocks(self.n, len(which), 4 * len(which)):
            yield self.unit_columns(which, rows)

    def fit(self, b: Floats) -> Floats:
        """Return Zb, for b of shape (p,) or (p, m)."""
        return self._view.times((b.T / self.scales).T)

    def residual(self, b: Floats) -> Floats:
        """Return y − Zb, for b of shape (p,) or (p, m)."""
        return np.asarray(self.y - self.fit(b).T).T

    def correlate(self, r: Floats) -> Floats:
        """Return Zᵀr, for r of shape (n,) or (n, m)."""
        return np.asarray(self._view.correlate(r).T / self.scales).T

    def correlations(self, b: Floats) -> Floats:
        """Return Zᵀ(y − Zb) − l2·b, which optimality bounds by λw."""
        return self.correlate(self.residual(b)) - self.options.l2 * b

    def copies(
        self, which: Indices, sizes: Floats, sides: Floats | None = None
    ) -> tuple[Indices, Floats]:
        """Find which of some columns, divided by `sizes`, are equal up to sign.

        Return for each the place of its first copy, and signs that make copies equal:
        `sides`, if given. Columns are compared as seen from two random directions.
        """
        probes = np.random.default_rng(0).standard_normal((2, self.n)).T
        marks = self.correlate(probes)[which] @ [1, 1j] / sizes
        signs = np.where(marks.real < 0, -1.0, 1.0) if sides is None else sides
        order = np.argsort(signs * marks.real)
        gaps = abs(np.diff((signs * marks)[order], prepend=np.inf))
        starts = gaps > SOLVED * (self.norms[which] / sizes)[order]
        firsts = np.minimum.reduceat(order, np.flatnonzero(starts))
        return firsts[starts.cumsum() - 1][order.argsort()], signs

    def bounds(self, lam: float) -> Floats:
        """Return λw. An excluded column has no bound, even at λ = 0."""
        excluded = np.isinf(self.weights)
        return np.where(excluded, np.inf, lam * np.where(excluded, 0, self.weights))

    def reach(self, c: Floats) -> Floats:
        """Return what λw must cover: c's pull, in the ways that b may leave zero."""
        return np.where(self.only_side, self.only_side * c, abs(c))

    def signs(self, wanted: Floats, columns: Any = slice(None)) -> Floats:
        """Return ±1 for some columns: the only sign allowed, or that of `wanted`."""
        only = self.only_side[columns]
        return np.where(only, only, np.where(wanted < 0, -1.0, 1.0))

    def penalty(self, b: Floats) -> float:
        """Return Σ wⱼ|bⱼ|."""
        return float(self.weights[b != 0] @ abs(b[b != 0]))

    def forbidden(self, b: Floats) -> NDArray[np.bool_]:
        """Mark the coefficients that are excluded, or outside their bounds."""
        excluded = np.isinf(self.weights) & (b != 0)
        return np.asarray(excluded | (b < self.lower) | (b > self.upper))

    def objective(self, b: Floats, lam: float) -> float:
        """Return what is minimised, which is infinite where b is forbidden."""
        if self.forbidden(b).any():
            return np.inf
        squares = np.sum(self.residual(b) ** 2) + self.options.l2 * b @ b
        return float(squares) / 2 + lam * self.penalty(b)

    def scale(self, b: Floats) -> float:
        """Return ‖y‖ + Σ‖zⱼ‖|bⱼ|, against which rounding is measured."""
        return self.response.norm + float(self.norms @ abs(b))

    def predict(self, b: Floats) -> Floats:
        """Return b₀ + Xb in the user's units, for every row whatever its weight."""
        if self.response.root_weight is None:
            return self.fit(b) + self.response.mean
        coef = b / self.scales
        intercept = self.response.mean - self.means @ coef
        return np.asarray(self.source.X @ coef + intercept)

    def _with_entries(self, columns: Indices) -> Indices:
        """Pick, from some columns, those that have a nonzero entry."""
        if not len(columns):  # which spares Dask a computation
            return columns
        return columns[np.asarray(abs(self._view.matrix[:, columns]).sum(axis=0)) > 0]


def check_lasso(options: Options, asker: str, takes_l2: bool = True) -> None:
    """Refuse least angle regression, bounds that are not just signs, and perhaps l2."""
    if options.l2 and not takes_l2:
        raise ValueError("l2 must be 0: this is defined for the Lasso alone")
    if options.method == "lar":
        raise ValueError(f'{asker} is about the Lasso, but path has method="lar"')
    if options.can_hold:
        raise ValueError(
            f"{asker} cannot take bounds other than 0 and ±inf, which fix a sign"
        )


def count_rows(X: Any) -> int:
    """Count rows, and leave it to `as_problem` to refuse what is no matrix."""
    if hasattr(X, "columns") or not hasattr(X, "shape"):
        return len(X) if hasattr(X, "__len__") else 0
    return int(X.shape[0]) if X.shape else 0
