"""The judge applied to a `LassoPath`, and random options to try it on."""

import numpy as np
from threadpoolctl import ThreadpoolController

from tests import judge


def fault(path, X, y, lambda_min=0.0):
    """Say what is wrong with the path of a dense problem, if anything."""
    options = path.options
    X, y, coefs = judge.reduce(
        np.asarray(X, dtype=float),
        np.asarray(y, dtype=float),
        path.coefs,
        options.fit_intercept,
        options.normalize,
        options.sample_weight,
        options.l2,
    )
    weights, positive = options.penalty_weights, options.positive
    found = judge.fault(X, y, path.lambdas, coefs, weights, positive, lambda_min)
    if not found and set(path.lambdas[:-1]) - {e.lam for e in path.events}:
        return "a knot has no event"
    return found


def random_options(rng, n, p):
    options = {
        "fit_intercept": bool(rng.integers(2)),
        "normalize": bool(rng.integers(2)),
        "positive": rng.random() < 0.3,
    }
    if rng.random() < 0.5:
        weights = [0, 0.5, 1, 3, np.inf]
        options["penalty_weights"] = rng.choice(weights, p, p=[0.1, 0.2, 0.4, 0.2, 0.1])
    if rng.random() < 0.5:
        weights = rng.integers(0, 4, n) if rng.integers(2) else rng.random(n)
        options["sample_weight"] = weights + (np.arange(n) == 0.0)
    if rng.random() < 0.3:
        options["l2"] = 10.0 ** rng.uniform(-8, 2)
    return options


def blas_threads(*_):
    """Ask each OpenBLAS itself: threadpoolctl tells what it is owed."""
    found = ThreadpoolController().select(internal_api="openblas").lib_controllers
    return {each._get_symbol("openblas_get_num_threads")() for each in found}
