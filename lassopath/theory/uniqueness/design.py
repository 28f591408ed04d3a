"""`always_unique`: whether a design has one solution for every y and λ."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath.errors import CertificationError
from lassopath.inputs.arrays import Floats, as_number
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.path.result import Result
from lassopath.text import list_names
from lassopath.theory.optimality.check import report_on
from lassopath.theory.pursuit.limit import limit_for_signs
from lassopath.theory.scaled import ScaledProblem, check_lasso
from lassopath.theory.solutions.polytope import survey
from lassopath.theory.uniqueness.candidates import candidates


@dataclass(frozen=True, eq=False, repr=False)
class Witness(Result):
    """A response and a λ with two solutions, which differ in the columns `names`."""

    y: Floats
    lam: float
    first: Floats
    second: Floats
    names: tuple[str, ...]

    def __repr__(self) -> str:
        vectors = [
            f"{name:6} = {np.array2string(getattr(self, name), threshold=12)}"
            for name in ("y", "first", "second")
        ]
        head = (
            f"At λ = {self.lam:.6g}, two solutions differ in {list_names(self.names)}:"
        )
        return "\n".join([head, *vectors])


@dataclass(frozen=True, repr=False)
class DesignVerdict(Result):
    """The verdict on a design; true if every solution is unique.

    Attributes
    ----------
    unique : bool
    witness : Witness, or None if unique
        Has `y`, `lam`, and two solutions, `first` and `second`.
    """

    unique: bool
    witness: Witness | None

    def __bool__(self) -> bool:
        return self.unique

    def __repr__(self) -> str:
        if self.unique:
            return "The solution is unique for every y and every λ > 0."
        return f"The solution is not always unique. {self.witness!r}"


@lists_options
def always_unique(
    X: Any,
    *,
    time_limit: float = 20.0,
    fit_intercept: bool = False,
    normalize: bool = False,
    penalty_weights: Any = None,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
    lower: Any = -np.inf,
    upper: Any = np.inf,
    l2: float = 0.0,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
) -> DesignVerdict:
    """Decide whether the solution is unique for every y and every λ > 0.

    It is not, exactly when some z has ‖Xᵀz‖∞ ≤ 1 with more than rank X entries at ±1.
    Independent or repeated columns are settled at once; in general the question is
    combinatorial.

    Parameters
    ----------
    X
        As for `lasso_path`.
    time_limit : float, default 20
        The seconds allowed for the combinatorial search.
    fit_intercept, normalize, penalty_weights, sample_weight, positive, l2
        As for `lasso_path`.
    lower, upper
        As for `lasso_path`, but only 0 or ±inf, which fix signs.
    feature_names, missing
        As for `lasso_path`.

    Returns
    -------
    DesignVerdict

    Raises
    ------
    ValueError
        If no quick search finds a witness, and X is too large for the full one. That
        needs min(n, p)·p ≤ 2²⁵, and each group of columns that depend on one another
        to be small enough to enumerate or, with free signs, to have at most 64.
    TimeoutError
        If the search outlasts `time_limit`.

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.always_unique([[1, 0, 2 / 3], [0, 1, 2 / 3]]).unique
    True
    >>> X = [[1, 0, 1 / 2], [0, 1, 1 / 2]]
    >>> found = lp.always_unique(X).witness
    >>> lp.check_optimality(X, found.y, found.second, found.lam).optimal
    True
    """
    deadline = time.monotonic() + as_number(time_limit, "time_limit", finite=False)
    problem = ScaledProblem.of_design(X, **given_options(locals()))
    check_lasso(problem.options, "always_unique")
    in_doubt = False
    try:
        for signs in () if problem.options.l2 else candidates(problem, deadline):
            if witness := _witness(problem, signs):
                if _is_confirmed(problem, witness):
                    return DesignVerdict(False, witness)
                in_doubt = True
    except TimeoutError as error:
        raise TimeoutError(
            f"always_unique could not decide within time_limit = {time_limit:g} s. "
            "Allow more time, or use uniqueness(X, y), which decides for one y"
        ) from error
    if in_doubt:
        raise CertificationError(
            "always_unique cannot decide: the columns are too nearly dependent for "
            "double precision"
        )
    return DesignVerdict(True, None)


def _is_confirmed(problem: ScaledProblem, witness: Witness) -> bool:
    shown = ScaledProblem(problem.source._replace(y=witness.y))
    both = witness.first, witness.second
    return all(report_on(shown, shown.scaled(coef), witness.lam) for coef in both)


def _witness(problem: ScaledProblem, signs: Floats) -> Witness | None:
    """Build two solutions with the fit of these signs, if there are two.

    If b solves basis pursuit with the dual v, it solves the Lasso for y = Xb + λv.
    """
    limit = limit_for_signs(problem, signs)
    moves = limit.moves(problem)
    if not len(moves.columns):
        return None
    size, length = problem.scale(limit.b), float(np.linalg.norm(limit.dual))
    lam = float(2 ** np.round(np.log2(size / length))) if size and length else 1.0
    dual, root = limit.dual, problem.response.root_weight
    if root is not None:
        dual = dual / np.where(root > 0, root, np.inf)
    y = problem.predict(limit.b) + lam * dual
    first = limit.b / problem.scales
    second = survey(problem, limit.b, moves).other / problem.scales
    names = problem.names_of(np.flatnonzero(first != second))
    return Witness(y, lam, first, second, names)
