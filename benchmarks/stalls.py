"""Does any raw polynomial problem take far longer than the others?

Run ``python -m benchmarks.stalls``. The columns' norms span eighteen powers of ten, and
y is nearly a polynomial, so much of each path lies among the rounding errors. It exits
with 1 if a call takes 100 times the median.
"""

import argparse
import sys
from functools import partial
from timeit import repeat

import numpy as np

import lassopath as lp
from tests.more_families import nearly_polynomial

CALLS = {
    "lasso_path": lambda X, y: lp.lasso_path(X, y, fit_intercept=True),
    "lasso_path, no intercept": lp.lasso_path,
    "lasso": lambda X, y: lp.lasso(X, y, 1.0, fit_intercept=True),
    "lasso, y twice": lambda X, y: lp.lasso(X, np.c_[y, y], 1.0, fit_intercept=True),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=3000)
    count = parser.parse_args().problems
    problems = [nearly_polynomial(np.random.default_rng(seed)) for seed in range(count)]
    ratios = []
    for name, call in CALLS.items():
        times = [min(repeat(partial(call, *p), number=1, repeat=3)) for p in problems]
        median, slowest = np.median(times), int(np.argmax(times))
        ratios.append(times[slowest] / median)
        print(f"{name}: median {1e6 * median:.0f} µs; seed {slowest} takes", end=" ")
        print(f"{ratios[-1]:.0f} times that")
    sys.exit(int(max(ratios) >= 100))


if __name__ == "__main__":
    main()
