"""Thresholds, error rates, power and speed of `active_set_rule`.

Run ``python -m benchmarks.error_control``. docs/error-control.md describes the study.
"""

import argparse

import numpy as np

import lassopath as lp
from benchmarks.measure import best_time
from tests.inference.block_designs import BLOCKS, Block, plain_rule
from tests.inference.designs import NOISES, rare_levels, replicated, shared_noise

BATCH = 10_000
RARE = (
    (100, [50], 1),
    (60, [2, 2, 2, 5], 1),
    (60, [2], 20),
    (100, [1], 5),
    (100, [1], 10),
    (100, [2], 10),
    (200, [1, 2, 3, 5, 10, 20], 2),
    (1000, [1, 2, 3, 10], 10),
)
REPLICATED = (200, 3, 2), (30, 5, 2), (20, 3, 10), (12, 8, 3)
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
        rules = [plain_rule(X, 1.0, method=method) for method in COMPARED]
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
            rule = plain_rule(X, None if df else 1.0, alternative=alternative)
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


def odd_noise(runs=4000):
    """Compare the rule with its Gaussian thresholds, on designs with rare levels."""
    kinds = "lognormal", "t3", "Gaussian"
    print_heading("Rows", "Levels' sizes", *kinds, "Power")
    for n, sizes, copies in RARE:
        X, rng = rare_levels(n, sizes * copies), np.random.default_rng(1)
        noises = [NOISES[kind](rng, (n, runs)) for kind in kinds]
        levels = ", ".join(map(str, sizes)) + f", {copies} times" * (copies > 1)
        print_row(n, levels, *rates(lp.active_set_rule(X), X, noises, rng))


def replicates(runs=4000):
    """Do the same for rows that are measured several times, and share some noise."""
    shares = 0, 0.25, 0.5, 1
    print_heading("Samples", "Columns", "Copies", *shares, "Power")
    for sizes in REPLICATED:
        (X, units), rng = replicated(*sizes), np.random.default_rng(1)
        noises = [shared_noise(rng, units, share, runs) for share in shares]
        print_row(*sizes, *rates(lp.active_set_rule(X), X, noises, rng))


def rates(rule, X, noises, rng):
    """Return the error rate under each noise, and then the power."""
    cells = [with_and_without(rule, y).any(axis=1).mean(axis=1) for y in noises]
    # At its threshold, a coefficient has the most power to lose.
    y = rng.normal(size=noises[0].shape) + (X @ rule.thresholds)[:, None]
    cells.append(with_and_without(rule, y).mean(axis=(1, 2)))
    return [f"{now:.3f} ({plain:.3f})" for now, plain in cells]


def with_and_without(rule, y):
    """Return the selections, and those that Gaussian thresholds would make."""
    found = rule.select(y)
    gaussian = abs(found.estimates) > np.outer(rule.thresholds, found.sigma)
    return np.array([found.selected, gaussian])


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
    print_heading("n", "p", "1,000 Gaussian responses (s)", "1,000 lognormal (s)")
    for n, copies in (200, 2), (3000, 15):
        X, rng = rare_levels(n, [1, 2, 3, 10] * copies), np.random.default_rng(0)
        select = lp.active_set_rule(X).select
        draws = (NOISES[kind](rng, (n, 1000)) for kind in ("Gaussian", "lognormal"))
        print_row(*X.shape, *(seconds(select, y) for y in draws))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40_000, help="responses a figure")
    parser.add_argument("--timings-only", action="store_true")
    args = parser.parse_args()
    if not args.timings_only:
        thresholds_and_power(args.runs)
        error_rates(args.runs)
        odd_noise()
        replicates()
    timings()


if __name__ == "__main__":
    main()
