"""Moving the library's peaks to where a sample's pH and salts have put them.

Each compound shifts as a whole, and then each of its multiplets by a little more.
A compound that is free to move can always find some noise to fit, so it keeps a
shift only if it stands out after allowing for every place that was tried.
"""

from __future__ import annotations

import numpy as np
from scipy.ndimage import convolve1d

from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats
from lassopath.nmr.fitting.mixture import Mixture
from lassopath.nmr.fitting.noise import Noise, quiet_series
from lassopath.nmr.fitting.place import Place
from lassopath.nmr.fitting.regression import Fit
from lassopath.nmr.fitting.search import Search, least_gains, summit
from lassopath.nmr.library import Library, as_matrix

_RELAXED_ROUNDS = 5
_COMPOUND_ROUNDS = 3
_MULTIPLET_ROUNDS = 3
# A multiplet has fewer places to try than its compound, so less gain will do.
_MULTIPLET_DISCOUNT = 0.6
_BROADENINGS = np.array([0.1, 0.2, 0.35, 0.55, 0.8])  # line widths


def is_displaced(library: Library, fit: Fit, noise: Noise) -> bool:
    """Tell whether some compound would fit clearly better at another place."""
    search, reach = Search(fit, noise), library.grid.reach
    least = least_gains(library, noise.series)
    for j, peaks in enumerate(library.compounds):
        search.subtract(peaks, -fit.coef[j])
        gains, _ = search.gains(peaks, reach)
        search.subtract(peaks, fit.coef[j])
        if gains.max() - gains[reach] > least[j]:
            return True
    return False


def align(
    mixture: Mixture, library: Library, fit: Fit, matched: list[Floats], sure: Flags
) -> tuple[Library, list[Floats], Fit]:
    """Return the library with its lines broadened, its shifts in points, and the fit.

    `matched` has the shifts at which compounds beat their decoys. Only through them
    can a multiplet leave its compound by more than the slack. The `sure` compounds
    stay near theirs, so that an amount comes from the peaks that gave the evidence.
    """
    places = [Place(*pair, library.grid) for pair in zip(matched, sure, strict=True)]
    noise = _relax(mixture, library, fit, places)
    shifts = [place.shifts for place in places]  # they change in place
    for turn in range(_COMPOUND_ROUNDS + _MULTIPLET_ROUNDS):
        fit = _fit_evident(mixture, library, shifts, noise)
        noise = mixture.misfit_noise(fit)
        search, least = Search(fit, noise), least_gains(library, quiet_series(noise))
        # The strongest go first, so that the weak do not chase their misfit.
        for j in np.argsort(-(fit.coef**2) * library.overlaps[:, 0], kind="stable"):
            whole = turn < _COMPOUND_ROUNDS or not fit.coef[j]
            move = _move_compound if whole else _move_multiplets
            move(search, library, j, fit.coef[j], places[j], least[j])
    fit = _fit_evident(mixture, library, shifts, noise)
    search, amounts = Search(fit, noise), fit.coef * sure
    library = library.broadened(_widths(search, library, shifts, amounts, least))
    fit = _fit_evident(mixture, library, shifts, noise)
    for j in np.flatnonzero(fit.coef == 0):
        places[j].go_home()
    return library, shifts, fit


