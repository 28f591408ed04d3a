"""Computing the path that the options ask for, and choosing λ on it."""

from __future__ import annotations

from argparse import Namespace
from typing import Any, NamedTuple

import numpy as np

import lassopath as lp
from lassopath.frames.encoding import Encoding
from lassopath.inputs.groups import number_groups
from lassopath.path.lasso_path import LassoPath
from lassopath.tables.regression import Regression
from lassopath.tables.table import name_key, no_such_column
from lassopath.tuning.cross_validation import error_as_variance
from lassopath.tuning.noise import hides_noise

_DEFAULT_FOLDS = 10
_FEWEST_ROWS = 4  # below this a fold trains on two rows, which any line fits


class Choice(NamedTuple):
    """A λ on a path, and how it was reached."""

    path: LassoPath
    lam: float
    method: str
    figures: dict[str, Any]
    curve: Any = None  # the result whose plot shows the choice


def choose(data: Regression, args: Namespace) -> Choice:
    """Fit the data, and pick λ in the way asked for."""
    options = _path_options(data, args)
    if args.lam is None and args.criterion is None:
        units = _count_units(data)
        if _splits_by_default(units, args):
            return _by_cross_validation(data, units, args, options)
    path = lp.lasso_path(data.X, data.y, l2=args.l2[0], **options)
    if args.lam is not None:
        return Choice(path, args.lam, "--lambda", {})
    if args.criterion is None and args.noise_variance is None and hides_noise(path):
        folds = _by_cross_validation(data, _count_units(data), args, options)
        found = lp.information_criterion(path, "bic", error_as_variance(folds.curve))
        method = f"BIC, with the noise variance from {folds.method}"
        figures = {"noise_variance": found.noise_variance}
        figures["noise_df"] = _count_units(data)  # each gave one held-out error
        return Choice(path, found.lambda_best, method, figures, found)
    name = args.criterion or "bic"
    found = lp.information_criterion(path, name, args.noise_variance)
    method = {"cp": "Cp", "ebic": "extended BIC"}.get(name, name.upper())
    figures = {"noise_variance": found.noise_variance}
    if np.isfinite(found.noise_df):
        figures["noise_df"] = found.noise_df
    return Choice(path, found.lambda_best, method, figures, found)


def cross_validation_flags(args: Namespace) -> list[str]:
    """List the options given that only cross-validation has a use for."""
    given = {
        "--cv": args.cv is not None,
        "--one-se": args.one_se,
        "--groups": args.groups,
        "--ordered": args.ordered,
        "--l2 with several values": len(args.l2) > 1,
    }
    return [flag for flag, value in given.items() if value]


def _splits_by_default(units: int, args: Namespace) -> bool:
    if cross_validation_flags(args) or any(args.l2):
        return True
    stops_early = args.lambda_min or args.max_active is not None or args.max_knots
    enough = units >= _FEWEST_ROWS
    return args.noise_variance is None and bool(enough or stops_early)


def _count_units(data: Regression) -> int:
    """Count the groups, the replicated samples or the rows that make up the folds."""
    weights = np.ones(len(data.y)) if data.weights is None else data.weights
    rows = np.flatnonzero(weights)
    return int(number_groups(data.X, data.groups, rows).max(initial=-1)) + 1


def _by_cross_validation(
    data: Regression, units: int, args: Namespace, options: dict[str, Any]
) -> Choice:
    most = max(units - args.ordered, 2)
    folds = min(_DEFAULT_FOLDS, most) if args.cv is None else args.cv
    splitting = {"groups": data.groups, "ordered": args.ordered, "rng": args.seed}
    cv = lp.cross_validate(data.X, data.y, folds, l2=args.l2, **splitting, **options)
    lam = cv.lambda_1se if args.one_se else cv.lambda_best
    method = f"{cv.n_folds}-fold cross-validation" + " in row order" * args.ordered
    method += f", grouped by {args.groups}" * bool(args.groups)
    method += ", one standard error up" * args.one_se
    figures: dict[str, Any] = {
        "cv_error": float(cv.error(lam)),
        "cv_standard_error": float(cv.standard_error(lam)),
        "lambda_best": cv.lambda_best,
        "lambda_1se": cv.lambda_1se,
    }
    if len(cv.by_l2) > 1:
        figures["by_l2"] = [
            {"l2": l2, "cv_error": float(each.error(each.lambda_best))}
            for l2, each in cv.by_l2.items()
        ]
    return Choice(cv.path, lam, method, figures, cv)


def _path_options(data: Regression, args: Namespace) -> dict[str, Any]:
    passed_on = "fit_intercept normalize positive method max_active max_knots"
    options = {name: getattr(args, name) for name in passed_on.split()}
    for name in "lambda_min", "memory_limit":
        if getattr(args, name) is not None:
            options[name] = getattr(args, name)
    for name in "penalty_weights", "lower", "upper":
        if given := getattr(args, name):
            options[name] = _by_predictor(given, data.encoding, name.replace("_", "-"))
    return options | {
        "sample_weight": data.weights,
        "feature_names": data.encoding.names,
    }


def _by_predictor(
    given: list[tuple[str | None, float]], encoding: Encoding, flag: str
) -> dict[str, float]:
    """Resolve names in any letter case; a factor's name stands for all its levels.

    A value without a name is for all the predictors that are not named.
    """
    meanings = {name: [name] for name in encoding.names}
    meanings |= {column.name: column.names for column in encoding.columns}
    unnamed = [value for name, value in given if name is None]
    if len(unnamed) > 1:
        raise ValueError(
            f"--{flag} takes one number for all; give others as NAME=VALUE"
        )
    values = dict.fromkeys(encoding.names, unnamed[0]) if unnamed else {}
    for name, value in given:
        if name is None:
            continue
        alike = [other for other in meanings if name_key(other) == name_key(name)]
        if name not in meanings and len(alike) != 1:
            raise ValueError(f"--{flag}: {no_such_column(name, list(meanings))}")
        values |= dict.fromkeys(meanings.get(name) or meanings[alike[0]], value)
    return values
