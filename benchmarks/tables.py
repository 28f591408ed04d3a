"""Time the command line: --help, and a large CSV beside its reader and its path.

Run as ``python -m benchmarks.tables``. Every figure is the best of several runs.
"""

import argparse
import contextlib
import io
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import lassopath as lp
from lassopath.cli import main as command

ROWS_PER_MEGABYTE = 4880
PEAK_MEMORY = """
import sys
from pathlib import Path
from lassopath.cli import main
main(sys.argv[1:])
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""


def write_sample(file, rows):
    """Write 20 numeric columns, a factor and a target; return the same X and y."""
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(20, rows)).round(6)
    levels = np.array(["east", "north", "west"])
    group = rng.choice(levels, rows)
    y = (numbers[:5].sum(axis=0) + rng.normal(size=rows)).round(6)
    columns = {f"x{j}": column for j, column in enumerate(numbers)}
    pyarrow.csv.write_csv(pa.table(columns | {"group": group, "y": y}), file)
    return np.vstack([numbers, group == levels[:, None]]).T, y


def best(job, repeats):
    return min(timeit.repeat(job, number=1, repeat=repeats))


def fit_quietly(file, *flags):
    with contextlib.redirect_stdout(io.StringIO()):
        if command(["fit", str(file), "--target", "y", *flags]):
            raise SystemExit("lassopath fit failed")


def python(*arguments):
    line = [sys.executable, *map(str, arguments)]
    return subprocess.run(line, check=True, capture_output=True, text=True).stdout


def peak_megabytes(file):
    if sys.platform != "linux":
        return float("nan")
    return (
        int(python("-c", PEAK_MEMORY, "fit", file, "--target", "y").split()[-1]) / 1e3
    )


def measure(file, rows, repeats):
    X, y = write_sample(file, rows)
    reader = best(lambda: pyarrow.csv.read_csv(file), repeats)
    path = best(
        lambda: lp.lasso_path(X, y, fit_intercept=True, normalize=True), repeats
    )
    bic = best(lambda: fit_quietly(file, "--criterion", "bic"), repeats)
    fit = best(lambda: fit_quietly(file), repeats)
    process = best(lambda: python("-m", "lassopath", "fit", file, "--target", "y"), 3)
    print(
        f"{file.stat().st_size / 1e6:6.1f} {rows:10,} {reader:9.3f} {path:7.3f} "
        f"{bic:7.3f} {(bic - path) / reader:20.2f} {fit:7.3f} {process:10.2f} "
        f"{peak_megabytes(file):8.0f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=200)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    seconds = best(lambda: python("-m", "lassopath", "--help"), args.repeats)
    print(f"lassopath --help: {seconds:.3f} s")
    print(
        "reader, path, BIC and fit have their imports done; process starts a new Python"
    )
    print(
        "    MB       rows  reader s  path s   BIC s  (BIC - path)/reader   fit s"
        "  process s  peak MB"
    )
    with tempfile.TemporaryDirectory() as folder:
        for share in 0.001, 0.1, 1:
            rows = round(share * args.megabytes * ROWS_PER_MEGABYTE)
            measure(Path(folder, "sample.csv"), rows, args.repeats)


if __name__ == "__main__":
    main()
