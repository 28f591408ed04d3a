"""One fold: its path on the training rows, and its error on the full problem's λ."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lassopath._kernel.data.columns import Response
from lassopath._kernel.data.design import Design
from lassopath._kernel.data.gram import GramColumns
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.designs.plan import Plan
from lassopath.engine.follow import follow
from lassopath.engine.problem import Problem
from lassopath.engine.solve import plan_problem
from lassopath.errors import IncompletePathError
from lassopath.inputs.arrays import Floats
from lassopath.inputs.options import Limits, Options
from lassopath.tuning.held_out import error_curve, training_means
from lassopath.tuning.moments import Moments
from lassopath.tuning.quadratic import Curve
from lassopath.tuning.splits import Split, row_weights


class Fold(NamedTuple):
    """A split, with the sums over its test rows if they are known already."""

    split: Split
    part: Moments | None = None


def fold_curve(
    problem: Problem, whole: Moments | None, limits: Limits, fold: Fold, check: Any
) -> Curve:
    """Return a fold's error down to `limits.lambda_min`, on the full problem's scale.

    `whole` has the sums over all the rows. `check(...)` is called now and then.
    """
    split, moments, pulse = fold.split, None, Pulse(check)
    if whole and split.train is None:
        moments = whole.without(fold.part or Moments.of(problem, split.test, check))
    if whole and moments:
        share = moments.weight / whole.weight
    else:
        weight = split.training_weights(row_weights(problem))
        share = weight.sum() / row_weights(problem).sum()
    options, ratio = _scaled_penalty(problem.options, share)
    own_limits = limits._replace(lambda_min=limits.lambda_min * ratio)

    def from_rows() -> Plan:
        """Give the test rows no weight, so that X is not copied."""
        weight = split.training_weights(row_weights(problem))
        training = problem._replace(options=options._replace(sample_weight=weight))
        return plan_problem(training, own_limits, pulse)

    plan = _plan_moments(moments, options, from_rows, pulse) if moments else from_rows()
    try:
        path = follow(plan, own_limits, options=options, n_samples=None, total_ss=None)
    except IncompletePathError as error:
        raise _explained(error, ratio) from error
    means = moments.means if moments else training_means(problem, weight, path)
    curve = error_curve(problem, split.test, path.knots, means, check)
    return curve._replace(lambdas=_rescaled(curve.lambdas, ratio, limits.lambda_min))


def _scaled_penalty(options: Options, share: float) -> tuple[Options, float]:
    """Return the options for a share of the rows, and the factor for their λ."""
    # The squared error grows with the rows. Under `normalize`, so does a scale².
    if options.normalize:
        return options, share**0.5
    return options._replace(l2=options.l2 * share), share


def _plan_moments(
    moments: Moments, options: Options, from_rows: Callable[[], Plan], pulse: Pulse
) -> Plan:
    """Plan a fold from its sums. Only nearly dependent columns then need its rows."""
    rank = moments.rows - options.fit_intercept
    rows = cache(from_rows)

    def with_gram() -> Design:
        columns = GramColumns(
            moments.gram,
            lambda: (rows().matrix, rows().y),
            rank,
            options.penalty,
            pulse,
        )
        return columns.design(Response(None, moments.yty**0.5, moments.xty), pulse)

    return Plan("gram", with_gram, lambda: rows().with_rows(), lambda: rows().for_qr())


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
