"""Problems whose cross-validation curves tempt a search to stop too soon."""

import numpy as np

from tests.inference.designs import autoregressive


def plain(rng, X):
    k = rng.integers(3, 60)
    return X, X[:, :k] @ rng.normal(size=k), {"normalize": True}


def dense(rng, X):
    """Every column matters a little, so the curve is flat."""
    return X, X @ rng.normal(size=X.shape[1]), {"normalize": True}


def contrast(rng, X):
    """The difference of two nearly equal columns enters late: a second minimum."""
    gap, size = 10 ** rng.uniform(-2, -0.7), rng.uniform(0.3, 2)
    X[:, 1] = X[:, 0] + gap * rng.normal(size=len(X))
    return X, size / gap * (X[:, 1] - X[:, 0]) + X[:, 9], {"normalize": True}


def units(rng, X):
    """Irrelevant columns in large units enter before some relevant ones."""
    signal = X[:, :8] @ rng.normal(size=8)
    large = rng.random(X.shape[1]) < rng.uniform(0.1, 0.7)
    large[:8] = np.arange(8) < 3
    return X * np.where(large, 10 ** rng.uniform(0.5, 3), 1), signal, {}


def spread_units(rng, X):
    signal = X[:, :20] @ rng.normal(size=20)
    return X * 10 ** rng.normal(size=X.shape[1]), signal, {}


def counts(rng, X):
    """Rare words, whose rows have high leverage."""
    X = rng.poisson(20 / (10 + np.arange(X.shape[1])) * rng.uniform(0.2, 1), X.shape)
    return X, X[:, :150:5] @ rng.normal(size=30), {"normalize": True}


KINDS = plain, dense, contrast, units, spread_units, counts


def draw(seed):
    """Return X, y and options. Every other round of the kinds has a ridge."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    n, p = (10 ** rng.uniform([2, 2.5], [3, 2.9])).astype(int)
    X, signal, options = kind(rng, autoregressive(n, p, rng.uniform(0, 0.9), rng))
    noise = rng.normal(size=n) if rng.random() < 0.7 else rng.standard_t(3, n)
    y = signal + signal.std() * 10 ** rng.uniform(-1, 0.4) * noise
    if seed // len(KINDS) % 2:
        options["l2"] = 10 ** rng.uniform(-3, 1) * (1 if options else n)
    return X, y, options
