"""Moving the library's peaks to where a sample's pH and salts have put them.

Each compound shifts as a whole, and then each of its multiplets by a little more.
A compound that is free to move can always find some noise to fit, so it keeps a
shift only if it stands out after allowing for every place that was tried.
"""

from __future__ import annotations

import numpy as np
from scipy.ndimage import convolve1d

from lassopath.inputs.arrays import Floats
from lassopath.nmr.library import Library, as_matrix
from lassopath.nmr.mixture import Mixture
from lassopath.nmr.noise import Noise, quiet_series
from lassopath.nmr.regression import Fit
from lassopath.nmr.search import Search, least_gains, summit

_RELAXED_ROUNDS = 6
_COMPOUND_ROUNDS = 3
_MULTIPLET_ROUNDS = 3
# A multiplet has fewer places to try than its compound, so less gain will do.
_MULTIPLET_DISCOUNT = 0.6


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


def align(mixture: Mixture, library: Library, fit: Fit) -> tuple[list[Floats], Fit]:
    """Return each multiplet's shift in points, and the fit that they give."""
    centres, noise = _relaxed_shifts(mixture, library, fit)
    shifts = [moves + centres[j] for j, moves in enumerate(library.unshifted())]
    for turn in range(_COMPOUND_ROUNDS + _MULTIPLET_ROUNDS):
        fit = _fit_evident(mixture, library, shifts, noise)
        noise = mixture.misfit_noise(fit)
        search, least = Search(fit, noise), least_gains(library, quiet_series(noise))
        # The strongest go first, so that the weak do not chase their misfit.
        for j in np.argsort(-(fit.coef**2) * library.overlaps[:, 0], kind="stable"):
            amount, needed = fit.coef[j], least[j]
            if turn < _COMPOUND_ROUNDS or not amount:
                search.subtract(library.placed(j, shifts[j]), -amount)
                shifts[j][:] = centres[j] = _place_compound(search, library, j, needed)
            else:
                needed *= _MULTIPLET_DISCOUNT
                _move_multiplets(
                    search, library, j, amount, centres[j], shifts[j], needed
                )
    fit = _fit_evident(mixture, library, shifts, noise)
    return [moves * (fit.coef[j] > 0) for j, moves in enumerate(shifts)], fit


def _relaxed_shifts(
    mixture: Mixture, library: Library, fit: Fit
) -> tuple[Floats, Noise]:
    """Let each compound appear at many shifts at once, and keep its strongest.

    That problem is convex, so no compound keeps another's peak merely because it
    came first. Each round adds every compound's most promising shift.
    """
    reach = library.grid.reach
    amounts = np.zeros((len(library.compounds), 2 * reach + 1))
    amounts[:, reach] = fit.coef
    noise = mixture.misfit_noise(fit)
    for _ in range(_RELAXED_ROUNDS):
        search, tried = Search(fit, noise), amounts > 0
        for j, peaks in enumerate(library.compounds):
            gains, _ = search.gains(peaks, reach)
            tried[j, gains.argmax()] |= gains.max() > 0
        columns = [
            library.compounds[j].shifted(k - reach) for j, k in np.argwhere(tried)
        ]
        regression = mixture.regression(as_matrix(columns, library.grid), noise)
        fit = regression.non_negative(mixture.y)
        amounts[tried] = fit.coef
        noise = mixture.misfit_noise(fit)
    # A shift that falls between two points shares its amount between them.
    pooled = convolve1d(amounts, [0.9, 1.0, 0.9], mode="constant")
    return np.where(amounts.any(axis=1), pooled.argmax(axis=1) - reach, 0.0), noise


def _fit_evident(
    mixture: Mixture, library: Library, shifts: list[Floats], noise: Noise
) -> Fit:
    """Fit only the compounds that stand out enough to deserve a shift."""
    regression = mixture.regression(library.design(shifts), noise)
    positive = regression.non_negative(mixture.y).coef > 0
    least = least_gains(library, quiet_series(noise))
    evident = regression.significant(mixture.y, positive, least)
    return regression.non_negative(mixture.y, evident)


def _place_compound(search: Search, library: Library, j: int, needed: float) -> float:
    """Fit compound j at its best shift, if it gains enough there."""
    peaks = library.compounds[j]
    gains, amounts = search.gains(peaks, library.grid.reach)
    if gains.max() <= needed:
        return 0.0
    shift = summit(gains)
    search.subtract(peaks.shifted(shift), amounts[gains.argmax()])
    return shift


def _move_multiplets(
    search: Search,
    library: Library,
    j: int,
    amount: float,
    centre: float,
    shifts: Floats,
    needed: float,
) -> None:
    """Move each multiplet near the compound's shift, keeping their proportions."""
    slack, centre = library.grid.slack, round(centre)
    places = centre + np.arange(-slack, slack + 1)
    for k, peaks in enumerate(library.multiplets[j]):
        search.subtract(peaks.shifted(shifts[k]), -amount)
        best_amounts, lengths = search.amounts(peaks.shifted(centre), slack)
        gains = amount * (2 * best_amounts - amount) * lengths
        if gains.max() - np.interp(shifts[k], places, gains) > needed:
            shifts[k] = centre + summit(gains)
        search.subtract(peaks.shifted(shifts[k]), amount)
