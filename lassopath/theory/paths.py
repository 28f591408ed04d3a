"""The path behind a verdict: the user's own once it is checked, or a new one."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath.engine.problem import Problem, as_problem
from lassopath.engine.solve import solve_as_given
from lassopath.frames import check_aligned, is_frame
from lassopath.inputs.arrays import Floats, is_dask
from lassopath.inputs.implicit import is_read_by_column, read_columns
from lassopath.inputs.options import Limits
from lassopath.path.lasso_path import LassoPath, as_path
from lassopath.path.predict import as_rows
from lassopath.theory.optimality.conditions import violations
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.tolerances import TIED


def problem_of(
    X: Any, y: ArrayLike, path: LassoPath | None, options: dict[str, Any]
) -> ScaledProblem:
    """Reduce a problem. A given path supplies the options, and must fit the data."""
    if path is None:
        return ScaledProblem.of(X, y, **options)
    problem = ScaledProblem(_read_with_path(X, y, path, options))
    _check_belongs(path, problem)
    return problem


def source_of(
    X: Any, y: ArrayLike, path: LassoPath, options: dict[str, Any]
) -> Problem:
    """Do as `problem_of` does, but check an X beyond memory on the path's columns."""
    if not is_read_by_column(X):
        return problem_of(X, y, path, options).source
    source = _read_with_path(X, y, path, options)
    used = np.unique(path.knots.features).astype(np.intp)
    if len(used):
        knots = path.knots.renumbered(used.searchsorted)
        part = Problem(read_columns(X, used), source.y, path.options.for_columns(used))
        narrow = replace(path, knots=knots, column_norms=path.column_norms[used])
        _check_belongs(narrow, ScaledProblem(part))
    return source


def path_to(
    problem: ScaledProblem, lam: float, path: LassoPath | None = None
) -> LassoPath:
    """Return a path that reaches `lam`: the given one, if it does so exactly."""
    if path is not None and path.lambdas[-1] <= lam and path.backward_error < TIED:
        return path
    return solve_as_given(problem.source, Limits(lambda_min=lam))


def at_knot(problem: ScaledProblem, path: LassoPath, k: int) -> Floats:
    """Return the scaled coefficients at knot k."""
    columns, values = path.knots.at(k)
    b = np.zeros(problem.p)
    b[columns] = values
    return b * problem.scales


def _read_with_path(
    X: Any, y: ArrayLike, path: LassoPath, options: dict[str, Any]
) -> Problem:
    """Read data as a path did, with its options. Any given again must agree."""
    own = as_path(path).options._asdict()
    # Say b ≥ 0 in one way only, so that the other does not override what is given.
    if own.pop("positive") and "positive" in options:
        del own["lower"]
    options = {**own, **options, "missing": "error"}
    options.setdefault("feature_names", path.names)
    if path.names and (is_frame(X) or is_dask(X)):
        check_aligned(X=X, y=y)
        X = as_rows(path, X)
    source = as_problem(X, y, **options)
    for name, given in source.options._asdict().items():
        if not np.array_equal(given, getattr(path.options, name)):
            raise ValueError(f"path was computed with a different {name}")
    n, p = source.X.shape
    if p != path.n_features:
        raise ValueError(f"path has {path.n_features} columns, but X has {p}")
    if path.n_samples not in (None, n):
        raise ValueError(f"X has {n} rows, but path had {path.n_samples}")
    return source._replace(encoding=source.encoding or path.encoding)


def _check_belongs(path: LassoPath, problem: ScaledProblem) -> None:
    """Refuse a path of other data, by its norms and its optimality at a few knots."""
    kept = np.isfinite(problem.weights)
    norms = (problem.norms * problem.scales)[kept]
    same = np.allclose(path.column_norms[kept], norms, rtol=1e-6, atol=0)
    if path.total_ss is not None:
        same &= np.allclose(path.total_ss, problem.response.norm**2, rtol=1e-6, atol=0)
    for k in 0, len(path.lambdas) // 2, len(path.lambdas) - 1:
        b, lam = at_knot(problem, path, k), path.lambdas[k]
        scale = problem.scale(b) + problem.options.l2**0.5 * abs(b).sum()
        sizes = violations(problem, b, problem.correlations(b), lam, scale)
        if not same or np.max(sizes) > TIED + 2 * path.backward_error:
            raise ValueError("path was not computed from this X and y")
