"""How often each solver's path is wrong on the hard families."""

import argparse
from itertools import product
from unittest.mock import patch

import numpy as np

import lassopath as lp
from benchmarks import peers
from benchmarks.__main__ import verdict
from lassopath._core import trace
from tests import judge
from tests.engine import checks
from tests.families import FAMILIES
from tests.more_families import LARGE, SMALL

KINDS = {
    "plain": lambda rng, X, y: {},
    "bounds": checks.random_bounds,
    "lar": lambda rng, X, y: {"method": "lar"},
}
STAGES = "tableau", "rebuilt", "QR", "refined"


def ours(families, seeds, kind):
    began, wrong, worst = np.zeros(len(STAGES), dtype=int), [], 0.0

    def counted(*arguments):
        *_, visits = result = trace(*arguments)
        began[:] += visits
        return result

    for name, seed in product(families, range(seeds)):
        rng = np.random.default_rng(seed)
        X, y = families[name](rng)
        try:
            with patch("lassopath.engine.follow.trace", counted):
                path = lp.lasso_path(X, y, **KINDS[kind](rng, X, y))
        except lp.CertificationError:
            wrong.append((name, seed, "refused"))
            continue
        fault = checks.fault(path, X, y)
        if kind == "plain":
            worst = max(worst, judge.backward_error(X, y, path.lambdas, path.coefs))
            fault = fault or checks.least_squares_fault(path, X, y)
        if fault:
            wrong.append((name, seed, fault))
    error = f"; worst error {worst:.1e}" if kind == "plain" else ""
    print(f"  {kind}: {len(wrong)} wrong of {len(families) * seeds}{error}")
    print("    stages begun:", *map("{} {};".format, STAGES, began), flush=True)
    for case in wrong:
        print("   ", *case)


def scikit_learn(seeds):
    wrong = crashed = 0
    for family in FAMILIES.values():
        for seed in range(seeds):
            X, y = family(np.random.default_rng(seed))
            call, as_path = peers.scikit_learn(X, y, 0.0, 500)
            try:
                lambdas, coefs = as_path(call())
            except Exception:  # LAPACK's wrappers raise classes of their own
                crashed += 1
                continue
            with np.errstate(all="ignore"):
                wrong += verdict(X, y, lambdas, coefs, 1e-6 * lambdas[0])[0] != "right"
    total = seeds * len(FAMILIES)
    print(f"  scikit-learn: {wrong} wrong and {crashed} crashed, of {total}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=500)
    parser.add_argument("--kinds", nargs="*", choices=KINDS, default=list(KINDS))
    arguments = parser.parse_args()
    seeds = arguments.seeds
    for families, count, title in (
        (FAMILIES, seeds, "families of ties, dependence and scale"),
        (SMALL, seeds, "raw, smooth and structured families"),
        (LARGE, seeds // 10, "large families"),
    ):
        print(len(families), title)
        for kind in arguments.kinds:
            ours(families, count, kind)
        if families is FAMILIES and "plain" in arguments.kinds:
            scikit_learn(seeds)


if __name__ == "__main__":
    main()
