"""Many responses on one design: `lp.lasso` beside SPAMS."""

import argparse
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks import peers
from benchmarks.measure import best_times, gain_from_threads, with_peak_memory
from benchmarks.problems import patches, unit_columns

fit = partial(lp.lasso, progress=False)


def cases(rng):
    """Yield a name, the dictionary, the signals, λ and whether codes are positive."""
    yield "8 × 8 patches, 256 atoms", patches(256, rng), patches(5000, rng), 0.15, False
    X, Y = (unit_columns(rng.normal(size=(100, count))) for count in (200, 5000))
    yield "Gaussian, 100 × 200", X, Y, 0.15, False
    stains = np.asfortranarray([[0.65, 0.07], [0.70, 0.99], [0.29, 0.11]])
    Y = stains @ rng.exponential(0.5, (2, 10**5)) + 0.02 * rng.normal(size=(3, 10**5))
    yield "3 × 2, positive", stains, np.asfortranarray(Y), 0.01, True
    times, rates = np.linspace(0, 1, 32), np.geomspace(0.5, 50, 40)
    decays = unit_columns(np.exp(-np.outer(times, rates)))
    amounts = rng.exponential(size=(40, 200)) * (rng.random((40, 200)) < 0.08)
    Y = decays @ amounts + 0.01 * rng.normal(size=(32, 200))
    yield "40 decays at 32 points, positive", decays, np.asfortranarray(Y), 0.001, True


def objectives(X, Y, lam, codes):
    return ((Y - X @ codes) ** 2).sum(axis=0) / 2 + lam * abs(codes).sum(axis=0)


def compare(name, X, Y, lam, positive):
    ours = partial(fit, X, Y, lam, positive=positive)
    theirs = partial(peers.spams_codes, X, Y, lam, positive)
    with threadpool_limits(1):
        own, other = best_times({"ours": ours, "SPAMS": theirs}).values()
    excess = objectives(X, Y, lam, theirs().toarray())
    excess /= objectives(X, Y, lam, ours().coef)
    m = Y.shape[1]
    print(
        f"{name}: {own / m * 1e6:.2f} µs a signal, SPAMS {other / m * 1e6:.2f}, "
        f"{other / own:.2f}×; default threads gain {gain_from_threads(ours):.2f}×\n"
        f"  SPAMS's objective is over ours by 1e-6 for {np.sum(excess > 1 + 1e-6)} of "
        f"{m}, over twice ours for {np.sum(excess > 2)}, and under ours for "
        f"{np.sum(excess < 1 - 1e-6)}",
        flush=True,
    )


def a_million_patches(rng):
    X, Y = patches(256, rng), np.tile(patches(10**5, rng).T, (10, 1)).T
    model, megabytes = with_peak_memory(partial(fit, X, Y, 0.15))
    nonzeros = model.sparse_coef.nnz
    print(
        f"a million patches: {megabytes:.0f} MB beyond the input, {nonzeros:,} nonzeros"
    )


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    peers.load()
    rng = np.random.default_rng(0)
    for case in cases(rng):
        compare(*case)
    a_million_patches(rng)


if __name__ == "__main__":
    main()
