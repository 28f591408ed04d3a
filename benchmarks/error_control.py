"""Thresholds, error rates, power and speed of `active_set_rule`.

Run ``python -m benchmarks.error_control``. docs/error-control.md describes the study.
"""

import argparse

import numpy as np

import lassopath as lp
from benchmarks.measure import best_time
from tests.inference.block_designs import BLOCKS, Block

BATCH = 10_000
COMPARED = ("bonferroni", "maxt", "lasso")


def selections(rule, X, coef, runs, step_down=False):
    """Return which variables are selected for `runs` draws of unit white noise."""
    rng, found = np.random.default_rng(1), []
    for start in range(0, runs, BATCH):
        noise = rng.standard_normal((len(X), min(BATCH, runs - start)))
        found.append(rule.select(noise + (X @ coef)[:, None], step_down).selected)
    return np.hstack(found)


def print_row(*cells):
    text = (f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(text)} |", flush=True)


def print_heading(*cells):
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def thresholds_and_power(runs):
    print_heading(
        *("C", "Optimised / exact", "Worst threshold", "maxT / exact", "Error rate"),
        *("Power: Bonferroni", "maxT", "Optimised"),
    )
    for block in BLOCKS:
        X = block.design()
        rules = [lp.active_set_rule(X, 1.0, method=method) for method in COMPARED]
        best, exact = rules[-1], block.exact_thresholds()
        coef = 3.0 * (np.arange(len(X)) % 10 == 0)
        print_row(
            block,
            np.exp(np.log(best.thresholds / exact).mean()),
            np.abs(best.thresholds - exact).max(),
            rules[1].thresholds.mean() / block.maxt,
            selections(best, X, 0 * coef, runs).any(axis=0).mean(),
            *(selections(rule, X, coef, runs)[coef > 0].mean() for rule in rules),
        )


def error_rates(runs):
    """Make half of the variables relevant, so that step-down has work to do."""
    block = Block(100, 100, 0.9)
    print_heading(
        *("Variance", "Alternative", "None relevant", "Half relevant"),
        *("Half, step-down", "Joint detection"),
    )
    for df in None, 20:
        for alternative in "two-sided", "greater":
            X = block.design(df or 0)
            rule = lp.active_set_rule(X, None if df else 1.0, alternative=alternative)
            half = np.arange(X.shape[1]) % 2 == 0
            barely = rule.detection_thresholds(0.05)
            print_row(
                f"estimated, {df} df" if df else "known",
                alternative,
                selections(rule, X, 0.0 * half, runs).any(axis=0).mean(),
                selections(rule, X, 8.0 * half, runs)[~half].any(axis=0).mean(),
                selections(rule, X, 8.0 * half, runs, True)[~half].any(axis=0).mean(),
                selections(rule, X, barely, runs).all(axis=0).mean(),
            )


def seconds(function, *arguments, **options):
    return best_time(lambda: function(*arguments, **options))


def timings():
    print_heading(
        "p", "Factorising (s)", "The rule beyond that (s)", "1,000 responses (s)"
    )
    for size in 100, 500:
        X = Block(size, size, 0.9).design()
        factorising = seconds(lp.active_set_rule, X, 1.0, method="bonferroni")
        whole = seconds(lp.active_set_rule, X, 1.0)
        responses = np.random.default_rng(0).normal(size=(len(X), 1000))
        selecting = seconds(lp.active_set_rule(X, 1.0).select, responses)
        print_row(len(X), factorising, whole - factorising, selecting)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40_000, help="responses a figure")
    parser.add_argument("--timings-only", action="store_true")
    args = parser.parse_args()
    if not args.timings_only:
        thresholds_and_power(args.runs)
        error_rates(args.runs)
    timings()


if __name__ == "__main__":
    main()
