"""From spectra in the user's units to their compounds, and back."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.ndimage import binary_opening

from lassopath.inputs.arrays import Floats, as_flag, as_number
from lassopath.nmr import arguments
from lassopath.nmr.analysis import Analysis, analyse
from lassopath.nmr.grid import Grid, spacing
from lassopath.nmr.library import Library
from lassopath.nmr.mixture import Mixture
from lassopath.nmr.regression import Regression
from lassopath.nmr.result import Quantification
from lassopath.selection.active_set.arguments import as_chance, as_columns, as_generator
from lassopath.selection.active_set.estimator import invert
from lassopath.selection.active_set.null import Flags

WATER_AND_UREA = ((4.5, 5.1), (5.5, 6.5))

_BLANK_RUN = 32
# A compound is measured only if something this tall, for its height, is in view.
_LEAST_HEIGHT = 0.01
_COLLINEAR = 1e-5


def quantify(
    ppm: Any,
    spectra: Any,
    library: Any,
    names: Any = None,
    protons: Any = None,
    *,
    library_ppm: Any = None,
    alpha: float = 0.05,
    eta: float = 0.05,
    max_shift: float = 0.02,
    multiplet_shift: float = 0.005,
    mask: Any = WATER_AND_UREA,
    baseline: bool = True,
    variance_weights: bool = True,
    rng: Any = 0,
) -> Quantification:
    """Find which of a library's compounds are in NMR spectra, and how much of each.

    Each spectrum is fitted on its own, as a baseline plus a non-negative mixture of
    pure spectra. The noise's variance and autocorrelation are estimated, compounds
    are selected by the one-sided rule of `lassopath.active_set_rule`, and the
    residuals are checked. Read ``guaranteed`` before relying on the level α.

    Parameters
    ----------
    ppm : array_like of shape (n,)
        The chemical shifts: rising or falling, and evenly spaced but for gaps.
    spectra : array_like or data frame of shape (n,) or (n, m)
        The mixtures, in any units.
    library : array_like or data frame of shape (n, p)
        The pure spectra, each in any units.
    names : list of str, optional
        The compounds; by default a frame's column names, or x0, x1, and so on.
    protons : array_like of shape (p,) or mapping, optional
        How many protons give each pure spectrum. Without it, concentrations are
        shares of the area and are not molar.
    library_ppm : array_like, optional
        The library's own axis, if it differs. It is interpolated onto `ppm`.
    alpha : float
        The greatest chance of reporting any absent compound in a spectrum.
    eta : float
        The greatest chance of missing any compound above its detection limit.
    max_shift : float
        How far a compound may move, in ppm. 0 turns alignment off.
    multiplet_shift : float
        How much further each of its multiplets may move, in ppm.
    mask : list of (float, float) or None
        Intervals of ppm to ignore; by default those of water and urea.
    baseline : bool
        Fit a smooth baseline along with the compounds.
    variance_weights : bool
        Let the noise's variance grow with the signal.
    rng : int, numpy.random.Generator or None
        Seeds the simulations.

    Returns
    -------
    Quantification

    Examples
    --------
    >>> from lassopath import nmr
    >>> pure = nmr.simulated_library()
    >>> y = pure.mixture({"C03": 1.0, "C11": 0.2})
    >>> result = nmr.quantify(pure.ppm, y, pure.spectra, pure.names, pure.protons)
    >>> [row.name for row in result.table()], result.guaranteed
    (['C03', 'C11'], True)
    """
    alpha, eta = as_chance(alpha, "alpha"), as_chance(eta, "eta")
    weighted = as_flag(variance_weights, "variance_weights")
    ppm = arguments.as_axis(ppm, "ppm")
    grid = Grid.covering(
        ppm,
        arguments.masked_points(mask, ppm),
        as_number(max_shift, "max_shift"),
        as_number(multiplet_shift, "multiplet_shift"),
    )
    columns, single = as_columns(spectra, "spectra", len(ppm), "point of ppm")
    names, pure, heights, areas = _pure_spectra(library, names, library_ppm, ppm, grid)
    areas_per_proton = areas / arguments.as_protons(protons, names)
    size = len(grid.usable)
    flat = sparse.csc_array((size, 0))
    basis = grid.baseline_basis() if as_flag(baseline, "baseline") else flat
    compounds = Library(pure, grid)
    _check_identifiable(compounds, basis, names)
    usables = [
        _usable(y, k, grid, len(names) + basis.shape[1])
        for k, y in enumerate(columns.T)
    ]
    generator = as_generator(rng)
    white, seed = generator.standard_normal(size), int(generator.integers(2**63))
    records = []
    for y, usable in zip(columns.T, usables, strict=True):
        y = grid.spread(y) * usable
        height = np.abs(y).max()
        mixture = Mixture(y / height, usable, basis, weighted, white)
        analysis = analyse(mixture, compounds, alpha, eta, seed)
        record = _record(analysis, usable, grid, height, areas_per_proton)
        records.append({**record, "coef": analysis.fit.coef * height / heights})
    labels = arguments.column_labels(spectra) or tuple(map(str, range(len(records))))
    stacked = {key: np.stack([r[key] for r in records], axis=-1) for key in records[0]}
    result = Quantification(ppm, names, labels, alpha, **stacked)
    return result[0] if single else result


def _pure_spectra(
    library: Any, names: Any, library_ppm: Any, ppm: Floats, grid: Grid
) -> tuple[tuple[str, ...], Floats, Floats, Floats]:
    """Return names, spectra of height 1 on `ppm`, their old heights and new areas."""
    if library_ppm is None:
        axis, per = ppm, "point of ppm (or give library_ppm)"
    else:
        axis, per = (
            arguments.as_axis(library_ppm, "library_ppm"),
            "point of library_ppm",
        )
    pure, _ = as_columns(library, "library", len(axis), per)
    p = pure.shape[1]
    names = arguments.compound_names(names, library, p)
    # The area includes masked peaks, since the proton count does.
    areas, heights = pure.sum(axis=0) * spacing(axis), pure.max(axis=0)
    if (areas <= 0).any():
        raise ValueError(
            f"library has no positive area for {names[np.argmax(areas <= 0)]!r}"
        )
    pure = np.divide(pure, heights, order="F")
    if library_ppm is not None:
        order = np.argsort(axis)
        pure = np.array([np.interp(ppm, axis[order], x[order], 0, 0) for x in pure.T]).T
    in_view = pure.max(axis=0, where=grid.usable[grid.places, None], initial=0.0)
    if in_view.max() < _LEAST_HEIGHT:
        raise ValueError("library has no peak at any point of ppm outside the mask")
    pure[:, in_view < _LEAST_HEIGHT] = 0.0
    return names, pure, heights, areas / heights


def _check_identifiable(
    library: Library, basis: sparse.csc_array, names: tuple[str, ...]
) -> None:
    """Name any compounds that cannot be told from each other or from the baseline."""
    design, usable = library.design(library.unshifted()), library.grid.usable
    _check_points(usable, len(names) + basis.shape[1], "ppm has", "outside the mask")
    seen = np.flatnonzero(np.diff(design.indptr))
    gram = Regression(design[:, seen], basis, np.where(usable, 1.0, 0.0)).gram
    labels = [repr(names[j]) for j in seen]
    invert(linalg.cholesky(gram), _COLLINEAR, labels, "library")


def _usable(y: Floats, column: int, grid: Grid, unknowns: int) -> Flags:
    """Leave out stretches that were blanked, which would understate the noise."""
    repeats = np.append(np.diff(y) == 0, False)
    blank = grid.spread(binary_opening(repeats, np.ones(_BLANK_RUN))) > 0
    usable = grid.usable & ~blank
    # A spectrum that is mostly flat has no noise, and its zeros are measurements.
    if 2 * usable.sum() < grid.usable.sum():
        usable = grid.usable
    if np.ptp(grid.spread(y)[usable]) == 0:
        raise ValueError(f"spectra is constant outside the mask in column {column}")
    _check_points(
        usable, unknowns, f"spectra has, in column {column},", "that are not blank"
    )
    return usable


def _check_points(usable: Flags, unknowns: int, subject: str, which: str) -> None:
    needed = max(arguments.LEAST_POINTS, 2 * unknowns)
    if usable.sum() < needed:
        raise ValueError(
            f"{subject} {usable.sum()} points {which}; fitting this library and "
            f"estimating the noise needs {needed}"
        )


def _record(
    analysis: Analysis, usable: Flags, grid: Grid, height: float, areas: Floats
) -> dict[str, Any]:
    """Express one spectrum's analysis on the user's axis and as concentrations."""
    fit = analysis.fit
    peaks = (fit.signal + fit.residual)[usable]
    # Broad humps are signal too; only the baseline's floor is the instrument's.
    humps = fit.baseline[usable] - np.quantile(fit.baseline[usable], 0.1)
    area = max(np.sum(peaks + humps), fit.signal[usable].sum()) * grid.step
    present = fit.coef > 0
    total = np.sum((peaks - peaks.mean()) ** 2)

    def curve(values: Floats) -> Floats:
        return np.where(usable, values, np.nan)[grid.places]

    return {
        "present": present,
        "concentrations": fit.coef * areas / (area if area > 0 else 1.0),
        "detection_limits": analysis.limits * (areas / area if area > 0 else np.inf),
        "shifts": analysis.shifts * present * grid.step,
        "fitted": curve(fit.signal + fit.baseline) * height,
        "baseline": curve(fit.baseline) * height,
        "residuals": curve(fit.residual) * height,
        "unexplained": analysis.misfit[grid.places] > 1,
        "r2": 1 - np.sum(fit.residual[usable] ** 2) / total if total else 0.0,
        "autocorrelation": analysis.autocorrelation,
        "aligned": analysis.aligned,
    }
