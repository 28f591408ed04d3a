"""Error rates, coverage and power of the three methods for wide designs.

Run ``python -m benchmarks.inference [--data FOLDER]``. docs/inference.md describes the
study, and `benchmarks.inference_speed` has the timings.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from scipy import stats

import lassopath as lp
from benchmarks.error_control import print_heading, print_row
from tests.inference.designs import (
    NOISES,
    autoregressive,
    debiaser,
    rare_words,
    responses,
)


def designs(folder):
    """Yield each design's name, and its columns at a standard deviation of 1."""
    found = {f"AR(1) {rho}": autoregressive(100, 500, rho) for rho in (0.5, 0.9)}
    found["rare words"] = rare_words(100, 200)
    for name in ("riboflavin", "gasoline") if folder else ():
        found[name] = np.load(Path(folder, f"{name}.npz"))["X"].astype(float)
    for name, X in found.items():
        yield name, (X - X.mean(axis=0)) / X.std(axis=0)


def stability(X, args):
    options = {"n_pairs": args.pairs} if args.pairs else {}

    def run(y, coef):
        found = lp.stability_selection(X, y, **options)
        return {
            "False selections": [found.selected[coef == 0].sum()],
            "Power": found.selected[coef != 0],
        }

    return run


def debiased(X, args):
    debias = debiaser(X)

    def run(y, coef):
        found, relevant = debias(y), coef != 0
        covered = (found.lower <= coef) & (coef <= found.upper)
        discovered = found.adjusted_pvalues < 0.05
        return {
            "Covered: relevant": covered[relevant],
            "Irrelevant": [covered[~relevant].mean()],
            "Any false discovery": [discovered[~relevant].any()],
            "Power": discovered[relevant],
            "Length": [np.median(found.upper - found.lower)],
        }

    return run


def selective(X, args):
    def run(y, coef):
        found = lp.selective_inference(X, y, level=0.9)
        chosen = X[:, found.features]
        target = np.linalg.lstsq(chosen, X @ coef)[0]
        df = len(y) - 1 - len(target)
        sigma = np.linalg.norm(y - y.mean() - chosen @ found.estimates) / df**0.5
        margin = stats.t.isf(0.05, df) * found.standard_errors * sigma / found.sigma
        discovered = np.isin(np.flatnonzero(coef), found.features[found.pvalues < 0.1])
        return {
            "Selected": [len(target)],
            "Covered": (found.lower <= target) & (target <= found.upper),
            "By ordinary intervals": abs(found.estimates - target) <= margin,
            "Power": discovered,
            "Length": found.upper - found.lower,
        }

    return run


def summarise(heading, values):
    if not len(values := np.concatenate(values)):
        return ""
    return f"{np.median(values):.2f}" if heading == "Length" else f"{values.mean():.3f}"


def study(method, args):
    headed = False
    for name, X in designs(args.data):
        if args.design and name not in args.design:
            continue
        run = method(X, args)
        for relevant, noise in product(args.relevant, args.noise):
            cases = responses(X, relevant, NOISES[noise], args.runs)
            runs = [run(y, coef) for y, coef in cases]
            if not headed:
                print_heading("Design", "Relevant", "Noise", *runs[0])
                headed = True
            cells = (summarise(key, [each[key] for each in runs]) for key in runs[0])
            print_row(name, relevant, noise, *cells)


def main():
    methods = {method.__name__: method for method in (stability, debiased, selective)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="the folder of real data sets")
    parser.add_argument("--runs", type=int, default=1000, help="responses a row")
    parser.add_argument("--method", nargs="+", choices=methods, default=methods)
    parser.add_argument("--design", nargs="+", help="only the designs of these names")
    parser.add_argument("--relevant", nargs="+", type=int, default=[0, 3, 10])
    parser.add_argument(
        "--noise", nargs="+", choices=NOISES, default=["Gaussian", "t5"]
    )
    parser.add_argument("--pairs", type=int, help="fewer halves, for a shorter run")
    args = parser.parse_args()
    for name in args.method:
        study(methods[name], args)


if __name__ == "__main__":
    main()
