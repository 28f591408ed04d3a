"""The trend filter's conditions for optimality, given the signs of Db.

They are a banded system whose unknowns are each order of difference of b, and each
cumulative sum of the residual. No equation spans two differences, so little cancels.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dgbtrf, dgbtrs

from lassopath.generalized.splines import spacings, steps
from lassopath.inputs.arrays import Floats


class Conditions:
    """The system of one signal. `b`, `slope` and `u` are places among its unknowns."""

    def __init__(self, x: Floats, y: Floats, order: int) -> None:
        n, m, count = len(x), len(x) - order - 1, 2 * order + 2
        grid: list[list[Any]] = [[None] * count for _ in range(count)]
        grid[0][0] = sparse.eye_array(n)
        for k, gaps in enumerate(spacings(x, order)):
            grid[2 * k + 1][2 * k] = step = steps(n - k)
            grid[2 * k][2 * k + 1] = step.T
            if k:
                scale = sparse.diags_array(-gaps)
                grid[2 * k][2 * k - 1] = grid[2 * k - 1][2 * k] = scale
        # Sorting the unknowns by their place along the signal makes the band narrow.
        places = [2 * np.arange(n - k) + k for k in np.arange(1, count + 1) // 2]
        along = np.concatenate(places).argsort(kind="stable")
        self.system = sparse.block_array(grid, format="csr")[along][:, along]
        at = along.argsort()
        self.y, self.b, self.slope, self.u = y, at[:n], at[-2 * m - 1 : -m], at[-m:]
        entries = self.system.tocoo()
        self.width = width = int((entries.row - entries.col).max())
        self.band = np.zeros((3 * width + 1, len(at)), order="F")
        self.band[2 * width + entries.row - entries.col, entries.col] = entries.data

    def solve(self, lam: float, signs: Any) -> tuple[Floats, Floats, Floats]:
        """Return b, the slopes whose differences are Db, and u, with their rates in λ.

        Where there is a sign, u is λ times that. Elsewhere Db is zero.
        """
        kinks, band, width = np.flatnonzero(signs), self.band.copy("F"), self.width
        rows = self.u[kinks]
        for columns in self.slope[kinks], self.slope[kinks + 1]:
            band[2 * width + rows - columns, columns] = 0
        band[2 * width, rows] = 1
        factors, pivots, _ = dgbtrf(band, width, width, overwrite_ab=True)
        wanted = np.zeros((band.shape[1], 2), order="F")
        wanted[self.b, 0], wanted[rows] = self.y, np.outer(signs[kinks], [lam, 1])
        state = dgbtrs(factors, width, width, wanted, pivots)[0]
        reached = np.transpose([self.system @ column for column in state.T])
        reached[rows] = state[rows]
        # The unknowns differ greatly in scale, which one correction makes up for.
        state += dgbtrs(factors, width, width, wanted - reached, pivots)[0]
        return (
            state.T.take(self.b, 1),
            state.T.take(self.slope, 1),
            state.T.take(self.u, 1),
        )
