"""What ``lassopath fit`` found, as plain data: its JSON, and its report's source."""

from __future__ import annotations

from typing import Any

import numpy as np

import lassopath as lp
from lassopath.cli import report
from lassopath.cli.choice import Choice
from lassopath.path.lasso_path import LassoPath
from lassopath.tables.regression import Regression
from lassopath.theory.paths import problem_of
from lassopath.theory.solutions.moves import ties_are_independent
from lassopath.theory.uniqueness.intervals import Interval
from lassopath.theory.uniqueness.segments import doubtful_segments


def summarise(data: Regression, choice: Choice) -> dict[str, Any]:
    """Collect the figures of a fit."""
    path = choice.path
    return {
        "n_samples": len(data.y),
        "feature_names": path.feature_names,
        "lambdas": path.lambdas.tolist(),
        "target": data.target.name,
        "reading": {
            "form": data.form,
            "notes": data.notes,
            "dropped_rows": data.dropped_rows,
            "left_out": data.left_out,
            "filled": data.filled,
            "columns": [column._asdict() for column in data.encoding.columns],
        },
        "fit_intercept": path.options.fit_intercept,
        "normalize": path.options.normalize,
        "method": path.options.method,
        **report.bounds_by_name(path),
        "events": [event._asdict() for event in path.events],
        "stop_reason": path.stop_reason,
        "backward_error": path.backward_error,
        "model": _model(choice),
        "uniqueness": _uniqueness(data, path, choice.lam),
    }


def _model(choice: Choice) -> dict[str, Any]:
    path, lam = choice.path, choice.lam
    coef = path.coef(lam)
    return {
        "lambda": lam,
        "l2": path.options.l2,
        "chosen_by": choice.method,
        **choice.figures,
        "intercept": float(path.intercept(lam)),
        "coefficients": {path.name_of(j): float(coef[j]) for j in path.support(lam)},
        "held": report.held_at(path, lam),
    }


def _uniqueness(data: Regression, path: LassoPath, lam: float) -> dict[str, Any]:
    # The path alone often settles it, with no pass over X. At λ = 0, a model that
    # has every column shows that they are independent.
    in_doubt = doubtful_segments(path, path.lambdas[-1]).any()
    if not in_doubt and (lam or path.options.l2 or path.df[-1] == path.n_features):
        return {"unique": True, "varying": [], "not_unique_on": []}
    if not path.options.rests_at_zero:  # there is only a sufficient condition
        problem = problem_of(data.X, data.y, path, {})
        sure = ties_are_independent(problem, path.coef(lam) * problem.scales, lam)
        elsewhere: Any = None if in_doubt else []
        return {"unique": sure or None, "varying": [], "not_unique_on": elsewhere}
    verdicts = lp.uniqueness(data.X, data.y, path=path)
    here = verdicts.at(lam) if lam else _least_squares_verdict(data, path)
    doubtful = [interval for interval in verdicts.intervals if not interval.unique]
    return {
        "unique": here.unique,
        "varying": list(here.names),
        "not_unique_on": [
            {
                "lower": interval.lower,
                "upper": interval.upper if np.isfinite(interval.upper) else None,
                "label": interval.label,
                "varying": list(interval.names),
            }
            for interval in doubtful
        ],
    }


def _least_squares_verdict(data: Regression, path: LassoPath) -> Any:
    lower, upper = path.options.bounds(path.n_features)
    free = (path.prices < np.inf) & (lower < 0) & (upper > 0)
    if free.sum() > len(data.y):  # too many to go through
        return Interval(0.0, 0.0, True, True, unique=False)
    return lp.solution_set(data.X, data.y, 0.0, path=path)
