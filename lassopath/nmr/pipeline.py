"""From spectra in the user's units to their compounds, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from lassopath.engine.workers import count_workers, run_all
from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import (
    Floats,
    as_flag,
    as_generator,
    as_number,
    as_positive,
)
from lassopath.inputs.keywords import lists_options
from lassopath.nmr import arguments
from lassopath.nmr.analysis import Method, analyse
from lassopath.nmr.evidence.competition import Evidence, pooled, qvalues
from lassopath.nmr.fitting.mixture import Mixture
from lassopath.nmr.grid import Grid
from lassopath.nmr.library import Library
from lassopath.nmr.prepare import check_identifiable, pure_spectra, usable_points
from lassopath.nmr.reading import Spectra
from lassopath.nmr.reference import referenced
from lassopath.nmr.result import Multiplets, Quantification
from lassopath.nmr.simulate import SimulatedLibrary

WATER_AND_UREA = ((4.5, 5.1), (5.5, 6.5))


@lists_options
def quantify(
    ppm: Any,
    spectra: Any,
    library: Any,
    names: Any = None,
    protons: Any = None,
    *,
    samples: Any = None,
    relative_to: str | None = None,
    library_ppm: Any = None,
    library_mhz: float | None = None,
    spectrum_mhz: float | None = None,
    fdr: float = 0.2,
    pool: bool = True,
    alpha: float = 0.05,
    eta: float = 0.05,
    max_shift: float = 0.02,
    multiplet_shift: float = 0.005,
    mask: Any = WATER_AND_UREA,
    reference: bool = True,
    baseline: bool = True,
    variance_weights: bool = True,
    rng: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Quantification:
    """Find which of a library's compounds are in NMR spectra, and how much of each.

    Each spectrum is fitted on its own, as a baseline plus a non-negative mixture of
    pure spectra. The noise's variance and autocorrelation are estimated, compounds
    are selected by the one-sided rule of `lassopath.active_set_rule`, and the
    residuals are checked. If they are noise with no peak moved, the level `alpha`
    holds. Otherwise the compounds compete against decoys: those with a q-value of at
    most `fdr` are present, and the rest of the fit is tentative.

    Parameters
    ----------
    ppm : array_like of shape (n,)
        The chemical shifts: rising or falling, and evenly spaced but for gaps.
    spectra : Spectra, or array_like or data frame of shape (n,) or (n, m)
        The mixtures, in any units. `Spectra` bring their names and frequency.
    library : SimulatedLibrary, or array_like or data frame of shape (n, p)
        The pure spectra, each in any units. A `SimulatedLibrary` brings its names,
        protons, axis and frequency.
    names : list of str, optional
        The compounds; by default a frame's column names, or x0, x1, and so on.
    protons : array_like of shape (p,) or mapping, optional
        How many protons give each pure spectrum. Without it, concentrations are
        shares of the area and are not molar.
    samples : list of str, optional
        The spectra's names; by default a frame's column names, or 0, 1, and so on.
    relative_to : str, optional
        A compound, such as creatinine. Concentrations are then ratios to its own.
    library_ppm : array_like, optional
        The library's own axis, if it differs. Points beyond it are ignored.
    library_mhz, spectrum_mhz : float, optional
        The proton frequencies of the two spectrometers. If they differ, the library's
        splittings are rescaled. By default it has that of the spectra.
    fdr : float
        The greatest expected share of false compounds among those present, in a
        spectrum that the model does not fit as it stands.
    pool : bool
        Let a compound's matches in the other spectra add to its evidence. This
        changes the q-values, and never the amounts.
    alpha : float
        The greatest chance of any false compound, in a spectrum that it does fit.
    eta : float
        The greatest chance of missing any compound above its detection limit.
    max_shift : float
        How far a compound may move, in ppm. 0 turns alignment off.
    multiplet_shift : float
        How much further each of its multiplets may move, in ppm. One that matches
        very well may go to twice `max_shift` plus this. 0 keeps compounds rigid.
    mask : list of (float, float) or None
        Intervals of ppm to ignore; by default those of water and urea.
    reference : bool
        Move each spectrum so that its TSP or DSS peak, if it has one, is at 0 ppm.
    baseline : bool
        Fit a smooth baseline along with the compounds.
    variance_weights : bool
        Let the noise's variance grow with the signal.
    rng : int, numpy.random.Generator or None
        Seeds the simulations that calibrate the rule.
    n_jobs : int, optional
        How many spectra to fit at once, through joblib; -1 is one for each core.
    progress : bool, optional
        Show a progress bar; by default in a terminal or notebook, if the wait is long.

    Returns
    -------
    Quantification

    Examples
    --------
    >>> from lassopath import nmr
    >>> pure = nmr.simulated_library()
    >>> y = pure.mixture({"C03": 1.0, "C11": 0.2})
    >>> result = nmr.quantify(pure.ppm, y, pure)
    >>> [row.name for row in result.table()], result.guaranteed
    (['C03', 'C11'], True)
    """
    alpha, eta = as_positive(alpha, "alpha", 0.5), as_positive(eta, "eta", 0.5)
    fdr, pool = as_positive(fdr, "fdr", 1), as_flag(pool, "pool")
    if isinstance(spectra, Spectra):
        samples = spectra.names if samples is None else samples
        spectra, spectrum_mhz = spectra.values, spectrum_mhz or spectra.mhz
    if isinstance(library, SimulatedLibrary):
        names = library.names if names is None else names
        protons = library.protons if protons is None else protons
        library_mhz = library_mhz or library.mhz
        spectrum_mhz = spectrum_mhz or library.mhz
        library, library_ppm = library.spectra, library.ppm
    library_mhz, spectrum_mhz = arguments.as_fields(library_mhz, spectrum_mhz)
    count_workers(n_jobs)
    weighted = as_flag(variance_weights, "variance_weights")
    ppm = arguments.as_axis(ppm, "ppm")
    columns, single = arguments.as_spectra(spectra, "spectra", ppm, "ppm")
    labels = arguments.sample_names(samples, spectra, columns.shape[1])
    offsets = np.zeros(len(labels))
    if as_flag(reference, "reference"):
        columns, offsets = referenced(ppm, columns)
    names, pure, heights, areas, masked = pure_spectra(
        library, names, library_ppm, ppm, mask, reference
    )
    unit = None if relative_to is None else arguments.position_of(relative_to, names)
    max_shift = as_number(max_shift, "max_shift")
    multiplet_shift = as_number(multiplet_shift, "multiplet_shift")
    grid = Grid.covering(ppm, masked, max_shift, multiplet_shift)
    areas_per_proton = areas / arguments.as_protons(protons, names, library)
    size = len(grid.usable)
    flat = sparse.csc_array((size, 0))
    basis = grid.baseline_basis() if as_flag(baseline, "baseline") else flat
    compounds = Library(pure, grid, library_mhz, library_mhz / spectrum_mhz)
    check_identifiable(compounds, basis, names)
    generator = as_generator(rng)
    white, seed = generator.standard_normal(size), int(generator.integers(2**63))
    mixtures = []
    for k, y in enumerate(columns.T):
        usable = usable_points(y, k, grid, len(names) + basis.shape[1])
        y = grid.spread(y) * usable
        height = float(np.abs(y).max())
        mixtures.append(Mixture(y / height, usable, basis, weighted, white, height))
    shared = Method(compounds, alpha, eta, seed), heights, areas_per_proton
    outcomes = run_all(_quantify_one, shared, mixtures, n_jobs, progress, "Spectra")
    records, evidence = zip(*outcomes, strict=True)
    stacked = {key: np.stack([r[key] for r in records], axis=-1) for key in records[0]}
    present, q = _decide(stacked.pop("selected"), evidence, alpha, fdr, pool)
    if unit is not None:
        amounts = stacked["concentrations"][unit]
        for key in "concentrations", "detection_limits":
            stacked[key] = stacked[key] / np.where(amounts > 0, amounts, np.nan)
    result = Quantification(
        ppm, names, labels, alpha, fdr, relative_to, present, q, offsets, **stacked
    )
    return result[0] if single else result


def _decide(
    selected: Flags,
    evidence: Sequence[Evidence | None],
    alpha: float,
    fdr: float,
    pool: bool,
) -> tuple[Flags, Floats]:
    """Return which of the fit's compounds are present, and their q-values."""
    # Where the model fits, the chance of any false compound bounds their share.
    present, q = selected.copy(), np.where(selected, alpha, 1.0)
    scores = {k: one.scores for k, one in enumerate(evidence) if one is not None}
    for k, own in (pooled(scores) if pool else scores).items():
        q[:, k] = qvalues(own, selected[:, k])
        present[:, k] = q[:, k] <= fdr
    return present, q


