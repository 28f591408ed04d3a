"""Further hard problems: raw, smooth and structured designs, and large ones.

The large ones have enough columns and knots to go through the delayed updates and
the working set.
"""

from itertools import combinations, product

import numpy as np
from scipy.linalg import hadamard, hilbert


def _size(rng, low, high):
    return int(rng.integers(low, high, endpoint=True))


def _counts(rng, n, bound=3):
    return rng.integers(-bound, bound + 1, n).astype(float)


def _noisy_fit(rng, X, k=5):
    fit = X[:, rng.choice(X.shape[1], k)] @ rng.standard_normal(k)
    return X, fit + 0.3 * fit.std() * rng.standard_normal(len(X))


def hinges(n):
    return np.maximum(np.arange(n)[:, None] - np.arange(n), 0)


def huge_offsets(rng):
    """Raw measurements whose means are up to 1e10 times their spread."""
    n, p = _size(rng, 5, 30), _size(rng, 3, 20)
    X = rng.standard_normal((n, p)) + 10.0 ** rng.uniform(0, 10, p)
    return X, rng.standard_normal(n) + 10.0 ** rng.uniform(0, 6)


def collinear_sizes(rng):
    """Nearly collinear columns of very different sizes: coefficients swell."""
    n, p, rank = _size(rng, 6, 16), _size(rng, 4, 14), _size(rng, 1, 3)
    X = rng.standard_normal((n, rank)) @ rng.standard_normal((rank, p))
    X += 10.0 ** rng.uniform(-10, -3, p) * rng.standard_normal((n, p))
    return X * 10.0 ** rng.uniform(-6, 6, p), rng.standard_normal(n)


def gaussian_kernel(rng):
    """Bumps so smooth that the singular values fall through the rounding level."""
    t, centres = np.linspace(0, 1, _size(rng, 15, 40)), rng.random(_size(rng, 10, 50))
    X = np.exp(-(((t[:, None] - centres) / rng.uniform(0.05, 0.6)) ** 2))
    return X, np.sin(7 * t) + 10.0 ** rng.uniform(-6, -1) * rng.standard_normal(len(t))


def exponentials(rng):
    t = np.linspace(0, 4, _size(rng, 15, 40))
    X = np.exp(-np.outer(t, np.geomspace(0.1, 10, _size(rng, 5, 40))))
    return _noisy_fit(rng, X, 3)


def hilbert_matrix(rng):
    n = _size(rng, 4, 16)
    return hilbert(n), rng.standard_normal(n)


def raw_polynomial(rng):
    """Powers of the calendar year."""
    years = 1950.0 + np.sort(rng.choice(70, _size(rng, 10, 30), replace=False))
    X = np.vander(years, _size(rng, 3, 8), increasing=True)
    return X, np.sin(years / 9) + 0.1 * rng.standard_normal(len(years))


def nearly_polynomial(rng):
    """Raw powers up to 1e18, and a y that a few of them fit to its last digits."""
    X = np.vander(100 * rng.random(100), 10)
    coef = rng.integers(-3, 4, 10) * (rng.random(10) < 0.2)
    return X, X @ coef + rng.normal(size=100)


def graph(rng, nodes=None):
    """The incidence matrix of a graph: every cycle is a dependence."""
    nodes = nodes or _size(rng, 4, 9)
    pairs = np.array(list(combinations(range(nodes), 2)))
    edges = rng.permutation(pairs)[: _size(rng, nodes, 8 * nodes)]
    identity = np.eye(nodes)
    return identity[:, edges[:, 0]] - identity[:, edges[:, 1]], _counts(rng, nodes)


def factorial(rng, levels=None):
    """A full factorial with every level of its main effects and interactions."""
    levels = levels or [_size(rng, 2, 3) for _ in range(3)]
    runs = np.array(list(product(*map(range, levels))))
    mains = [np.eye(k)[runs[:, i]] for i, k in enumerate(levels)]
    pairs = [
        (a[:, :, None] * b[:, None]).reshape(len(runs), -1)
        for a, b in combinations(mains, 2)
    ]
    return np.hstack(mains + pairs), _counts(rng, len(runs))


def intervals(rng, n=None):
    """The indicator of every interval."""
    n = n or _size(rng, 4, 8)
    index = np.arange(n)
    spans = combinations(range(n + 1), 2)
    X = np.column_stack([(a <= index) & (index < b) for a, b in spans])
    return X.astype(float), _counts(rng, n)


def trend_filter(rng):
    index = np.arange(_size(rng, 8, 40))
    X = np.maximum(index[:, None] - index, 0.0) ** _size(rng, 1, 3)
    return X, _counts(rng, len(index))


