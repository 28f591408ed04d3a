"""Time the debiased Lasso and stability selection on riboflavin, on one thread.

Run ``python -m benchmarks.inference_speed --data FOLDER``. hidimstat is timed in the
interpreter given to ``--hidimstat``, and stabs if Rscript can load it and glmnet.
"""

import argparse
import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks.error_control import print_heading, print_row
from benchmarks.measure import best_time, with_peak_memory

PAIRS, VARIABLES, GENES = 250, 20, 1000
HIDIMSTAT = f"""
import time, numpy as np
from hidimstat import DesparsifiedLasso
table = np.loadtxt("table.txt")
X, y = table[:, 1 : {GENES} + 1], table[:, 0]
start = time.perf_counter()
DesparsifiedLasso().fit_importance(X, y)
print(time.perf_counter() - start)
"""
STABS = f"""
suppressMessages({{library(stabs); library(glmnet)}})
table <- matrix(scan("table.txt", quiet = TRUE), nrow = 71, byrow = TRUE)
cat(system.time(suppressWarnings(stabsel(
  table[, -1], table[, 1], q = {VARIABLES}, PFER = 1, B = {PAIRS},
  fitfun = glmnet.lasso, assumption = "none", papply = lapply
)))[["elapsed"]])
"""


def elsewhere(command, X, y):
    """Return the seconds that another program prints, or NaN if it cannot run."""
    if not command[0] or not shutil.which(command[0]):
        return float("nan")
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    with TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "table.txt"), np.c_[y, X])
        done = subprocess.run(
            command, cwd=folder, env=one_thread, capture_output=True, text=True
        )
    if done.returncode:
        print(done.stderr)
    return float("nan" if done.returncode else done.stdout.split()[-1])


def loop_over_paths(X):
    """Compute each column's path on the others, and nothing else."""
    unit = np.asfortranarray(X - X.mean(axis=0))
    unit /= np.linalg.norm(unit, axis=0)
    for j in range(X.shape[1]):
        weights = np.ones(X.shape[1])
        weights[j] = np.inf
        lp.lasso_path(unit, unit[:, j], penalty_weights=weights)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="the folder of real data sets")
    parser.add_argument("--hidimstat", metavar="PYTHON", help="a Python that has it")
    parser.add_argument("--only", choices=["loop", "hidimstat", "stabs"])
    args = parser.parse_args()
    data = np.load(Path(args.data, "riboflavin.npz"))
    X, y = data["X"].astype(float), data["y"]
    cases = {
        "loop": (
            lambda: lp.debiased(X, y),
            lambda: best_time(lambda: loop_over_paths(X), rounds=1),
        ),
        "hidimstat": (
            lambda: lp.debiased(X[:, :GENES], y),
            lambda: elsewhere([args.hidimstat, "-c", HIDIMSTAT], X, y),
        ),
        "stabs": (
            lambda: lp.stability_selection(X, y, VARIABLES, n_pairs=PAIRS),
            lambda: elsewhere(["Rscript", "-e", STABS], X, y),
        ),
    }
    lp.debiased(X[:, :100], y)  # so that imports are not counted as memory
    print_heading("Against", "lassopath (s)", "Peak (MB)", "The other (s)", "Ratio")
    with threadpool_limits(1):
        for name in [args.only] if args.only else cases:
            ours, theirs = cases[name]
            peak, own, other = with_peak_memory(ours)[1], best_time(ours), theirs()
            print_row(name, own, f"{peak:.0f}", other, f"{other / own:.1f}")


if __name__ == "__main__":
    main()
