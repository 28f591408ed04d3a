"""Answers for small integer designs by enumeration, in exact arithmetic."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np


def small_problem(seed):
    """An integer design with few distinct entries, so that ties are common."""
    rng = np.random.default_rng(seed)
    n, p, largest = rng.integers(1, 5), rng.integers(2, 7), rng.choice([1, 1, 2])
    return rng.integers(-largest, largest + 1, (n, p)), rng.integers(-3, 4, n)


def _independent_sets(X, sizes):
    """Yield columns, and their Gram matrix's determinant and adjugate."""
    for size in sizes:
        for chosen in map(list, combinations(range(X.shape[1]), size)):
            gram = X[:, chosen].T @ X[:, chosen]
            if det := round(np.linalg.det(gram)):
                adjugate = np.rint(np.linalg.inv(gram) * det).astype(int)
                assert np.array_equal(gram @ adjugate, det * np.eye(size))
                yield chosen, det, adjugate


def _signs(size, positive):
    rows = list(product([1] if positive else [1, -1], repeat=size))
    return np.array(rows, dtype=int).reshape(len(rows), size)


def vertices(X, y, lam, weights=None, positive=False):
    """Return the solutions on independent columns: the vertices of the polytope."""
    top, bottom = Fraction(lam).as_integer_ratio()
    w = np.ones(X.shape[1], dtype=int) if weights is None else weights
    found = set()
    for chosen, det, adjugate in _independent_sets(X, range(min(X.shape) + 1)):
        signs = _signs(len(chosen), positive)
        b = np.zeros((len(signs), X.shape[1]), dtype=int)  # times det·bottom
        b[:, chosen] = (bottom * y @ X[:, chosen] - top * signs * w[chosen]) @ adjugate
        c = (det * bottom * y - b @ X.T) @ X
        inside = ((c if positive else abs(c)) <= det * top * w).all(axis=1)
        for row in b[inside & (b[:, chosen] * signs > 0).all(axis=1)]:
            found.add(tuple(Fraction(int(entry), det * bottom) for entry in row))
    return np.array(sorted(found), dtype=float)


def always_unique(X, weights=None, positive=False):
    """Check that no vertex of the null polytope has more than rank X tied columns."""
    rank = np.linalg.matrix_rank(X)
    w = np.ones(X.shape[1], dtype=int) if weights is None else weights
    for chosen, det, adjugate in _independent_sets(X, [rank]):
        c = (_signs(rank, positive) * w[chosen]) @ adjugate @ X[:, chosen].T @ X
        reach = c if positive else abs(c)
        inside = (reach <= det * w).all(axis=1)
        if ((reach[inside] == det * w).sum(axis=1) > rank).any():
            return False
    return True


def least_objective(X, y, lam, lower, upper):
    """Minimise within bounds, in floats, by trying every state of every coefficient."""
    # A state is where the coefficient rests, or else 0 and the sign that it moves with.
    states = [
        [(rest, 0) for rest in {low, 0, high} if np.isfinite(rest)] + [(0, 1), (0, -1)]
        for low, high in zip(lower, upper, strict=True)
    ]
    b, signs = np.array(list(product(*states)), dtype=float).transpose(2, 0, 1)
    moving = X * abs(signs)[:, None]
    pull = (y - b @ X.T) @ X * abs(signs) - lam * signs
    step = np.linalg.pinv(moving.mT @ moving, 1e-9, hermitian=True) @ pull[..., None]
    b = np.clip(b + step[..., 0], lower, upper)
    return (np.sum((y - b @ X.T) ** 2, axis=1) / 2 + lam * abs(b).sum(axis=1)).min()
