"""Every public call at a usual size and at ten times it, to see how cost grows."""

import argparse
import io
import tempfile
from functools import partial
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import sparse
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks.measure import best_time, with_peak_memory
from benchmarks.problems import near_copies, synthetic
from lassopath import estimators

fit = partial(lp.lasso_path, progress=False)


def with_ties(X, y):
    return partial(fit, (X > 0).astype(np.int8), np.sign(y))


def drawn(plot):
    figure = Figure()
    plot(ax=figure.subplots())
    figure.savefig(io.BytesIO())


def saved_and_loaded(path):
    with tempfile.TemporaryDirectory() as folder:
        path.save(Path(folder, "path.npz"))
        return lp.load(Path(folder, "path.npz"))


def calls(X, y):
    path = fit(X, y)
    lam = path.lambdas[len(path.lambdas) // 3]
    coef, grid = path.coef(lam), np.linspace(0, path.lambdas[0], 100)
    fresh = partial(lp.LassoPath, **path.__getstate__())  # nothing cached
    thinned = sparse.csr_array(X * (abs(X) > 2 * X.std()))
    every = {
        "lasso_path": partial(fit, X, y),
        "  C order": partial(fit, np.ascontiguousarray(X), y),
        "  float32": partial(fit, X.astype(np.float32), y),
        "  frame": partial(fit, pd.DataFrame(X), y),
        "  sparse": partial(fit, thinned, y, fit_intercept=True),
        "  correlation 0.99": partial(fit, *synthetic(*X.shape, correlation=0.99)),
        "  many ties": with_ties(X, y),
        "  QR": partial(fit, near_copies(X), y),
        "  positive": partial(fit, X, y, positive=True),
        "  l2, 200 active": partial(fit, X, y, l2=0.1, max_active=200),
        "  10 active": partial(fit, X, y, max_active=10),
        "  to λmax/10": partial(fit, X, y, lambda_min=path.lambdas[0] / 10),
        "coef": partial(path.coef, lam),
        "coef, 100 λ": partial(path.coef, grid),
        "predict, 100 λ": partial(path.predict, X, grid),
        "lambda_at": lambda: fresh().lambda_at(n_active=path.df.max()),
        "table": lambda: str(fresh().table()),
        "save and load": partial(saved_and_loaded, path),
        "check_optimality": partial(lp.check_optimality, X, y, coef, lam),
        "solution_set": partial(lp.solution_set, X, y, lam),
        "uniqueness": partial(lp.uniqueness, X, y),
        "basis_pursuit": partial(lp.basis_pursuit, X, X @ coef),
        "is_identifiable": partial(lp.is_identifiable, X, coef),
        "project_null_polytope": partial(lp.project_null_polytope, X, y, lam),
        "cross_validate": partial(lp.cross_validate, X, y),
        "information_criterion": lambda: lp.information_criterion(fresh(), "bic"),
        "refit": partial(lp.refit, X, y, lam),
        "LassoLars": partial(estimators.LassoLars(lam / len(y)).fit, X, y),
        "LassoLarsCV": partial(estimators.LassoLarsCV().fit, X, y),
        "LassoLarsIC": partial(estimators.LassoLarsIC(noise_variance=1).fit, X, y),
        "lars_path": partial(estimators.lars_path, X, y, method="lasso"),
        "plot": partial(drawn, path.plot),
        "plot.correlations": partial(drawn, partial(lp.plot.correlations, path, X, y)),
        "explore": partial(path.explore, X, y),
    }
    if len(X) > X.shape[1]:
        every["lasso_path_gram"] = partial(lp.lasso_path_gram, X.T @ X, X.T @ y)
        every["active_set_rule"] = lambda: lp.active_set_rule(X).select(y)
    return every


def measure(call):
    seconds = best_time(call, seconds=0.2, rounds=2)
    return seconds, with_peak_memory(call)[1]


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    matplotlib.use("Agg")
    with threadpool_limits(1):
        for shapes in ((3000, 300), (30000, 300)), ((150, 3000), (150, 30000)):
            print(*shapes, sep=" then ")
            small, large = (calls(*synthetic(*shape, seed=1)) for shape in shapes)
            for name in small:
                (t, memory), (t10, memory10) = (
                    measure(small[name]),
                    measure(large[name]),
                )
                print(
                    f"  {name:22}{t * 1e3:9.2f} ms {t10 * 1e3:9.2f} ms {t10 / t:5.1f}×"
                    f"{memory:7.1f} MB {memory10:7.1f} MB",
                    flush=True,
                )
        loop = [synthetic(30, 12, seed=seed) for seed in range(10_000)]
        seconds = best_time(lambda: [fit(*data) for data in loop])
        print(f"10,000 paths of 30 × 12: {seconds:.2f} s")


if __name__ == "__main__":
    main()
