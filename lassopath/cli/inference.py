"""``--stability``, ``--intervals`` and ``--treatment``: claims, even if p exceeds n."""

from __future__ import annotations

import math
import re
from argparse import Namespace
from typing import Any, NamedTuple

import numpy as np

import lassopath as lp
from lassopath.cli.report import paragraph, section
from lassopath.cli.selection import tested_columns
from lassopath.inference.data import check_complete
from lassopath.inference.treatment import place_of
from lassopath.path.lasso_path import LassoPath
from lassopath.tables.regression import Regression
from lassopath.tables.table import name_key
from lassopath.text import first_few
from lassopath.tuning.noise import can_enter

_ROWS, _NAMES = 20, 100


class Claim(NamedTuple):
    """A result to plot, if any, with its part of the JSON object and of the report."""

    result: Any
    facts: dict[str, Any]
    text: str


def check_claims(args: Namespace) -> None:
    """Refuse the options that a method's own fits would leave out."""
    lower, upper = dict(args.lower or ()), dict(args.upper or ())
    given = {
        "--sample-weight": args.sample_weight is not None,
        "--method lar": args.method == "lar",
        "--positive": args.positive,
        "--lower": any(map(math.isfinite, lower.values())),
        "--upper": any(map(math.isfinite, upper.values())),
        "--no-intercept": not args.fit_intercept and args.treatment is not None,
    }
    one_sided = (args.positive or None in lower) and not any(lower.values())
    honoured_by = {
        "select": ("--positive", "--lower") if one_sided else (),
        "stability": (),
        "intervals": ("--sample-weight",),
        "treatment": (),
    }
    if args.errors and {args.select, args.intervals, args.treatment} == {None}:
        raise ValueError(
            "--errors has no effect without --select, --intervals or --treatment"
        )
    for name, honoured in honoured_by.items():
        if args.missing == "impute" and getattr(args, name) is not None:
            check_complete(args.missing)
        ignored = [flag for flag in given if given[flag] and flag not in honoured]
        if ignored and getattr(args, name) is not None:
            raise ValueError(
                f"--{name} cannot be used with {ignored[0]}: its promise is for a fit "
                "of its own, without that option. Run the two separately"
            )


def claims(data: Regression, path: LassoPath, args: Namespace) -> dict[str, Claim]:
    """Run the methods that were asked for, and return each under its option's name."""
    found = {}
    methods = {
        "stability": _stability,
        "intervals": _intervals,
        "treatment": _treatment,
    }
    for name, method in methods.items():
        if getattr(args, name) is not None:
            try:
                found[name] = method(data, path, args)
            except ValueError as error:
                raise ValueError(f"--{name}: {error}") from error
    return found


def _stability(data: Regression, path: LassoPath, args: Namespace) -> Claim:
    found = lp.stability_selection(
        data.X,
        data.y,
        expected_false=args.stability,
        groups=data.groups,
        fit_intercept=args.fit_intercept,
        penalty_weights=path.options.penalty_weights,
        feature_names=path.feature_names,
        rng=args.seed,
    )
    facts = {
        "expected_false": found.expected_false,
        "n_variables": found.n_variables,
        "limit_binds": found.limit_binds,
        "threshold": found.threshold,
        "selected": found.names,
        "duplicates": found.duplicates,
        "frequencies": dict(
            zip(found.feature_names, found.frequencies.tolist(), strict=True)
        ),
    }
    text = found.to_text(max(_ROWS, len(found.names)))
    text = re.sub(
        r"expected_false,[^.]*", "the number after --stability", text, count=1
    )
    return Claim(found, facts, section("Stability", text))


def _treatment(data: Regression, path: LassoPath, args: Namespace) -> Claim:
    names, kept, typed = path.feature_names, can_enter(path), args.treatment
    known = [*names, *data.encoding.covers]
    alike = [name for name in known if name_key(name) == name_key(typed)]
    j = place_of(alike[0] if len(set(alike)) == 1 else typed, names, data.encoding)
    kept[j] = True
    found = lp.treatment_effect(
        data.X[:, kept],
        data.y,
        names[j],
        args.intervals or 0.95,
        noise_variance=args.noise_variance,
        errors=args.errors or "robust",
        groups=data.groups,
        feature_names=[names[k] for k in np.flatnonzero(kept)],
    )
    facts: dict[str, Any] = {"name": names[j], "controls": found.controls}
    for field in (
        "estimate",
        "standard_error",
        "lower",
        "upper",
        "pvalue",
        "df",
        "level",
    ):
        facts[field] = value if math.isfinite(value := getattr(found, field)) else None
    text = repr(found).replace('errors="equal"', "--errors equal")
    return Claim(None, facts, section("Treatment effect", text))


def _intervals(data: Regression, path: LassoPath, args: Namespace) -> Claim:
    tested, references = tested_columns(data, path, args.fit_intercept)
    found = lp.debiased(
        data.X[:, tested],
        data.y,
        args.intervals,
        args.noise_variance,
        errors=args.errors or "robust",
        groups=data.groups,
        sample_weight=data.weights,
        fit_intercept=args.fit_intercept,
        feature_names=[path.feature_names[j] for j in np.flatnonzero(tested)],
        rng=args.seed,
    )
    fields = "estimates standard_errors lower upper pvalues adjusted_pvalues df"
    rows: list[dict[str, Any]] = [{"name": name} for name in found.names]
    for field in fields.split():
        for row, value in zip(rows, getattr(found, field).tolist(), strict=True):
            row[field.removesuffix("s")] = value if math.isfinite(value) else None
    facts = {
        "level": found.level,
        "least_squares": found.least_squares,
        "reference_levels": references,
        "variables": rows,
    }
    significant = int((found.adjusted_pvalues < 1 - found.level).sum())
    levels = f"Levels are compared with the commonest: {first_few(references, _NAMES)}."
    table = found.to_text(max(_ROWS, significant))
    table = table.replace('errors="equal"', "--errors equal")
    text = section("Intervals", table, paragraph(levels) * bool(references))
    return Claim(found, facts, text)
