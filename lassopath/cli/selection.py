"""``--select``: the variables that are relevant, with the error rate controlled."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

import numpy as np

import lassopath as lp
from lassopath.cli.inputs import in_flags
from lassopath.inference.data import reference_levels
from lassopath.path.lasso_path import LassoPath
from lassopath.tables.regression import Regression
from lassopath.tuning.noise import can_enter


def select(data: Regression, path: LassoPath, args: Namespace) -> dict[str, Any]:
    """Apply the active-set rule to the predictors that the path could use."""
    tested, references = tested_columns(data, path, args.fit_intercept)
    names = np.array(path.feature_names, dtype=object)
    try:
        rule = lp.active_set_rule(
            data.X[:, tested],
            args.noise_variance,
            alpha=args.select,
            alternative="greater" if path.options.positive else "two-sided",
            errors=args.errors or "robust",
            groups=data.groups,
            rng=args.seed,
            fit_intercept=args.fit_intercept,
            feature_names=names[tested].tolist(),
        )
        found = rule.select(data.y, step_down=True)
    except ValueError as error:
        raise ValueError(f"--select: {in_flags(str(error))}") from error
    figures = names[tested], found.estimates.tolist(), found.thresholds.tolist()
    return {
        "alpha": args.select,
        "promise": rule.promise.replace('errors="equal"', "--errors equal"),
        "n_tested": int(tested.sum()),
        "reference_levels": references,
        "selected": [
            {"name": name, "estimate": estimate, "threshold": threshold}
            for chosen, name, estimate, threshold in zip(
                found.selected, *figures, strict=True
            )
            if chosen
        ],
    }


def tested_columns(
    data: Regression, path: LassoPath, fit_intercept: bool
) -> tuple[Any, list[str]]:
    """Return a mask of the columns to test, and the levels left out for comparison."""
    references = reference_levels(data.X, data.encoding) if fit_intercept else []
    tested = can_enter(path)
    tested[references] = False
    return tested, [path.feature_names[j] for j in references]
