"""The fused lasso and trend filtering: accuracy, long signals, and cvxpy.

Run ``python -m benchmarks.generalized [accuracy] [long] [cvxpy]``. Times are processor
seconds, on one thread. cvxpy is in the `bench` extra.
"""

import argparse
import time
from functools import partial

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks.measure import with_peak_memory
from tests.generalized.judge import grid, signal, worst_error


def timed(call, rounds=1):
    """Return a call's result and its least time."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        result = call()
        times.append(time.process_time() - start)
    return result, min(times)


def steps(n):
    rng = np.random.default_rng(0)
    return rng.normal(0, 2, 20).repeat(n // 20) + rng.standard_normal(n)


def accuracy():
    for order in range(4):
        for noise, even in (0.3, True), (1e-3, False):
            x, y = signal(1000, noise, even)
            path, seconds = timed(partial(lp.trend_filter, y, order, x))
            error = worst_error(path, x, y, order, 100)
            print(
                f"order {order}, noise {noise}, {'even' if even else 'uneven'}: "
                f"{len(path.lambdas):,} knots, {seconds:.2f} s, error {error:.0e}"
            )


def long():
    for y, order, most in (
        (steps(10_000), 0, 100),
        (steps(100_000), 0, 100),
        (signal(10_000)[1], 1, 30),
    ):
        call = partial(lp.trend_filter, y, order, max_active=most)
        (path, seconds), megabytes = with_peak_memory(partial(timed, call))
        print(f"n = {len(y):,}: {seconds:.2f} s, {megabytes:.0f} MB, {path}")


def cvxpy():
    import cvxpy as cp

    def solve_each(y, D, lambdas, solver):
        for lam in lambdas:
            b = cp.Variable(len(y))
            loss = cp.sum_squares(y - b) / 2 + lam * cp.norm1(D @ b)
            cp.Problem(cp.Minimize(loss)).solve(solver)

    noise = np.random.default_rng(0).standard_normal((16, 16))
    image = np.pad(np.full((8, 8), 3.0), 4) + noise
    for y, D in (steps(1000), grid(1, 1000)), (image, grid(16, 16)):
        path, seconds = timed(partial(lp.fused_lasso, y), 5)
        print(f"shape {y.shape}: whole path {seconds:.3f} s")
        lambdas = path.lambdas[0] * np.geomspace(0.9, 0.001, 10)
        for solver in None, "CLARABEL":
            call = partial(solve_each, y.ravel(), sparse.csr_array(D), lambdas, solver)
            print(f"  ten solves, {solver or 'default'}: {timed(call, 3)[1]:.3f} s")


def main():
    parts = {part.__name__: part for part in (accuracy, long, cvxpy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts)
    with threadpool_limits(1):
        for name in parser.parse_args().parts:
            parts[name]()


if __name__ == "__main__":
    main()
