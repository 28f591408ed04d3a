"""Time cross-validation against scikit-learn, on two cores, and leave-one-out.

Run ``python -m benchmarks.cross_validation [--data FOLDER]``.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoLarsCV
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

import lassopath as lp

SHAPES = (200, 20_000), (1_000, 1_000), (20_000, 500)


def best_times(calls, repeats):
    """Return each call's least time. They take turns, so that all see the same load."""
    times = np.empty((repeats, len(calls)))
    for repeat, k in np.ndindex(times.shape):
        start = time.perf_counter()
        calls[k]()
        times[repeat, k] = time.perf_counter() - start
    return times.min(axis=0)


def sparse_signal(n, p):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, p))
    return X, X[:, :20] @ rng.standard_normal(20) + rng.standard_normal(n)


def compare(n, p, repeats):
    """Print one row: both libraries follow the same folds' paths down to λ = 0."""
    X, y = sparse_signal(n, p)
    folds, theirs = KFold(10), LassoLarsCV(cv=KFold(10), max_iter=10**6)

    def ours(n_jobs):
        return lp.cross_validate(X, y, folds, fit_intercept=True, n_jobs=n_jobs)

    calls = (lambda: theirs.fit(X, y)), (lambda: ours(1)), (lambda: ours(2))
    other, one, two = best_times(calls, repeats)
    result = ours(1)
    excess = result.error(theirs.alpha_ * n) / result.error(result.lambda_best) - 1
    print(
        f"| {n} × {p} | {other:.2f} s | {one:.2f} s | {other / one:.1f}× "
        f"| {two:.2f} s | {one / two:.2f}× | {excess:.1e} |"
    )


def leave_one_out(file, repeats):
    with np.load(file) as data:
        X, y = data["X"].astype(float), data["y"].astype(float)
    options = {"fit_intercept": True, "normalize": True}

    def single_paths():
        for _ in y:
            lp.lasso_path(X, y, **options)

    calls = single_paths, lambda: lp.cross_validate(X, y, "loo", **options)
    paths, loo = best_times(calls, repeats)
    print(
        f"Leave-one-out on riboflavin: {loo:.3f} s, which is {loo / paths:.2f} × n "
        f"single paths ({paths:.3f} s for n = {len(y)})."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="folder that holds riboflavin.npz")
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
        if args.data and (file := args.data / "riboflavin.npz").exists():
            leave_one_out(file, 3 * args.repeats)
        else:
            print("Leave-one-out skipped: it needs riboflavin.npz in --data FOLDER.")


if __name__ == "__main__":
    main()
