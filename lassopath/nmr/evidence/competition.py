"""The library against its decoys: copies with each multiplet somewhere else."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats
from lassopath.nmr.evidence.matching import Remainder
from lassopath.nmr.evidence.templates import DECOYS, Templates


class Evidence(NamedTuple):
    """What one spectrum says of each compound (column 0) and of each of its decoys.

    `winners` beat all of their own decoys. `shifts` has, for each compound, the points
    by which its multiplets moved, if it won; `heights` is as in `Match`.
    """

    scores: Floats
    winners: Flags
    shifts: list[Floats]
    heights: list[Floats]

    def proves_a_shift(self, width: float) -> bool:
        """Tell whether a compound that beats every decoy is half a line from home."""
        sure = np.flatnonzero(self.scores[:, 0] > self.scores[:, 1:].max())
        return any(np.abs(np.median(self.shifts[j])) > width / 2 for j in sure)


def compete(y: Floats, usable: Flags, templates: Templates) -> Evidence:
    """Score every compound and decoy, on what better compounds have left."""
    remainder, compounds = Remainder(y, usable, templates), templates.compounds
    scores = np.zeros((len(compounds), 1 + DECOYS))
    winners, shifts = (
        np.zeros(len(compounds), dtype=bool),
        templates.library.unshifted(),
    )
    heights = [np.zeros((0, 1 + DECOYS))] * len(compounds)
    first = {
        j: remainder.match(parts, decoys=False).scores[0]
        for j, parts in enumerate(compounds)
        if parts
    }
    for j in sorted(first, key=first.__getitem__, reverse=True):
        scores[j], heights[j], moves = remainder.match(compounds[j], decoys=True)
        winners[j] = scores[j, 0] > scores[j, 1:].max()
        if winners[j]:
            remainder.claim(compounds[j], moves)
            shifts[j][:] = np.median(moves)
            shifts[j][[part.place for part in compounds[j]]] = moves
            shifts[j] *= templates.stride
    return Evidence(scores, winners, shifts, heights)


def qvalues(scores: Floats, candidates: Flags) -> Floats:
    """Return the least false discovery rate at which each candidate is listed.

    An absent compound scores as its decoys do. So the decoys above a score, per set
    of them, estimate how many absent compounds are. The others get 1.
    """
    decoys = np.sort(scores[:, 1:], axis=None)
    order = np.flatnonzero(candidates)[np.argsort(-scores[candidates, 0])]
    above = len(decoys) - np.searchsorted(decoys, scores[order, 0])
    rates = (1 + above) / DECOYS / np.arange(1, len(order) + 1)
    q = np.ones(len(scores))
    q[order] = np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)
    return q