def _quantify_one(
    method: Method, heights: Floats, areas: Floats, mixture: Mixture, _stop: object
) -> tuple[dict[str, Any], Evidence | None]:
    """Analyse a spectrum, and express that on the user's axis and as concentrations."""
    analysis = analyse(mixture, method)
    fit, usable, grid = analysis.fit, mixture.usable, method.library.grid
    peaks = (fit.signal + fit.residual)[usable]
    # Broad humps are signal too; only the baseline's floor is the instrument's.
    humps = fit.baseline[usable] - np.quantile(fit.baseline[usable], 0.1)
    area = max(np.sum(peaks + humps), fit.signal[usable].sum()) * grid.step
    used = fit.coef > 0
    total = np.sum((peaks - peaks.mean()) ** 2)
    shifts = np.array([max(moves, key=abs, default=0.0) for moves in analysis.shifts])
    multiplets = Multiplets(
        analysis.library.curves(analysis.shifts)[grid.places],
        np.repeat(np.arange(len(used)), [len(moves) for moves in analysis.shifts]),
        fit.coef * mixture.height,
    )

    def curve(values: Floats) -> Floats:
        return np.where(usable, values * mixture.height, np.nan)[grid.places]

    return {
        "selected": used,
        "concentrations": fit.coef * areas / (area if area > 0 else 1.0),
        "detection_limits": analysis.limits * (areas / area if area > 0 else np.inf),
        "coef": fit.coef * mixture.height / heights,
        "shifts": shifts * used * grid.step,
        "fitted": curve(fit.signal + fit.baseline),
        "baseline": curve(fit.baseline),
        "residuals": curve(fit.residual),
        "unexplained": analysis.misfit[grid.places] > 1,
        "r2": 1 - np.sum(fit.residual[usable] ** 2) / total if total else 0.0,
        "autocorrelation": analysis.autocorrelation,
        "aligned": analysis.aligned,
        "_multiplets": np.array(multiplets),
    }, analysis.evidence
