import numpy as np

from tests.engine.checks import random_bounds


def bounded_problem(seed, n=30, p=8):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(n, p)) + rng.normal(size=(n, 1))) * rng.uniform(0.1, 9, p)
    y = X @ (rng.normal(size=p) / X.std(axis=0)) + rng.normal(size=n)
    return X, y, random_bounds(rng, X, y / 5)
