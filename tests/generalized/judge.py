"""Checks of a generalised path that share no code with the package."""

from decimal import Decimal, localcontext

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import lsq_linear


def trend_matrix(x, order):
    D = np.diff(np.eye(len(x)), axis=0)
    for k in range(1, order + 1):
        D = np.diff(D * (k / (x[k:] - x[:-k]))[:, None], axis=0)
    return D


def edge_matrix(edges, n):
    return np.eye(n)[edges[:, 1]] - np.eye(n)[edges[:, 0]]


def grid(rows, columns):
    across = np.kron(np.eye(rows), np.diff(np.eye(columns), axis=0))
    return np.vstack([across, np.kron(np.diff(np.eye(rows), axis=0), np.eye(columns))])


def knots_and_midpoints(path):
    knots = path.lambdas
    return np.r_[2 * knots[0] + 1, knots, (knots[1:] + knots[:-1]) / 2]


def violation(X, y, D, b, lam, apart):
    """Return how far Xᵀ(y − Xb) is from λ times a subgradient of ‖Db‖₁."""
    pull = X.T @ (y - X @ b) - lam * D[apart].T @ np.sign(D[apart] @ b)
    if lam and not apart.all():
        A = D[~apart].T
        pull = pull - A @ lsq_linear(A, pull, (-lam, lam), "bvls", tol=1e-15).x
    return abs(pull).max()


def check(path, X, y, D):
    """Assert optimality, and that the knots, supports, df and RSS are as stated."""
    X = np.eye(len(y)) if X is None else X
    knots, scale = path.lambdas, max(np.linalg.norm(X) * np.linalg.norm(y), 1e-300)
    assert (np.diff(knots) < 0).all()
    coefs = path.coef(knots)
    size = abs(coefs).max() + np.linalg.norm(y) / (np.linalg.norm(X) or 1)
    for k, lam in enumerate(knots_and_midpoints(path), -1):
        b = path.coef(lam)
        apart = abs(D @ b) > 1e-11 * size * abs(D).sum(axis=1)
        assert violation(X, y, D, b, lam, apart) <= 1e-9 * scale
        assert path.support(lam).tolist() == np.flatnonzero(apart).tolist()
        if 0 <= k < len(knots):
            face = null_space(np.vstack([D[~apart], 0 * b]))
            assert path.df[k] == np.linalg.matrix_rank(X @ face, 1e-9)
            assert abs(path.rss[k] - np.sum((y - X @ b) ** 2)) <= 1e-9 * (y @ y)
    slopes = np.c_[np.zeros(len(coefs)), np.diff(coefs) / np.diff(knots)]
    assert (abs(np.diff(slopes)).max(axis=0, initial=0) * knots[0] > 1e-9 * size).all()


def small_problem(seed):
    """Return X, y and D: lines, trends, graphs and matrices, often with ties."""
    rng = np.random.default_rng(seed)
    p, kind = rng.integers(2, 11), seed % 5

    def draw(*shape):
        return rng.integers(-2, 3, shape) * 1.0 if seed % 2 else rng.normal(size=shape)

    if kind == 0:
        D = np.diff(np.eye(p), rng.integers(1, 5), axis=0)
    elif kind == 1:
        D = edge_matrix(rng.integers(p, size=(rng.integers(1, 3 * p), 2)), p)
    elif kind == 2:
        D = grid(2 + p % 3, 3)
    elif kind == 3:
        D = draw(rng.integers(1, 2 * p), p)
    else:
        D = np.vstack([np.diff(np.eye(p), rng.integers(1, 3), axis=0), np.eye(p)])
        D = D[rng.random(len(D)) < 0.8]
    p = D.shape[1]
    if rng.random() < 0.4:
        return None, draw(p), D
    if not len(D) or np.linalg.matrix_rank(D) == D.any(axis=1).sum():
        X = draw(rng.integers(1, p + 3), p)
    else:
        while np.linalg.matrix_rank(X := draw(p + rng.integers(4), p)) < p:
            pass
    return X, draw(len(X)), D


def precise_trend(x, y, order, lam, support, b):
    """Solve a trend filter to 80 digits, by an active-set method on its dual.

    `support` and `b` only say where to start.
    """
    with localcontext(prec=80):
        x, y = (np.array([Decimal(float(v)) for v in each]) for each in (x, y))
        lam, n, m = Decimal(float(lam)), len(y), len(y) - order - 1
        rows = np.tile(np.array([Decimal(-1), Decimal(1)]), (n - 1, 1))
        for k in range(1, order + 1):
            rows = rows * (k / (x[k:] - x[:-k]))[:, None]
            zeros = np.zeros((len(rows) - 1, 1), dtype=object)
            rows = np.hstack([zeros, rows[1:]]) - np.hstack([rows[:-1], zeros])

        def times(v):
            return sum(rows[:, i] * v[i : i + m] for i in range(order + 2))

        def fit(u):
            fitted = y.copy()
            for i in range(order + 2):
                fitted[i : i + m] -= rows[:, i] * u
            return fitted

        signs = np.zeros(m, dtype=object)
        signs[support] = [
            1 if v > 0 else -1 for v in times(np.array([*map(Decimal, b)]))[support]
        ]
        u, tiny = lam * signs, Decimal("1e-45")
        while lam:
            free = np.flatnonzero(signs == 0)
            step = np.zeros(m, dtype=object)
            step[free] = _solve_gram(rows, free, times(fit(u))[free])
            over = [j for j in free if abs(u[j] + step[j]) > lam + tiny]
            if over:
                share, j = min(
                    ((lam.copy_sign(step[j]) - u[j]) / step[j], j) for j in over
                )
                u, signs[j] = u + share * step, 1 if step[j] > 0 else -1
                continue
            u = u + step
            jumps = signs * times(fit(u))
            if jumps.min() > -tiny:
                break
            signs[jumps.argmin()] = 0
        return fit(u).astype(float)


def _solve_gram(rows, free, wanted):
    """Solve with the banded Gram matrix of some rows, by elimination."""
    width, count = rows.shape[1], len(free)
    band = [
        [
            rows[i, j - i :] @ rows[j, : width - j + i] if j - i < width else Decimal(0)
            for j in free[at : at + width]
        ]
        for at, i in enumerate(free)
    ]
    for at, row in enumerate(band):
        for ahead in range(1, len(row)):
            factor = row[ahead] / row[0]
            wanted[at + ahead] -= factor * wanted[at]
            for k in range(ahead, len(row)):
                band[at + ahead][k - ahead] -= factor * row[k]
    for at in reversed(range(count)):
        known = sum(v * wanted[at + k] for k, v in enumerate(band[at]) if k)
        wanted[at] = (wanted[at] - known) / band[at][0]
    return wanted


def signal(n, noise=0.3, even=True, seed=0):
    rng = np.random.default_rng(seed)
    x = np.arange(n, dtype=float) if even else np.sort(rng.uniform(0, n, n))
    return x, np.sin(10 * x / n) + noise * rng.standard_normal(n)


def worst_error(path, x, y, order, count):
    """Compare knots and midpoints from all along the path with 80-digit solutions."""
    lams = np.sort(knots_and_midpoints(path))
    lams = lams[np.linspace(0, len(lams) - 1, min(count, len(lams))).astype(int)]
    return max(
        abs(b - precise_trend(x, y, order, lam, path.support(lam), b)).max()
        for lam, b in zip(lams, path.coef(lams).T, strict=True)
    ) / np.ptp(y)