def _relax(mixture: Mixture, library: Library, fit: Fit, places: list[Place]) -> Noise:
    """Let each compound appear at many shifts at once, and move it to its strongest.

    That problem is convex, so no compound keeps another's peak merely because it
    came first. Each round adds every compound's most promising shift.
    """
    reach, allowed = library.grid.reach, np.array([place.allowed for place in places])
    offered = [j for j, place in enumerate(places) if place.matched.any()]
    offers = [library.placed(j, places[j].matched) for j in offered]
    amounts = np.zeros(allowed.shape)
    amounts[:, reach] = fit.coef * allowed[:, reach]
    noise = mixture.misfit_noise(fit)
    for _ in range(_RELAXED_ROUNDS):
        search, tried = Search(fit, noise), amounts > 0
        for j, peaks in enumerate(library.compounds):
            gains = search.gains(peaks, reach)[0] * allowed[j]
            tried[j, gains.argmax()] |= gains.max() > 0
        columns = [
            library.compounds[j].shifted(k - reach) for j, k in np.argwhere(tried)
        ]
        design = as_matrix(columns + offers, library.grid)
        fit = mixture.regression(design, noise).non_negative(mixture.y)
        amounts[tried], taken = np.split(fit.coef, [len(columns)])
        noise = mixture.misfit_noise(fit)
    # A shift that falls between two points shares its amount between them.
    pooled = convolve1d(amounts, [0.9, 1.0, 0.9], mode="constant")
    for j in np.flatnonzero(amounts.any(axis=1)).tolist():
        places[j].go(pooled[j].argmax() - reach)
    for j, amount in zip(offered, taken, strict=True):
        if amount > pooled[j].max():
            places[j].go_to_match()
    return noise


def _fit_evident(
    mixture: Mixture, library: Library, shifts: list[Floats], noise: Noise
) -> Fit:
    """Fit only the compounds that stand out enough to deserve a shift."""
    regression = mixture.regression(library.design(shifts), noise)
    positive = regression.non_negative(mixture.y).coef > 0
    least = least_gains(library, quiet_series(noise))
    evident = regression.significant(mixture.y, positive, least)
    return regression.non_negative(mixture.y, evident)


def _move_compound(
    search: Search, library: Library, j: int, amount: float, place: Place, needed: float
) -> None:
    """Fit compound j at its best shift, or where it is, if it gains enough there."""
    peaks, placed = library.compounds[j], library.placed(j, place.shifts)
    search.subtract(placed, -amount)
    gains, amounts = search.gains(peaks, library.grid.reach)
    gains *= place.allowed
    # The scan has tried every rigid place in reach. Any other must pay for its freedom.
    freedoms = place.freedoms()
    staying, amount = search.gain(placed) if amount and freedoms else (0.0, 0.0)
    staying -= needed * _MULTIPLET_DISCOUNT * freedoms
    if max(gains.max(), staying) <= needed:
        place.go_home()
    elif staying > gains.max():
        search.subtract(placed, amount)
    else:
        place.go(shift := summit(gains))
        search.subtract(peaks.shifted(shift), amounts[gains.argmax()])


def _move_multiplets(
    search: Search, library: Library, j: int, amount: float, place: Place, needed: float
) -> None:
    """Move each multiplet near its anchor, keeping their proportions."""
    slack, shifts = library.grid.slack, place.shifts
    for k, peaks in enumerate(library.multiplets[j]):
        anchor = round(place.anchors[k])
        search.subtract(peaks.shifted(shifts[k]), -amount)
        best_amounts, lengths = search.amounts(peaks.shifted(anchor), slack)
        gains = amount * (2 * best_amounts - amount) * lengths
        now = np.interp(shifts[k] - anchor, np.arange(-slack, slack + 1), gains)
        if gains.max() - now > needed * _MULTIPLET_DISCOUNT:
            shifts[k] = anchor + summit(gains)
        search.subtract(peaks.shifted(shifts[k]), amount)


def _widths(
    search: Search,
    library: Library,
    shifts: list[Floats],
    amounts: Floats,
    least: Floats,
) -> Floats:
    """Broaden each compound that has an amount, for as long as that gains enough."""
    widths, rising = np.zeros(len(shifts)), amounts > 0
    for width in _BROADENINGS * library.line_width:
        now, wider = library.broadened(widths), library.broadened(width * rising)
        for j in np.flatnonzero(rising).tolist():
            own = library.placed(j, shifts[j])
            search.subtract(own, -amounts[j])
            old, new = (search.gain(x.placed(j, shifts[j]))[0] for x in (now, wider))
            search.subtract(own, amounts[j])
            rising[j] = new - old > least[j]
        widths[rising] = width
    return widths
