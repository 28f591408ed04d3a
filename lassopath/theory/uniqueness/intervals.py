"""`uniqueness`: the verdict for every λ > 0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lassopath.engine.problem import as_problem
from lassopath.engine.solve import solve_as_given
from lassopath.inputs.arrays import as_number
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.options import Limits
from lassopath.path.lasso_path import LassoPath
from lassopath.path.lookup import snap_to_knot
from lassopath.path.result import Result
from lassopath.text import list_names, preview
from lassopath.theory.paths import problem_of
from lassopath.theory.scaled import ScaledProblem, check_lasso
from lassopath.theory.tolerances import SAME_KNOT
from lassopath.theory.uniqueness.segments import Piece, doubtful_segments, judge_pieces


class Interval(NamedTuple):
    """A range of λ on which the same `columns`, if any, have varying coefficients."""

    lower: float
    upper: float
    includes_lower: bool
    includes_upper: bool
    unique: bool
    columns: tuple[int, ...] = ()
    names: tuple[str, ...] = ()

    def covers(self, lam: float) -> bool:
        """Tell whether `lam` is in the interval."""
        return bool(
            self.lower < lam < self.upper
            or (self.includes_lower and lam == self.lower)
            or (self.includes_upper and lam == self.upper)
        )

    @property
    def label(self) -> str:
        """The interval as text, such as "(0, 2]"."""
        if self.lower == self.upper:
            return f"{{{self.lower:.6g}}}"
        ends = f"{self.lower:.6g}, {self.upper:.6g}".replace("inf", "∞")
        return "(["[self.includes_lower] + ends + ")]"[self.includes_upper]


@dataclass(frozen=True, repr=False)
class Uniqueness(Result):
    """Where the solution is unique; true if it is everywhere.

    Attributes
    ----------
    intervals : tuple of Interval
        From λ = ∞ down. Each has `lower`, `upper`, `includes_lower`,
        `includes_upper`, `unique`, and the `columns` that vary, with their `names`.
    """

    intervals: tuple[Interval, ...]

    @property
    def unique(self) -> bool:
        """Whether the solution is unique at every λ covered."""
        return all(interval.unique for interval in self.intervals)

    @property
    def names(self) -> tuple[str, ...]:
        """The columns whose coefficient varies at some λ, in order of appearance."""
        return tuple(dict.fromkeys(n for i in self.intervals for n in i.names))

    def at(self, lam: float) -> Interval:
        """Return the interval that holds `lam`; within rounding, a knot's."""
        ends = np.array([interval.lower for interval in self.intervals])
        lam = snap_to_knot(as_number(lam, "lam"), ends, SAME_KNOT)
        for interval in self.intervals:
            if interval.covers(lam):
                return interval
        raise ValueError(f"lam = {lam!r} is outside the range judged, {self._range()}")

    def __bool__(self) -> bool:
        return self.unique

    def __repr__(self) -> str:
        if self.unique:
            return f"The solution is unique for every λ in {self._range()}."
        rows = [
            (i.label, "unique" if i.unique else "not unique", list_names(i.names))
            for i in self.intervals
        ]
        return preview(("λ", "solution", "columns responsible"), rows, "lll")

    def _range(self) -> str:
        return self.intervals[-1]._replace(upper=np.inf, includes_upper=False).label


@lists_options
def uniqueness(
    X: Any,
    y: ArrayLike,
    *,
    lambda_min: float = 0.0,
    path: LassoPath | None = None,
    fit_intercept: bool | None = None,
    normalize: bool | None = None,
    penalty_weights: Any = None,
    sample_weight: ArrayLike | None = None,
    positive: bool | None = None,
    lower: Any = None,
    upper: Any = None,
    l2: float | None = None,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
) -> Uniqueness:
    """Decide, for every knot and open segment, whether the solution is unique.

    λ = 0 is left out: there the problem is least squares, which `solution_set`
    describes, and the path's limit is that of `basis_pursuit`.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    lambda_min : float, default 0
        Stop at this λ.
    path : LassoPath, optional
        The path of X and y, to save computing it. It supplies the options, and the
        verdicts end where it does.
    fit_intercept, normalize, penalty_weights, sample_weight, positive, l2
        As for `lasso_path`. None means its default, or what `path` had.
    lower, upper
        As for `lasso_path`, but only 0 or ±inf, which fix signs.
    feature_names, missing
        As for `lasso_path`.

    Returns
    -------
    Uniqueness

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.uniqueness([[1, 0, 0.5], [0, 1, 0.5]], [2, 2])
    λ       solution    columns responsible
    [2, ∞)  unique
    (0, 2)  not unique  x0, x1, x2
    """
    options = given_options(locals())
    lambda_min, problem = as_number(lambda_min, "lambda_min"), None
    if path is None:
        source = as_problem(X, y, **options)
        check_lasso(source.options, "uniqueness")
        path = solve_as_given(source, Limits(lambda_min))
    else:
        problem = problem_of(X, y, path, options)
        check_lasso(problem.options, "uniqueness")
    end = max(lambda_min, float(path.lambdas[-1]))
    doubtful = doubtful_segments(path, end)
    if not doubtful.any():
        return Uniqueness((Interval(end, np.inf, end > 0, False, True),))
    problem = problem or ScaledProblem(source)
    pieces = judge_pieces(problem, path, doubtful, end)
    return Uniqueness(tuple(_merge(problem, pieces)))


def _merge(problem: ScaledProblem, pieces: Iterator[Piece]) -> Iterator[Interval]:
    for columns, group in groupby(pieces, lambda piece: piece.columns):
        run = list(group)
        first, last = run[0], run[-1]
        closed = last.lower == last.upper, first.lower == first.upper
        names = problem.names_of(columns)
        yield Interval(last.lower, first.upper, *closed, not columns, columns, names)
