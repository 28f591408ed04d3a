"""Where a compound's multiplets are during alignment, and where they may go."""

from __future__ import annotations

import numpy as np

from lassopath.inputs.arrays import Floats
from lassopath.nmr.grid import Grid


class Place:
    """Each multiplet's shift in points, which stays within the slack of its anchor.

    The anchor is the compound's own shift, unless the multiplet was `matched` far from
    that. `allowed` marks the shifts from −reach to reach that the compound may take:
    all of them, or if its match is `sure`, those near the match.
    """

    def __init__(self, matched: Floats, sure: bool, grid: Grid) -> None:
        reach, slack, limit = grid.reach, grid.slack, grid.far - grid.slack
        centre = np.clip(np.median(matched), -reach, reach) if matched.any() else 0.0
        went_far = (np.abs(matched - centre) > slack) & (slack > 0)
        self._tethers = np.where(went_far, matched.clip(-limit, limit), centre)
        self.matched = matched.clip(self._tethers - slack, self._tethers + slack)
        self.allowed = np.abs(np.arange(-reach, reach + 1) - centre) <= (
            max(slack, reach / 4, 1) if sure else np.inf
        )
        self._sure, self._reach = sure, reach
        self.shifts, self.anchors = np.zeros((2, len(matched)))
        self.go_home()

    def go(self, shift: float) -> None:
        """Move the compound as a whole."""
        self.shifts[:] = self.anchors[:] = shift

    def go_to_match(self) -> None:
        """Put each multiplet where it matched."""
        self.shifts[:], self.anchors[:] = self.matched, self._tethers

    def go_home(self) -> None:
        """Give up what the search has found."""
        if self._sure:
            self.go_to_match()
        else:
            self.go(0.0)

    def freedoms(self) -> int:
        """Count the ways in which this is more than one shift within reach."""
        apart = max(len(set(self.shifts)) - 1, 0)
        return apart + bool((np.abs(self.shifts) > self._reach).any())
