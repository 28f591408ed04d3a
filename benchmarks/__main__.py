"""Time the path beside its peers on one thread, and judge every answer."""

import argparse
from functools import partial
from importlib.metadata import version

import numpy as np
from scipy.linalg.blas import dsyrk
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks import peers, problems
from benchmarks.measure import (
    best_time,
    best_times,
    blas_kernels,
    gain_from_threads,
    geometric_mean,
    with_peak_memory,
)
from tests import judge

PEER_TOLERANCE = 1e-8  # ours is judged at 1e-12


def right_down_to(X, y, lambdas, coefs):
    """Return the least λ down to which a peer's path is optimal."""
    good, bad = 1, len(lambdas) + 1
    while bad - good > 1:
        trial = bad - 1 if bad > len(lambdas) else (good + bad) // 2
        part = slice(good - 1, trial)
        error = judge.backward_error(X, y, lambdas[part], denoised(coefs[:, part]))
        good, bad = (trial, bad) if error <= PEER_TOLERANCE else (good, trial)
    return lambdas[good - 1]


def denoised(coefs):
    # A peer may leave a rounding error where a coefficient has just reached zero.
    return np.where(abs(coefs) > 1e-13 * abs(coefs).max(axis=0), coefs, 0)


def verdict(X, y, lambdas, coefs, lambda_min):
    """Return a peer's verdict, and the least λ that it gets right."""
    reached = right_down_to(X, y, lambdas, coefs)
    if reached <= lambda_min * 1.05 + 1e-12 * lambdas[0]:
        return "right", lambda_min
    fault = "stops" if reached == lambdas[-1] else "wrong"
    return f"{fault} below {reached / lambdas[0]:.1e}·λmax", reached


def show(name, seconds, ours, megabytes, note):
    figures = f"{seconds * 1e3:11.3f} ms {seconds / ours:7.1f}× {megabytes:7.1f} MB"
    print(f"  {name:13}{figures}  {note}", flush=True)


def run_ours(X, y, lambda_min):
    call = partial(lp.lasso_path, X, y, lambda_min=lambda_min, progress=False)
    path, megabytes = with_peak_memory(call)
    fault = judge.fault(X, y, path.lambdas, path.coefs, lambda_min=lambda_min)
    knots = len(path.lambdas)
    return call, knots, (megabytes, f"{fault or 'right'}, {knots} knots")


def compare(X, y, lambda_min):
    """Print one problem's times, and return our lead over the faster peer."""
    calls, notes = {}, {}
    calls["lassopath"], knots, notes["lassopath"] = run_ours(X, y, lambda_min)
    for name, prepare in peers.EXACT.items():
        calls[name], as_path = prepare(X, y, lambda_min, knots)
        result, megabytes = with_peak_memory(calls[name])
        notes[name] = megabytes, verdict(X, y, *as_path(result), lambda_min)[0]
    if X.shape[0] >= 10 * X.shape[1] > 1000:
        calls["bare dsyrk"] = partial(dsyrk, 1.0, X, trans=1)
        notes["bare dsyrk"] = np.nan, ""
    times = best_times(calls, seconds=2)
    for name, seconds in times.items():
        show(name, seconds, times["lassopath"], *notes[name])
    return min(times[name] for name in peers.EXACT) / times["lassopath"], times, knots


def compare_with_r(X, y, lambda_min, ours, knots):
    if answer := peers.run_r("lars", X, y, knots - 1):
        seconds, megabytes, *path = answer
        show("R lars", seconds, ours, megabytes, verdict(X, y, *path, lambda_min)[0])
    if answer := peers.run_r("glmnet", X, y, 0):
        seconds, megabytes, lambdas, coefs = answer
        ours = best_time(partial(lp.lasso_path, X, y, lambda_min=lambdas[-1]))
        error = max(
            judge.backward_error(X, y, lambdas[[k]], coefs[:, [k]])
            for k in range(0, len(lambdas), 9)
        )
        note = f"{len(lambdas)} points, error {error:.0e}; we take {ours * 1e3:.3f} ms"
        show("glmnet", seconds, ours, megabytes, f"{note} on its range")


def compare_threads(X, y, lambda_min):
    call = partial(lp.lasso_path, X, y, lambda_min=lambda_min, progress=False)
    print(f"  default threads: {gain_from_threads(call):.2f}× one thread")


def common_range(X, y):
    """Return the least λ down to which both peers are right."""
    knots = len(lp.lasso_path(X, y, progress=False).lambdas)
    lowest = 0.0
    for name, prepare in peers.EXACT.items():
        call, as_path = prepare(X, y, 0.0, knots)
        note, reached = verdict(X, y, *as_path(call()), 0.0)
        print(f"  to λ = 0, {name} is {note}".replace("is stops", "stops"))
        lowest = max(lowest, reached)
    return lowest


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "problems", nargs="*", help="shapes such as 200x20000, or names"
    )
    parser.add_argument("--data", help="folder of real data sets")
    parser.add_argument(
        "--no-r", action="store_true", help="leave out the slow R peers"
    )
    arguments = parser.parse_args()
    peers.load()
    packages = "scikit-learn", "spams-bin"
    print(*(f"{name} {version(name)}" for name in packages), *blas_kernels(), sep="\n")
    leads = []
    shapes = [f"{n}x{p}" for n, p in problems.SHAPES]
    for name in arguments.problems or shapes + problems.REAL:
        print(name)
        if name[0].isdigit():
            X, y = problems.synthetic(*map(int, name.split("x")))
            lambda_min = float(1e-4 * abs(X.T @ y).max())
            compare_threads(X, y, lambda_min)
            with threadpool_limits(1):
                lead, times, knots = compare(X, y, lambda_min)
                if not arguments.no_r:
                    compare_with_r(X, y, lambda_min, times["lassopath"], knots)
        elif arguments.data:
            X, y = problems.standardised(*problems.real(arguments.data, name))
            with threadpool_limits(1):
                leads.append(lead := compare(X, y, common_range(X, y))[0])
        else:
            print("  skipped: real data need --data FOLDER")
            continue
        print(f"  {lead:.1f}× the faster exact peer")
    if leads:
        print(f"real data, geometric mean: {geometric_mean(leads):.1f}×")


if __name__ == "__main__":
    main()
