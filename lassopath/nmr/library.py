"""Pure spectra, cut into multiplets that can shift one by one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lassopath.inputs.arrays import Floats, Indices
from lassopath.nmr.grid import Grid

LAGS = 128
_MULTIPLET_GAP = 0.01  # ppm of empty spectrum that separates two multiplets
_TAIL_HEIGHT = 2e-3


class Peaks(NamedTuple):
    """Part of a pure spectrum: its heights at some points of the grid."""

    points: Indices
    heights: Floats

    def shifted(self, shift: float) -> Peaks:
        """Move by any number of points. A point may then be listed twice."""
        whole, part = divmod(shift, 1)
        points = self.points + int(whole)
        if not part:
            return Peaks(points, self.heights)
        return Peaks(
            np.concatenate([points, points + 1]),
            np.concatenate([(1 - part) * self.heights, part * self.heights]),
        )

    def self_overlap(self) -> Floats:
        """Return the inner products with itself at lags 0 to `LAGS` − 1."""
        line = np.zeros(self.points[-1] - self.points[0] + LAGS)
        line[self.points - self.points[0]] = self.heights
        return np.correlate(line, line[: 1 - LAGS])


def joined(parts: Sequence[Peaks]) -> Peaks:
    """Return the sum of several parts."""
    return Peaks(
        np.concatenate([np.empty(0, np.intp), *(part.points for part in parts)]),
        np.concatenate([np.empty(0), *(part.heights for part in parts)]),
    )


def as_matrix(columns: Sequence[Peaks], grid: Grid) -> sparse.csc_array:
    """Return a matrix with one column for each part."""
    points, heights = joined(columns)
    starts = np.cumsum([0, *(len(column.points) for column in columns)])
    shape = len(grid.usable), len(columns)
    return sparse.csc_array((heights, points, starts), shape=shape)


class Library:
    """Each compound as multiplets, which shift, plus flat tails, which need not.

    A set of shifts is a list with one array per compound, in points per multiplet.
    """

    def __init__(self, spectra: Floats, grid: Grid) -> None:
        self.grid = grid
        self.multiplets: list[list[Peaks]] = []
        tails = []
        for spectrum in spectra.T:
            line = grid.spread(spectrum)
            top = np.maximum(line - _tail_height(spectrum), 0.0)
            self.multiplets.append(_split(top, _MULTIPLET_GAP / grid.step))
            tails.append(_nonzero(line - top))
        self.tails = as_matrix(tails, grid)
        self.compounds = [joined(parts) for parts in self.multiplets]
        self.overlaps = np.array(
            [
                sum((part.self_overlap() for part in parts), np.zeros(LAGS))
                for parts in self.multiplets
            ]
        )

    def unshifted(self) -> list[Floats]:
        """Return the shifts that move nothing."""
        return [np.zeros(len(parts)) for parts in self.multiplets]

    def placed(self, compound: int, shifts: Floats) -> Peaks:
        """Return one compound's multiplets at their shifted places."""
        if not shifts.any():
            return self.compounds[compound]
        pairs = zip(self.multiplets[compound], shifts, strict=True)
        return joined([part.shifted(shift) for part, shift in pairs])

    def design(self, shifts: Sequence[Floats]) -> sparse.csc_array:
        """Return the shifted spectra as columns."""
        columns = [self.placed(j, moves) for j, moves in enumerate(shifts)]
        return as_matrix(columns, self.grid) + self.tails


def _tail_height(spectrum: Floats) -> float:
    """Return the height below which there are only far tails and noise."""
    if np.count_nonzero(spectrum) < 0.1 * len(spectrum):
        return 0.0
    return float(max(_TAIL_HEIGHT * spectrum.max(), 6 * np.median(np.abs(spectrum))))


def _nonzero(line: Floats) -> Peaks:
    points = np.flatnonzero(line != 0)
    return Peaks(points, line[points])


def _split(line: Floats, gap: float) -> list[Peaks]:
    points = _nonzero(line).points
    cuts = np.flatnonzero(np.diff(points) > max(gap, 1)) + 1
    return [Peaks(run, line[run]) for run in np.split(points, cuts) if len(run)]
