"""The order of work in cross-validation: the full path, shared sums and the folds."""

from __future__ import annotations

from functools import partial, reduce
from typing import Any

import numpy as np

from lassopath.engine.designs.moments import Moments
from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.engine.strategy import FEW_COLUMNS, gram_pays
from lassopath.engine.workers import run_all
from lassopath.inputs.options import Limits
from lassopath.path.lasso_path import LassoPath
from lassopath.tuning.fold import Fold, fold_curve
from lassopath.tuning.quadratic import Curve
from lassopath.tuning.splits import Split, is_partition


def fit_all(
    problem: Problem,
    limits: Limits,
    splits: list[Split],
    n_jobs: int | None,
    progress: bool | None,
) -> tuple[LassoPath, list[Curve]]:
    """Return the path on all the rows, and each fold's error over the same range."""
    p, run = problem.X.shape[1], partial(run_all, n_jobs=n_jobs, progress=progress)
    path = solve(problem, limits, progress)
    lowest = max(float(path.lambdas[-1]), limits.lambda_min)
    whole, folds = None, list(map(Fold, splits))
    most_used = np.diff(path.knots.starts).max()
    if limits.runs_to_the_end or gram_pays(p, most_used):
        whole, folds = _share_sums(problem, splits, run)
    limits = Limits(lowest, memory_limit=limits.memory_limit)
    return path, run(fold_curve, (problem, whole, limits), folds)


def _share_sums(
    problem: Problem, splits: list[Split], run: Any
) -> tuple[Moments | None, list[Fold]]:
    """Return the sums over all the rows, if they will save time, and the folds."""
    (n, p), folds = problem.X.shape, list(map(Fold, splits))
    tests = [split.test for split in splits if split.train is None]
    if not isinstance(problem.X, np.ndarray) or p > n or not tests:
        return None, folds
    # Parts that make up the whole, and take less room than X, are formed only once.
    if len(splits) * max(p, FEW_COLUMNS) <= n and is_partition(splits, problem):
        parts = run(Moments.of, (problem,), tests)
        whole = reduce(Moments.plus, sorted(parts, key=lambda part: -part.weight))
        return whole, list(map(Fold, splits, parts))
    return Moments.of(problem, slice(None), None), folds
