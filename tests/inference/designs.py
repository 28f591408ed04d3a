"""Designs and noise that the tests and the benchmarks share."""

from importlib import import_module
from unittest.mock import patch

import numpy as np
from scipy.signal import lfilter

import lassopath as lp
from lassopath.inference.nodewise import nodewise
from lassopath.theory.scaled import ScaledProblem

# Each has mean 0 and variance 1.
NOISES = {
    "Gaussian": lambda rng, size: rng.normal(size=size),
    "t5": lambda rng, size: rng.standard_t(5, size) * 0.6**0.5,
    "t3": lambda rng, size: rng.standard_t(3, size) / 3**0.5,
    "lognormal": lambda rng, size: (
        (rng.lognormal(size=size) - np.e**0.5) / (np.e**2 - np.e) ** 0.5
    ),
    "binary": lambda rng, size: ((rng.random(size) < 0.1) - 0.1) / 0.3,
}


def rare_levels(n, sizes):
    """Return the indicators of levels of these sizes, then two Gaussian columns."""
    level = np.repeat(np.arange(len(sizes) + 1), [*sizes, n - sum(sizes)])
    others = np.random.default_rng(0).normal(size=(n, 2))
    return np.c_[np.eye(len(sizes) + 1)[level, :-1], others]


def replicated(samples, p, copies):
    """Return Gaussian rows that are each measured `copies` times, and their samples."""
    units = np.repeat(np.arange(samples), copies)
    return np.random.default_rng(0).normal(size=(samples, p))[units], units


def shared_noise(rng, units, share, runs):
    """Return columns of noise, with this share of its variance common to a sample."""
    common = rng.normal(size=(units.max() + 1, runs))[units]
    return share**0.5 * common + (1 - share) ** 0.5 * rng.normal(size=common.shape)


def rare_words(n, p):
    """Return indicators that are each 1 on about three rows in a hundred."""
    X = np.random.default_rng(0).random((n, p)) < 0.03
    return X[:, X.any(axis=0)] * 1.0


def autoregressive(n, p, rho, rng=0):
    """Return Gaussian columns of variance 1, with correlation rho to a neighbour."""
    shocks = np.random.default_rng(rng).normal(size=(n, p))
    shocks[:, 1:] *= np.sqrt(1 - rho**2)
    return lfilter([1], [1, -rho], shocks)


def responses(X, relevant, noise, runs):
    """Yield y and its coefficients, of which `relevant` are 1, in new places."""
    rng = np.random.default_rng(1)
    for _ in range(runs):
        coef = np.zeros(X.shape[1])
        coef[rng.choice(len(coef), relevant, replace=False)] = 1
        yield X @ coef + noise(rng, len(X)), coef


def debiaser(X, **options):
    """Return ``lambda y: lp.debiased(X, y)`` for a wide X, with X's share done once."""
    scaled = ScaledProblem.of_design(X, fit_intercept=True, normalize=True)
    projections = nodewise(scaled, np.arange(X.shape[1]), False)
    module = import_module("lassopath.inference.debiased")

    def debias(y):
        with patch.object(module, "nodewise", lambda *_: projections):
            return lp.debiased(X, y, **options)

    return debias


def printed(result):
    """Return a result's text, on one line."""
    return " ".join(repr(result).split())
