"""Errors of `nmr.quantify` on synthetic mixtures, and its results on urine spectra.

Run ``python -m benchmarks.nmr --data FOLDER``. docs/nmr.md describes the study.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import minimum_filter1d, uniform_filter1d
from scipy.signal import lfilter
from scipy.stats import spearmanr

from lassopath import nmr

COMPOUNDS = 30
SHIFT = 0.009
CASES = {
    "exact": "The exact model",
    "autocorrelated": "AR(1) 0.9 noise, not declared",
    "shifted": "Each compound shifted within ±0.009 ppm",
    "far": "Each shifted by exactly ±0.009 ppm",
    "unaligned": "Shifted within ±0.009 ppm, `max_shift=0`",
    "both": "Shifted within ±0.009 ppm, and AR(1) 0.9 noise",
    "missing": "Three compounds missing from the library",
}
SIDE_CASES = ("far", "unaligned", "both")  # these get a quarter of the runs
METABOLITES = ("HippuricAcid", "Citrate", "TMAO", "Creatinine", "L-Alanine", "Lactate")


def load(folder, name):
    with np.load(Path(folder, "nmr", f"{name}.npz")) as file:
        return dict(file)


def mixture(library, case, seed):
    """Return a spectrum of unit area, and which compounds are in it."""
    rng = np.random.default_rng(seed)
    ppm, pure = library["ppm"], library["library"]
    members = rng.choice(pure.shape[1], COMPOUNDS, replace=False)
    amounts = rng.lognormal(size=COMPOUNDS)
    shifts = rng.uniform(-SHIFT, SHIFT, COMPOUNDS)
    if case == "far":
        shifts = SHIFT * np.sign(shifts)
    columns = pure[:, members]
    if case in ("shifted", "far", "unaligned", "both"):
        # Cubic, so that the shifts are not made the way `quantify` undoes them.
        pairs = zip(columns.T, shifts, strict=True)
        columns = np.array([CubicSpline(ppm + s, x)(ppm) for x, s in pairs]).T
    signal = columns @ (amounts / amounts.sum())
    noise = rng.normal(size=len(ppm))
    if case in ("autocorrelated", "both"):
        noise = lfilter([np.sqrt(1 - 0.9**2)], [1, -0.9], noise)
    return signal + noise * np.sqrt(0.172**2 * np.abs(signal) + 0.15**2), members


def trial(library, case, seed):
    """Return the false positives, the power, and the two verdicts."""
    y, members = mixture(library, case, seed)
    indices = np.arange(library["library"].shape[1])
    known = np.setdiff1d(indices, members[:3] if case == "missing" else [])
    options = {"max_shift": 0} if case == "unaligned" else {}
    result = nmr.quantify(library["ppm"], y, library["library"][:, known], **options)
    true = np.isin(known, members)
    false_positives, power = result.present[~true].sum(), result.present[true].mean()
    return false_positives, power, result.fits, result.guaranteed


def synthetic_study(library, cases, runs, first_seed):
    print(
        "| Case | Runs | With a false positive | False positives per run | Power "
        "| Misfit reported | Guarantee claimed | Claimed, with a false positive |"
    )
    print("|---" * 8 + "|")
    for case in cases:
        count = -(-runs // 4) if case in SIDE_CASES else runs
        seeds = range(first_seed, first_seed + count)
        false, power, fits, claimed = np.array(
            [trial(library, case, s) for s in seeds]
        ).T
        figures = false > 0, false, power, 1 - fits, claimed, claimed * (false > 0)
        cells = " | ".join(f"{figure.mean():.3f}" for figure in figures)
        print(f"| {CASES[case]} | {count} | {cells} |", flush=True)


def quantify_urine(library, urine, **options):
    pure = library["library"], library["names"], library["protons"]
    return nmr.quantify(urine["ppm"], urine["mixtures"], *pure, **options)


def agreement(result, urine, name):
    """Return the rank correlation with ASICS over the spectra."""
    theirs = urine["asics_quant"][list(urine["asics_names"]).index(name)]
    return spearmanr(result.concentrations[result.names.index(name)], theirs)[0]


def citrate_recovered(result, library, urine):
    """Compare citrate's fitted area with the measured area of one of its doublets."""
    y, j = urine["mixtures"].astype(float), result.names.index("Citrate")
    floor = uniform_filter1d(minimum_filter1d(y, 300, axis=0), 300, axis=0)
    doublet = (urine["ppm"] > 2.51) & (urine["ppm"] < 2.58)
    fitted = result.coef[j] * library["library"][doublet, j].sum()
    return np.median(fitted / (y - floor)[doublet].sum(axis=0))


def urine_study(library, urine, **options):
    start = time.perf_counter()
    result = quantify_urine(library, urine, **options)
    seconds = (time.perf_counter() - start) / len(result)
    top = np.array(result.names)[result.concentrations.argmax(axis=0)]
    counts, theirs = result.present.sum(axis=0), (urine["asics_quant"] > 0).sum(axis=0)
    print(f"\n{len(result)} spectra, {options or 'defaults'}: {seconds:.2f} s each")
    print(f"R²: median {np.median(result.r2):.3f}, least {result.r2.min():.3f}")
    print(f"Creatinine most abundant: {np.sum(top == 'Creatinine')}")
    print(f"Compounds: {counts.min()} to {counts.max()}, median {np.median(counts):g}")
    print(f"Compounds by ASICS: {theirs.min()} to {theirs.max()}")
    print(f"Guarantee claimed: {result.guaranteed.sum()}")
    print(f"Median lag-one autocorrelation: {np.median(result.autocorrelation):.2f}")
    print(f"Citrate found / measured: {citrate_recovered(result, library, urine):.2f}")
    for name in METABOLITES:
        found = result.present[result.names.index(name)].sum()
        rank = agreement(result, urine, name) if found else np.nan
        print(f"{name}: found in {found}, rank correlation with ASICS {rank:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="folder of real data sets")
    parser.add_argument("--runs", type=int, default=400, help="mixtures a case")
    parser.add_argument("--first-seed", type=int, default=0)
    parts = [*CASES, "urine", "urine-options"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    if args.data is None or not Path(args.data, "nmr").is_dir():
        print("Skipped: needs the ASICS library and spectra; pass --data FOLDER.")
        return
    library, urine = load(args.data, "asics_library"), load(args.data, "mtbls1_urine")
    if cases := [case for case in CASES if case in args.only]:
        synthetic_study(library, cases, args.runs, args.first_seed)
    if "urine" in args.only:
        urine_study(library, urine)
    if "urine-options" in args.only:
        urine_study(library, urine, max_shift=0)
        urine_study(library, urine, multiplet_shift=0.02)


if __name__ == "__main__":
    main()
