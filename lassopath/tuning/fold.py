"""One fold: its path on the training rows, and its error on the full problem's λ."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lassopath.engine.designs.moments import Moments, Summed
from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.errors import IncompletePathError
from lassopath.inputs.arrays import Floats
from lassopath.inputs.options import Limits, Options
from lassopath.path.knots import Knots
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
    split, moments = fold.split, None

    def weights() -> Floats:
        """Give the test rows no weight, so that X is not copied."""
        return split.training_weights(row_weights(problem))

    if whole and split.train is None:
        moments = whole.without(fold.part or Moments.of(problem, split.test, check))
    if whole and moments:
        X, weight = Summed(problem.X, moments, weights), None
        share = moments.weight / whole.weight
    else:
        X, weight = problem.X, weights()
        share = weight.sum() / row_weights(problem).sum()
    options, ratio = _scaled_penalty(problem.options, share)
    training = Problem(X, problem.y, options._replace(sample_weight=weight))
    own_limits = limits._replace(
        lambda_min=limits.lambda_min * ratio, after=fold.paused
    )
    try:
        path = solve(training, own_limits, check=check)
    except IncompletePathError as error:
        raise _explained(error, ratio) from error
    means = moments.means if moments else training_means(training, path)
    curve = error_curve(problem, split.test, path.knots, means, check)
    curve = curve._replace(lambdas=_rescaled(curve.lambdas, ratio, limits.lambda_min))
    if fold.paused and path.lambdas[0] == fold.paused.lambdas[0]:
        curve = fold.curve.then(curve)
    return curve, path.knots.last() if len(curve.lambdas) > 1 else None


def _scaled_penalty(options: Options, share: float) -> tuple[Options, float]:
    """Return the options for a share of the rows, and the factor for their λ."""
    # The squared error grows with the rows. Under `normalize`, so does a scale².
    if options.normalize:
        return options, share**0.5
    return options._replace(l2=options.l2 * share), share


def _rescaled(lambdas: Floats, ratio: float, lowest: float) -> Floats:
    """Put knots on the full problem's scale, ending at exactly `lowest`."""
    return np.append(np.maximum(lambdas[:-1] / ratio, lowest), lowest)


def _explained(error: IncompletePathError, ratio: float) -> IncompletePathError:
    advice = ""
    if error.path is not None:
        reached = 1.01 * error.path.lambdas[-1] / ratio
        advice = f"; with lambda_min={reached:.3g} it would stop in time"
    message = f"a fold's path could not be finished{advice}. In that fold, {error}"
    return type(error)(message)
