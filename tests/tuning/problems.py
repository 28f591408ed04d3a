import numpy as np


def regression(n, p, seed=0, noise=1.0):
    """Columns of unequal means and spreads, of which the first three matter."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, p)) * rng.uniform(0.5, 2, p) + rng.uniform(-1, 1, p)
    return X, 2 * X[:, :3].sum(axis=1) + noise * rng.standard_normal(n)
