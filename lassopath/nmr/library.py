"""Pure spectra, cut into multiplets that can shift one by one."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse
from scipy.signal import peak_widths

from lassopath.inputs.arrays import Floats
from lassopath.nmr.grid import Grid
from lassopath.nmr.multiplets import LAGS, Peaks, joined, placed, split, stretched

_TAIL_HEIGHT = 2e-3
_LEAST_WIDTH = 2.0  # points


def as_matrix(columns: Sequence[Peaks], grid: Grid) -> sparse.csc_array:
    """Return a matrix with one column for each part."""
    points, heights = joined(columns)
    starts = np.cumsum([0, *(len(column.points) for column in columns)])
    shape = len(grid.usable), len(columns)
    return sparse.csc_array((heights, points, starts), shape=shape)


class Library:
    """Each compound as multiplets, which shift, plus flat tails, which need not.

    A set of shifts is a list with one array per compound, in points per multiplet.
    The spectra were measured at `mhz`, and their multiplets are scaled by `stretch`.
    """

    def __init__(self, spectra: Floats, grid: Grid, mhz: float, stretch: float) -> None:
        self.grid, self._hertz = grid, grid.step * mhz
        self._ends = grid.places.min(), grid.places.max()
        self.multiplets: list[list[Peaks]] = []
        tails = []
        for spectrum in spectra.T:
            line = grid.spread(spectrum)
            top = np.maximum(line - _tail_height(spectrum), 0.0)
            parts = split(top, self._hertz)
            self.multiplets.append([self.stretched(part, stretch) for part in parts])
            tails.append(Peaks.of(line - top))
        self.tails = as_matrix(tails, grid)
        self.compounds = [joined(parts) for parts in self.multiplets]
        self.overlaps = np.array(
            [
                sum((part.self_overlap() for part in parts), np.zeros(LAGS))
                for parts in self.multiplets
            ]
        )

    @cached_property
    def line_width(self) -> float:
        """The median width at half height of the tallest lines, in points."""
        curves = [
            max(parts, key=lambda part: part.heights.max()).curve(1, 1)
            for parts in self.multiplets
            if parts
        ]
        widths = [peak_widths(curve, [curve.argmax()])[0][0] for curve in curves]
        return max(float(np.median(widths)), _LEAST_WIDTH)

    def stretched(self, part: Peaks, factor: float) -> Peaks:
        """Scale a multiplet about its centre, as far as the axis goes."""
        return stretched(part, factor, self._hertz).within(*self._ends)

    def with_shapes(self, multiplets: list[list[Peaks]]) -> Library:
        """Return a copy whose multiplets have other shapes."""
        new = copy(self)
        new.multiplets, new.compounds = multiplets, [*map(joined, multiplets)]
        return new

    def unshifted(self) -> list[Floats]:
        """Return the shifts that move nothing."""
        return [np.zeros(len(parts)) for parts in self.multiplets]

    def placed(self, compound: int, shifts: Floats) -> Peaks:
        """Return one compound's multiplets at their shifted places."""
        if not shifts.any():
            return self.compounds[compound]
        return placed(self.multiplets[compound], shifts)

    def curves(self, shifts: Sequence[Floats]) -> sparse.csc_array:
        """Return the shifted multiplets as columns, compound after compound."""
        pairs = zip(chain(*self.multiplets), chain(*shifts), strict=True)
        return as_matrix([part.shifted(shift) for part, shift in pairs], self.grid)

    def design(self, shifts: Sequence[Floats]) -> sparse.csc_array:
        """Return the shifted spectra as columns."""
        columns = [self.placed(j, moves) for j, moves in enumerate(shifts)]
        return as_matrix(columns, self.grid) + self.tails


def _tail_height(spectrum: Floats) -> float:
    """Return the height below which there are only far tails and noise."""
    if np.count_nonzero(spectrum) < 0.1 * len(spectrum):
        return 0.0
    return float(max(_TAIL_HEIGHT * spectrum.max(), 6 * np.median(np.abs(spectrum))))
