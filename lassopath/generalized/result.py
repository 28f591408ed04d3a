"""`GeneralizedPath`, and how it is gathered from checked knots."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lassopath.errors import CertificationError, IncompletePathError
from lassopath.generalized.forms import ILL_CONDITIONED
from lassopath.inputs.arrays import Floats, Indices, as_number
from lassopath.inputs.options import Limits
from lassopath.path import lookup
from lassopath.path.result import Result
from lassopath.text import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ACCURATE = 1e-8  # of the data's spread
# An exact fit has no spread, but has the rounding of y, which an X magnifies.
_LEAST_SPREAD, _LEAST_SPREAD_WITH_X = 1e-5, 1e-2


class Knot(NamedTuple):
    """The solution at one λ, with its distance from optimality in the units of y."""

    lam: float
    coef: Floats
    signs: Any
    df: int
    error: float


class Data(NamedTuple):
    """The problem. A signal is sorted, and `rank` is each point's place in it."""

    y: Floats
    D: Any
    is_identity: bool = True
    order: int | None = None
    x: Any = None
    rank: Any = slice(None)
    image: tuple[int, ...] | None = None

    @property
    def noun(self) -> str:
        """What a nonzero entry of Db is called."""
        if self.order is None:
            return "nonzero difference"
        return "kink" if self.order else "change point"


@dataclass(frozen=True, eq=False, repr=False)
class GeneralizedPath(Result):
    """The generalised Lasso for every λ; see `generalized_lasso_path`.

    Attributes
    ----------
    lambdas : array of shape (knots,)
        The λ at which b bends, decreasing from λmax, and then the path's end.
    df, rss : array of shape (knots,)
        The dimension of the fit, and ‖y − Xb‖².
    backward_error : float
        The worst violation of optimality, as a change of y, relative to the largest
        residual at λmax. It is below 1e-8.
    stop_reason : str
        "complete", "lambda_min" or "max_active". The part that an error carries says
        "uncertified" or "memory_limit".
    """

    lambdas: Floats
    df: Indices
    rss: Floats
    backward_error: float
    stop_reason: str
    _data: Data
    _signs: Any
    _fits: tuple[Floats, ...] | Callable[[float, Any], Floats]

    def __repr__(self) -> str:
        size = counted(len(self.support(self.lambdas[-1])), self._data.noun)
        return (
            f"<GeneralizedPath: {counted(len(self.lambdas), 'knot')} from λ = "
            f"{self.lambdas[0]:.6g} to {self.lambdas[-1]:.6g}, {size} "
            f"({self.stop_reason})>"
        )

    def coef(self, lam: ArrayLike) -> Floats:
        """Return b, of shape (p,) for one λ or (p, m) for m of them.

        For a signal, b is the fit, in the order of y. An image is flat, in C order.
        """
        above, below, upper, lower = lookup.locate(self.lambdas, lam)
        coefs = np.zeros((np.size(above), self._data.D.shape[1]))
        for k in np.union1d(above[upper > 0], below[lower > 0]):
            weights = np.atleast_1d(upper * (above == k) + lower * (below == k))
            if callable(self._fits):
                b = self._fits(self.lambdas[k], self._signs[[k]].toarray()[0])
            else:
                b = self._fits[k]
            coefs[weights > 0] += np.outer(weights[weights > 0], b[self._data.rank])
        return coefs.T if np.ndim(above) else coefs[0]

    def support(self, lam: float) -> Indices:
        """Return the rows of D at which Db is not zero, at one λ."""
        above, below, *weights = lookup.locate(
            self.lambdas, as_number(lam, "lam", False)
        )
        ends = np.array([above, below])[np.array(weights) > 0]
        return np.unique(self._signs[ends].indices).astype(np.intp)

    def change_points(self, lam: float) -> Any:
        """Return the x of each kink at one λ; for order 0, the first x after each jump.

        They are in the terms of `x`, or of a series' index, or else count from 0.
        """
        if self._data.order is None:
            raise ValueError(
                "only a signal along a line has change points; support(lam) gives the "
                "edges, or rows of D, at which Db is not zero"
            )
        return self._data.x[self.support(lam) + 1 + self._data.order // 2]

    def plot(self, ax: Axes | None = None, *, lam: float | None = None) -> Axes:
        """Draw the data and the fit at `lam`, by default at the middle knot."""
        from lassopath.plot.generalized import draw

        return draw(self, ax, lam)


def gather(
    knots: Iterable[Knot], X: Any, data: Data, limits: Limits, refit: Any = None
) -> GeneralizedPath:
    """Keep the knots at which b bends, down to a limit or the first inaccurate one."""
    kept: list[Any] = []
    worst, spread, reason, failure = 0.0, 0.0, "max_active", None
    before = above = np.zeros(data.D.shape[0], np.int8)
    least = abs(data.y).max() * (_LEAST_SPREAD if X is None else _LEAST_SPREAD_WITH_X)
    try:
        for lam, b, signs, df, error in knots:
            residual = data.y - (b if X is None else X @ b)
            spread = spread or abs(residual).max() + least
            between = before | signs
            if np.count_nonzero(between) > limits.max_active:
                break
            if not error <= _ACCURATE * spread:
                raise CertificationError(ILL_CONDITIONED)
            if kept and np.array_equal(between, above):  # the same signs: no bend
                kept.pop()
            rows = np.flatnonzero(signs).astype(np.int32)
            fit = None if refit else b
            kept.append((lam, df, residual @ residual, rows, signs[rows], fit))
            before, above, worst = signs, between, max(worst, error)
            if lam <= limits.lambda_min:
                reason = "lambda_min" if lam else "complete"
                break
    except IncompletePathError as error:
        if not kept:
            raise CertificationError(
                f"no knot is certified: {ILL_CONDITIONED}"
            ) from None
        failure = error
        reason = "uncertified" if type(error) is CertificationError else "memory_limit"
    lambdas, dfs, rss, columns, values, fits = zip(*kept, strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    parts = np.concatenate(values), np.concatenate(columns), starts
    table = sparse.csr_array(parts, shape=(len(kept), data.D.shape[0]))
    arrays = np.array(lambdas), np.array(dfs, np.intp), np.array(rss)
    worst = float(worst / (spread or 1))
    path = GeneralizedPath(*arrays, worst, reason, data, table, refit or fits)
    if failure:
        raise type(failure)(
            f"the path stops at λ = {lambdas[-1]:.6g}, because {failure}. The "
            "certified part is this error's .path",
            path,
        )
    return path
