"""The best proportions for the critical values s, which is to say the best δ.

Minimise J(s) subject to P(every statistic is below its sᵢ) = 1 − α. Raising sᵢ
gains probability at the rate f(sᵢ)·πᵢ, where f is the density of Tᵢ and πᵢ is the
chance that the others are inside the box given Tᵢ = sᵢ. At the optimum, that gain
per unit of ∂J/∂sᵢ is the same for all i. Stochastic approximation evens it out.
"""

from __future__ import annotations

import numpy as np

from lassopath.inference.active_set.null import (
    Flags,
    NullLaw,
    Singles,
    box_scale,
)
from lassopath.inputs.arrays import Floats, Indices

_STEPS = 100
_AVERAGED_STEPS = 60
_RESCALED_AT = (0, 3, 8, 16, 28, 40, 60, 80)
_PILOT_EXCEEDANCES = 800
_LARGEST_PILOT = 50_000
_NEIGHBOURS = 12
_LARGE_GROUP = 20
_LEAST_VALUE = 0.01
_CACHED_NUMBERS = 2**17


def best_shape(
    law: NullLaw, alpha: float, costs: Floats | None, rng: np.random.Generator
) -> Floats:
    """Return s, up to a factor, for J = Σ costsᵢ·sᵢ, or Σ log sᵢ without costs."""
    if law.size == 1 or (costs is None and law.uncorrelated):
        return np.ones(law.size)
    faces = _Faces(law)
    smoother = _smoother(faces.correlation, costs)
    pilot = list(law.draws(min(int(_PILOT_EXCEEDANCES / alpha), _LARGEST_PILOT), rng))
    s = _first_guess(law, alpha, costs)
    total = np.zeros(law.size)
    for step in range(_STEPS):
        if step in _RESCALED_AT:
            s *= max(box_scale(pilot, s, alpha), _LEAST_VALUE)
        log_gain = law.log_density(s) + np.log(s if costs is None else 1 / costs)
        gain = np.exp(log_gain - log_gain.max()) * faces.inside(s, rng)
        if gain.any():
            excess = np.minimum(gain / gain.mean() - 1, 4 + step)
            rate = 0.7 / (1 + step / 6) / np.maximum(law.decay(s), 1 / (1 + s))
            s = np.maximum(s + rate * np.einsum("ij,j", smoother, excess), _LEAST_VALUE)
        if step >= _STEPS - _AVERAGED_STEPS:
            total += s
    return total / _AVERAGED_STEPS


def _first_guess(law: NullLaw, alpha: float, costs: Floats | None) -> Floats:
    """Make the normal density proportional to the costs, as independence would."""
    if costs is None:
        return np.ones(law.size)
    costliest = law.quantile(alpha * costs.max() / costs.sum())
    savings = np.log(costs.max()) - np.log(costs)
    return np.asarray(np.sqrt(costliest**2 + 2 * savings))


def _smoother(correlation: Singles, costs: Floats | None) -> Floats:
    """Return a preconditioner that moves variables of like role and cost together.

    Between two variables of correlation ρ, a gap of √(1 − ρ²) in s already hands
    one of them all the gain, so steps that separate them shrink in proportion.
    They shrink further in a large group, where each member's gain is seldom seen.
    """
    square = np.minimum(correlation.astype(float) ** 2, 1.0)
    smoother = np.square(np.square(square))
    if costs is not None:
        smoother *= (
            np.minimum.outer(costs, costs) / np.maximum.outer(costs, costs)
        ) ** 8
    np.fill_diagonal(square, 0.0)
    peers = smoother.sum(axis=1)
    apart = 0.5 * np.sqrt((1 - square.max(axis=1)) / peers)
    apart *= np.minimum(_LARGE_GROUP / peers, 1.0)
    smoother *= ((1 - apart) / peers)[:, None]
    return np.asarray(smoother + np.diag(apart))


class _Faces:
    """Estimates every πᵢ by moving draws of Z onto face i of the box.

    Checking one draw on all faces takes p² operations. Most draws that fail do so
    at a variable highly correlated with i, so many are screened on those few
    neighbours, and only a few survivors are checked in full.
    """

    def __init__(self, law: NullLaw) -> None:
        self.law = law
        self.factor = law.factor.astype(np.float32)
        self.correlation = self.factor @ self.factor.T
        self.others = self.correlation - np.diag(np.diag(self.correlation))
        closeness = np.abs(self.others)
        np.fill_diagonal(closeness, -1.0)
        count = min(_NEIGHBOURS, law.size - 1)
        self.neighbours = np.argpartition(-closeness, count - 1, axis=1)[:, :count]
        self.screened = max(32, 4096 // law.size)
        self.checked = max(3, min(self.screened, 2**16 // law.size**2))

    def inside(self, critical: Floats, rng: np.random.Generator) -> Floats:
        """Return an unbiased estimate of each πᵢ."""
        s = critical.astype(np.float32)
        white = rng.standard_normal((len(s), self.screened), dtype=np.float32)
        z = self.factor @ white
        stretch = self._stretch(critical, rng)
        # On face i, a draw becomes stretch·(z + C[:, i]·move).
        move = s[:, None] / stretch - z
        passed = self._screen(s, z, move, stretch)
        picks = np.argsort(~passed, axis=1, kind="stable")[:, : self.checked]
        valid = np.take_along_axis(passed, picks, axis=1)
        confirmed = valid & self._check(s, z, move, stretch, picks)
        share = confirmed.sum(axis=1) / np.maximum(valid.sum(axis=1), 1)
        return np.asarray(passed.mean(axis=1) * share)

    def _stretch(self, s: Floats, rng: np.random.Generator) -> Singles:
        """Draw 1/√(χ²/df) given Tᵢ = sᵢ, for each face and draw."""
        df = self.law.df
        if df is None:
            return np.ones((len(s), self.screened), dtype=np.float32)
        square = (df + s[:, None] ** 2) / rng.chisquare(df + 1, self.screened)
        return np.sqrt(square).astype(np.float32)

    def _screen(self, s: Singles, z: Singles, move: Singles, stretch: Singles) -> Flags:
        near = self.neighbours.T
        moved = self.others[np.arange(len(s)), near][:, :, None] * move
        moved += z[near]
        moved /= s[near][:, :, None]
        return np.asarray(self.law.fold(moved).max(axis=0) * stretch <= 1)

    def _check(
        self, s: Singles, z: Singles, move: Singles, stretch: Singles, picks: Indices
    ) -> Flags:
        scaled = np.ascontiguousarray(z.T / s)
        move = np.take_along_axis(move, picks, axis=1)
        worst = np.empty(picks.shape, dtype=np.float32)
        count = max(1, _CACHED_NUMBERS // (len(s) * self.checked))
        for start in range(0, len(s), count):
            faces = np.arange(start, min(start + count, len(s)))
            rows = slice(start, start + count)
            moved = scaled[picks[rows]]
            moved += (self.others[rows] / s)[:, None, :] * move[rows, :, None]
            moved[faces - start, :, faces] = 0.0
            worst[rows] = self.law.fold(moved).max(axis=2)
        return np.asarray(worst * np.take_along_axis(stretch, picks, axis=1) <= 1)
