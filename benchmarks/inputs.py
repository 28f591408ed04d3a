"""What each option and kind of input costs, and how soon Ctrl-C takes effect."""

import argparse
import signal
import tempfile
import threading
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks import peers, problems
from benchmarks.measure import best_time, best_times, with_peak_memory

fit = partial(lp.lasso_path, progress=False)


def options():
    print("time per knot against the plain call, after taking off one pass over X")
    rng = np.random.default_rng(0)
    for n, p in (200, 20000), (1000, 1000), (20000, 500):
        X, y = problems.synthetic(n, p)
        cases = {
            "plain": (X, {}),
            "intercept": (X, {"fit_intercept": True}),
            "normalize": (X, {"normalize": True}),
            "penalty_weights": (X, {"penalty_weights": rng.uniform(0.9, 1.1, p)}),
            "sample_weight": (X, {"sample_weight": rng.uniform(0.5, 2, n)}),
            "C order": (np.ascontiguousarray(X), {}),
            "C order, intercept": (np.ascontiguousarray(X), {"fit_intercept": True}),
            "float32": (X.astype(np.float32), {}),
        }
        calls = {name: partial(fit, A, y, **kw) for name, (A, kw) in cases.items()}
        times, one_pass = best_times(calls), best_time(X.sum)
        knots = {name: len(call().lambdas) for name, call in calls.items()}
        plain = times.pop("plain") / knots["plain"]
        ratios = (
            f"{k} {(t - one_pass) / knots[k] / plain:.2f}" for k, t in times.items()
        )
        print(f"  {n} × {p}:", ", ".join(ratios))


def report(name, call):
    _, megabytes = with_peak_memory(call)
    seconds = best_time(call, rounds=1)
    print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB resident", flush=True)
    return seconds


def sparse_data(folder):
    rng = np.random.default_rng(0)
    X = sparse.random_array(
        (10**4, 10**6), density=1e-3, format="csc", random_state=rng
    )
    y = X[:, :100] @ rng.standard_normal(100) + 0.1 * rng.standard_normal(10**4)
    name = "10,000 × 1,000,000 sparse, to 500 active"
    report(name, partial(fit, X, y, fit_intercept=True, max_active=500))
    if folder is None:
        print("imdb5000 skipped: real data need --data FOLDER")
        return
    X, y = problems.real(folder, "imdb5000")
    call = partial(fit, X, y, fit_intercept=True, max_active=1000)
    ours, path = report("imdb5000, to 1,000 active", call), call()
    dense = X.toarray(order="F") - X.mean(axis=0)
    peer, _ = peers.scikit_learn(
        dense, y - y.mean(), path.lambdas[-1], len(path.lambdas)
    )
    seconds = best_time(peer, rounds=1)
    print(f"  scikit-learn on the dense copy: {seconds:.1f} s, {seconds / ours:.0f}×")


def on_disk(n=5_000_000, p=100):
    import dask.array as da

    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        X = np.lib.format.open_memmap(Path(folder, "X.npy"), "w+", float, (n, p))
        for top in range(0, n, 10**5):
            X[top : top + 10**5] = rng.random((10**5, p))
        y = X @ rng.standard_normal(p) + rng.standard_normal(n)
        lazy = da.from_delayed  # `from_array` would copy the whole file
        blocks = [
            lazy(_delayed_rows(X, top, 10**5), (10**5, p), float)
            for top in range(0, n, 10**5)
        ]
        paths = []
        for name, data in ("mapped", X), ("Dask", da.vstack(blocks)):
            tracemalloc.start()
            start = time.perf_counter()
            paths.append(fit(data, y, fit_intercept=True))
            seconds, peak = (
                time.perf_counter() - start,
                tracemalloc.get_traced_memory()[1],
            )
            tracemalloc.stop()
            print(f"{n:,} × {p} {name}: {seconds:.1f} s, {peak / 1e6:.0f} MB allocated")
        print(f"  the paths differ by {abs(paths[0].coefs - paths[1].coefs).max():.0e}")


def _delayed_rows(X, top, height):
    import dask

    return dask.delayed(np.asarray, pure=False)(X[top : top + height])


def interrupts():
    cases = {
        "5000 × 4000": problems.synthetic(5000, 4000),
        "2000 × 30000": problems.synthetic(2000, 30000),
    }
    for name, (X, y) in cases.items():
        delays = []
        for after in 0.05, 0.3, 0.7, 1.1, 1.5:
            timer = threading.Timer(after, signal.raise_signal, [signal.SIGINT])
            start = time.perf_counter()
            timer.start()
            try:
                fit(X, y)
                timer.cancel()
            except KeyboardInterrupt:
                delays.append(time.perf_counter() - start - after)
        print(f"Ctrl-C at {name}: at most {max(delays):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="folder of real data sets")
    folder = parser.parse_args().data
    with threadpool_limits(1):
        options()
        sparse_data(folder)
        interrupts()
        on_disk()


if __name__ == "__main__":
    main()
