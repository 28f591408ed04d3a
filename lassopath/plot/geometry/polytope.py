"""The vertices and faces of {r: ‖Aᵀr‖∞ ≤ 1}, in one, two or three dimensions."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space, orth
from scipy.spatial import HalfspaceIntersection

from lassopath.inputs.arrays import Floats, Indices

_TOUCH = 1e-9  # a constraint this close to its bound, which is 1, holds as an equality


class Face(NamedTuple):
    """Where some constraints hold as equalities: `signs` is ±1 for those, else 0."""

    corners: Floats
    signs: Indices
    normal: Floats


class Polytope(NamedTuple):
    """The part of {r: ‖Aᵀr‖∞ ≤ 1} inside a cube, which makes it bounded.

    ``signs[k, j]`` is ±1 if vertex k has aⱼᵀr = ±1. ``cut[k]`` says that the vertex
    is on the cube, and so no true one.
    """

    columns: Floats
    vertices: Floats
    signs: Indices
    cut: NDArray[np.bool_]

    def faces(self) -> list[Face]:
        """Return the face on which each constraint is tight; equal ones are merged."""
        members = defaultdict(list)
        for j in np.flatnonzero(self.signs.any(axis=0)):
            for sign in 1, -1:
                corners = tuple(np.flatnonzero(self.signs[:, j] == sign))
                members[corners].append((j, sign))
        faces = []
        for corners, constraints in members.items():
            columns, sides = np.array(constraints).T
            signs = np.zeros(self.columns.shape[1], dtype=np.intp)
            signs[columns] = sides
            normal = unit(sides[0] * self.columns[:, columns[0]])
            ring = in_order(self.vertices[list(corners)], normal)
            faces.append(Face(ring, signs, normal))
        return faces


def within(columns: Floats, reach: float) -> Polytope:
    """Cut {r: ‖Aᵀr‖∞ ≤ 1} to the cube of half-width `reach`."""
    dimension = len(columns)
    normals = np.vstack([columns.T * reach, np.eye(dimension)])
    if dimension == 1:
        points = np.array([[-1.0], [1.0]]) / abs(normals).max()
    else:
        halfspaces = np.pad(
            np.vstack([normals, -normals]), [(0, 0), (0, 1)], constant_values=-1
        )
        points = HalfspaceIntersection(halfspaces, np.zeros(dimension)).intersections
    signs, first = np.unique(touching(normals.T, points), axis=0, return_index=True)
    cut = np.count_nonzero(signs[:, -dimension:], axis=1) > 0
    return Polytope(columns, points[first] * reach, signs[:, :-dimension], cut)


def touching(columns: Floats, points: Floats) -> Indices:
    """Return ±1 where a point has aⱼᵀr = ±1, and 0 elsewhere."""
    values = points @ columns
    rounding = 1e-14 * (abs(points) @ abs(columns))
    signs: Indices = np.sign(values).astype(np.intp)
    return signs * (abs(values) >= 1 - _TOUCH - rounding)


def in_order(corners: Floats, normal: Floats | None = None) -> Floats:
    """Sort a convex polygon's corners around it, or a face's, given its `normal`."""
    if len(corners) < 3:
        return corners
    flat = corners - corners.mean(axis=0)
    if normal is not None:
        flat = flat @ null_space(normal[None])
    if flat.shape[1] == 1:  # an edge, with near ties along it: keep its ends
        return corners[[flat.argmin(), flat.argmax()]]
    return corners[np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))]


def row_basis(X: Floats) -> Floats:
    """Return orthonormal rows that span those of X, whatever each row's units."""
    sizes = abs(X).max(axis=1, keepdims=True)
    return np.transpose(orth((X / np.where(sizes > 0, sizes, 1)).T))


def unit(vector: Floats) -> Floats:
    """Scale a nonzero vector to length 1."""
    scaled: Floats = vector / abs(vector).max()
    return scaled / np.linalg.norm(scaled)


def inradius(columns: Floats) -> float:
    """Return the distance from 0 to the nearest face, or 1 if there is none."""
    return 1 / (float(np.hypot.reduce(abs(columns), axis=0).max()) or 1.0)
