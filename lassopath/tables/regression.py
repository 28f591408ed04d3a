"""From a table to X and y, with an account of every row and column."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from lassopath.frames.cells import Cells
from lassopath.frames.column import Column, Values
from lassopath.frames.columns import Declared, infer_column
from lassopath.frames.encoding import Encoding, check_finite
from lassopath.frames.training import encode_training
from lassopath.tables.table import Table
from lassopath.tables.totals import summary_rows
from lassopath.text import first_few

_COUNTER = re.compile(r"id|index|row|obs|order", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    """What the user said about the columns, in any letter case."""

    target: str
    weights: str | None = None
    drop: Sequence[str] = ()
    categorical: Sequence[str] = ()
    numeric: Sequence[str] = ()
    missing: Literal["stop", "drop", "drop-columns", "impute"] = "stop"
    groups: str | None = None


@dataclass(frozen=True)
class Regression:
    """A problem ready to fit, and what became of the rest of the table."""

    X: Any  # dense, or sparse from a LIBSVM file
    y: Values
    encoding: Encoding
    target: Column
    form: str
    notes: tuple[str, ...] = ()
    dropped_rows: dict[str, int] = field(default_factory=dict)  # counts by reason
    left_out: dict[str, str] = field(default_factory=dict)  # reasons by column
    filled: dict[str, int] = field(default_factory=dict)  # imputed values by column
    weights: Values | None = None
    groups: Values | None = None


def build_regression(table: Table, roles: Roles) -> Regression:
    """Choose the rows and columns, and encode them."""
    target, y = read_numeric(table, roles.target)
    keep, totals = ~np.isnan(y), summary_rows(table, y)
    dropped = {"with no target": int((~keep).sum()), "of totals": len(totals)}
    keep[totals] = False
    if not keep.any():
        raise ValueError(f"no row has a value for {target.name!r}")
    table, y = table.keep(keep), y[keep]
    check_finite(target.name, y, table.source)
    weights = None if roles.weights is None else _read_weights(table, roles.weights)
    groups = None if roles.groups is None else _read_groups(table, roles.groups)
    read, left_out = _read_predictors(table, roles)

    gaps = {c.name: int(n) for c, values in read if (n := np.isnan(values).sum())}
    impute = roles.missing == "impute"
    if roles.missing == "drop-columns":
        left_out |= {name: f"missing in {count} rows" for name, count in gaps.items()}
        read = [(c, values) for c, values in read if c.name not in gaps]
    elif gaps and not impute:
        keep = ~np.any([np.isnan(v) for c, v in read if c.name in gaps], axis=0)
        lost = dropped["with a missing predictor"] = int((~keep).sum())
        if roles.missing == "stop" or not keep.any():
            raise _gap_error(gaps, lost, len(y), table.rows[np.argmin(keep)])
        table, y = replace(table, rows=table.rows[keep]), y[keep]
        weights = None if weights is None else weights[keep]
        groups = None if groups is None else groups[keep]
        read = [_without_unused_levels(c, values[keep]) for c, values in read]

    if not read:
        reasons = "".join(f"; {name!r}: {why}" for name, why in left_out.items())
        raise ValueError(f"no column is left to predict {target.name!r} from{reasons}")
    X, encoding = encode_training(read, len(y), weights, impute, table.source)
    return Regression(
        X,
        y,
        encoding,
        target,
        table.form,
        table.notes,
        dropped_rows={reason: count for reason, count in dropped.items() if count},
        left_out=left_out,
        filled=gaps if impute else {},
        weights=weights,
        groups=groups,
    )


def read_numeric(table: Table, name: str) -> tuple[Column, Values]:
    """Read a column that has to be numbers."""
    name = table.find(name)
    return infer_column(name, table.series(name), table.source, "number")


def _read_weights(table: Table, name: str) -> Values:
    column, weights = read_numeric(table, name)
    if (faulty := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))).size:
        fault = (
            f"a weight must be a finite number, at least 0, not {weights[faulty[0]]}"
        )
        raise table.source.error(column.name, int(faulty[0]), fault)
    return weights


def _read_groups(table: Table, name: str) -> Values:
    name = table.find(name)
    cells = Cells.of(name, table.series(name), table.source)
    groups = cells.spread(range(len(cells.labels)))
    check_finite(name, groups, table.source, remedy="")
    return groups


def _read_predictors(
    table: Table, roles: Roles
) -> tuple[list[tuple[Column, Values]], dict[str, str]]:
    target = table.find(roles.target)
    declared: dict[str, Declared] = dict.fromkeys(
        table.find_all(roles.numeric), "number"
    )
    declared |= dict.fromkeys(table.find_all(roles.categorical), "factor")
    left_out = {name: "row names" for name in table.row_names if name not in declared}
    left_out |= dict.fromkeys(table.find_all(roles.drop), "--drop")
    if roles.weights is not None:
        left_out[table.find(roles.weights)] = "the weights"
    if roles.groups is not None:
        left_out[table.find(roles.groups)] = "the groups"
    if left_out.pop(target, "") == "--drop" or declared.get(target) == "factor":
        raise ValueError(f"{target!r} is the target: it stays, and stays a number")
    read = []
    for name in table.names:
        if name == target or name in left_out:
            continue
        series = table.series(name)
        column, values = infer_column(name, series, table.source, declared.get(name))
        if column.kind == "identifier" or (
            name not in declared and _numbers_rows(column, values)
        ):
            left_out[name] = "identifies rows"
        elif np.isnan(values[0]) and np.isnan(values).all():
            left_out[name] = "empty"
        else:
            read.append((column, values))
    return read, left_out


def _numbers_rows(column: Column, values: Values) -> bool:
    """Recognise a column such as Id, which would predict a table sorted by target."""
    if column.kind != "number" or not _COUNTER.fullmatch(column.name):
        return False
    return (
        len(np.unique(values)) == len(values) > 2 and (values == values.round()).all()
    )


def _gap_error(
    gaps: dict[str, int], incomplete: int, rows: int, first: int
) -> ValueError:
    """Build the error that counts the gaps and lists the choices."""
    counts = first_few((f"{name!r} {count}" for name, count in gaps.items()), 30)
    drop = f"--missing drop (leaves {rows - incomplete} rows), " * (rows > incomplete)
    return ValueError(
        f"predictors are missing in {incomplete} of {rows} rows, first in row {first} "
        f"({counts}); choose {drop}--missing drop-columns or --missing impute"
    )


def _without_unused_levels(column: Column, values: Values) -> tuple[Column, Values]:
    """Forget the levels that only dropped rows had."""
    if column.kind != "factor":
        return column, values
    used, renumbered = np.unique(values, return_inverse=True)
    levels = tuple(column.levels[int(index)] for index in used)
    return column._replace(levels=levels), renumbered.astype(np.float64)
