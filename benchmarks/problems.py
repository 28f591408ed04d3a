"""The problems that are timed."""

from pathlib import Path

import numpy as np
from scipy import sparse

SHAPES = [
    (442, 10),
    (100, 200),
    (72, 7129),
    (200, 20000),
    (500, 50000),
    (1000, 1000),
    (1000, 5000),
    (5000, 2000),
    (20000, 500),
]
REAL = [
    "gasoline",
    "eyedata",
    "riboflavin",
    "leukemia",
    "colon",
    "wheat",
    "mice",
    "ames_onehot",
]


def standardised(X, y):
    """Centre X and y, and give the columns unit norm, in column order."""
    X = np.asfortranarray(X - X.mean(axis=0, dtype=float))
    norms = np.linalg.norm(X, axis=0)
    X /= np.where(norms > 0, norms, 1)
    return X, y - y.mean()


def synthetic(n, p, correlation=None, seed=0):
    """Equicorrelated Gaussian columns, 20 true coefficients, signal 3× the noise."""
    if correlation is None:
        correlation = 0.0 if p >= 50000 else 0.3
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((p, n)).T * (1 - correlation) ** 0.5
    X += correlation**0.5 * rng.standard_normal((n, 1))
    signal = X[:, : min(20, p)] @ rng.standard_normal(min(20, p))
    return standardised(X, signal + signal.std() / 3 * rng.standard_normal(n))


def real(folder, name):
    """Load a data set as it is stored: dense, or in compressed columns."""
    with np.load(Path(folder, f"{name}.npz")) as data:
        y = data["y"].astype(float)
        if "X" in data:
            return data["X"], y
        parts = data["data"], data["indices"], data["indptr"]
        return sparse.csc_array(parts, shape=tuple(data["shape"])), y
