"""Scoring a compound, and its decoys, by the shapes and proportions of its lines.

Around each multiplet, what the compound leaves is taken for noise of unknown size.
The log-likelihood ratio is then (ν/2)·log(before/after), in sums of squares. It is
large for a good match, negative for a missing multiplet, and near 0 for a hidden one.
A compound's score is the sum over its multiplets at one common amount, less a cost for
each shift, at the amount and shifts that make it largest.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lassopath.inference.active_set.null import Flags, Singles
from lassopath.inputs.arrays import Floats, Indices
from lassopath.nmr.evidence.templates import Template, Templates

# The decoys keep the q-values valid whatever these are; they only decide the power.
_LOUDNESS_WIDTH = 1.7  # line widths
_LEVELLING = 0.8  # 0 weighs all points alike, and 1 makes all peaks equally tall
_TALL = 0.9  # the quantile of loudness above which a match counts up to double
_AMOUNT_RATIO = 1.5
_LEAST_AMOUNT = 1e-6  # of the spectrum's height
_LEAST_LEFT = 0.1  # no match is trusted to explain the last tenth of a window
_DOUBT = 0.3  # the share by which what another compound has claimed may be off
# The costs of moving a compound or a multiplet to its limit, and a multiplet beyond.
_REACH_COST = 4.0
_SLACK_COST = 1.4
_FAR_COST = 2.0


class Match(NamedTuple):
    """The scores of a compound and of its decoys, and its own shifts in samples."""

    scores: Floats
    shifts: Indices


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
        self.tallness = (loudness / (loudness + tall))[samples]
        self.values, self.claimed = values[samples], np.zeros(len(self.weights))
        self.least_square = (_LEAST_AMOUNT * top) ** 2
        steps = np.arange(np.log(quiet) / 2, np.log(1.5 * top), np.log(_AMOUNT_RATIO))
        self.amounts = np.exp(steps).astype(np.float32)

    def match(self, parts: list[Template], decoys: bool) -> Match:
        """Find the best amount and shifts for a compound, and for each decoy."""
        offsets = np.array([part.offsets[: None if decoys else 1] for part in parts])
        span = np.abs(offsets).max() + self.templates.far
        profiles = [self._profile(part, span) for part in parts]
        ratios, tall, shifts = map(np.array, zip(*profiles, strict=True))
        scores, blocks = _place(ratios, tall, offsets + span, self.templates)
        return Match(scores, shifts[np.arange(len(parts)), blocks])

    def claim(self, parts: list[Template], shifts: Indices) -> None:
        """Subtract a compound, in the amount that fits best."""
        curve = np.zeros(len(self.values))
        for part, shift in zip(parts, shifts, strict=True):
            curve[part.start + shift :][: len(part.shape)] += part.shape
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
        near = slice(first, first + count * block + len(part.shape) - 1)
        values, weights = self.values[near], self.weights[near]
        squares = values**2 + (_DOUBT * self.claimed[near]) ** 2 + self.least_square
        before = np.correlate(weights * squares, part.window)
        products = np.correlate(weights * values, part.window * part.shape)
        lengths = np.correlate(weights, part.window * part.shape**2)
        before[lengths == 0] = lengths[lengths == 0] = 1.0  # all of it is masked
        cosines = (products / np.sqrt(before * lengths)).reshape(count, block)
        moves = self.templates.grid.reach > 0
        best = np.arange(count) * block + (cosines.argmax(1) if moves else block // 2)
        heights = products[best] / lengths[best]
        tallness = self.tallness[first + best + part.shape.argmax()]
        freedom = part.freedom * (1 + tallness)  # chance offers few tall peaks to match
        curvature = (1 - _LEAST_LEFT) * lengths[best] / before[best]
        a, b, power = np.array([curvature, 2 * heights, -freedom / 2], "f4")[..., None]
        ratios = power * np.log(1 + a * self.amounts * (self.amounts - b))
        return ratios, tallness > 0.5, first + best - part.start


def _place(
    ratios: Singles, tall: Flags, homes: Indices, t: Templates
) -> tuple[Floats, Indices]:
    """Return each candidate's score, and the block of each multiplet of the first.

    `ratios` is by multiplet, block and amount; `homes` by multiplet and candidate.
    """
    rows = np.arange(len(homes))[:, None, None]
    centres, steps = np.arange(-t.reach, t.reach + 1), np.arange(-t.far, t.far + 1)
    near = ratios.copy()
    for step in range(1, t.slack + 1):
        moved = ratios - _cost(step, t.slack, _SLACK_COST)
        np.maximum(near[:, step:], moved[:, :-step], out=near[:, step:])
        np.maximum(near[:, :-step], moved[:, step:], out=near[:, :-step])
    # A multiplet goes far only to a tall peak, and if the match pays the cost.
    may_go = tall[..., None] & (ratios > _FAR_COST) & (t.grid.slack > 0)
    far = np.where(may_go, ratios - _FAR_COST, -np.inf)[rows, homes[..., None] + steps]
    either = np.maximum(
        near[rows, homes[..., None] + centres], far.max(2, keepdims=True)
    )
    totals = either.sum(axis=0) - _cost(centres, t.reach, _REACH_COST)[:, None]
    centre, amount = np.unravel_index(totals[0].argmax(), totals[0].shape)
    # With those two settled, see where each multiplet went.
    apart = np.abs(steps - centres[centre])
    tied = ratios[rows[:, 0], homes[:, :1] + steps, amount]
    tied = np.where(apart > t.slack, -np.inf, tied - _cost(apart, t.slack, _SLACK_COST))
    chosen = np.maximum(tied, far[:, 0, :, amount]).argmax(axis=1)
    return totals.max(axis=(1, 2)).astype(float), homes[:, 0] + steps[chosen]


def _cost(shift: Indices | int, limit: int, at_limit: float) -> Singles:
    """Return minus the logarithm of a normal prior."""
    return np.asarray(at_limit * (shift / max(limit, 1)) ** 2, dtype=np.float32)
