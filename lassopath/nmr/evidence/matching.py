"""Scoring a compound, and its decoys, by the shapes and proportions of its lines.

Around each multiplet, what the compound leaves is taken for noise of unknown size.
The log-likelihood ratio is then (ν/2)·log(before/after), in sums of squares. It is
large for a good match, negative for a missing multiplet, and near 0 for a hidden one.
A compound's score is the sum over its multiplets at one common amount, less a cost for
each shift, at the amount and shifts that make it largest.
"""

from __future__ import annotations

import numpy as np

from lassopath.inference.active_set.null import Flags, Singles
from lassopath.inputs.arrays import Floats, Indices
from lassopath.nmr.evidence.templates import Template, Templates

# The decoys keep the q-values valid whatever these are; they only decide the power.
_LOUDNESS_WIDTH = 1.7  # line widths
_LEVELLING = 0.8  # 0 weighs all points alike, and 1 makes all peaks equally tall
_TALL = 0.9  # the quantile of loudness above which a peak is tall
_RARITY = 0.4  # what a match gains in weight, for each factor e in loudness above that
_AMOUNT_RATIO = 1.5
_LEAST_AMOUNT = 1e-6  # of the spectrum's height
_LEAST_LEFT = 0.1  # no match is trusted to explain the last tenth of a window
_DOUBT = 0.3  # the share by which what another compound has claimed may be off
_STRETCH_HANDICAP = 0.97
# In ppm, for a compound and for a multiplet within it. Far larger ones do occur.
_USUAL_SHIFT, _USUAL_SLACK = 0.006, 0.004


class Remainder:
    """A filtered spectrum, less the compounds that have claimed their peaks."""

    def __init__(self, y: Floats, usable: Flags, templates: Templates) -> None:
        self.templates, padding = templates, templates.padding
        known = np.flatnonzero(usable)
        bridged = np.interp(np.arange(-padding, len(y) + padding), known, y[known])
        usable, values = np.pad(usable, padding), templates.filtered(bridged)
        top = np.ptp(y[known])
        loudness = templates.blurred(values**2, _LOUDNESS_WIDTH)
        quiet, tall = np.maximum(
            np.quantile(loudness[usable], [0.25, _TALL]), (_LEAST_AMOUNT * top) ** 2
        )
        samples = slice(None, None, templates.stride)
        # A tall neighbour must not drown the rest of a window.
        self.weights = (usable / (loudness + quiet) ** _LEVELLING)[samples]
        self.tallness = np.log1p(loudness / tall)[samples]
        self.values, self.claimed = values[samples], np.zeros(len(self.weights))
        self.least_square = (_LEAST_AMOUNT * top) ** 2
        steps = np.arange(np.log(quiet) / 2, np.log(1.5 * top), np.log(_AMOUNT_RATIO))
        self.amounts = np.exp(steps).astype(np.float32)

    def match(self, parts: list[Template], decoys: bool) -> tuple[Floats, Indices]:
        """Return the scores of a compound and its decoys, and its shifts in samples."""
        offsets = np.array([part.offsets[: None if decoys else 1] for part in parts])
        span = np.abs(offsets).max() + self.templates.far
        profiles = [self._profile(part, span) for part in parts]
        ratios, tall, shifts = map(np.array, zip(*profiles, strict=True))
        rooms = np.array([part.room for part in parts])
        scores, blocks = _place(ratios, tall, offsets + span, rooms, self.templates)
        return scores, shifts[np.arange(len(parts)), blocks]

    def claim(self, parts: list[Template], shifts: Indices) -> None:
        """Subtract a compound, in the amount that fits best."""
        curve = np.zeros(len(self.values))
        for part, shift in zip(parts, shifts, strict=True):
            curve[part.start + shift :][: len(part.window)] += part.shapes[0]
        weighted = curve * self.weights
        if (product := weighted @ self.values) > 0:
            curve *= product / (weighted @ curve)
            self.values -= curve
            self.claimed += curve

    def _profile(self, part: Template, span: int) -> tuple[Singles, Flags, Indices]:
        """Slide a multiplet over blocks −span to span, keeping each one's best shift.

        Returns the log-likelihood ratios by block and amount, whether the peak there is
        tall, and the shifts.
        """
        block, count = self.templates.block, 2 * span + 1
        first = part.start - span * block - block // 2
        near = slice(first, first + count * block + len(part.window) - 1)
        values, weights = self.values[near], self.weights[near]
        squares = values**2 + (_DOUBT * self.claimed[near]) ** 2 + self.least_square
        before = np.correlate(weights * squares, part.window)
        moves = self.templates.grid.reach > 0
        shapes = part.shapes[: None if moves else 1]
        products, lengths = (
            np.array([np.correlate(data, part.window * shape) for shape in kernels])
            for data, kernels in ((weights * values, shapes), (weights, shapes**2))
        )
        before[before == 0] = lengths[lengths == 0] = 1.0  # all of it is masked
        products[1:] *= _STRETCH_HANDICAP
        cosines = products / np.sqrt(before * lengths)
        within = cosines.max(0).reshape(count, block).argmax(1) if moves else block // 2
        best = np.arange(count) * block + within
        forms = cosines[:, best].argmax(axis=0)
        products, lengths = products[forms, best], lengths[forms, best]
        tallness = self.tallness[first + best + part.shapes[0].argmax()]
        freedom = part.freedom * (1 + _RARITY * tallness)  # chance offers few such
        curvature = (1 - _LEAST_LEFT) * lengths / before[best]
        terms = curvature, 2 * products / lengths, -freedom / 2
        a, b, power = np.array(terms, np.float32)[..., None]
        ratios = power * np.log(1 + a * self.amounts * (self.amounts - b))
        return ratios, tallness > np.log(2), first + best - part.start


def _place(
    ratios: Singles, tall: Flags, homes: Indices, rooms: Indices, t: Templates
) -> tuple[Floats, Indices]:
    """Return each candidate's score, and the block of each multiplet of the first.

    `ratios` is by multiplet, block and amount, and `homes` by multiplet and candidate.
    `rooms` has the least and the most by which each multiplet may leave its compound.
    """
    # A multiplet goes beyond the slack only to a tall peak.
    far = np.where(tall[..., None], ratios, -np.inf)
    best, taken = ratios.copy(), np.zeros(ratios.shape, np.int16)
    for step in range(rooms.min(), rooms.max() + 1):
        moved = np.roll(ratios if abs(step) <= t.slack else far, -step, axis=1)
        moved -= _cost(step * t.block_ppm / _USUAL_SLACK)
        moved[(step < rooms[:, 0]) | (step > rooms[:, 1])] = -np.inf
        taken[moved > best] = step
        np.maximum(best, moved, out=best)
    centres = np.arange(-t.reach, t.reach + 1)
    totals = sum(
        (own[home[:, None] + centres] for own, home in zip(best, homes, strict=True)),
        -_cost(centres * t.block_ppm / _USUAL_SHIFT)[:, None],
    )
    centre, amount = np.unravel_index(totals[0].argmax(), totals[0].shape)
    blocks = homes[:, 0] + centres[centre]
    blocks += taken[np.arange(len(blocks)), blocks, amount]
    return totals.max(axis=(1, 2)).astype(float), blocks


def _cost(shift: Floats | float) -> Singles:
    """Return minus the logarithm of a Cauchy prior."""
    return np.asarray(np.log1p(shift**2), dtype=np.float32)
