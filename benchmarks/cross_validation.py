"""Time cross-validation against scikit-learn, on two cores, and leave-one-out.

Run ``python -m benchmarks.cross_validation [--data FOLDER]``.
"""

import argparse
import warnings
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoLarsCV
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks.measure import best_times
from benchmarks.problems import real, synthetic

SHAPES = (200, 20_000), (1_000, 1_000), (20_000, 500)


def compare(n, p, repeats):
    """Print one row: both libraries follow the same folds' paths down to λ = 0."""
    X, y = synthetic(n, p)
    folds, theirs = KFold(10), LassoLarsCV(cv=KFold(10), max_iter=10**6)

    def ours(n_jobs):
        return lp.cross_validate(X, y, folds, lambda_min=0, n_jobs=n_jobs)

    calls = {0: lambda: theirs.fit(X, y), 1: lambda: ours(1), 2: lambda: ours(2)}
    other, one, two = best_times(calls, rounds=repeats).values()
    result = ours(1)
    excess = result.error(theirs.alpha_ * n) / result.error(result.lambda_best) - 1
    print(
        f"| {n} × {p} | {other:.2f} s | {one:.2f} s | {other / one:.1f}× "
        f"| {two:.2f} s | {one / two:.2f}× | {excess:.1e} |"
    )


def leave_one_out(folder, repeats):
    X, y = real(folder, "riboflavin")
    options = {"fit_intercept": True, "normalize": True, "lambda_min": 0}

    def single_paths():
        for _ in y:
            lp.lasso_path(X, y, **options)

    calls = {0: single_paths, 1: lambda: lp.cross_validate(X, y, "loo", **options)}
    paths, loo = best_times(calls, rounds=repeats).values()
    print(
        f"Leave-one-out on riboflavin: {loo:.3f} s, which is {loo / paths:.2f} × n "
        f"single paths ({paths:.3f} s for n = {len(y)})."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="folder of real data sets")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(
        "| 10 folds | scikit-learn | lassopath | speed-up | two cores | gain "
        "| excess error at scikit-learn's alpha |"
    )
    print("|---" * 7 + "|")
    with threadpool_limits(1):
        for n, p in SHAPES:
            compare(n, p, args.repeats)
        if args.data:
            leave_one_out(args.data, 3 * args.repeats)
        else:
            print("Leave-one-out skipped: it needs --data.")


if __name__ == "__main__":
    main()
