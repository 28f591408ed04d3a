"""Time cross-validation against scikit-learn, on two cores, and leave-one-out.

On wheat, also tune the elastic net against cv.glmnet, with the same folds.

Run ``python -m benchmarks.cross_validation [--data FOLDER]``.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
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
        return lp.cross_validate(X, y, folds, fit_intercept=True, n_jobs=n_jobs)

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
    options = {"fit_intercept": True, "normalize": True}

    def single_paths():
        for _ in y:
            lp.lasso_path(X, y, **options)

    calls = {0: single_paths, 1: lambda: lp.cross_validate(X, y, "loo", **options)}
    paths, loo = best_times(calls, rounds=repeats).values()
    print(
        f"Leave-one-out on riboflavin: {loo:.3f} s, which is {loo / paths:.2f} × n "
        f"single paths ({paths:.3f} s for n = {len(y)})."
    )


def elastic_net(folder):
    X, y = real(folder, "wheat")
    folds = np.random.default_rng(0).permutation(len(y)) % 10
    options = {"fit_intercept": True, "normalize": True, "l2": [0, 0.1, 1, 10]}
    start = time.perf_counter()
    cv = lp.cross_validate(X, y, "loo", groups=folds, **options)
    print(f"Wheat: {time.perf_counter() - start:.1f} s for all four values of l2")
    for l2, each in cv.by_l2.items():
        print(f"l2 = {l2:g}: error {each.error(each.lambda_best):.4f}", flush=True)
    if not (rscript := shutil.which("Rscript")):
        print("cv.glmnet skipped: it needs R.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        file, script = Path(scratch, "problem"), Path(__file__).with_name("cv_glmnet.R")
        np.column_stack([folds + 1, y, X]).T.tofile(file)
        subprocess.run([rscript, script, file, str(len(y))], check=True)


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
            elastic_net(args.data)
        else:
            print("Leave-one-out and the elastic net skipped: they need --data.")


if __name__ == "__main__":
    main()
