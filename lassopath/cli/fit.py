"""``lassopath fit``: from a table to a labelled path and a chosen model."""

from __future__ import annotations

import json
import math
from argparse import ArgumentError, Namespace
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lassopath.cli import fit_report, report
from lassopath.cli.choice import Choice, choose, cross_validation_flags
from lassopath.cli.inference import check_claims, claims
from lassopath.cli.inputs import blaming, conventions, file_options, in_flags
from lassopath.cli.output import check_outputs, write_csv, write_figure
from lassopath.cli.selection import select
from lassopath.cli.summary import summarise
from lassopath.errors import IncompletePathError, import_extra
from lassopath.inputs.options import MEMORY_LIMIT
from lassopath.tables.libsvm import is_libsvm, read_libsvm
from lassopath.tables.reading import read_table
from lassopath.tables.regression import Regression, Roles, build_regression


def run(args: Namespace) -> None:
    """Fit, write the files asked for, and print the report."""
    _check_combination(args)
    outputs = [args.plot, args.explore, args.coefficients, args.save]
    check_outputs(outputs, [args.table])
    if args.explore:  # before the work, and before any file is written
        import_extra("plotly", "explore")
    data = _read(args)
    try:
        choice = choose(data, args)
        found = summarise(data, choice)
        made = claims(data, choice.path, args)
    except (ValueError, IncompletePathError) as error:
        raise ValueError(in_flags(str(error))) from error
    if args.select is not None:
        found["selection"] = select(data, choice.path, args)
    found |= {name: claim.facts for name, claim in made.items()}
    _write_files(data, choice, [c.result for c in made.values() if c.result], args)
    if args.json:
        print(json.dumps(found, allow_nan=False))
        return
    parts = [
        fit_report.model(choice, data.target.name),
        fit_report.uniqueness(found["uniqueness"]),
        fit_report.selection(found["selection"]) if "selection" in found else "",
        *(claim.text for claim in made.values()),
        fit_report.reading(args.table, data),
        report.convention(choice.path),
        report.events(choice.path),
        report.certificate(choice.path),
        report.written(outputs),
    ]
    print(*filter(None, parts), sep="\n\n")


def _check_combination(args: Namespace) -> None:
    if args.lam is not None and not 0 <= args.lam < math.inf:
        raise ValueError(f"--lambda must be finite and at least 0, not {args.lam}")
    claiming = {args.select, args.stability, args.intervals, args.treatment} != {None}
    if args.criterion or args.lam is not None:
        for flag in cross_validation_flags(args):
            if flag != "--groups" or not claiming:
                raise ValueError(
                    f"{flag} needs cross-validation, not --criterion or --lambda"
                )
    if args.criterion and any(args.l2):
        raise ValueError("--criterion cannot be used with --l2; choose with --cv")
    check_claims(args)


def _read(args: Namespace) -> Regression:
    declared = args.drop, args.categorical, args.numeric
    if is_libsvm(args.table) and not args.no_header:
        named = *declared, args.sample_weight, args.groups, args.formula is not None
        if any(named) or args.transpose:
            raise ValueError(
                "a LIBSVM file takes no option that names or turns columns"
            )
        with blaming(args.table):
            return read_libsvm(args.table, args.target or "y")
    if args.target is None:
        raise ArgumentError(None, "name the column to predict with --target")
    roles = Roles(
        args.target,
        args.sample_weight,
        *declared,
        args.missing,
        args.groups,
        args.formula,
    )
    limit = MEMORY_LIMIT if args.memory_limit is None else args.memory_limit
    with blaming(args.table):
        options = replace(file_options(args), merge_spellings=args.merge_spellings)
        text = args.categorical + [args.groups] * bool(args.groups)
        numbers = [args.target, args.sample_weight or "", *args.numeric]
        table = read_table(args.table, [args.target], options, text, numbers)
        return build_regression(table, roles, limit)


def _write_files(
    data: Regression, choice: Choice, results: list[Any], args: Namespace
) -> None:
    if args.plot:
        from lassopath.cli.figures import path_figure

        figure = path_figure(choice.path, choice.lam, choice.curve, results)
        write_figure(figure, args.plot)
    if args.explore:
        how = None if args.lam is not None else choice.method
        choice.path.explore(
            data.X, data.y, lam=choice.lam, chosen_by=how, title=args.table.name
        ).save(args.explore)
    if args.coefficients:
        write_csv(_coefficient_rows(choice), args.coefficients)
    if args.save:
        encoding = replace(
            data.encoding, target=data.target.name, lam=choice.lam, **conventions(args)
        )
        replace(choice.path, encoding=encoding).save(args.save)


def _coefficient_rows(choice: Choice) -> Iterator[list[object]]:
    """Yield a row per variable: the chosen model, then its value at each knot."""
    path, lam = choice.path, choice.lam
    yield ["variable", "chosen", *(f"knot {k}" for k in range(len(path.lambdas)))]
    yield ["(lambda)", lam, *path.lambdas.tolist()]
    yield ["(intercept)", float(path.intercept(lam)), *path.intercepts.tolist()]
    by_variable, chosen = path.sparse_coefs.tocsr(), path.coef(lam).tolist()
    for j, name in enumerate(path.feature_names):
        yield [name, chosen[j], *by_variable[j : j + 1].toarray()[0].tolist()]
