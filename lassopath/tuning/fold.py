"""One fold: its path on the training rows, and its error on the full problem's λ."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lassopath.engine.designs.moments import Moments, Summed
from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.engine.streaming.rounds import solve_streamed
from lassopath.engine.workers import Stop
from lassopath.errors import IncompletePathError
from lassopath.inputs.arrays import Floats
from lassopath.inputs.centred import column_means
from lassopath.inputs.implicit import is_operator, read_columns
from lassopath.inputs.options import Limits, Options
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath
from lassopath.tuning.held_out import error_curve, training_means
from lassopath.tuning.quadratic import Curve
from lassopath.tuning.splits import Split, row_weights


class Fold(NamedTuple):
    """A split, with the sums over its test rows if they are known already.

    Once it has run, it has its error so far, and the knot at which its path paused.
    """

    split: Split
    part: Moments | None = None
    curve: Any = None
    paused: Knots | None = None


def advance(
    problem: Problem, whole: Moments | None, limits: Limits, fold: Fold, check: Any
) -> tuple[Curve, Knots | None]:
    """Return a fold's `curve` down to `limits.lambda_min`, and where it has `paused`.

    `whole` has the sums over all the rows. `check(...)` is called now and then.
    """
    moments = None
    if whole and fold.split.train is None:
        moments = whole.without(
            fold.part or Moments.of(problem, fold.split.test, check)
        )
    summed = (moments, moments.weight / whole.weight) if whole and moments else None
    training, own_limits, ratio = _training(problem, limits, fold, summed)
    try:
        path = solve(training, own_limits, check=check)
    except IncompletePathError as error:
        raise _explained(error, ratio) from error
    if is_operator(problem.X):
        return _scored_in_memory(problem, limits, [fold], [path], [ratio])[0]
    means = moments.means if moments else training_means(training, path)
    curve = error_curve(problem, fold.split.test, path.knots, means, check)
    return _continued(fold, curve, path, ratio, limits.lambda_min)


def advance_together(
    problem: Problem, limits: Limits, folds: list[Fold], progress: bool | None
) -> list[tuple[Curve, Knots | None]]:
    """Do the same for all the folds of a streamed X, which share their passes."""
    each = (_training(problem, limits, fold) for fold in folds)
    problems, own_limits, ratios = zip(*each, strict=True)
    try:
        paths = solve_streamed(problems, own_limits, solve, progress)
    except IncompletePathError as error:
        raise _explained(error, min(ratios)) from error
    return _scored_in_memory(problem, limits, folds, paths, ratios)


def _scored_in_memory(
    problem: Problem, limits: Limits, folds: list[Fold], paths: Any, ratios: Any
) -> list[tuple[Curve, Knots | None]]:
    """Read the columns that any of the paths uses, once, and score each on those."""
    used = np.unique(np.concatenate([[0], *(path.knots.features for path in paths)]))
    problem, results = problem._replace(X=read_columns(problem.X, used)), []
    for fold, path, ratio in zip(folds, paths, ratios, strict=True):
        means = None
        if path.options.fit_intercept:
            weight = path.options.sample_weight
            table = np.column_stack([problem.X, problem.y])
            means = column_means(table, weight / weight.sum(), int(weight.argmax()))
        knots = path.knots.renumbered(used.searchsorted)
        curve = error_curve(problem, fold.split.test, knots, means, Stop())
        results.append(_continued(fold, curve, path, ratio, limits.lambda_min))
    return results


def _training(
    problem: Problem, limits: Limits, fold: Fold, summed: Any = None
) -> tuple[Problem, Limits, float]:
    """Return a fold's problem and limits, and the factor for its λ."""

    def weights() -> Floats:
        """Give the test rows no weight, so that X is not copied."""
        return fold.split.training_weights(row_weights(problem))

    if summed:
        X, weight, share = Summed(problem.X, summed[0], weights), None, summed[1]
    else:
        X, weight = problem.X, weights()
        share = weight.sum() / row_weights(problem).sum()
    options, ratio = _scaled_penalty(problem.options, share)
    limits = limits._replace(lambda_min=limits.lambda_min * ratio, after=fold.paused)
    return Problem(X, problem.y, options._replace(sample_weight=weight)), limits, ratio


def _continued(
    fold: Fold, curve: Curve, path: LassoPath, ratio: float, lowest: float
) -> tuple[Curve, Knots | None]:
    """Put a curve on the full problem's scale, to end at exactly `lowest`."""
    lambdas = np.append(np.maximum(curve.lambdas[:-1] / ratio, lowest), lowest)
    curve = curve._replace(lambdas=lambdas)
    if fold.paused and path.lambdas[0] == fold.paused.lambdas[0]:
        curve = fold.curve.then(curve)
    return curve, path.knots.last() if len(curve.lambdas) > 1 else None


def _scaled_penalty(options: Options, share: float) -> tuple[Options, float]:
    """Return the options for a share of the rows, and the factor for their λ."""
    # The squared error grows with the rows. Under `normalize`, so does a scale².
    if options.normalize:
        return options, share**0.5
    return options._replace(l2=options.l2 * share), share


def _explained(error: IncompletePathError, ratio: float) -> IncompletePathError:
    advice = ""
    if error.path is not None:
        reached = 1.01 * error.path.lambdas[-1] / ratio
        advice = f"; with lambda_min={reached:.3g} it would stop in time"
    message = f"a fold's path could not be finished{advice}. In that fold, {error}"
    return type(error)(message)
