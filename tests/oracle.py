"""The Lasso path in rational arithmetic, sharing no code or method with the kernel.

It solves for the direction db/d(−λ) at each knot. That is a linear complementarity
problem on the equicorrelated columns, settled by Murty's least-index rule. Least
angle regression needs none: every tied column enters that is not a combination of the
active ones.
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


def _moved(gram, chosen, pull):
    """Return the direction of the chosen columns, and the fall in each correlation."""
    direction = exact(np.zeros(len(gram)))
    direction[chosen] = _solve(gram[np.ix_(chosen, chosen)], pull[chosen])
    return direction, gram[:, chosen] @ direction[chosen] if chosen else direction


def _lasso_direction(gram, coef, pull, lower, upper):
    # The way that each resting coefficient may go, if its correlation is at the price.
    rises = (coef < upper) & (pull == np.where(coef < 0, -1, 1))
    falls = (coef > lower) & (pull == np.where(coef > 0, 1, -1))
    way = {j: 1 if rises[j] else -1 for j in np.flatnonzero(rises != falls)}
    moving = set(np.flatnonzero(rises & falls))
    while True:
        direction, fall = _moved(gram, sorted(moving), pull)
        slack = {j: direction[j] if j in moving else fall[j] - pull[j] for j in way}
        wrong = [j for j in way if way[j] * slack[j] < 0]
        if not wrong:
            return direction, fall
        moving ^= {wrong[0]}


def _lar_direction(gram, active, pull):
    """Add the tied columns to the list `active`, and move them all."""
    for j in np.flatnonzero(abs(pull) == 1):
        if _moved(gram, active, gram[j])[1][j] != gram[j, j]:  # outside their span
            active.append(j)
    return _moved(gram, active, pull)


def _lasso_steps(coef, direction, lower, upper):
    for j in np.flatnonzero(direction):
        walls = [Fraction(w) for w in (lower[j], 0, upper[j]) if abs(w) != np.inf]
        yield from ((wall - coef[j]) / direction[j] for wall in walls)


def rational_knots(X, y, lower=-np.inf, upper=np.inf, method="lasso"):
    """Return the knots, and the coefficients with one column per knot."""
    X, y, p = exact(X), exact(y), np.shape(X)[1]
    lower, upper = (np.broadcast_to(b, p).astype(object) for b in (lower, upper))
    gram, correlation = X.T @ X, X.T @ y
    coef, active = exact(np.zeros(p)), []
    lam = max([0, *correlation[upper > 0], *-correlation[lower < 0]])
    knots = [(lam, coef)]
    while lam > 0:
        if method == "lar":
            direction, fall = _lar_direction(gram, active, correlation / lam)
            steps, prices = [], [(j, side) for j in range(p) for side in (1, -1)]
        else:
            pull = correlation / lam
            direction, fall = _lasso_direction(gram, coef, pull, lower, upper)
            steps = list(_lasso_steps(coef, direction, lower, upper))
            resting = np.flatnonzero(direction == 0)
            prices = [(j, 1) for j in resting if coef[j] >= 0 < upper[j]]
            prices += [(j, -1) for j in resting if coef[j] <= 0 > lower[j]]
        steps += [
            (lam * price - correlation[j]) / (price - fall[j])
            for j, price in prices
            if price != fall[j]
        ]
        step = min([lam, *(step for step in steps if step > 0)])
        lam, coef = lam - step, coef + step * direction
        correlation = correlation - step * fall
        knots.append((lam, coef))
    lambdas, coefs = zip(*knots, strict=True)
    return np.array(lambdas, dtype=float), np.array(coefs, dtype=float).T
