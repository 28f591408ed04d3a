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
# The share of the runs that a case gets, if it is slow.
SHARES = {"missing": 0.4, "shifted": 0.2, "far": 0.1, "unaligned": 0.1, "both": 0.1}
FIELDS = {"library_mhz": 600, "spectrum_mhz": 700}
CLUSTER_GAP = 60  # points
SPIKES = "Spermidine", "dAMP", "NAD", "Valerate"
SPIKE_HEIGHTS = 0.0, 0.015, 0.05, 0.15  # of creatinine's
# Nucleotides, which urine does not hold in amounts that NMR can see.
FOREIGN = [
    "dAMP",
    "ADP",
    "AMP",
    "ATP",
    "CDP",
    "CMP",
    "CTP",
    "GDP",
    "GMP",
    "GTP",
    "IMP",
    "NAD",
    "NADP",
    "UDP",
    "UDPG",
    "UMP",
    "UTP",
]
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
        count = max(round(runs * SHARES.get(case, 1)), 1)
        seeds = range(first_seed, first_seed + count)
        false, power, fits, claimed = np.array(
            [trial(library, case, s) for s in seeds]
        ).T
        figures = false > 0, false, power, 1 - fits, claimed, claimed * (false > 0)
        cells = " | ".join(f"{figure.mean():.3f}" for figure in figures)
        print(f"| {CASES[case]} | {count} | {cells} |", flush=True)


def quantify_urine(library, urine, **options):
    pure = library["library"], library["names"], library["protons"]
    return nmr.quantify(urine["ppm"], urine["mixtures"], *pure, **FIELDS, **options)


def held_out(urine):
    """Keep the second, fourth and so on. The method was tuned on the others."""
    return {
        **urine,
        **{key: urine[key][:, 1::2] for key in ("mixtures", "asics_quant")},
    }


def clusters(pure):
    """Cut a pure spectrum at its empty stretches, which is not how `quantify` does."""
    points = np.flatnonzero(pure)
    return np.split(points, np.flatnonzero(np.diff(points) > CLUSTER_GAP) + 1)


def with_decoys(library, rng):
    """Add a copy of each compound, with each cluster moved by 0.06 to 0.25 ppm."""
    pure, step = library["library"], np.diff(library["ppm"]).mean()
    decoys = np.zeros_like(pure)
    for j, column in enumerate(pure.T):
        for points in clusters(column):
            move = round(rng.choice([-1, 1]) * rng.uniform(0.06, 0.25) / step)
            decoys[(points + move) % len(column), j] += column[points]
    names = [*library["names"], *(f"decoy of {name}" for name in library["names"])]
    protons = np.tile(library["protons"], 2)
    return {"library": np.c_[pure, decoys], "names": names, "protons": protons}


def spike(ppm, pure, rng):
    """Return a compound at the urine's field, shifted and broadened, of height 1."""
    y, shift = np.zeros(len(ppm)), rng.uniform(-0.01, 0.01)
    for points in clusters(pure):
        own = np.where(np.isin(np.arange(len(ppm)), points), pure, 0.0)
        centre = np.average(ppm, weights=own)
        scale = 6 / 7 if np.ptp(ppm[points]) < 0.1 else 1.0
        y += np.interp(ppm, centre + (ppm - centre) * scale + shift, own)
    half_width = rng.uniform(0.01, 1) / 700 / 2 / np.diff(ppm).mean()
    y = np.convolve(y, np.diff(np.arctan(np.arange(-200.5, 201) / half_width)), "same")
    return y / y.max()


def decoy_study(library, urine):
    doubled, p = with_decoys(library, np.random.default_rng(1)), len(library["names"])
    urine = {**urine, "mixtures": urine["mixtures"][:, ::2]}  # this study is slow
    for pool in False, True:
        result = quantify_urine(doubled, urine, pool=pool)
        listings = {"present": result.present, "in the fit": result.concentrations > 0}
        for label, listed in listings.items():
            real, share = listed[:p].sum(axis=0), listed[p:].mean()
            false = share * (p - real).sum() / (1 - share) / real.sum()
            print(
                f"pool={pool}, {label}: {real.mean():.1f} compounds, {share:.2%} of "
                f"decoys, false share {false:.1%}",
                flush=True,
            )


