"""Draw a path of 50,000 columns and 800 knots, and make its interactive page.

Run as ``python -m benchmarks.plots``. Each time is the least of three runs, and
includes writing the file.
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
from matplotlib.figure import Figure

import lassopath as lp
from lassopath.text import align

ROWS, COLUMNS, KNOTS = 1000, 50_000, 800


def simulate():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((ROWS, COLUMNS))
    return X, X[:, :100] @ rng.standard_normal(100) + 3 * rng.standard_normal(ROWS)


def draw(path, file):
    figure = Figure(layout="constrained")
    path.plot(figure.add_subplot())
    figure.savefig(file)


def main():
    X, y = simulate()
    names = [f"gene_{j}" for j in range(COLUMNS)]
    path = lp.lasso_path(
        X, y, fit_intercept=True, normalize=True, max_knots=KNOTS, feature_names=names
    )
    print(path)
    jobs = {f"path.{kind}": partial(draw, path) for kind in ("png", "pdf", "svg")}
    jobs["path.html"] = lambda file: path.explore(X, y).save(file)
    rows = [("file", "seconds", "first run", "MB")]
    with TemporaryDirectory() as folder:
        for name, job in jobs.items():
            file = Path(folder, name)
            times = repeat(partial(job, file), number=1, repeat=3)
            figures = min(times), times[0], file.stat().st_size / 1e6
            rows.append((name, *(f"{figure:.2f}" for figure in figures)))
    print(align(rows, "lrrr"))


if __name__ == "__main__":
    main()
