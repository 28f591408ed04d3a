"""From spectra in the user's units to their compounds, and back."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from lassopath.inference.active_set.arguments import as_chance, as_generator
from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats, as_flag, as_number
from lassopath.nmr import arguments
from lassopath.nmr.analysis import Analysis, analyse
from lassopath.nmr.grid import Grid
from lassopath.nmr.library import Library
from lassopath.nmr.mixture import Mixture
from lassopath.nmr.prepare import check_identifiable, pure_spectra, usable_points
from lassopath.nmr.result import Quantification

WATER_AND_UREA = ((4.5, 5.1), (5.5, 6.5))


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
    columns, single = arguments.as_spectra(spectra, "spectra", ppm, "ppm")
    names, pure, heights, areas = pure_spectra(library, names, library_ppm, ppm, grid)
    areas_per_proton = areas / arguments.as_protons(protons, names, library)
    size = len(grid.usable)
    flat = sparse.csc_array((size, 0))
    basis = grid.baseline_basis() if as_flag(baseline, "baseline") else flat
    compounds = Library(pure, grid)
    check_identifiable(compounds, basis, names)
    usables = [
        usable_points(y, k, grid, len(names) + basis.shape[1])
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