def _smooth_response(rng, t):
    noise = 10.0 ** rng.uniform(-5, -0.5) * rng.standard_normal(len(t))
    return np.sin(rng.uniform(3, 12) * t) + (t > 0.5) * rng.integers(2) + noise


def shifted_powers(rng):
    """Powers of a variable whose offset is up to 1,000 times its range."""
    t = np.sort(rng.random(_size(rng, 20, 120)))
    offset = 10.0 ** rng.uniform(-1, 3)
    degree = _size(rng, 2, int(13 / np.log10(4 + 8 * offset)) + 1)
    return np.vander(t + offset, degree + 1), _smooth_response(rng, t)


def splines(rng):
    """The truncated power basis, of hinges up to cubics, with knots that may crowd."""
    t, degree = np.sort(rng.random(_size(rng, 30, 120))), _size(rng, 1, 3)
    knots = np.quantile(t, rng.random(_size(rng, 3, len(t) // 3)))
    pieces = np.maximum(t[:, None] - knots, 0) ** degree
    powers = np.vander(t + rng.choice([0, 10, 100]), degree + 1)
    return np.hstack([powers, pieces]), _smooth_response(rng, t)


def large_graph(rng):
    return graph(rng, _size(rng, 60, 120))


def large_factorial(rng):
    return factorial(rng, [_size(rng, 3, 5) for _ in range(3)] + [3])


def large_intervals(rng):
    return intervals(rng, _size(rng, 24, 50))


def large_spikes_and_waves(rng):
    n = 2 ** _size(rng, 6, 8)
    return np.hstack([hadamard(n), _size(rng, 1, 16) * np.eye(n)]), _counts(rng, n)


def large_binary(rng):
    n, p = _size(rng, 20, 80), _size(rng, 300, 1500)
    return (rng.random((n, p)) < rng.uniform(0.03, 0.5)).astype(float), _counts(rng, n)


def large_genotypes(rng):
    n, p = _size(rng, 40, 120), _size(rng, 300, 1200)
    alleles = rng.random((2, n, p)) < 0.3
    for j in range(1, p):
        linked = rng.random((2, n)) < 0.98
        alleles[:, :, j] = np.where(linked, alleles[:, :, j - 1], alleles[:, :, j])
    return _noisy_fit(rng, alleles.sum(axis=0).astype(float))


def large_near_duplicates(rng):
    n, p = _size(rng, 40, 300), _size(rng, 100, 250)
    X = rng.standard_normal((n, p))
    copies = X[:, :60] + 10.0 ** rng.uniform(-13, -5, 60) * rng.standard_normal((n, 60))
    return _noisy_fit(rng, np.hstack([X, copies]))


def large_copies(rng):
    """Hundreds of copies of the leading columns crowd the working set."""
    X, y = _noisy_fit(rng, rng.standard_normal((_size(rng, 20, 60), 80)))
    best = np.argsort(-abs(X.T @ y))[:3]
    return np.hstack([X[:, rng.choice(best, 900)], X]), y


def large_low_rank(rng):
    n, p, rank = _size(rng, 60, 400), _size(rng, 200, 600), _size(rng, 10, 50)
    X = rng.standard_normal((n, rank)) @ rng.standard_normal((rank, p))
    return X, rng.standard_normal(n)


def large_kernel(rng):
    t, centres = (
        np.linspace(0, 1, _size(rng, 40, 100)),
        rng.random(_size(rng, 260, 400)),
    )
    X = np.exp(-(((t[:, None] - centres) / rng.uniform(0.01, 0.2)) ** 2))
    return _noisy_fit(rng, X)


def large_scales(rng):
    n, p = _size(rng, 40, 120), _size(rng, 260, 800)
    X = rng.standard_normal((n, p)) + 10.0 ** rng.uniform(-1, 4, p)
    return X * 10.0 ** rng.uniform(-6, 6, p), rng.standard_normal(n)


def _named(*families):
    return {family.__name__: family for family in families}


SMALL = _named(
    huge_offsets,
    collinear_sizes,
    gaussian_kernel,
    exponentials,
    hilbert_matrix,
    raw_polynomial,
    nearly_polynomial,
    graph,
    factorial,
    intervals,
    trend_filter,
    shifted_powers,
    splines,
)
LARGE = _named(
    large_graph,
    large_factorial,
    large_intervals,
    large_spikes_and_waves,
    large_binary,
    large_genotypes,
    large_near_duplicates,
    large_copies,
    large_low_rank,
    large_kernel,
    large_scales,
)
