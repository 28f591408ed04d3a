"""The three methods for wide designs, when columns are correlated or many matter.

Run ``python -m benchmarks.inference [--data FOLDER]``. The noise is Gaussian;
`benchmarks.robustness` has the other kinds. It exits with 1 if a row, marked !, has too
many errors or too little power.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from scipy import stats

import lassopath as lp
from benchmarks.error_control import MOST_FALSE, print_heading, print_verdict
from benchmarks.robustness import LEAST_COVERED, PAIRS
from tests.inference.designs import NOISES, autoregressive, debiaser, responses

# By design and number of relevant columns. The harder rows only report their power.
LEAST_POWER = {("AR(1) 0.5", 3): 0.8, ("AR(1) 0.9", 3): 0.2}
MOST = {"False selections": 1, "Any false discovery": MOST_FALSE}


def designs(folder):
    """Yield each design's name, and its columns at a standard deviation of 1."""
    found = {f"AR(1) {rho}": autoregressive(100, 500, rho) for rho in (0.5, 0.9)}
    for name in ("riboflavin", "gasoline") if folder else ():
        found[name] = np.load(Path(folder, f"{name}.npz"))["X"].astype(float)
    for name, X in found.items():
        yield name, (X - X.mean(axis=0)) / X.std(axis=0)


def stability(X, args):
    def run(y, coef):
        found = lp.stability_selection(X, y, n_pairs=args.pairs)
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
        finite = np.isfinite(found.upper)
        return {
            "Identifiable": [found.identifiable.mean()],
            "Covered: relevant": covered[finite & relevant],
            "Covered: others": [covered[finite & ~relevant].mean()],
            "Any false discovery": [discovered[~relevant].any()],
            "Power": discovered[relevant],
            "Length": [np.median(found.upper - found.lower)],
        }

    return run


def selective(X, args):
    def run(y, coef):
        found = lp.selective_inference(X, y)
        chosen = X[:, found.features]
        target = np.linalg.lstsq(chosen, X @ coef)[0]
        df = len(y) - 1 - len(target)
        sigma = np.linalg.norm(y - y.mean() - chosen @ found.estimates) / df**0.5
        errors = sigma * np.linalg.norm(np.linalg.pinv(chosen), axis=1)
        margin = stats.t.isf(0.025, df) * errors
        discovered = np.isin(np.flatnonzero(coef), found.features[found.pvalues < 0.05])
        return {
            "Selected": [len(target)],
            "Covered": (found.lower <= target) & (target <= found.upper),
            "By ordinary intervals": abs(found.estimates - target) <= margin,
            "Power": discovered,
            "Length": found.upper - found.lower,
        }

    return run


def summarise(heading, runs):
    values = np.concatenate([each[heading] for each in runs])
    average = np.median if heading == "Length" else np.mean
    return float(average(values)) if len(values) else np.nan


def meets_targets(figures, least_power):
    covered = (value for key, value in figures.items() if key.startswith("Covered"))
    return not (
        any(figures.get(key, 0) > most for key, most in MOST.items())
        or any(value < LEAST_COVERED for value in covered)
        or figures["Power"] < least_power
    )


def study(method, args):
    headed = False
    for name, X in designs(args.data):
        if args.design and name not in args.design:
            continue
        run = method(X, args)
        for relevant in args.relevant:
            cases = responses(X, relevant, NOISES["Gaussian"], args.runs)
            runs = [run(y, coef) for y, coef in cases]
            if not headed:
                print_heading(method.__name__, "Relevant", *runs[0], "Missed")
                headed = True
            figures = {key: summarise(key, runs) for key in runs[0]}
            met = meets_targets(figures, LEAST_POWER.get((name, relevant), 0))
            cells = (f"{value:.3f}".replace("nan", "") for value in figures.values())
            yield print_verdict(met, name, relevant, *cells)


def near_copies(args):
    """Test an irrelevant column that is nearly a relevant one, in a wide design."""
    print_heading("Correlation", "Identifiable", "Then p < 0.05", "Power", "Missed")
    for rho in 0.9, 0.98, 0.99, 0.995, 0.9999:
        rng, runs = np.random.default_rng(0), []
        for _ in range(args.runs):
            X = rng.normal(size=(200, 400))
            X[:, 1] = rho * X[:, 0] + np.sqrt(1 - rho**2) * X[:, 1]
            y = 3 * X[:, 0] + X[:, 2] + rng.normal(size=200)
            found = lp.debiased(X, y, columns=[1, 2])
            runs.append([found.identifiable[0], *(found.pvalues < 0.05)])
        known, false, power = np.mean(runs, axis=0)
        false /= known or 1
        met = false <= 1 - LEAST_COVERED and power > 0.8
        yield print_verdict(met, str(rho), known, false, power)


def main():
    methods = {method.__name__: method for method in (stability, debiased, selective)}
    tables = [*methods, "near-copies"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="the folder of real data sets")
    parser.add_argument("--runs", type=int, default=200, help="responses a row")
    parser.add_argument("--table", nargs="+", choices=tables, default=tables)
    parser.add_argument("--design", nargs="+", help="only the designs of these names")
    parser.add_argument("--relevant", nargs="+", type=int, default=[0, 3, 10])
    parser.add_argument("--pairs", type=int, default=PAIRS, help="pairs of halves")
    args, met = parser.parse_args(), []
    for name in args.table:
        met += study(methods[name], args) if name in methods else near_copies(args)
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
