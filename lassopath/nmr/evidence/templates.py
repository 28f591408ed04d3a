"""The library as it is matched: filtered multiplets, and where their decoys lie."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from lassopath.inputs.arrays import Floats, Indices
from lassopath.nmr.library import Library
from lassopath.nmr.multiplets import Peaks

DECOYS = 40  # for each compound
# A decoy's multiplets lie this many ppm beyond the reach of the compound's own.
_DECOY_DISTANCES = 0.015, 0.205
# Standard deviations of Gaussians, in line widths.
_SMOOTHING = 0.3
_BACKGROUNDS = 0.8, 4.0
_WINDOW = 2.0
_LEAST_HEIGHT = 0.03  # of the compound's tallest line
_SAMPLES_PER_LINE = 4


class Template(NamedTuple):
    """A filtered multiplet, sampled from `start` on, and a window around its lines.

    `place` is its position among its compound's multiplets. `freedom` says how much a
    good match is worth. `offsets` are in blocks: 0, and then one for each decoy.
    """

    place: int
    start: int
    shape: Floats
    window: Floats
    freedom: float
    offsets: Indices


class Templates:
    """The templates of every compound, on a padded and thinned copy of the grid.

    A sample is `stride` points, and a block, about a line wide, is `block` samples.
    `reach`, `slack` and `far` are those of the grid, in blocks.
    """

    def __init__(self, library: Library, rng: np.random.Generator) -> None:
        grid = self.grid = library.grid
        self.library, self.width = library, library.line_width
        self.stride = max(round(self.width / _SAMPLES_PER_LINE), 1)
        self.block = max(round(self.width / self.stride), 1)
        size = self._size = self.stride * self.block
        self.reach, self.slack = round(grid.reach / size), round(grid.slack / size)
        self.far = max(round(grid.far / size), self.reach + self.slack)
        least, most = (grid.far + ppm / grid.step for ppm in _DECOY_DISTANCES)
        distances = np.arange(least // size + 1, most // size + 2, dtype=np.intp)
        self._distances = np.concatenate([-distances, distances])
        self._margin = int(3 * max(*_BACKGROUNDS, _WINDOW) * self.width)
        self.padding = (distances[-1] + self.far + 2) * size + self._margin
        self._usable = np.pad(grid.usable, self.padding)
        self.compounds = [
            [
                self._template(place, peaks, rng)
                for place, peaks in enumerate(parts)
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

    def _template(self, place: int, peaks: Peaks, rng: np.random.Generator) -> Template:
        start, extra = divmod(
            peaks.points[0] + self.padding - self._margin, self.stride
        )
        shape = self.filtered(peaks.curve(self._margin + extra, self._margin))
        energy = self.blurred(shape**2, _WINDOW)
        window = energy / (energy + 0.1 * energy.max())
        # The errors of a multiplet's lines go together, so they count for less.
        freedom = np.sqrt(window.sum() / self.width)
        # A decoy that is masked or off the axis could match nothing.
        summit = peaks.points[peaks.heights.argmax()] + self.padding
        allowed = self._distances[self._usable[summit + self._distances * self._size]]
        offsets = np.append(0, rng.choice(allowed if len(allowed) else [0], DECOYS))
        samples = slice(None, None, self.stride)
        return Template(place, start, shape[samples], window[samples], freedom, offsets)
