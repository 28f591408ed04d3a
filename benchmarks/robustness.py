"""Do the defaults keep their error rates under awkward noise, and still find a signal?

Run ``python -m benchmarks.robustness``. Two ordinary columns are relevant in every run,
so a method that selects nothing fails. It exits with 1 if a cell, marked !, is missed.
"""

import argparse
import sys

import numpy as np

import lassopath as lp
from benchmarks.error_control import MOST_FALSE, print_heading, print_row
from tests.inference.designs import (
    NOISES,
    autoregressive,
    debiaser,
    rare_levels,
    rare_words,
    shared_noise,
)

LEAST_COVERED, LEAST_POWER, LEAST_OF_TEXTBOOK = 0.91, 0.5, 0.8
KINDS = "Gaussian", "unequal", "lognormal", "t3", "binary", "grouped"
GROUP = 4  # rows
PAIRS = 25  # a tenth of the default, to keep the run short
# Columns, the relevant coefficients' size, and the multiple of the runs that they get.
PRICED = (8, 0.3, 5), (200, 0.4, 1), (200, 0.55, 1), (200, 0.9, 1)


def with_treatment(X):
    """Make the last column mark every tenth group of rows, which can be noisier."""
    return np.c_[X, np.arange(len(X)) // GROUP % 10 == 0]


def designs():
    """Yield each name and X. The first two columns are Gaussian."""
    yield "tall", with_treatment(autoregressive(200, 7, 0.5))
    levels = rare_levels(200, [1, 2, 3, 6, 10, 20] * 2)
    yield "tall, rare levels", with_treatment(levels[:, ::-1])
    yield "wide", with_treatment(autoregressive(100, 199, 0.5))
    words = np.c_[autoregressive(100, 2, 0), rare_words(100, 200)]
    yield "wide, rare words", with_treatment(words)


def draw_noise(kind, X, rng):
    if kind == "grouped":
        return shared_noise(rng, np.arange(len(X)) // GROUP, 0.5, 1)[:, 0]
    if kind == "unequal":
        deviations = 1 + 2 * X[:, -1]
        return rng.normal(size=len(X)) * deviations / np.mean(deviations**2) ** 0.5
    return NOISES[kind](rng, len(X))


# Each returns a function of y and the true coefficients. That gives the discoveries,
# and whether each interval covers.
def rule(X, **options):
    select = lp.active_set_rule(X, **options).select
    return lambda y, coef: (select(y).selected, [])


def debiased(X, **options):
    wide = len(X) < X.shape[1]
    debias = debiaser(X, **options) if wide else lambda y: lp.debiased(X, y, **options)

    def run(y, coef):
        found = debias(y)
        covered = (found.lower <= coef) & (coef <= found.upper)
        return found.adjusted_pvalues < 0.05, covered[np.isfinite(found.upper)]

    return run


def selective(X, **options):
    def run(y, coef):
        found = lp.selective_inference(X, y, **options)
        chosen = np.c_[X[:, found.features], np.ones(len(X))]
        target = np.linalg.lstsq(chosen, X @ coef)[0][:-1]
        discovered = np.zeros(len(coef), dtype=bool)
        discovered[found.features] = found.pvalues * len(target) < 0.05
        covered = (found.lower <= target) & (target <= found.upper)
        return discovered, covered[np.isfinite(found.upper)]

    return run


def measure(run, X, kind, size, runs):
    """Return the chance of any false discovery, the coverage and the power."""
    rng, coef = np.random.default_rng(1), size * (np.arange(X.shape[1]) < 2)
    found = [run(X @ coef + draw_noise(kind, X, rng), coef) for _ in range(runs)]
    discovered = np.array([each[0] for each in found])
    covered = np.concatenate([each[1] for each in found])
    coverage = covered.mean() if len(covered) else np.nan
    return discovered[:, 2:].any(axis=1).mean(), coverage, discovered[:, :2].mean()


def awkward_noise(methods, runs):
    print_heading("False, covered, power", "Design", *KINDS)
    for method in methods:
        for name, X in designs():
            if method is rule and len(X) < X.shape[1]:
                continue
            cells = []
            for kind in KINDS:
                groups = np.arange(len(X)) // GROUP if kind == "grouped" else None
                figures = measure(method(X, groups=groups), X, kind, 1.0, runs)
                false, covered, power = figures
                missed = false > MOST_FALSE or covered < LEAST_COVERED
                missed = missed or power < LEAST_POWER
                text = f"{false:.3f}, {covered:.3f}, {power:.2f}".replace(" nan,", "")
                cells.append(text + " !" * bool(missed))
            print_row(method.__name__, name, *cells)
            yield from cells


def price_of_robustness(methods, runs):
    print_heading("Gaussian power", "X", "Size", "Default", "Textbook", "Ratio")
    for method in methods:
        for p, size, times in PRICED[: 1 if method is rule else None]:
            X = autoregressive(100, p, 0)
            robust, equal = (
                measure(method(X, errors=errors), X, "Gaussian", size, times * runs)[2]
                for errors in ("robust", "equal")
            )
            missed = not robust >= LEAST_OF_TEXTBOOK * equal > 0
            ratio = f"{robust / equal:.2f}" + " !" * missed
            print_row(method.__name__, f"100 × {p}", f"{size}", robust, equal, ratio)
            yield ratio


def stability(runs):
    """Judge the mean number of false selections, whose bound is 1."""
    print_heading("Stability: false, power", *KINDS)
    for name, X in designs():
        cells = []
        for kind in KINDS:
            rng, signal = np.random.default_rng(1), X[:, :2].sum(axis=1)
            groups = np.arange(len(X)) // GROUP if kind == "grouped" else None
            ys = (signal + draw_noise(kind, X, rng) for _ in range(runs))
            found = (
                lp.stability_selection(X, y, n_pairs=PAIRS, groups=groups) for y in ys
            )
            shares = np.mean([each.selected for each in found], axis=0)
            false, power = shares[2:].sum(), shares[:2].mean()
            missed = bool(false > 1 or power < LEAST_POWER)
            cells.append(f"{false:.2f}, {power:.2f}" + " !" * missed)
        print_row(name, *cells)
        yield from cells


def main():
    methods = {method.__name__: method for method in (rule, debiased, selective)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="responses a cell")
    parser.add_argument("--method", nargs="+", choices=methods, default=methods)
    tables = "noise", "price", "stability"
    parser.add_argument("--table", nargs="+", choices=tables, default=tables)
    args = parser.parse_args()
    chosen = [methods[name] for name in args.method]
    studies = {
        "noise": awkward_noise(chosen, args.runs),
        "price": price_of_robustness(chosen, args.runs),
        "stability": stability(max(args.runs // 20, 1)),
    }
    cells = [cell for table in args.table for cell in studies[table]]
    sys.exit(any("!" in cell for cell in cells))


if __name__ == "__main__":
    main()
