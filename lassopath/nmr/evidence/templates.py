"""The library as it is matched: filtered multiplets, and where their decoys lie."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from lassopath.inputs.arrays import Floats, Indices
from lassopath.nmr.library import Library
from lassopath.nmr.multiplets import Peaks

DECOYS = 400  # for each compound
# A decoy's multiplets lie this many ppm beyond the reach of the compound's own.
_DECOY_DISTANCES = 0.015, 0.205
# Standard deviations of Gaussians, in line widths.
_SMOOTHING = 0.3
_BACKGROUNDS = 0.8, 4.0
_WINDOW = 1.2
# Salts and pH change couplings too: that of citrate runs from 15 to 16.5 Hz.
_STRETCHES = 1.0, 0.93, 1.07
_LEAST_HEIGHT = 0.03  # of the compound's tallest line
_SAMPLES_PER_LINE = 4


class Template(NamedTuple):
    """A filtered multiplet at each stretch, from `start` on, and a window around it.

    `place` is its position among its compound's multiplets. `freedom` says how much a
    good match is worth. `offsets` are in blocks: 0, and then one for each decoy. So is
    `room`, the least and the most by which it may leave its compound.
    """

    place: int
    start: int
    shapes: Floats
    window: Floats
    freedom: float
    offsets: Indices
    room: Indices


class Templates:
    """The templates of every compound, on a padded and thinned copy of the grid.

    A sample is `stride` points, and a block, about a line wide, is `block` samples.
    `reach`, `slack` and `far` are those of the grid, in blocks of `block_ppm`.
    """

    def __init__(self, library: Library) -> None:
        grid = self.grid = library.grid
        self.library, self.width = library, library.line_width
        self.stride = max(round(self.width / _SAMPLES_PER_LINE), 1)
        self.block = max(round(self.width / self.stride), 1)
        size = self._size = self.stride * self.block
        self.reach, self.slack = round(grid.reach / size), round(grid.slack / size)
        self.far = max(round(grid.far / size), self.reach + self.slack)
        self.block_ppm = size * grid.step
        least, most = (grid.far + ppm / grid.step for ppm in _DECOY_DISTANCES)
        distances = np.arange(least // size + 1, most // size + 2, dtype=np.intp)
        self._distances = np.concatenate([-distances, distances])
        self._margin = int(3 * max(*_BACKGROUNDS, _WINDOW) * self.width)
        self.padding = (distances[-1] + self.far + 2) * size + self._margin
        self._usable = np.pad(grid.usable, self.padding)
        self.compounds = [
            [
                self._template(parts, k)
                for k, peaks in enumerate(parts)
                if peaks.heights.max() >= _LEAST_HEIGHT
                and grid.usable[peaks.points[peaks.heights.argmax()]]
            ]
            for parts in library.multiplets
        ]

    def blurred(self, curve: Floats, widths: float) -> Floats:
        """Smooth by a Gaussian, whose standard deviation is in line widths."""
        sigma = widths * self.width
        return np.asarray(gaussian_filter1d(curve, sigma, mode="nearest", truncate=3))

    def filtered(self, curve: Floats) -> Floats:
        """Keep what is about as narrow as a line, and drop humps and fast noise."""
        background = np.mean([self.blurred(curve, w) for w in _BACKGROUNDS], axis=0)
        return np.asarray(self.blurred(curve, _SMOOTHING) - background)

    def _template(self, parts: list[Peaks], place: int) -> Template:
        # Neighbours share the gap between them, so that their lines never meet.
        lines = [part.points[part.heights > part.heights.max() / 4] for part in parts]
        gaps = [right[0] - left[-1] for left, right in pairwise(lines)]
        halves = np.r_[np.inf, gaps, np.inf][place : place + 2] / (2 * self._size)
        peaks, limit = parts[place], self.far - self.reach if gaps else 0
        room = halves.clip(0, limit).astype(np.intp) * [-1, 1]
        first = peaks.points[0] + self.padding - self._margin
        start, extra = divmod(first, self.stride)
        shape = self.filtered(peaks.curve(self._margin + extra, self._margin))
        energy = self.blurred(shape**2, _WINDOW)
        x = np.arange(len(shape)) - np.average(np.arange(len(shape)), weights=energy)
        shapes = np.array([np.interp(x, by * x, shape) for by in _STRETCHES])
        window = energy / (energy + 0.1 * energy.max())
        # The errors of a multiplet's lines go together, so they count for less.
        freedom = np.sqrt(window.sum() / self.width)
        # A decoy that is masked or off the axis could match nothing.
        summits = peaks.points[peaks.heights.argmax()] + self._distances * self._size
        allowed = [*self._distances[self._usable[summits + self.padding]]] or [0]
        # Multiples of these roots of 2 fill the space of all the multiplets' places
        # more evenly than random draws do, and leave nothing to a seed.
        shares = np.arange(1, DECOYS + 1) * 2 ** ((place + 1) / (len(parts) + 1)) % 1
        offsets = np.append(0, np.take(allowed, (shares * len(allowed)).astype(int)))
        shapes, window = shapes[:, :: self.stride], window[:: self.stride]
        return Template(place, start, shapes, window, freedom, offsets, room)
