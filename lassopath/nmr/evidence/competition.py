"""The library against its decoys: copies with each multiplet somewhere else."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats
from lassopath.nmr.evidence.matching import Remainder
from lassopath.nmr.evidence.templates import DECOYS, Templates

# A compound keeps the peaks that it matched if it beats all of its decoys, or else has
# this score: the decoys of a tall singlet find other tall singlets.
_CLEAR = 2.0
# Real molecules resemble each other more than decoys do. In mixtures of real spectra,
# half of them unknown, this share of even the best matches is false.
_LOOK_ALIKES = 0.03


class Evidence(NamedTuple):
    """What one spectrum says of each compound (column 0) and of each of its decoys.

    `shifts` has the points by which the multiplets of the `winners` moved, or else 0.
    """

    scores: Floats
    winners: Flags
    shifts: list[Floats]

    def proves_a_shift(self, width: float) -> bool:
        """Tell whether a compound that few decoys rival is half a line from home."""
        best = np.flatnonzero(qvalues(self.scores, self.winners) <= 2 * _LOOK_ALIKES)
        return any(np.abs(np.median(self.shifts[j])) > width / 2 for j in best)


def compete(y: Floats, usable: Flags, templates: Templates) -> Evidence:
    """Score each compound and its decoys, on what better compounds have left.

    So of two compounds that look alike, only one gets the credit for a peak.
    """
    remainder, compounds = Remainder(y, usable, templates), templates.compounds
    grid, scores = templates.grid, np.zeros((len(compounds), 1 + DECOYS))
    winners, shifts = np.zeros(len(scores), dtype=bool), templates.library.unshifted()
    alone = {
        j: remainder.match(parts, decoys=False)[0][0]
        for j, parts in enumerate(compounds)
        if parts
    }
    for j in sorted(alone, key=alone.__getitem__, reverse=True):
        scores[j], moves = remainder.match(compounds[j], decoys=True)
        winners[j] = scores[j, 0] > min(_CLEAR, scores[j, 1:].max())
        if winners[j]:
            remainder.claim(compounds[j], moves)
            # Multiplets too small to be matched follow the others.
            shifts[j][:] = np.median(moves)
            if grid.slack:
                shifts[j][[part.place for part in compounds[j]]] = moves
            shifts[j] = (shifts[j] * templates.stride).clip(-grid.far, grid.far)
    return Evidence(scores, winners, shifts)


def pooled(scores: Mapping[int, Floats]) -> Mapping[int, Floats]:
    """Add to each spectrum's scores their mean over the other spectra.

    A score holds all multiplets to one amount, so a high mean says that they rise and
    fall together. It can at most double a score: a compound that the other samples
    have must still show in this one.
    """
    if len(scores) < 2:
        return scores
    total = np.sum([*scores.values()], axis=0)
    return {
        k: own + np.minimum(own, (total - own) / (len(scores) - 1))
        for k, own in scores.items()
    }


def qvalues(scores: Floats, candidates: Flags) -> Floats:
    """Return the least false discovery rate at which each candidate is listed.

    An absent compound scores as its decoys do. So the number of decoys above a score,
    per copy of the library, estimates how many absent compounds are. Others get 1.
    """
    decoys = np.sort(scores[:, 1:], axis=None)
    order = np.flatnonzero(candidates)[np.argsort(-scores[candidates, 0])]
    above = len(decoys) - np.searchsorted(decoys, scores[order, 0])
    rates = _LOOK_ALIKES + (1 + above) / DECOYS / np.arange(1, len(order) + 1)
    q = np.ones(len(scores))
    q[order] = np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)
    return q
