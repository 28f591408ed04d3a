"""Whole paths on one thread: small ones, a sweep of shapes, QR, bounds and LAR."""

import argparse
from functools import partial

import numpy as np
from scipy.linalg.blas import dsyrk
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks import peers
from benchmarks.measure import best_time, best_times, geometric_mean
from benchmarks.problems import near_copies, synthetic

SMALL = (20, 10), (442, 10), (30, 60), (50, 300), (100, 300), (200, 300)
VARIED = (100, 200), (150, 3000), (500, 500), (3000, 300)

fit = partial(lp.lasso_path, progress=False)


def report(X, y):
    """Print and return our lead over the faster exact peer, down to 1e-4·λmax."""
    lambda_min = float(1e-4 * abs(X.T @ y).max())
    calls = {"lassopath": partial(fit, X, y, lambda_min=lambda_min)}
    knots = len(calls["lassopath"]().lambdas)
    for name, prepare in peers.EXACT.items():
        calls[name] = prepare(X, y, lambda_min, knots)[0]
    times = best_times(calls, seconds=0.1)
    ours, peer = times["lassopath"], min(peers.EXACT, key=times.get)
    (n, p), lead = X.shape, times[peer] / ours
    line = f"  {n} × {p}: {ours * 1e3:.3f} ms, {lead:.2f}× {peer}"
    if n >= p:
        gram = best_time(partial(dsyrk, 1.0, X, trans=1), seconds=0.03)
        line += f"; the Gram matrix takes {gram / ours:.0%}"
    print(line, flush=True)
    return lead


def small(_):
    for shape in SMALL:
        report(*synthetic(*shape))


def sweep(rng):
    """Shapes are log-uniform from 30 × 60 to 500 × 5000, with any correlation."""
    shapes = np.exp(rng.uniform(np.log([30, 60]), np.log([500, 5000]), (24, 2)))
    leads = [
        report(*synthetic(n, p, rng.uniform(0, 0.8), seed=n))
        for n, p in sorted(shapes.astype(int).tolist(), key=np.prod)
    ]
    print(f"  least {min(leads):.2f}×, geometric mean {geometric_mean(leads):.1f}×")


def qr(_):
    for n, p in VARIED:
        X, y = synthetic(n, p)
        calls = {"plain": partial(fit, X, y), "QR": partial(fit, near_copies(X), y)}
        plain, careful = best_times(calls, seconds=0.3).values()
        stage = calls["QR"]().stage
        print(f"  {n} × {p}: {careful / plain:.1f}× a plain path (stage {stage})")


def bounds(rng):
    """A fifth of the columns are positive, and half have bounds that many reach."""
    for n, p in VARIED:
        X, y = synthetic(n, p)
        sizes = abs(fit(X, y).coef(0))
        upper = np.where(rng.random(p) < 0.5, np.median(sizes[sizes > 0]), np.inf)
        lower = np.where(rng.random(p) < 0.2, 0, -upper)
        calls = {
            "plain": partial(fit, X, y),
            "bounds": partial(fit, X, y, lower=lower, upper=upper),
        }
        times = best_times(calls, seconds=0.3)
        plain, bounded = (times[name] / len(calls[name]().lambdas) for name in calls)
        print(f"  {n} × {p}: {bounded / plain:.2f}× the time a knot")


def lar(_):
    for n, p in VARIED:
        X, y = synthetic(n, p)
        lambda_min, leads = float(1e-4 * abs(X.T @ y).max()), []
        for method in "lar", "lasso":
            ours = partial(fit, X, y, lambda_min=lambda_min, method=method)
            peer = peers.scikit_learn(X, y, lambda_min, len(ours().lambdas), method)[0]
            own, other = best_times({"ours": ours, "peer": peer}, 0.3).values()
            leads.append(f"{method} {other / own:.1f}×")
        print(f"  {n} × {p}, against scikit-learn:", ", ".join(leads))


def main():
    parts = {part.__name__: part for part in (small, sweep, qr, bounds, lar)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--seed", type=int, default=0, help="picks the sweep's shapes")
    arguments = parser.parse_args()
    peers.load()
    with threadpool_limits(1):
        for name in arguments.only:
            print(name)
            parts[name](np.random.default_rng(arguments.seed))


if __name__ == "__main__":
    main()
