"""The even, ascending axis on which spectra are shifted and fitted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.interpolate import BSpline

from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats, Indices

_KNOT_SPACING = 0.5  # ppm: far wider than a peak, narrower than a rolling baseline
_MOST_KNOTS = 500
_LEAST_COVERAGE = 0.1
_GAP = 2.5  # steps
_MOST_DRIFT = 0.02
_LONGEST_SHIFT = 2000  # points
TAIL = 64  # points: room for a line to broaden
_FAR = 2  # times the compound's reach


def spacing(ppm: Floats) -> float:
    """Return the step of an axis, which may have gaps and be rounded."""
    steps = np.abs(np.diff(ppm))
    return float(steps[steps < _GAP * np.median(steps)].mean())


@dataclass(frozen=True, eq=False)
class Grid:
    """The user's points, with gaps filled in and room to shift at both ends.

    The user's point i is point `places[i]` here. `usable` marks the points that
    are measured and not masked. A compound may shift by `reach` points, and each of
    its multiplets by `slack` more. One that matches well may go as far as `far`.
    """

    step: float
    reach: int
    slack: int
    far: int
    places: Indices
    usable: Flags

    @classmethod
    def covering(
        cls, ppm: Floats, masked: Flags, max_shift: float, multiplet_shift: float
    ) -> Grid:
        """Lay a grid over a monotonic axis that is even but for gaps."""
        gaps, step = np.abs(np.diff(ppm)), spacing(ppm)
        strides = np.where(gaps < _GAP * step, 1, np.rint(gaps / step))
        if _LEAST_COVERAGE * strides.sum() > len(ppm):
            raise ValueError("ppm must be evenly spaced, but gaps make up most of it")
        places = np.concatenate([[0], np.cumsum(strides)]).astype(np.intp)
        if ppm[0] > ppm[-1]:
            places = places[-1] - places
        if np.ptp(np.abs(ppm - ppm.min()) / step - places) > _MOST_DRIFT * len(ppm):
            raise ValueError(
                "ppm must be evenly spaced but for gaps; interpolate the spectra "
                "onto an even axis"
            )
        if max(max_shift, multiplet_shift) > _LONGEST_SHIFT * step:
            raise ValueError(
                f"max_shift and multiplet_shift must be at most {_LONGEST_SHIFT} "
                f"points, which is {_LONGEST_SHIFT * step:.3g} ppm"
            )
        reach, slack = round(max_shift / step), round(multiplet_shift / step)
        slack *= reach > 0
        far = reach * (_FAR if slack else 1) + slack
        margin = far + TAIL + 1
        usable = np.zeros(places.max() + 2 * margin + 1, dtype=bool)
        places += margin
        usable[places] = ~masked
        return cls(step, reach, slack, far, places, usable)

    def spread(self, values: Floats) -> Floats:
        """Move values at the user's points onto the grid, with zeros elsewhere."""
        spread = np.zeros(len(self.usable))
        spread[self.places] = values
        return spread

    def baseline_basis(self) -> sparse.csc_array:
        """Return the cubic splines of which a baseline is made."""
        size = len(self.usable)
        pieces = np.clip(round(size * self.step / _KNOT_SPACING), 1, _MOST_KNOTS)
        # On a coarse grid, the baseline must not be able to follow the peaks.
        pieces = min(pieces, max(size // 100, 1))
        knots = np.arange(-3, pieces + 4) * (size / pieces)
        return BSpline.design_matrix(np.arange(size, dtype=float), knots, 3).tocsc()
