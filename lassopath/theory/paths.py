"""The path behind a verdict: the user's own once it is checked, or a new one."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.inputs.arrays import Floats
from lassopath.inputs.options import Limits, Options
from lassopath.path.lasso_path import LassoPath
from lassopath.theory.optimality.check import violations
from lassopath.theory.scaled import ScaledProblem, read_problem
from lassopath.theory.tolerances import TIED


def problem_of(
    X: Any, y: ArrayLike, path: LassoPath | None, options: dict[str, Any]
) -> ScaledProblem:
    """Reduce a problem. A given path supplies the options, and must fit the data."""
    if path is None:
        return ScaledProblem.of(X, y, **options)
    problem = ScaledProblem(read_with_path(X, y, path, options))
    if not _belongs(path, problem):
        raise ValueError("path was not computed from this X and y")
    return problem


def read_with_path(
    X: Any, y: ArrayLike, path: LassoPath, options: dict[str, Any]
) -> Problem:
    """Validate data for a path, with its options. Any given again must agree."""
    source = read_problem(X, y, {**as_path(path).options._asdict(), **options})
    for name in Options._fields:
        if not np.array_equal(
            getattr(source.options, name), getattr(path.options, name)
        ):
            raise ValueError(f"path was computed with a different {name}")
    n, p = source.X.shape
    if p != path.n_features:
        raise ValueError(f"path has {path.n_features} columns, but X has {p}")
    if path.n_samples not in (None, n):
        raise ValueError(f"X has {n} rows, but path had {path.n_samples}")
    return source._replace(names=source.names or path.names)


def as_path(path: object) -> LassoPath:
    """Validate the argument `path`."""
    if not isinstance(path, LassoPath):
        raise TypeError(f"path must be a LassoPath, not {type(path).__name__}")
    return path


def path_to(
    problem: ScaledProblem, lam: float, path: LassoPath | None = None
) -> LassoPath:
    """Return a path that reaches `lam`: the given one, if it does."""
    if path is not None and path.lambdas[-1] <= lam:
        return path
    return solve(problem.source, Limits(lambda_min=lam))


def at_knot(problem: ScaledProblem, path: LassoPath, k: int) -> Floats:
    """Return the scaled coefficients at knot k."""
    columns, values = path.knots.at(k)
    b = np.zeros(problem.p)
    b[columns] = values
    return b * problem.scales


def _belongs(path: LassoPath, problem: ScaledProblem) -> bool:
    """Compare the columns' norms, and judge the first, middle and last knots."""
    kept = np.isfinite(problem.weights)
    norms = problem.norms * problem.scales
    if not np.allclose(path.column_norms[kept], norms[kept], rtol=1e-6, atol=0):
        return False
    last = len(path.lambdas) - 1
    for k in {0, last // 2, last}:
        b = at_knot(problem, path, k)
        scale = problem.scale(b) + problem.options.l2**0.5 * abs(b).sum()
        sizes = violations(problem, b, problem.correlations(b), path.lambdas[k], scale)
        if np.max(sizes) > TIED:
            return False
    return True
