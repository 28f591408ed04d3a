"""Thresholds, error rates, power and speed of `active_set_rule`.

Run ``python -m benchmarks.error_control``. The noise is Gaussian;
`benchmarks.robustness` has the other kinds. It exits with 1 if a row, marked !, has too
many errors or too little power.
"""

import argparse
import sys

import numpy as np

from benchmarks.measure import best_time
from tests.inference.block_designs import BLOCKS, Block, plain_rule
from tests.inference.designs import autoregressive

BATCH = 10_000
MOST_FALSE = 0.065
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


def print_verdict(met, *cells):
    """Print a row, with a mark unless it met its targets, and return `met`."""
    print_row(*cells, "" if met else "!")
    return bool(met)


def print_heading(*cells):
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def thresholds_and_power(runs):
    print_heading(
        *("C", "Optimised / exact", "Worst threshold", "maxT / exact", "Error rate"),
        *("Power: Bonferroni", "maxT", "Optimised", "Missed"),
    )
    for block in BLOCKS:
        X = block.design()
        rules = [plain_rule(X, 1.0, method=method) for method in COMPARED]
        best, exact = rules[-1], block.exact_thresholds()
        coef = 3.0 * (np.arange(len(X)) % 10 == 0)
        false = selections(best, X, 0 * coef, runs).any(axis=0).mean()
        powers = [selections(rule, X, coef, runs)[coef > 0].mean() for rule in rules]
        yield print_verdict(
            false <= MOST_FALSE and powers[-1] >= powers[0] > 0,
            block,
            np.exp(np.log(best.thresholds / exact).mean()),
            np.abs(best.thresholds - exact).max(),
            rules[1].thresholds.mean() / block.maxt,
            false,
            *powers,
        )


def error_rates(runs):
    """Make half of the variables relevant, so that step-down has work to do."""
    block = Block(100, 100, 0.9)
    print_heading(
        *("Variance", "Alternative", "None relevant", "Half relevant"),
        *("Half, step-down", "Joint detection", "Missed"),
    )
    # Rotating the rows keeps the correlations, and spreads the leverage evenly.
    rotation = np.linalg.qr(autoregressive(400, 200, 0))[0]
    cases = (
        ("known", block.design(), {"noise_cov": 1.0}),
        ("equal, 20 df", block.design(20), {"errors": "equal"}),
        ("robust, 400 rows", rotation @ block.design(), {}),
    )
    for name, X, options in cases:
        for alternative in "two-sided", "greater":
            rule = plain_rule(X, alternative=alternative, **options)
            half = np.arange(X.shape[1]) % 2 == 0
            false = (
                selections(rule, X, 0.0 * half, runs).any(axis=0).mean(),
                selections(rule, X, 8.0 * half, runs)[~half].any(axis=0).mean(),
                selections(rule, X, 8.0 * half, runs, True)[~half].any(axis=0).mean(),
            )
            barely = rule.detection_thresholds(0.05)
            detected = selections(rule, X, barely, runs).all(axis=0).mean()
            met = max(false) <= MOST_FALSE and detected >= 0.95
            yield print_verdict(met, name, alternative, *false, detected)


def seconds(function, *arguments, **options):
    return best_time(lambda: function(*arguments, **options))


def timings():
    print_heading(
        "p", "Factorising (s)", "The rule beyond that (s)", "1,000 responses (s)"
    )
    for size in 100, 500:
        X = Block(size, size, 0.9).design()
        factorising = seconds(plain_rule, X, 1.0, method="bonferroni")
        whole = seconds(plain_rule, X, 1.0)
        responses = np.random.default_rng(0).normal(size=(len(X), 1000))
        selecting = seconds(plain_rule(X, 1.0).select, responses)
        print_row(len(X), factorising, whole - factorising, selecting)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000, help="responses a figure")
    parser.add_argument("--timings-only", action="store_true", help="time the rule")
    args = parser.parse_args()
    if args.timings_only:
        timings()
    else:
        met = [*thresholds_and_power(args.runs), *error_rates(args.runs)]
        sys.exit(not all(met))


if __name__ == "__main__":
    main()
