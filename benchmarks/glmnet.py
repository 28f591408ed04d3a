"""Time `cross_validate` against cv.glmnet on real data, each at its own defaults.

Run ``python -m benchmarks.glmnet --data FOLDER``; it needs R with glmnet. Both use the
same ten folds, an intercept, scaled columns and one thread. l2 = 1 meets alpha = 0.1.
"""

import argparse
import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks.measure import best_time, geometric_mean
from benchmarks.problems import real

CASES = [
    ("riboflavin", 0),
    ("riboflavin", 1),
    ("leukemia", 1),
    ("wheat", 0),
    ("congress109", 0),
    ("we8there", 0),
    ("ames_onehot", 0),
    ("cps2012", 0),
    ("mice", 0),
]


def cv_glmnet(X, y, folds, alpha):
    """Return its best time, and its least error."""
    entries = sparse.coo_array(X)
    head = [*X.shape, sparse.issparse(X), alpha]
    parts = head, folds + 1, y, entries.row + 1, entries.col + 1, entries.data
    with tempfile.TemporaryDirectory() as scratch:
        np.concatenate(parts, dtype=float).tofile(file := Path(scratch, "problem"))
        command = "Rscript", Path(__file__).with_name("cv_glmnet.R"), file
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        return map(float, subprocess.check_output(command, env=one_thread).split())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="folder of real data sets")
    folder, leads = parser.parse_args().data, []
    print("| Data | Knots | lassopath | cv.glmnet | Lead | Error over glmnet's |")
    for name, l2 in CASES:
        X, y = real(folder, name)
        folds = np.random.default_rng(0).permutation(len(y)) % 10
        options = {"groups": folds, "normalize": True, "l2": l2, "progress": False}
        ours = partial(lp.cross_validate, X, y, "loo", **options)
        with threadpool_limits(1):
            own, cv = best_time(ours, 0.5), ours()
        other, error = cv_glmnet(X, y, folds, 0.1 if l2 else 1)
        leads.append(other / own)
        error = cv.error(cv.lambda_best) / error
        print(
            f"| {name}{', l2 = 1' * l2} | {len(cv.path.lambdas):,} | {own:.3f} s "
            f"| {other:.2f} s | {leads[-1]:.1f}× | {error:.3f} |",
            flush=True,
        )
    print(f"Geometric mean: {geometric_mean(leads):.1f}×")


if __name__ == "__main__":
    main()
