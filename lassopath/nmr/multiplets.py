"""Cutting a pure spectrum into multiplets, and carrying them to another field."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.signal import find_peaks

from lassopath.inputs.arrays import Floats, Indices

LAGS = 128
# Distances between neighbouring lines, in Hz. Couplings through three bonds stay below
# the first. Those through two reach the second, and give lines of similar heights.
_VICINAL = 10.0
_GEMINAL = 18.0
_STEEPEST_ROOF = 2.5
# Lines that span more Hz than this belong to several multiplets that overlap.
_WIDEST = 50.0
_LEAST_PROMINENCE = 0.01  # of the compound's tallest line
_DEEP_VALLEY = 0.2  # of the lower line beside it


class Peaks(NamedTuple):
    """Part of a pure spectrum: its heights at some points of the grid."""

    points: Indices
    heights: Floats

    @classmethod
    def of(cls, line: Floats, start: int = 0) -> Peaks:
        """Keep the nonzero heights of a curve whose first point is `start`."""
        points = np.flatnonzero(line != 0)
        return cls(points + start, line[points])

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

    def within(self, first: int, last: int) -> Peaks:
        """Drop what lies outside these points."""
        inside = (first <= self.points) & (self.points <= last)
        return Peaks(self.points[inside], self.heights[inside])

    def curve(self, before: int = 0, after: int = 0) -> Floats:
        """Return the heights from the first point to the last, between zeros."""
        line = np.zeros(before + self.points[-1] - self.points[0] + 1 + after)
        line[before + self.points - self.points[0]] = self.heights
        return line

    def broadened(self, width: float, tail: int) -> Peaks:
        """Add `width` points to each line's width, with tails `tail` points long."""
        lorentzian = np.diff(np.arctan((np.arange(-tail, tail + 2) - 0.5) * 2 / width))
        line = np.convolve(self.curve(), lorentzian / lorentzian.sum())
        return Peaks.of(line, self.points[0] - tail)

    def self_overlap(self) -> Floats:
        """Return the inner products with itself at lags 0 to `LAGS` − 1."""
        return np.correlate(self.curve(after=LAGS - 1), self.curve())


def joined(parts: Sequence[Peaks]) -> Peaks:
    """Return the sum of several parts."""
    return Peaks(
        np.concatenate([np.empty(0, np.intp), *(part.points for part in parts)]),
        np.concatenate([np.empty(0), *(part.heights for part in parts)]),
    )


def placed(parts: Sequence[Peaks], shifts: Floats) -> Peaks:
    """Return the sum of several parts, each at its own shift."""
    return joined([part.shifted(by) for part, by in zip(parts, shifts, strict=True)])


def split(line: Floats, hertz: float) -> list[Peaks]:
    """Cut between lines that no coupling joins. A point is `hertz` wide."""
    points = Peaks.of(line).points
    if not len(points):
        return []
    cuts = list(points[1:][np.diff(points) > max(_GEMINAL / hertz, 1)])
    for left, right in pairwise(_summits(line)):
        lower, higher = sorted(line[[left, right]])
        reach = _GEMINAL if higher < _STEEPEST_ROOF * lower else _VICINAL
        valley = left + line[left:right].argmin()
        if (right - left) * hertz > reach and line[valley] < _DEEP_VALLEY * lower:
            cuts.append(valley)
    runs = np.split(points, np.searchsorted(points, np.sort(cuts)))
    return [Peaks(run, line[run]) for run in runs if len(run)]


def stretched(multiplet: Peaks, factor: float, hertz: float) -> Peaks:
    """Scale a multiplet about its centre, keeping its area.

    Couplings and line widths are fixed in Hz, so in ppm they go as one over the field.
    """
    curve, first = multiplet.curve(1, 1), multiplet.points[0] - 1
    if factor == 1 or np.ptp(_summits(curve)) * hertz > _WIDEST:
        return multiplet
    old = first + np.arange(len(curve))
    centre = np.average(old, weights=curve)
    moved = centre + (old - centre) * factor
    new = np.arange(int(moved[0]), int(moved[-1]) + 2)
    heights = np.interp(new, moved, curve)
    if not heights.any():  # a single point has shrunk to between two
        return multiplet
    return Peaks.of(heights * curve.sum() / heights.sum(), new[0])


def _summits(line: Floats) -> Indices:
    return np.asarray(find_peaks(line, prominence=_LEAST_PROMINENCE * line.max())[0])
