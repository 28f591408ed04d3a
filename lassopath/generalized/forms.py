"""The two Lasso problems whose paths give the signs of Db at every knot.

See Tibshirani and Taylor (2011). Arrays have a row for each knot, from the top down.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from lassopath.engine.problem import as_problem
from lassopath.engine.solve import solve
from lassopath.errors import CertificationError
from lassopath.inputs.arrays import Floats, row_blocks
from lassopath.inputs.options import Limits

MOST_ROWS = 5000  # a whole path takes memory in proportion to their square
ILL_CONDITIONED = "D or X is too ill-conditioned for double precision"
_UNSEEN_PULL = 1e-8  # of the largest |y|: above the rounding of a long cumulative sum
_TIED = 1e-13  # of the terms that make up an entry of Db: less is their rounding


def follow(
    X: Any, y: Floats, limits: Limits, **options: Any
) -> tuple[Floats, Any, bool]:
    """Return a Lasso path's knots, its sparse coefficients, and whether it finished.

    After every `limits.max_knots` knots it starts afresh, on a new working set.
    """
    problem, lambdas, coefs = as_problem(X, y, None, **options), [np.inf], []
    while True:
        try:
            path = solve(problem, limits)
        except CertificationError as error:
            if error.path is None:
                raise
            path = error.path
        knots, new = path.knots, path.lambdas < lambdas[-1]
        parts = knots.values, knots.features, knots.starts
        coefs.append(sparse.csr_array(parts, (len(new), X.shape[1]))[new])
        lambdas.extend(path.lambdas[new])
        if path.stop_reason != "max_knots":
            finished = path.stop_reason != "uncertified"
            return np.array(lambdas[1:]), sparse.vstack(coefs, "csr"), finished
        # A run may begin again from λmax, and then needs more knots to gain anything.
        length = limits.max_knots * (1 if new.any() else 2)
        limits = limits._replace(after=knots.last(), max_knots=length)


def follow_steps(y: Floats, limits: Limits) -> tuple[Floats, Any, bool]:
    """Follow the primal of a line, on the means between candidate change points.

    Change points never leave. So candidates that suffice at the last knot suffice
    above it, and until they do, each stretch adds the point that pulls hardest.
    """
    starts = np.array([0, 1 + abs((y - y.mean()).cumsum()[:-1]).argmax()])
    while True:
        sizes = np.diff(starts, append=len(y))
        means, X = np.add.reduceat(y, starts) / sizes, np.tri(len(sizes), k=-1)[:, :-1]
        options = {"fit_intercept": True, "sample_weight": sizes}
        lambdas, coefs, finished = follow(X, means, limits, **options)
        residual = y - (X @ coefs[-1:].toarray()[0]).repeat(sizes)
        pulls = np.append(0, abs((residual - residual.mean()).cumsum()[:-1]))
        pulls[starts] = 0
        peaks = starts + [part.argmax() for part in np.split(pulls, starts[1:])]
        peaks = peaks[pulls[peaks] > lambdas[-1] + _UNSEEN_PULL * abs(y).max()]
        if not len(peaks):
            places = sparse.eye_array(len(y) - 1, format="csr")[starts[1:] - 1]
            return lambdas, coefs @ places, finished
        starts = np.union1d(starts, peaks)


def dual(
    D: Any, y: Floats, rounding: Any, top: float = np.inf
) -> tuple[Floats, Floats, Any]:
    """Return the knots below `top`, with u and the signs of Db at each.

    X is the identity, so b = y − Dᵀu, where |u| ≤ λ. With s the signs of Dy, the
    vector 1 − s·u/λ solves a Lasso with bounds, at the penalty 1/λ. An entry of Dy
    within its `rounding` is a tie.
    """
    size, jumps = abs(D), D @ y
    jumps[abs(jumps) <= rounding] = 0
    s, unit = np.where(jumps < 0, -1.0, 1.0), 2.0 ** np.frexp(abs(jumps).max())[1]
    options = {"penalty_weights": abs(jumps) / unit, "lower": 0, "upper": 2}
    inverses, moves, finished = follow(D.T * s, D.T @ s, Limits(unit / top), **options)
    if not finished:  # it runs upward, so none of it joins λmax
        raise CertificationError(ILL_CONDITIONED)
    # The last knot is `top`, and the first one's coefficients hold down to λ = 0.
    lambdas = np.append(unit / inverses[-2::-1], 0.0)
    pulls = moves[np.r_[len(inverses) - 1 : -1 : -1, 0, 0]].toarray()
    pulls *= -s
    pulls += s
    signs = np.empty((len(lambdas), len(s)), np.int8)
    gram, noise = D @ D.T, _TIED * (size @ size.sum(axis=0))
    for rows in knot_blocks(*signs.shape):
        lam, pull = lambdas[rows, None], pulls[1:][rows]
        held = (abs(pull) == 1) & (pull == pulls[rows]) & (pull == pulls[2:][rows])
        apart = pull * (jumps - lam * (pull @ gram)) > lam * noise + rounding
        signs[rows] = pull * (held & apart)
    pulls[1:-1] *= lambdas[:, None]
    return lambdas, pulls[1:-1], signs


def knot_blocks(knots: int, width: int) -> Iterator[slice]:
    """Cut the knots into runs whose arrays stay in the processor's cache."""
    return row_blocks(knots, 32 * width)
