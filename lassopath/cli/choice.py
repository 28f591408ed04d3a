"""Computing the path that the options ask for, and choosing λ on it."""

from __future__ import annotations

from argparse import Namespace
from typing import Any, NamedTuple

import lassopath as lp
from lassopath.frames.encoding import Encoding
from lassopath.path.lasso_path import LassoPath
from lassopath.tables.regression import Regression
from lassopath.tables.table import name_key, no_such_column

_DEFAULT_FOLDS = 10


class Choice(NamedTuple):
    """A λ on a path, and how it was reached."""

    path: LassoPath
    lam: float
    method: str
    figures: dict[str, float]
    curve: Any = None  # the result whose plot shows the choice


def choose(data: Regression, args: Namespace) -> Choice:
    """Fit the data, and pick λ in the way asked for."""
    options = _path_options(data, args)
    if args.cv is not None:
        return _by_cross_validation(data, args.cv, args, options)
    stops_early = args.lambda_min or args.max_active is not None or args.max_knots
    criteria_apply = not args.l2 and (args.noise_variance or not stops_early)
    if args.lam is None and args.criterion is None and not criteria_apply:
        return _by_cross_validation(
            data, min(_DEFAULT_FOLDS, len(data.y)), args, options
        )
    path = lp.lasso_path(data.X, data.y, **options)
    if args.lam is not None:
        return Choice(path, args.lam, "--lambda", {})
    name = args.criterion or "bic"
    found = lp.information_criterion(path, name, args.noise_variance)
    method = {"cp": "Cp", "ebic": "extended BIC"}.get(name, name.upper())
    figures = {"noise_variance": found.noise_variance}
    return Choice(path, found.lambda_best, method, figures, found)


def _by_cross_validation(
    data: Regression, folds: int, args: Namespace, options: dict[str, Any]
) -> Choice:
    cv = lp.cross_validate(data.X, data.y, folds, rng=args.seed, **options)
    lam = cv.lambda_1se if args.one_se else cv.lambda_best
    method = f"{folds}-fold cross-validation" + ", one standard error up" * args.one_se
    figures = {
        "cv_error": float(cv.error(lam)),
        "cv_standard_error": float(cv.standard_error(lam)),
        "lambda_best": cv.lambda_best,
        "lambda_1se": cv.lambda_1se,
    }
    return Choice(cv.path, lam, method, figures, cv)


def _path_options(data: Regression, args: Namespace) -> dict[str, Any]:
    passed_on = "fit_intercept normalize positive l2 lambda_min max_active max_knots"
    options = {name: getattr(args, name) for name in passed_on.split()}
    if args.memory_limit is not None:
        options["memory_limit"] = args.memory_limit
    if args.penalty_weights:
        options["penalty_weights"] = _by_predictor(args.penalty_weights, data.encoding)
    return options | {
        "sample_weight": data.weights,
        "feature_names": data.encoding.names,
    }


def _by_predictor(
    given: list[tuple[str, float]], encoding: Encoding
) -> dict[str, float]:
    """Resolve names in any letter case; a factor's name stands for all its levels."""
    meanings = {name: [name] for name in encoding.names}
    meanings |= {column.name: column.names for column in encoding.columns}
    weights: dict[str, float] = {}
    for name, weight in given:
        alike = [other for other in meanings if name_key(other) == name_key(name)]
        if name not in meanings and len(alike) != 1:
            raise ValueError(
                f"--penalty-weights: {no_such_column(name, list(meanings))}"
            )
        weights |= dict.fromkeys(meanings.get(name) or meanings[alike[0]], weight)
    return weights
