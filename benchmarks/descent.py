"""The exact solution beside coordinate descent at its default tolerance, on one thread.

adelie joins in if it is there: ``pip install --no-deps adelie``.
"""

import argparse
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy import sparse
from sklearn.linear_model import Lasso
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks import peers
from benchmarks.measure import best_times
from benchmarks.problems import synthetic

GRID_SHAPES = (
    (100, 300),
    (200, 20000),
    (800, 900),
    (1000, 5000),
    (4000, 1500),
    (20000, 500),
)
SINGLE_SHAPES = (100, 300), (200, 5000), (1000, 1000), (5000, 500), (50000, 200)


def worst_gap(X, y, lambdas, coefs):
    """Return the largest duality gap on a grid, relative to the objective."""
    coefs = coefs.toarray() if sparse.issparse(coefs) else coefs
    residuals = y[:, None] - X @ coefs
    primal = (residuals**2).sum(axis=0) / 2 + lambdas * abs(coefs).sum(axis=0)
    feasible = residuals * np.minimum(lambdas / abs(X.T @ residuals).max(axis=0), 1)
    dual = y @ feasible - (feasible**2).sum(axis=0) / 2
    return (1 - dual / primal).max()


def whole_path(X, y):
    lambdas = abs(X.T @ y).max() * np.geomspace(1, 0.01, 100)
    solvers = {"scikit-learn": peers.descent}
    if find_spec("adelie"):
        solvers["adelie"] = peers.adelie
    ours = partial(lp.lasso_path, X, y, lambda_min=lambdas[-1], progress=False)
    calls = {name: partial(solve, X, y, lambdas) for name, solve in solvers.items()}
    answers = {}

    def keep(name, call):  # some take too long to be run once more
        answers[name] = call()

    calls = {k: partial(keep, k, v) for k, v in (calls | {"lassopath": ours}).items()}
    times = best_times(calls, seconds=0.05)
    answers["lassopath"] = answers["lassopath"].coef(lambdas)
    gaps = {name: worst_gap(X, y, lambdas, coefs) for name, coefs in answers.items()}
    lead = min(times[name] for name in solvers) / times["lassopath"]
    figures = (f"{k} {t * 1e3:.1f} ms, gap {gaps[k]:.0e}" for k, t in times.items())
    return f"{lead:.1f}×; " + "; ".join(figures)


def one_lambda(X, y):
    leads = []
    for share in 0.3, 0.05:
        lam = share * abs(X.T @ y).max()
        calls = {
            "ours": partial(lp.lasso, X, y, lam, progress=False),
            "Lasso": partial(Lasso(lam / len(y), fit_intercept=False).fit, X, y),
        }
        own, other = best_times(calls, seconds=0.2).values()
        leads.append(f"at {share}·λmax {own * 1e3:.2f} ms, {other / own:.1f}×")
    return "; ".join(leads)


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    with threadpool_limits(1):
        whole_path(*synthetic(20, 10))  # a slow peer runs once, so load each first
        for title, compare, shapes in (
            ("lp.lasso against scikit-learn's Lasso", one_lambda, SINGLE_SHAPES),
            ("the path against 100 λ down to 0.01·λmax", whole_path, GRID_SHAPES),
        ):
            print(title)
            for n, p in shapes:
                print(f"  {n} × {p}: {compare(*synthetic(n, p))}", flush=True)


if __name__ == "__main__":
    main()
