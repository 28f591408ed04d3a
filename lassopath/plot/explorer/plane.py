"""A problem with two rows: its null polytope, and its path for every y.

The solution is affine in y and λ on each sign region. As λ falls, y/λ runs along a ray,
and all the rays of a sector cross the same regions. So within a sector each knot is a
linear function of y, which is all that the page needs to let y be dragged.
"""

from __future__ import annotations

from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from lassopath.engine.solve import lasso_path
from lassopath.inputs.arrays import Floats, Indices
from lassopath.path.lasso_path import LassoPath
from lassopath.plot.geometry.inputs import MOST_COLUMNS
from lassopath.theory.scaled import ScaledProblem

_SAME_ANGLE = 1e-12  # in radians
_LAST_PIVOTS = 2.0**-60  # rows scaled by this are the last choice for a pivot
_INSIDE = 1e-9  # a corner may cross a wall by this share of its distance from 0


class _Knot(NamedTuple):
    """What decides a knot's formula, as pairs of a column and its sign."""

    active: tuple[tuple[int, float], ...]
    event: tuple[int, int] | None


def is_planar(problem: ScaledProblem) -> bool:
    """Tell whether the residual is a projection on a polygon."""
    return problem.n == 2 and problem.options.rests_at_zero and not problem.options.l2


def can_be_dragged(path: LassoPath) -> bool:
    """Tell whether the plane is that of the user's own y, and has few enough walls."""
    own = not path.options.fit_intercept and path.options.sample_weight is None
    return own and path.n_features <= MOST_COLUMNS


def describe_plane(
    problem: ScaledProblem, path: LassoPath, place: dict[int, int]
) -> dict[str, Any]:
    """Return the plane for JSON; `place` gives the page's index of each column."""
    kept = np.flatnonzero(np.isfinite(problem.weights) & (problem.norms > 0))
    entered = np.unique(path.knots.features)
    coefs = path.sparse_coefs[entered].toarray() * problem.scales[entered, None]
    options = problem.options
    return {
        "y": problem.y.tolist(),
        "variables": [place[j] for j in kept.tolist()],
        "columns": problem.columns(kept).T.tolist(),
        "weights": problem.weights[kept].tolist(),
        "sides": problem.only_side[kept].tolist(),
        "residuals": (problem.y[:, None] - problem.columns(entered) @ coefs).T.tolist(),
        "transformed": options.fit_intercept or options.sample_weight is not None,
        "formulas": _formulas(problem, kept) if can_be_dragged(path) else None,
    }


def _formulas(problem: ScaledProblem, kept: Indices) -> dict[str, Any]:
    """Return every kind of knot, and each sector's first angle and its knots."""
    columns, weights = problem.columns(kept), problem.weights[kept]
    sides, lengths = problem.only_side[kept], problem.norms[kept]
    options: dict[str, Any] = {
        "penalty_weights": weights,
        "lower": np.where(sides > 0, 0, -np.inf),
        "upper": np.where(sides < 0, 0, np.inf),
    }
    normals, distances = columns / lengths, weights / lengths
    numbers: dict[_Knot, int] = {}
    sectors = []
    for start, stop in pairwise(_borders(normals, distances, sides)):
        y = [np.cos((start + stop) / 2), np.sin((start + stop) / 2)]
        met = [_Knot((), None)]
        if len(kept):
            met = _knots(lasso_path(columns, y, **options))
        knots = [numbers.setdefault(knot, len(numbers)) for knot in met]
        sectors.append({"from": start, "knots": knots})
    units = lengths * problem.scales[kept]
    solved = [_solve(knot, normals, distances, units) for knot in numbers]
    return {"sectors": sectors, "knots": solved}


def _knots(path: LassoPath) -> list[_Knot]:
    """Read off each knot's signs and its first event."""
    events = {e.lam: (e.feature, e.sign) for e in reversed(path.events) if e.lam}
    knots = []
    for k, lam in enumerate(path.lambdas.tolist()):
        columns, values = path.knots.at(k)
        signed = zip(columns.tolist(), np.sign(values).tolist(), strict=True)
        knots.append(_Knot(tuple(sorted(signed)), events.get(lam)))
    return knots


def _borders(normals: Floats, distances: Floats, sides: Floats) -> list[float]:
    """Return the angles, from −π to π, at which one sector ends and the next starts.

    There a ray meets a corner of the polygon, or is parallel to a side of a region:
    to a column, or to a wall.
    """
    rays = np.vstack([normals.T, normals[::-1].T * [1, -1]])
    allowed = np.append(sides >= 0, sides <= 0)
    walls = np.vstack([normals.T, -normals.T])[allowed]
    bounds = np.tile(distances, 2)[allowed]
    pairs = np.array(list(combinations(range(len(walls)), 2)), np.intp).reshape(-1, 2)
    pairs = pairs[abs(np.linalg.det(walls[pairs])) > _SAME_ANGLE]
    corners = np.linalg.solve(walls[pairs], bounds[pairs, None])[..., 0]
    for wall, bound in zip(walls, bounds, strict=True):
        corners = corners[corners @ wall - bound <= _INSIDE * np.hypot(*corners.T)]
    x, y = np.vstack([rays, -rays, corners]).T
    angles = np.unique([-np.pi, *np.arctan2(y, x), np.pi])
    return list(angles[np.diff(angles, prepend=-np.inf) > _SAME_ANGLE].tolist())


def _solve(
    knot: _Knot, normals: Floats, distances: Floats, units: Floats
) -> dict[str, Any]:
    """Solve a knot's equations, for its residual, coefficients and λ in terms of y.

    The residual and the fit add up to y, and the residual is on the wall of each active
    column. The last equation is the wall of the knot's event, or λ = 0.
    """
    active = np.array([j for j, _ in knot.active], dtype=np.intp)
    system = np.eye(len(active) + 3)
    system[:2, 2:-1] = normals[:, active]
    for row, (j, sign) in enumerate(filter(None, [*knot.active, knot.event]), 2):
        system[row] = *normals[:, j], *np.zeros(len(active)), -sign * distances[j]
    # Pivoting on the walls first avoids the normal equations, which lose digits.
    system[:2] *= _LAST_PIVOTS
    solved = np.linalg.solve(system, _LAST_PIVOTS * np.eye(len(system), 2))
    coefs = solved[2:-1] / units[active, None]
    return {
        "lambda": solved[-1].tolist(),
        "residual": solved[:2].tolist(),
        "coefs": list(zip(active.tolist(), coefs.tolist(), strict=True)),
    }
