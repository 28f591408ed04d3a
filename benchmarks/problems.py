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


def near_copies(X):
    """Make 20 columns copies of 20 others to within 1e-9, so that QR is needed."""
    X = X.copy(order="F")
    X[:, 20:40] = X[:, :20] + 1e-9 * X[:, 20:40]
    return X


def unit_columns(A):
    return np.asfortranarray(A / np.maximum(np.linalg.norm(A, axis=0), 1e-9))


def patches(count, rng):
    """Centred 8 × 8 patches of matplotlib's sample photograph, of unit norm."""
    from matplotlib import cbook, image

    grey = image.imread(cbook.get_sample_data("grace_hopper.jpg")).mean(axis=2)
    windows = np.lib.stride_tricks.sliding_window_view(grey, (8, 8))
    rows, columns = rng.integers(windows.shape[:2], size=(count, 2)).T
    chosen = windows[rows, columns].reshape(count, 64).T
    return unit_columns(chosen - chosen.mean(axis=0))


def real(folder, name):
    """Load a data set as it is stored: dense, or in compressed columns."""
    with np.load(Path(folder, f"{name}.npz")) as data:
        y = data["y"].astype(float)
        if "X" in data:
            return data["X"], y
        parts = data["data"], data["indices"], data["indptr"]
        return sparse.csc_array(parts, shape=tuple(data["shape"])), y
