"""The order of work in cross-validation: the full path, shared sums and the folds."""

from __future__ import annotations

from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from lassopath.engine.designs.moments import Moments
from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.engine.strategy import FEW_COLUMNS, gram_pays
from lassopath.engine.workers import run_all
from lassopath.inputs.arrays import Floats
from lassopath.inputs.implicit import is_streamed
from lassopath.inputs.options import Limits
from lassopath.path.knots import joined
from lassopath.path.lasso_path import LassoPath
from lassopath.tuning.fold import Fold, advance, advance_together
from lassopath.tuning.quadratic import Curve
from lassopath.tuning.splits import Split, is_partition
from lassopath.tuning.stopping import Scout, scouting_limits


def fit_all(
    problem: Problem,
    limits: Limits,
    splits: list[Split],
    shares: Floats,
    stops_early: bool,
    n_jobs: int | None,
    progress: bool | None,
) -> tuple[LassoPath, list[Curve]]:
    """Return the path on all the rows, and each fold's error over the same range.

    If it `stops_early`, the folds advance together from one knot of that path to a
    later one, for as long as the scout expects a lower error.
    """
    p, run = problem.X.shape[1], partial(run_all, n_jobs=n_jobs, progress=progress)
    first = scouting_limits(problem, limits) if stops_early else limits
    path = solve(problem, first, progress)
    is_cut = first != limits and path.stop_reason == "max_active"
    scout = Scout(problem, path, splits, shares) if stops_early else None
    count = scout.first_stop() if scout else len(path.lambdas)
    whole, folds = None, list(map(Fold, splits))
    while True:
        if is_cut and count > len(path.lambdas):
            path = _extended(problem, path, limits, count, progress)
            is_cut = path.stop_reason == "max_knots" and count < limits.max_knots
        count = min(count, len(path.lambdas))
        lowest = max(float(path.lambdas[count - 1]), limits.lambda_min)
        most_used = np.diff(path.knots.starts[: count + 1]).max()
        if not whole and (not lowest or gram_pays(p, most_used)):
            whole, folds = _share_sums(problem, folds, run)
        own = Limits(lowest, memory_limit=limits.memory_limit)
        if is_streamed(problem.X):
            found = advance_together(problem, own, folds, progress)
        else:
            found = run(advance, (problem, whole, own), folds)
        runs = zip(folds, found, strict=True)
        folds = [fold._replace(curve=c, paused=knot) for fold, (c, knot) in runs]
        curves = [fold.curve for fold in folds]
        if not scout or (count == len(path.lambdas) and not is_cut):
            return path, curves
        if not (further := scout.next_stop(curves, path.lambdas[:count])):
            knots = path.knots.head(count)
            return replace(path, knots=knots, stop_reason="minimum"), curves
        count = further


def _extended(
    problem: Problem, path: LassoPath, limits: Limits, count: int, progress: bool | None
) -> LassoPath:
    """Go on with a path, until it has `count` knots or meets its limits."""
    count, last = min(count, limits.max_knots), path.knots.last()
    limits = limits._replace(max_knots=count - len(path.lambdas) + 1, after=last)
    rest = solve(problem, limits, progress)
    if rest.lambdas[0] != last.lambdas[0]:  # it had to begin again
        return solve(problem, limits._replace(max_knots=count, after=None), progress)
    error = max(path.backward_error, rest.backward_error)
    knots = joined([path.knots, rest.knots.without_first()])
    return replace(rest, knots=knots, backward_error=error)


def _share_sums(
    problem: Problem, folds: list[Fold], run: Any
) -> tuple[Moments | None, list[Fold]]:
    """Return the sums over all the rows, if they will save time, and the folds."""
    (n, p), splits = problem.X.shape, [fold.split for fold in folds]
    tests = [split.test for split in splits if split.train is None]
    if not isinstance(problem.X, np.ndarray) or p > n or not tests:
        return None, folds
    # Parts that make up the whole, and take less room than X, are formed only once.
    if len(splits) * max(p, FEW_COLUMNS) <= n and is_partition(splits, problem):
        parts = run(Moments.of, (problem,), tests)
        whole = reduce(Moments.plus, sorted(parts, key=lambda part: -part.weight))
        pairs = zip(folds, parts, strict=True)
        return whole, [fold._replace(part=part) for fold, part in pairs]
    return Moments.of(problem, slice(None), None), folds
