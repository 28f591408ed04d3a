"""A problem with two rows: its null polytope, and its path for every y.

The solution is affine in y and λ on each sign region. As λ falls, y/λ runs along a ray,
and all the rays of a sector cross the same regions. So within a sector each knot is a
linear function of y, which is all that the page needs to let y be dragged.
"""

from __future__ import annotations

from itertools import combinations, pairwise
from typing import Any

import numpy as np

from lassopath.engine.solve import lasso_path
from lassopath.inputs.arrays import Floats, Indices
from lassopath.path.lasso_path import LassoPath
from lassopath.plot.geometry.inputs import MOST_COLUMNS
from lassopath.theory.scaled import ScaledProblem

_SAME_ANGLE = 1e-12  # in radians
_LAST_PIVOTS = 2.0**-60  # rows scaled by this are the last choice for a pivot
_INSIDE = 1e-9  # a corner may cross a wall by this share of its distance from 0


def is_planar(problem: ScaledProblem) -> bool:
    """Tell whether the residual is a projection on a polygon."""
    return problem.n == 2 and not problem.options.l2


def can_be_dragged(problem: ScaledProblem) -> bool:
    """Tell whether the plane is that of the user's own y, and has few enough walls."""
    options = problem.options
    own = not options.fit_intercept and options.sample_weight is None
    return is_planar(problem) and own and problem.p <= MOST_COLUMNS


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
        "variables": [place[j] for j in kept],
        "columns": problem.columns(kept).T.tolist(),
        "weights": problem.weights[kept].tolist(),
        "scales": problem.scales[kept].tolist(),
        "residuals": (problem.y[:, None] - problem.columns(entered) @ coefs).T.tolist(),
        "transformed": options.fit_intercept or options.sample_weight is not None,
        "sectors": _sectors(problem, kept) if can_be_dragged(problem) else None,
    }


def _sectors(problem: ScaledProblem, kept: Indices) -> list[dict[str, Any]]:
    """Return each sector's first angle and its knots, from one path inside it."""
    if not len(kept):
        still = {"lambda": [0, 0], "residual": np.eye(2).tolist(), "coefs": []}
        return [{"from": -np.pi, "knots": [still]}]
    columns, weights = problem.columns(kept), problem.weights[kept]
    positive, lengths = problem.options.positive, problem.norms[kept]
    normals, distances = columns / lengths, weights / lengths
    sectors = []
    for start, stop in pairwise(_borders(normals, distances, positive)):
        y = [np.cos((start + stop) / 2), np.sin((start + stop) / 2)]
        path = lasso_path(columns, y, penalty_weights=weights, positive=positive)
        knots = [
            _knot(path, k, normals, distances, lengths * problem.scales[kept])
            for k in range(len(path.lambdas))
        ]
        sectors.append({"from": start, "knots": knots})
    return sectors


def _borders(normals: Floats, distances: Floats, positive: bool) -> list[float]:
    """Return the angles, from −π to π, at which one sector ends and the next starts.

    There a ray meets a corner of the polygon, or is parallel to a side of a region:
    to a column, or to a wall.
    """
    rays = np.vstack([normals.T, normals[::-1].T * [1, -1]])
    walls = normals.T if positive else np.vstack([normals.T, -normals.T])
    bounds = np.resize(distances, len(walls))
    pairs = np.array(list(combinations(range(len(walls)), 2)), np.intp).reshape(-1, 2)
    pairs = pairs[abs(np.linalg.det(walls[pairs])) > _SAME_ANGLE]
    corners = np.linalg.solve(walls[pairs], bounds[pairs, None])[..., 0]
    for wall, bound in zip(walls, bounds, strict=True):
        corners = corners[corners @ wall - bound <= _INSIDE * np.hypot(*corners.T)]
    x, y = np.vstack([rays, -rays, corners]).T
    angles = np.unique([-np.pi, *np.arctan2(y, x), np.pi])
    return list(angles[np.diff(angles, prepend=-np.inf) > _SAME_ANGLE].tolist())


def _knot(
    path: LassoPath, k: int, normals: Floats, distances: Floats, units: Floats
) -> dict[str, Any]:
    """Solve a knot's equations, for its residual, coefficients and λ in terms of y.

    The residual and the fit add up to y, and the residual is on the wall of each active
    column. The last equation is the wall of the knot's event, or λ = 0.
    """
    active, values = path.knots.at(k)
    events = [event for event in path.events if event.lam == path.lambdas[k] > 0][:1]
    tight = [*active, *(event.feature for event in events)]
    signs = [*np.sign(values), *(event.sign for event in events)]
    system = np.eye(len(active) + 3)
    system[:2, 2:-1] = normals[:, active]
    for row, j, sign in zip(system[2:], tight, signs, strict=False):
        row[:] = *normals[:, j], *np.zeros(len(active)), -sign * distances[j]
    # Pivoting on the walls first avoids the normal equations, which lose digits.
    system[:2] *= _LAST_PIVOTS
    solved = np.linalg.solve(system, _LAST_PIVOTS * np.eye(len(system), 2))
    coefs = solved[2:-1] / units[active, None]
    return {
        "lambda": solved[-1].tolist(),
        "residual": solved[:2].tolist(),
        "coefs": list(zip(active.tolist(), coefs.tolist(), strict=True)),
    }
