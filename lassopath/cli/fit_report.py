"""The parts of a report that describe a table, and the model chosen for it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from lassopath.cli.choice import Choice
from lassopath.cli.report import held_at, paragraph, section
from lassopath.frames.column import Column
from lassopath.tables.regression import Regression
from lassopath.text import align, counted, first_few

_NAMES, _LEVELS, _INTERVALS, _COEFFICIENTS = 100, 8, 5, 100
_ERROR = (
    "Mean squared error {cv_error:.6g} ± {cv_standard_error:.6g}. It is least at λ = "
    "{lambda_best:.6g}, and within one standard error up to λ = {lambda_1se:.6g}."
)


def reading(file: Path, data: Regression) -> str:
    """Account for every row and column."""
    dropped = "".join(f"; {n:,} {why} dropped" for why, n in data.dropped_rows.items())
    columns = data.encoding.columns
    lines = {
        "Rows": [f"{len(data.y):,} used{dropped}"],
        "Target": [_with_unit(data.target)],
        "Numbers": [_with_unit(c) for c in columns if c.kind == "number"],
        "Dates, as days since 1970-01-01": [
            c.name for c in columns if c.kind == "date"
        ],
        "Factors": [_with_levels(c) for c in columns if c.kind == "factor"],
        "Left out": [
            *(f"{n} ({why})" for n, why in data.left_out.items()),
            *data.notes,
        ],
        "Missing values, filled with the mean or made a level": [
            f"{name} ({count:,})" for name, count in data.filled.items()
        ],
        "Used, though they only count the rows (see --drop)": _row_counters(data),
        "Predictors": [f"{len(data.encoding.names):,}"],
    }
    texts = (
        f"{label}: {first_few(items, _NAMES)}"
        for label, items in lines.items()
        if items
    )
    return section(f"Read {file} ({data.form})", *(paragraph(t, "  ") for t in texts))


def model(choice: Choice, target: str) -> str:
    """Show the chosen model in the original units, and the figures that chose it."""
    figures, facts = choice.figures, []
    if held := held_at(choice.path, choice.lam):
        facts.append(f"Held at a bound: {first_few(held, _NAMES)}.")
    if "cv_error" in figures:
        facts.append(_ERROR.format_map(figures))
    if "by_l2" in figures:
        tried = ("{cv_error:.6g} at {l2:g}".format_map(f) for f in figures["by_l2"])
        best = choice.path.options.l2
        facts.append(f"The best --l2 is {best:g}: the errors are {', '.join(tried)}.")
    if "noise_variance" in figures:
        df, source = figures.get("noise_df"), "as given"
        if df is not None:
            source = f"estimated on {round(df, 1):,.12g} degrees of freedom"
        facts.append(f"Noise variance {figures['noise_variance']:.6g}, {source}.")
    return section(
        f"Model for {target}, chosen by {choice.method}",
        choice.path.model(choice.lam).to_text(_COEFFICIENTS),
        *map(paragraph, facts),
    )


def uniqueness(verdict: dict[str, Any]) -> str:
    """Say whether the chosen model is the only solution, and where others exist."""
    here = "The chosen model is the only solution at its λ."
    if verdict["unique"] is None:
        here = (
            "The chosen model may not be unique: its tied columns are dependent, so "
            "other coefficients may give the same fitted values."
        )
    elif not verdict["unique"]:
        varying = first_few(verdict["varying"], _LEVELS) or "their coefficients"
        here = (
            "The chosen model is not unique: other solutions have the same fitted "
            f"values, and differ in {varying}."
        )
    if (intervals := verdict["not_unique_on"]) is None:
        return section("Uniqueness", paragraph(here))
    lines = [
        f"Not unique for λ in {i['label']}: {first_few(i['varying'], _LEVELS)}"
        for i in intervals[:_INTERVALS]
    ]
    if len(intervals) > _INTERVALS:
        lines.append(f"and in {len(intervals) - _INTERVALS:,} more; --json lists all")
    lines = lines or ["The solution is unique at every λ > 0 on the path."]
    return section("Uniqueness", paragraph(here), *(paragraph(a, "  ") for a in lines))


def selection(found: dict[str, Any]) -> str:
    """Show the variables selected with error control."""
    count = len(found["selected"])
    facts = f"{count} of {found['n_tested']} selected. {found['promise']}"
    if references := found["reference_levels"]:
        facts += (
            f" Levels are compared with the commonest: {first_few(references, _NAMES)}."
        )
    rows = [
        (row["name"], f"{row['estimate']:.6g}", f"{row['threshold']:.6g}")
        for row in found["selected"]
    ]
    table = align([("variable", "least squares", "threshold"), *rows], "lrr")
    return section("Selection with error control", paragraph(facts), table * bool(rows))


def _with_unit(column: Column) -> str:
    unit = {"%": "% read as fractions", "true/false": "true 1, false 0"}
    return column.name + f" ({unit.get(column.unit, column.unit)})" * bool(column.unit)


def _with_levels(column: Column) -> str:
    if len(column.levels) == 2:
        return f"{column.names[0]} (against {column.levels[0]})"
    return f"{column.name} ({counted(len(column.levels), 'level')})"


def _row_counters(data: Regression) -> list[str]:
    if not isinstance(X := data.X, np.ndarray):
        return []
    ends = np.isin(X[0], (0, 1)) & (X[-1] - X[0] == len(X) - 1) & (len(X) > 2)
    counters = (j for j in np.flatnonzero(ends) if (np.diff(X[:, j]) == 1).all())
    return [data.encoding.names[j] for j in counters]
