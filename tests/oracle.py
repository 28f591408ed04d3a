"""The Lasso path in rational arithmetic, sharing no code or method with the kernel.

It solves for the direction db/d(−λ) at each knot. That is a linear complementarity
problem on the equicorrelated columns, settled by Murty's least-index rule.
"""

from fractions import Fraction

import numpy as np


def exact(array):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(array, dtype=float))


def _solve(matrix, vector):
    rows = np.column_stack([matrix, vector])
    for k in range(len(rows)):  # positive definite, so no pivoting
        rows[k] = rows[k] / rows[k, k]
        others = np.arange(len(rows)) != k
        rows[others] -= np.outer(rows[others, k], rows[k])
    return rows[:, -1]


def _direction(gram, coef, correlation, lam):
    sign = np.array([(c == lam) - (c == -lam) for c in correlation], dtype=object)
    tied = [j for j in np.flatnonzero(sign) if coef[j] == 0]
    moving = set(np.flatnonzero(coef))
    while True:
        chosen = sorted(moving)
        direction = exact(np.zeros(len(coef)))
        direction[chosen] = _solve(gram[np.ix_(chosen, chosen)], sign[chosen])
        fall = gram[:, chosen] @ direction[chosen] if chosen else direction
        slack = {
            j: sign[j] * (direction[j] if j in moving else fall[j] - sign[j])
            for j in tied
        }
        wrong = [j for j in tied if slack[j] < 0]
        if not wrong:
            return direction, fall
        moving ^= {wrong[0]}


def rational_knots(X, y):
    """Return the knots, and the coefficients with one column per knot."""
    X, y = exact(X), exact(y)
    gram, correlation = X.T @ X, X.T @ y
    coef, lam = exact(np.zeros(X.shape[1])), max(abs(correlation))
    knots = [(lam, coef)]
    while lam > 0:
        direction, fall = _direction(gram, coef, correlation, lam)
        steps = [-b / d for b, d in zip(coef, direction, strict=True) if b * d < 0]
        for side in 1, -1:
            pairs = zip(side * correlation, side * fall, strict=True)
            steps += [(lam - c) / (1 - f) for c, f in pairs if f < 1]
        step = min([lam, *steps])
        lam, coef, correlation = (
            lam - step,
            coef + step * direction,
            correlation - step * fall,
        )
        knots.append((lam, coef))
    lambdas, coefs = zip(*knots, strict=True)
    return np.array(lambdas, dtype=float), np.array(coefs, dtype=float).T
