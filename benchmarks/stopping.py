"""Does cross-validation's early stop choose as well as the whole search?

Run ``python -m benchmarks.stopping``. It exits with 1 if the chosen error is over 1%
above the whole search's in more than one problem of a hundred, or over 5% in any.
"""

import argparse
import sys
from time import process_time

import numpy as np

import lassopath as lp
from benchmarks.measure import geometric_mean
from tests.tuning.hard_curves import draw


def search(X, y, **options):
    start = process_time()
    cv = lp.cross_validate(X, y, progress=False, **options)
    return cv.error(cv.lambda_best), process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1000, help="the first seed")
    first, ratios = parser.parse_args().first, []
    for X, y, options in map(draw, range(first, first + 200)):
        whole = search(X, y, lambda_min=0, **options)
        ratios.append(np.divide(search(X, y, **options), whole))
    errors, times = np.transpose(ratios)
    print(f"Within 1%: {np.sum(errors <= 1.01)} of 200; worst {errors.max():.4f}.")
    print(f"Time over the whole search's: {geometric_mean(times):.2f}")
    sys.exit(int(np.mean(errors > 1.01) > 0.01 or errors.max() > 1.05))


if __name__ == "__main__":
    main()
