"""From knot to knot in exact arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lassopath.errors import CertificationError
from lassopath.theory.rational.conditions import ExactProblem
from lassopath.theory.rational.numbers import Exact
from lassopath.theory.rational.tableau import Tableau, steps_to_walls, times

Vector = tuple[Fraction, ...]


class Segment(NamedTuple):
    """For λ from `lower` to `upper`, b = `constant` + λ·`slope`.

    `upper` is None on the segment above λmax.
    """

    lower: Fraction
    upper: Fraction | None
    constant: Vector
    slope: Vector

    def coef(self, lam: Fraction) -> Vector:
        """Evaluate the formula."""
        return tuple(
            a + lam * d for a, d in zip(self.constant, self.slope, strict=True)
        )


def walk(
    problem: ExactProblem, preferred: Callable[[float], NDArray[np.bool_]]
) -> Iterator[Segment]:
    """Yield the segments, from the one above λmax down to 0.

    Where several solutions are open, it takes the columns `preferred` just below a λ.
    """
    tableau, free = Tableau(problem.gram), problem.weights == 0
    box = np.where(free, [problem.lower, problem.upper], 0)
    if problem.is_lar:
        b = _enter_all(tableau, free, problem.xty)
    else:
        b = tableau.minimise(problem.xty, box[0], box[1], preferred(np.inf))
    c = problem.correlations(b)
    movable = ~free & (np.where(c > 0, problem.upper, problem.lower) != 0)
    lam = max([Fraction(0), *abs(c[movable]) / problem.weights[movable]])
    yield _checked(problem, Segment(lam, None, tuple(b), tuple(0 * b)))
    while lam:
        rate = _direction(problem, tableau, b, c / lam, preferred(float(lam)))
        step = min([lam, *_steps_to_events(problem, b, c, lam, rate)])
        formula = tuple(b + lam * rate), tuple(-rate)
        yield _checked(problem, Segment(lam - step, lam, *formula))
        b, lam = b + step * rate, lam - step
        c = problem.correlations(b)


def _direction(
    problem: ExactProblem,
    tableau: Tableau,
    b: Exact,
    pull: Exact,
    preferred: NDArray[np.bool_],
) -> Exact:
    """Return how b changes as λ falls. It moves only where `pull`, c/λ, is a price."""
    below, above = problem.prices(b)
    falls = (pull == below) & (b > problem.lower)
    rises = (pull == above) & (b < problem.upper)
    if problem.is_lar:
        return _enter_all(tableau, falls | rises, pull)
    lower, upper = np.where([falls, rises], [[-np.inf], [np.inf]], 0 * b)
    return tableau.minimise(pull, lower, upper, preferred)


def _enter_all(tableau: Tableau, tied: NDArray[np.bool_], pull: Exact) -> Exact:
    """Admit tied columns in their order, as LAR does, whichever way they then move."""
    for j in np.flatnonzero(tied & ~tableau.active):
        tableau.toggle(j)
    return tableau.solve(pull)


def _steps_to_events(
    problem: ExactProblem, b: Exact, c: Exact, lam: Fraction, rate: Exact
) -> Iterator[Fraction]:
    """Yield the falls in λ at which a correlation or a coefficient meets its limit."""
    moved = np.where(b != 0, b, rate)  # has the signs of the segment to come
    fall = times(problem.gram, rate)
    below, above = problem.prices(moved)
    for side, price, bound in (-1, below, problem.lower), (1, above, problem.upper):
        closing = (side * (price - fall) > 0) & (b != bound)
        yield from (lam * price - c)[closing] / (price - fall)[closing]
    if not problem.is_lar:
        kinked = problem.weights > 0
        lower = np.where(kinked & (b > 0), 0, problem.lower)
        upper = np.where(kinked & (b < 0), 0, problem.upper)
        yield from steps_to_walls(b, rate, lower, upper)


def _checked(problem: ExactProblem, segment: Segment) -> Segment:
    """Prove a segment, by conditions that owe nothing to how it was found."""
    lower = segment.lower
    upper = lower + 1 if segment.upper is None else segment.upper
    # Two points inside fix the correlations of the moving coefficients all along it.
    lambdas = [lower + k * (upper - lower) / 3 for k in range(4)]
    coefs = np.array([segment.coef(lam) for lam in lambdas])
    crosses = not problem.is_lar and (coefs[0] * coefs[-1] * problem.weights < 0).any()
    if crosses or not all(map(problem.is_optimal, coefs, lambdas)):
        raise CertificationError(f"could not prove the path above λ = {lower}")
    return segment
