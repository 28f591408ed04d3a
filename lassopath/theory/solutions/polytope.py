"""A polytope of solutions: its extent, and its point nearest the origin."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from lassopath.errors import CertificationError
from lassopath.inputs.arrays import Floats
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.solutions.dependence import linked_groups
from lassopath.theory.solutions.moves import Moves
from lassopath.theory.solutions.programs import keep_fixed, maximise, nonnegative_fit
from lassopath.theory.tolerances import COMBINED, SOLVED

_STEPS_PER_ENTRY = 20


class Survey(NamedTuple):
    """Each coefficient's range, the solution of least ℓ2 norm, and a distant one."""

    lower: Floats
    upper: Floats
    min_norm: Floats
    other: Floats


def survey(problem: ScaledProblem, b: Floats, moves: Moves) -> Survey:
    """Explore the solutions around b. They are a product of independent polytopes."""
    found = np.tile(b, (4, 1))
    groups = linked_groups(moves.directions) if len(moves.columns) else ()
    for rows, directions in groups:
        columns = moves.columns[rows]
        to_unit = moves.signs[rows] * problem.units[columns]
        to_unit /= abs(b[columns] * to_unit).max() or problem.scale(b) or 1
        block = moves.directions[np.ix_(rows, directions)]
        block = block / abs(block).max(axis=0)
        polytope = Polytope(b[columns] * to_unit, block, moves.signed[rows])
        ranges = polytope.ranges()
        found[:2, columns] = np.sort(ranges / to_unit, axis=0)
        lengths = abs(to_unit).min() / abs(to_unit)
        found[2, columns] = polytope.nearest(lengths) / to_unit
        found[3, columns] = polytope.distant(ranges) / to_unit
    return Survey(*found + 0.0)


class Polytope:
    """The points ``start + directions·t`` whose `signed` entries are at least zero."""

    def __init__(
        self, start: Floats, directions: Floats, signed: NDArray[np.bool_]
    ) -> None:
        self.start, self.directions, self.signed = start, directions, signed
        self.walls = sparse.csr_array(directions[signed])

    def ranges(self) -> Floats:
        """Return each entry's least value in one row, and its greatest in another."""
        if not self.signed.any():
            return np.outer([-np.inf, np.inf], np.ones(len(self.start)))
        lower, upper = self.start.copy(), self.start.copy()
        for side, ends in (1, upper), (-1, lower):
            for j, row in enumerate(self.directions):
                if side < 0 and self.signed[j] and lower[j] == 0:
                    continue
                point = self._furthest(side * row)
                if point is None:
                    ends[j] = side * np.inf
                else:
                    np.minimum(lower, point, out=lower)
                    np.maximum(upper, point, out=upper)
        return np.array([lower, upper])

    def distant(self, ranges: Floats) -> Floats:
        """Return a point at the far end of the longest range, or well along it."""
        reach = abs(ranges - self.start)
        is_upper, j = np.unravel_index(reach.argmax(), reach.shape)
        objective = self.directions[j] * (1 if is_upper else -1)
        if reach.max() < np.inf:
            point = self._furthest(objective)
        else:
            walls = sparse.vstack([self.walls, sparse.csr_array(-objective[None])])
            slack = np.append(self.start[self.signed], 1)
            point = self._at(maximise(objective, walls, slack))
        assert point is not None
        return point

    def nearest(self, lengths: Floats) -> Floats:
        """Return the point that minimises the norm of ``lengths·point``."""
        # Lengths of very different sizes blur the guess, so it only names the walls.
        held = self._guess_walls(lengths)
        for _ in self.start:
            point = self._nearest_on(held, lengths)
            crossed = np.where(self.signed & ~held, point, 0)
            if crossed.min() >= -COMBINED:
                break
            held[crossed.argmin()] = True
        if abs(point[held]).max(initial=0) > SOLVED:
            point, held = self._descend(lengths)
        return np.where(held | (self.signed & (point < COMBINED)), 0, point)

    def _descend(self, lengths: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        """Walk from `start`, taking and leaving one wall at a time: slow, but sure."""
        point, held = self.start, np.zeros(len(self.start), dtype=bool)
        for _ in range(_STEPS_PER_ENTRY * len(point)):
            target = self._nearest_on(held, lengths)
            crossed = np.flatnonzero(self.signed & ~held & (target < -SOLVED))
            if len(crossed):
                room = np.maximum(point[crossed], 0)
                shares = room / (room - target[crossed])
                point = point + shares.min() * (target - point)
                held[crossed[shares.argmin()]] = True
                continue
            point = target
            # Rounding can swamp a wall's multiplier, so let go of it and see.
            for j in np.flatnonzero(held):
                held[j] = False
                if self._nearest_on(held, lengths)[j] > SOLVED:
                    break
                held[j] = True
            else:
                return point, held
        raise CertificationError(
            "the columns' scales differ too widely to find the solution of least "
            "norm in double precision; use normalize=True"
        )

    def _nearest_on(self, held: NDArray[np.bool_], lengths: Floats) -> Floats:
        """Minimise the norm with the `held` entries at zero, and no other wall."""
        rows = self.directions[held]
        t = np.linalg.lstsq(rows, -self.start[held], rcond=SOLVED)[0]
        point = self.start + self.directions @ t
        along, order = keep_fixed(self.directions, rows), np.argsort(-lengths)
        # With the longest rows first and pivoting, QR is accurate for any lengths.
        weighted = (along * lengths[:, None])[order]
        basis, triangle, pivots = linalg.qr(weighted, mode="economic", pivoting=True)
        t = linalg.solve_triangular(triangle, basis.T @ (point * lengths)[order])
        return np.asarray(point - along[:, pivots] @ t)

    def _guess_walls(self, lengths: Floats) -> NDArray[np.bool_]:
        """Solve a least-distance program, by non-negative least squares on its dual."""
        held = np.zeros(len(self.start), dtype=bool)
        centre = self._nearest_on(held, lengths)[self.signed]
        if (centre < -COMBINED).any():
            weighted = self.directions * lengths[:, None]
            triangle = linalg.qr(weighted, mode="raw")[1]
            walls = linalg.solve_triangular(triangle, self.walls.toarray().T, trans="T")
            system = np.vstack([walls, -centre / linalg.norm(self.start * lengths)])
            system /= np.linalg.norm(system, axis=0)
            held[self.signed] = nonnegative_fit(system, np.eye(len(system))[-1]) > 0
        return held

    def _furthest(self, objective: Floats) -> Floats | None:
        slack = self.start[self.signed]
        if len(objective) > 1:
            return self._at(maximise(objective, self.walls, slack))
        falls = -self.directions[self.signed, 0] * objective
        steps = slack[falls > 0] / falls[falls > 0]
        return self._at(steps.min() * objective) if len(steps) else None

    def _at(self, t: Floats | None) -> Floats | None:
        """Return the point at t, with exact zeros where it meets a wall."""
        if t is None:
            return None
        point = self.start + self.directions @ t
        rounding = COMBINED * (abs(self.start) + abs(self.directions) @ abs(t))
        return np.where(np.where(self.signed, point, abs(point)) > rounding, point, 0)
