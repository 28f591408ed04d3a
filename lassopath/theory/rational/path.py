"""`rational_path` and its result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lassopath._kernel.tolerances import NEAR
from lassopath.engine.solve import solve_as_given
from lassopath.inputs.arrays import as_vector
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.options import Limits
from lassopath.path.result import Result
from lassopath.theory.rational import formulas
from lassopath.theory.rational.conditions import ExactProblem
from lassopath.theory.rational.numbers import as_fraction, as_fractions
from lassopath.theory.rational.problem import read_exactly
from lassopath.theory.rational.walk import Segment, Vector, walk

MOST_KNOTS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class RationalPath(Result):
    """The path in `Fraction`s, proved optimal with no tolerance.

    Attributes
    ----------
    segments : tuple of Segment
        From the one above λmax down. Between its `lower` and `upper` λ, each has
        b = `constant` + λ·`slope`.
    feature_names : tuple of str
    """

    segments: tuple[Segment, ...]
    feature_names: tuple[str, ...]
    _problem: ExactProblem
    _means: Vector  # of each column, and last of y
    _looks_rounded: bool

    @property
    def lambdas(self) -> Vector:
        """The knots, strictly decreasing from λmax to 0."""
        return tuple(segment.lower for segment in self.segments)

    def coef(self, lam: Any) -> Vector:
        """Return the coefficients at a λ, which is read like the data."""
        lam = _as_lambda(lam)
        return next(s for s in self.segments if s.lower <= lam).coef(lam)

    def intercept(self, lam: Any) -> Fraction:
        """Return b₀ at a λ."""
        *means, y_mean = self._means
        return y_mean - sum(m * b for m, b in zip(means, self.coef(lam), strict=True))

    def is_optimal(self, lam: Any, coef: Any = None) -> bool:
        """Check exactly that `coef`, by default the path's, is a solution at `lam`."""
        b = as_fractions(self.coef(lam) if coef is None else coef, "coef")
        as_vector(b, "coef", len(self.feature_names), "column of X")
        return self._problem.is_optimal(b.ravel(), _as_lambda(lam))

    def to_latex(self) -> str:
        """Return the formulas as a LaTeX ``array``, for a display with amsmath."""
        return formulas.as_latex(self.segments, self.feature_names)

    def __repr__(self) -> str:
        claim = "The path of LAR" if self._problem.is_lar else "Optimal for every λ"
        lines = [
            formulas.as_text(self.segments, self.feature_names),
            f"{claim}, checked in exact arithmetic.",
        ]
        if self._looks_rounded:
            lines.append(
                "A float with 15 digits or more was read digit for digit. If it stands "
                'for a fraction,\nwrite that as text, such as "2/3".'
            )
        return "\n".join(lines)

    def _repr_latex_(self) -> str | None:
        # MathJax does not read LaTeX's escapes, so other names are shown as plain text.
        plain = all(name.replace(" ", "").isalnum() for name in self.feature_names)
        return f"$${self.to_latex()}$$" if plain and not self._looks_rounded else None


@lists_options
def rational_path(
    X: Any,
    y: Any,
    *,
    fit_intercept: bool = False,
    penalty_weights: Any = None,
    sample_weight: Any = None,
    positive: bool = False,
    lower: Any = -np.inf,
    upper: Any = np.inf,
    method: str = "lasso",
    l2: Any = 0,
    feature_names: Sequence[str] | None = None,
) -> RationalPath:
    """Compute a small path in exact fractions, with each segment's formula.

    Numbers may be integers, `Fraction`s, text such as "2/3", or decimals, which are
    read as typed: 0.6 is 3/5, and the float 2/3 is 2/3. There is no `normalize`, since
    norms are irrational.

    Parameters
    ----------
    X : array, nested lists or data frame of shape (n, p)
        At most 40 columns and 20,000 entries.
    y : array or list of shape (n,)
    fit_intercept, penalty_weights, sample_weight, positive, l2, feature_names
        As for `lasso_path`, but weights must be finite.
    lower, upper : number, list of p numbers, or dict by name
        Bounds on the coefficients. Each interval must contain 0.
    method : {"lasso", "lar"}, default "lasso"
        In least angle regression no variable leaves. All the tied ones enter in the
        order of the columns, except those that depend on the active ones.

    Returns
    -------
    RationalPath

    Examples
    --------
    >>> import lassopath as lp
    >>> path = lp.rational_path([[1, 0, "2/3"], [0, 1, "2/3"]], [2, 2])
    >>> path
    λ ≥ 8/3:
        all zero
    0 ≤ λ ≤ 8/3:
        x2 = 3 − 9λ/8
    Optimal for every λ, checked in exact arithmetic.
    >>> path.coef(1)
    (Fraction(0, 1), Fraction(0, 1), Fraction(15, 8))
    """
    rounded, exact, means, many_digits = read_exactly(X, y, given_options(locals()))
    guide = solve_as_given(rounded, Limits(max_knots=MOST_KNOTS), progress=False)

    def preferred(lam: float) -> NDArray[np.bool_]:
        b = guide.coef(max(lam * (1 - NEAR), guide.lambdas[-1]))
        return np.asarray((b != 0) & ~guide.options.holds(slice(None), b))

    # The guide shows at once that a path is too long, where fractions take minutes.
    most = 1 if guide.lambdas[-1] else MOST_KNOTS
    segments = tuple(islice(walk(exact, preferred), most))
    if segments[-1].lower:
        raise ValueError(f"rational_path takes paths of at most {MOST_KNOTS:,} knots")
    return RationalPath(segments, guide.feature_names, exact, means, many_digits)


def _as_lambda(lam: Any) -> Fraction:
    if (exact := as_fraction(lam, "lam")) < 0:
        raise ValueError(f"lam is negative ({exact}); it must be at least 0")
    return exact
