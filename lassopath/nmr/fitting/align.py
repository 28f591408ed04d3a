"""Moving the library's peaks to where a sample's pH and salts have put them.

Each compound shifts as a whole, and then each of its multiplets by a little more.
A compound that is free to move can always find some noise to fit, so it keeps a
shift only if it stands out after allowing for every place that was tried.
"""

from __future__ import annotations

import numpy as np

from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats
from lassopath.nmr.fitting.mixture import Mixture
from lassopath.nmr.fitting.noise import Noise, quiet_series
from lassopath.nmr.fitting.regression import Fit
from lassopath.nmr.fitting.search import Search, least_gains, summit
from lassopath.nmr.grid import TAIL
from lassopath.nmr.library import Library
from lassopath.nmr.multiplets import Peaks, placed

_ROUNDS = 3  # of whole compounds, and then as many of their multiplets
# A multiplet has fewer places to try than its compound, so less gain will do.
_MULTIPLET_DISCOUNT = 0.6
_STRETCHES = 0.93, 0.96, 1.03, 1.06, 1.09
_WIDENINGS = 0.1, 0.2, 0.35, 0.55, 0.8, 1.2  # line widths
_TAIL = 4  # line widths


def is_displaced(library: Library, fit: Fit, noise: Noise) -> bool:
    """Tell whether some compound would fit clearly better at another place."""
    search, reach = Search(fit, noise), library.grid.reach
    least = least_gains(library, noise.series)
    for j, peaks in enumerate(library.compounds):
        search.subtract(peaks, -fit.coef[j])
        gains = search.gains(peaks, reach)
        search.subtract(peaks, fit.coef[j])
        if gains.max() - gains[reach] > least[j]:
            return True
    return False


def align(
    mixture: Mixture, library: Library, fit: Fit, matched: list[Floats], sure: Flags
) -> tuple[Library, list[Floats], Fit]:
    """Return the library with its shapes adjusted, its shifts in points, and the fit.

    The `sure` compounds start at the shifts at which they `matched`, and stay near
    them, so that an amount comes from the peaks that gave the evidence. Only in that
    way can a multiplet leave its compound by more than the slack.
    """
    state = _Alignment(mixture, library, fit, matched)
    for _ in range(_ROUNDS):
        for j in state.refit():
            state.move_compound(j, matched[j], sure[j])
    limit = library.grid.far - library.grid.slack
    anchors = [moves.clip(-limit, limit) for moves in state.shifts]
    for _ in range(_ROUNDS):
        for j in state.refit():
            if state.fit.coef[j]:
                state.move_multiplets(j, anchors[j])
    shapes = [*library.multiplets]
    for j in state.refit():
        if sure[j] and state.fit.coef[j]:
            shapes[j] = state.reshaped(j)
    state.library = library.with_shapes(shapes)
    state.refit()
    for j in np.flatnonzero(state.fit.coef == 0).tolist():
        state.shifts[j] = matched[j]
    return state.library, state.shifts, state.fit


class _Alignment:
    """The shifts so far, the fit at them, and the gain `needed` to change them."""

    def __init__(
        self, mixture: Mixture, library: Library, fit: Fit, shifts: list[Floats]
    ) -> None:
        self.mixture, self.library, self.fit = mixture, library, fit
        self.shifts = [moves.copy() for moves in shifts]

    def refit(self) -> list[int]:
        """Fit the compounds that stand out, and list all in their order to move."""
        mixture, library = self.mixture, self.library
        noise = mixture.misfit_noise(self.fit)
        regression = mixture.regression(library.design(self.shifts), noise)
        positive = regression.non_negative(mixture.y).coef > 0
        self.needed = least_gains(library, quiet_series(noise))
        evident = regression.significant(mixture.y, positive, self.needed)
        self.fit = regression.non_negative(mixture.y, evident)
        self.search = Search(self.fit, noise)
        # The strongest go first, so that the weak do not chase their misfit.
        strengths = self.fit.coef**2 * library.overlaps[:, 0]
        return [*np.argsort(-strengths, kind="stable")]

    def move_compound(self, j: int, home: Floats, sure: bool) -> None:
        """Fit compound j at its best shift if that gains enough, or else at home."""
        search, library, shifts = self.search, self.library, self.shifts[j]
        reach, slack, needed = library.grid.reach, library.grid.slack, self.needed[j]
        search.subtract(library.placed(j, shifts), -self.fit.coef[j])
        gains = search.gains(library.compounds[j], reach)
        if sure:
            away = np.abs(np.arange(-reach, reach + 1) - np.median(home))
            gains *= away <= max(slack, reach / 4, 1)
        # Multiplets that lie apart must pay for that freedom.
        cost = needed * _MULTIPLET_DISCOUNT * (len(set(home)) - 1)
        places = home, np.full(len(home), summit(gains))
        tried = [search.gain(library.placed(j, at)) for at in places]
        moves = bool(gains.max() > needed and tried[1][0] > tried[0][0] - cost)
        shifts[:] = places[moves]
        if tried[moves][0] > needed:
            search.subtract(library.placed(j, shifts), tried[moves][1])

    def move_multiplets(self, j: int, anchors: Floats) -> None:
        """Move each multiplet near its anchor, keeping their proportions."""
        search, shifts, amount = self.search, self.shifts[j], self.fit.coef[j]
        slack = self.library.grid.slack
        for k, peaks in enumerate(self.library.multiplets[j]):
            anchor = round(anchors[k])
            search.subtract(peaks.shifted(shifts[k]), -amount)
            best_amounts, lengths = search.amounts(peaks.shifted(anchor), slack)
            gains = amount * (2 * best_amounts - amount) * lengths
            now = np.interp(shifts[k] - anchor, np.arange(-slack, slack + 1), gains)
            if gains.max() - now > self.needed[j] * _MULTIPLET_DISCOUNT:
                shifts[k] = anchor + summit(gains)
            search.subtract(peaks.shifted(shifts[k]), amount)

    def reshaped(self, j: int) -> list[Peaks]:
        """Stretch a compound's multiplets, then broaden them, if that gains enough."""
        search, library, shifts = self.search, self.library, self.shifts[j]
        parts, width = library.multiplets[j], library.line_width
        tail = min(round(_TAIL * width), TAIL)
        search.subtract(placed(parts, shifts), -self.fit.coef[j])
        for change, sizes in (
            (library.stretched, _STRETCHES),
            (lambda part, size: part.broadened(size * width, tail), _WIDENINGS),
        ):
            trials = [parts, *([change(part, s) for part in parts] for s in sizes)]
            gains = [search.gain(placed(trial, shifts))[0] for trial in trials]
            gains[0] += self.needed[j]
            parts = trials[np.argmax(gains)]
        search.subtract(placed(parts, shifts), self.fit.coef[j])
        return parts