def spike_study(library, urine):
    """Give each spectrum three of the four spikes, each at one of the heights."""
    rng, ppm = np.random.default_rng(2), urine["ppm"]
    spectra = urine["mixtures"].astype(float)
    creatinine = spectra[(ppm > 3.03) & (ppm < 3.07)].max(axis=0)
    rows = [list(library["names"]).index(name) for name in SPIKES]
    heights = np.array([np.roll(SPIKE_HEIGHTS, k) for k in range(len(creatinine))]).T
    for (i, k), height in np.ndenumerate(heights):
        pure = library["library"][:, rows[i]]
        spectra[:, k] += height * creatinine[k] * spike(ppm, pure, rng)
    for pool in False, True:
        result = quantify_urine(library, {**urine, "mixtures": spectra}, pool=pool)
        for height in SPIKE_HEIGHTS:
            found = result.present[rows][heights == height]
            print(f"pool={pool}, spikes at {height:.1%}: {found.sum()} of {found.size}")


def half_known(library, count, seed):
    """Mix real compounds, withhold half, and return q-values and who is truly in."""
    ppm, pure = library["ppm"], library["library"].astype(float)
    rng, unit = np.random.default_rng(seed), pure / pure.sum(axis=0)
    mixed = rng.permutation(pure.shape[1])[:count]
    y = sum(
        rng.lognormal() * np.interp(ppm - rng.uniform(-0.005, 0.005), ppm, unit[:, j])
        for j in mixed
    )
    y = y / (y.sum() * np.diff(ppm).mean()) + 0.01 * rng.normal(size=len(y))
    known = np.setdiff1d(range(pure.shape[1]), mixed[count // 2 :])
    return nmr.quantify(ppm, y, pure[:, known]).qvalues, np.isin(known, mixed)


def withheld_study(library, _urine):
    for count in 50, 60:
        runs = [half_known(library, count, 100 * count + k) for k in range(15)]
        q, true = map(np.concatenate, zip(*runs, strict=True))
        for level in 0.05, 0.1, 0.2:
            listed = true[q <= level]
            print(
                f"{count} compounds, q ≤ {level}: {(~listed).sum()} of {len(listed)} "
                f"false; {listed.sum() / true.sum():.0%} of the known ones found",
                flush=True,
            )


def seed_study(library, urine):
    some = {**urine, "mixtures": urine["mixtures"][:, :8]}
    lists = [quantify_urine(library, some, pool=False, rng=k).present for k in range(3)]
    every, some = np.all(lists, axis=0).sum(axis=0), np.any(lists, axis=0).sum(axis=0)
    print(f"Three seeds agree on {every.tolist()} of {some.tolist()}", flush=True)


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


def urine_study(library, urine):
    foreign = np.isin(library["names"], FOREIGN)
    for pool in False, True:
        result = quantify_urine(library, urine, pool=pool)
        counts = result.present.sum(axis=0)
        print(
            f"pool={pool}: {counts.mean():.1f} present ({counts.min()} to "
            f"{counts.max()}), {result.tentative.sum(axis=0).mean():.1f} tentative; "
            f"foreign compounds present: {result.present[foreign].mean():.2%}"
        )
    print(f"R²: median {np.median(result.r2):.3f}, least {result.r2.min():.3f}")
    print(f"Guarantee claimed: {result.guaranteed.sum()}")
    print(f"Citrate found / measured: {citrate_recovered(result, library, urine):.2f}")
    for name in METABOLITES:
        found = result.present[result.names.index(name)].sum()
        rank = agreement(result, urine, name)
        print(f"{name}: present in {found}, rank correlation with ASICS {rank:.3f}")


def time_study(library, urine):
    start = time.process_time()
    quantify_urine(library, {**urine, "mixtures": urine["mixtures"][:, :4]})
    print(f"{(time.process_time() - start) / 4:.2f} s a spectrum")


STUDIES = {
    "withheld": withheld_study,
    "seeds": seed_study,
    "decoys": decoy_study,
    "spikes": spike_study,
    "urine": urine_study,
    "time": time_study,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="folder of real data sets")
    parser.add_argument("--runs", type=int, default=100, help="mixtures a case")
    parser.add_argument("--first-seed", type=int, default=0)
    parts = [*CASES, *STUDIES]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    if args.data is None or not Path(args.data, "nmr").is_dir():
        print("Skipped: needs the ASICS library and spectra; pass --data FOLDER.")
        return
    library, urine = load(args.data, "asics_library"), load(args.data, "mtbls1_urine")
    if cases := [case for case in CASES if case in args.only]:
        synthetic_study(library, cases, args.runs, args.first_seed)
    for name, study in STUDIES.items():
        if name in args.only:
            study(library, held_out(urine))


if __name__ == "__main__":
    main()
