"""One fold: its path on the training rows, and its error on the full problem's λ."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath._kernel.gram import GramDesign
from lassopath._kernel.pulse import Pulse
from lassopath.designs.dense import plan_dense
from lassopath.designs.lazy import plan_dask
from lassopath.designs.plan import FEW_COLUMNS, Plan
from lassopath.designs.response import prepare_response
from lassopath.designs.sparse import plan_sparse
from lassopath.errors import IncompletePathError
from lassopath.inputs.arrays import Floats, is_sparse
from lassopath.inputs.options import Limits, Options
from lassopath.inputs.problem import Problem
from lassopath.path.lasso_path import LassoPath
from lassopath.selection.held_out import error_curve, training_means
from lassopath.selection.moments import Moments
from lassopath.selection.quadratic import Curve
from lassopath.selection.splits import Split, row_weights
from lassopath.solve import follow


def shared_moments(problem: Problem, path: LassoPath) -> Moments | None:
    """Return the sums over all the rows, if the folds will gain from them."""
    n, p = problem.X.shape
    stops_early = p > FEW_COLUMNS and path.df.max() <= p // 8
    if not isinstance(problem.X, np.ndarray) or p > n or stops_early:
        return None
    return Moments.of(problem.X, problem.y, problem.options, Pulse(None))


def fold_curve(
    problem: Problem, whole: Moments | None, limits: Limits, split: Split, check: Any
) -> Curve:
    """Return a fold's error down to `limits.lambda_min`, on the full problem's scale.

    `check(...)` is called now and then, and may raise to abandon the fold.
    """
    full_weight, pulse = row_weights(problem), Pulse(check)
    weight = split.training_weights(full_weight)
    share = weight.sum() / full_weight.sum()
    # The squared error grows with the rows. Under `normalize`, so does a scale².
    options = problem.options._replace(sample_weight=weight)
    ratio = share**0.5 if options.normalize else share
    if not options.normalize:
        options = options._replace(l2=options.l2 * share)
    own_limits = limits._replace(lambda_min=limits.lambda_min * ratio)
    moments = whole and _training_moments(problem, whole, split, pulse)
    try:
        path = _solve(problem._replace(options=options), moments, own_limits, pulse)
    except IncompletePathError as error:
        raise _explained(error, ratio) from error
    means = moments.means if moments else training_means(problem, weight, path)
    curve = error_curve(problem, split.test, path.knots, means, check)
    return curve._replace(lambdas=_rescaled(curve.lambdas, ratio, limits.lambda_min))


def _training_moments(
    problem: Problem, whole: Moments, split: Split, pulse: Pulse
) -> Moments | None:
    if split.train is not None:
        return None
    weight = problem.options.sample_weight
    options = Options(
        problem.options.fit_intercept,
        sample_weight=None if weight is None else weight[split.test],
    )
    X, y = problem.X[split.test], problem.y[split.test]
    return whole.without(Moments.of(X, y, options, pulse))


def _solve(
    problem: Problem, moments: Moments | None, limits: Limits, pulse: Pulse
) -> LassoPath:
    """Compute the path; test rows have no weight, so X is never copied."""
    X, y, options = problem[:3]
    response = prepare_response(y, options)
    planner = plan_dense
    if not isinstance(X, np.ndarray):
        planner = plan_sparse if is_sparse(X) else plan_dask

    def from_rows() -> Plan:
        return planner(X, response, options, limits, pulse)

    if moments:
        rest = response.norm, response.rank, options.penalty, pulse
        plan = Plan(
            lambda: from_rows().with_rows(),
            lambda: GramDesign(moments.gram, moments.xty, *rest),
        )
    else:
        plan = from_rows()._replace(exact_rss=None)
    facts = {"n_samples": len(y), "y_mean": response.mean, "total_ss": None}
    return follow(plan, limits, options=options, **facts)


def _rescaled(lambdas: Floats, ratio: float, lowest: float) -> Floats:
    """Put knots on the full problem's scale, ending at exactly `lowest`."""
    return np.append(np.maximum(lambdas[:-1] / ratio, lowest), lowest)


def _explained(error: IncompletePathError, ratio: float) -> IncompletePathError:
    advice = ""
    if error.path is not None:
        reached = 1.01 * error.path.lambdas[-1] / ratio
        advice = f"; with lambda_min={reached:.3g} it would stop in time"
    message = f"a fold's path could not be finished{advice}. In that fold, {error}"
    return type(error)(message, error.path)
