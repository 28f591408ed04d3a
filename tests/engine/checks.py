"""The judge applied to a `LassoPath`, and random options to try it on."""

import numpy as np
from threadpoolctl import ThreadpoolController

from tests import judge


def fault(path, X, y, lambda_min=0.0):
    """Say what is wrong with the path of a dense problem, if anything."""
    options = path.options
    p, bounds = path.n_features, (options.lower, options.upper)
    bounds = (np.full(p, -np.inf), np.full(p, np.inf)) if bounds[0] is None else bounds
    X, y, coefs = judge.reduce(
        np.asarray(X, dtype=float),
        np.asarray(y, dtype=float),
        np.column_stack([path.coefs, *bounds]),
        options.fit_intercept,
        options.normalize,
        options.sample_weight,
        options.l2,
    )
    rules = {"lower": coefs[:, -2], "upper": coefs[:, -1], "method": options.method}
    rules |= {"weights": options.penalty_weights, "lambda_min": lambda_min}
    found = judge.fault(X, y, path.lambdas, coefs[:, :-2], **rules)
    if not found and set(path.lambdas[:-1]) - {e.lam for e in path.events}:
        return "a knot has no event"
    return found


def least_squares_fault(path, X, y):
    """Say whether the path ends over 1% above least squares, beyond rounding.

    Only designs whose unit columns have a relative singular value above 1e-12 count.
    """
    norms = np.linalg.norm(X, axis=0)
    singular = np.linalg.svd(X / np.where(norms > 0, norms, 1), compute_uv=False)
    if not singular[-1] > 1e-12 * singular[0]:
        return None
    coef = path.coef(0)
    residual = y - X.astype(np.longdouble) @ coef
    rounding = 1e-13 * (np.linalg.norm(y) + norms @ abs(coef))
    least = least_residual(X, y) if X.shape[0] > X.shape[1] else 0
    if (ours := np.linalg.norm(residual)) > 1.01**0.5 * least + rounding:
        return f"the residual is {float(ours):.3g}, not {float(least):.3g}"
    return None


def least_residual(X, y):
    """Return the least-squares residual's norm, by Gram-Schmidt in long double."""
    rest = np.column_stack([X, y]).astype(np.longdouble)
    while rest.shape[1] > 1:
        unit, rest = rest[:, 0] / np.linalg.norm(rest[:, 0]), rest[:, 1:]
        rest = rest - np.outer(unit, unit @ rest)
    return np.linalg.norm(rest)


def random_bounds(rng, X, y):
    """Bounds of the size of the coefficients, or round ones; some are 0 or infinite."""
    norms, p = np.linalg.norm(X, axis=0), X.shape[1]
    sizes = np.linalg.norm(y) / np.where(norms > 0, norms, 1) * rng.random((2, p))
    if rng.integers(2):
        sizes = rng.choice([0.25, 0.5, 1, 2], (2, p))
    kinds = rng.choice([0, 1, np.inf], (2, p), p=[0.2, 0.5, 0.3])
    lower, upper = np.where(kinds == 1, sizes, kinds)
    return {"lower": -lower, "upper": upper}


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
    found = ThreadpoolController().select(user_api="blas").lib_controllers
    return {each.num_threads for each in found}
