"""Time the theory functions: python -m benchmarks.theory [--data FOLDER]."""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import linprog

import lassopath as lp
from benchmarks.measure import best_time, best_times
from benchmarks.problems import real

STANDARD = {"fit_intercept": True, "normalize": True}


def report(what, figures, target, met):
    print(f"{what:42}{figures:58}{target:10}{'met' if met else 'MISSED'}", flush=True)
    return met


def basis_pursuit(n=200, p=2000, nonzeros=20):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, p))
    y = X[:, :nonzeros] @ rng.standard_normal(nonzeros)
    program = {"c": np.ones(2 * p), "A_eq": np.hstack([X, -X]), "b_eq": y}
    calls = {
        "ours": lambda: lp.basis_pursuit(X, y),
        "HiGHS": lambda: linprog(**program),
    }
    ours, theirs = (call() for call in calls.values())
    our_time, their_time = best_times(calls).values()
    apart = abs(ours.coef - (theirs.x[:p] - theirs.x[p:])).max()
    ratio = their_time / our_time
    times = f"{our_time * 1e3:.1f} ms, HiGHS {their_time * 1e3:.0f} ms"
    figures = f"{times}: {ratio:.0f}×; {apart:.0e} apart"
    return report(
        f"basis_pursuit, {n} × {p}", figures, "≥ 20×", ratio >= 20 and apart < 1e-7
    )


def general_position(n, p):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((n, p)), rng.standard_normal(n)
    calls = {"path": lambda: lp.lasso_path(X, y), "ours": lambda: lp.uniqueness(X, y)}
    verdict = lp.uniqueness(X, y)
    path_time, time = best_times(calls).values()
    figures = (
        f"{time * 1e3:.2f} ms, path {path_time * 1e3:.2f} ms: {time / path_time:.2f}×"
    )
    met = verdict.unique and time <= 3 * path_time
    return report(f"uniqueness, Gaussian {n} × {p}", figures, "≤ 3×", met)


def ames(X, y):
    call = partial(lp.uniqueness, X, y, **STANDARD)
    verdict, time = call(), best_time(call)
    figures = f"{time:.2f} s; {len(verdict.names)} columns vary"
    return report("uniqueness, ames_onehot", figures, "≤ 30 s", time <= 30)


def mice(X, y):
    lam = 0.55 * lp.lasso_path(X, y, max_knots=1, **STANDARD).lambdas[0]
    call = partial(lp.solution_set, X, y, lam, **STANDARD)
    found, time = call(), best_time(call)
    figures = f"{time:.2f} s; dimension {found.dimension}"
    return report("solution_set, mice at 0.55·λmax", figures, "≤ 5 s", time <= 5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="folder of real data sets")
    folder = parser.parse_args().data
    shapes = (442, 10), (100, 200), (500, 500), (5000, 300), (200, 20000)
    results = [basis_pursuit(), *(general_position(*shape) for shape in shapes)]
    for name, measure in ("ames_onehot", ames), ("mice", mice):
        if folder is None or not (folder / f"{name}.npz").exists():
            print(f"skipped {name}: it needs {name}.npz in --data FOLDER")
        else:
            results.append(measure(*real(folder, name)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
