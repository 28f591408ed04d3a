"""How often each solver's path is wrong on the hard families."""

import argparse
from collections import Counter

import numpy as np

import lassopath as lp
from benchmarks import peers
from benchmarks.__main__ import verdict
from tests import judge
from tests.families import FAMILIES
from tests.more_families import LARGE, SMALL


def ours(families, seeds):
    stages, wrong, worst = Counter(), [], 0.0
    for name, family in families.items():
        for seed in range(seeds):
            X, y = family(np.random.default_rng(seed))
            path = lp.lasso_path(X, y)
            stages[path.stage] += 1
            worst = max(worst, judge.backward_error(X, y, path.lambdas, path.coefs))
            if fault := judge.fault(X, y, path.lambdas, path.coefs):
                wrong.append((name, seed, fault))
    print(
        f"  {len(wrong)} wrong of {stages.total()}; worst error {worst:.1e}; {stages}"
    )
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
    seeds = parser.parse_args().seeds
    print(f"{len(FAMILIES)} families of ties, dependence and scale")
    ours(FAMILIES, seeds)
    scikit_learn(seeds)
    print(f"{len(SMALL)} raw, smooth and structured families")
    ours(SMALL, seeds)
    print(f"{len(LARGE)} large families")
    ours(LARGE, seeds // 10)


if __name__ == "__main__":
    main()
