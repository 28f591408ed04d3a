"""The parts of a report that describe a path."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterable
from math import inf
from pathlib import Path

from lassopath.path.lasso_path import LassoPath
from lassopath.path.table import PathTable
from lassopath.text import counted, first_few, printable

_WIDTH = 88
_TABLE_ROWS = 16
_BOUNDS = 20


def section(title: str, *parts: str) -> str:
    """Indent some paragraphs and tables under a title."""
    return "\n".join(
        [printable(title), *(textwrap.indent(p, "  ") for p in parts if p)]
    )


def paragraph(text: str, hanging: str = "") -> str:
    """Wrap a text that may hold users' names."""
    return textwrap.fill(
        printable(text),
        _WIDTH - 2,
        subsequent_indent=hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )


def written(files: Iterable[Path | None]) -> str:
    """Name the files that were written, if any."""
    return "\n".join(printable(f"Wrote {file}") for file in files if file)


def convention(path: LassoPath) -> str:
    """Say which problem λ belongs to."""
    options = path.options
    residual = "y − b₀ − Xb" if options.fit_intercept else "y − Xb"
    penalty = "λ‖b‖₁" if options.penalty_weights is None else "λ Σ wⱼ|bⱼ|"
    problem = f"Minimise ½‖{residual}‖² + {penalty}"
    problem += f" + ½·{options.l2:g}·‖b‖²" * bool(options.l2)
    if options.method == "lar":
        problem = "Least angle regression: each active column's correlation with "
        problem += f"{residual} is ±λ"
        problem += "wⱼ" * (options.penalty_weights is not None)
        problem += f", after a ridge term of {options.l2:g}" * bool(options.l2)
    problem += _over_bounds(path)
    problem += ", with weighted rows" * (options.sample_weight is not None)
    state = {True: "on", False: "off"}
    facts = f"Intercept {state[options.fit_intercept]}; normalize "
    facts += state[options.normalize]
    if options.normalize:
        facts += ": columns are penalised at unit norm, and reported in their own units"
    lines = f"{problem}.", f"{facts}.", _in_other_programs(path)
    return section("Problem", *map(paragraph, lines))


def _over_bounds(path: LassoPath) -> str:
    """List the bounds, with b for all the columns that have the commonest."""
    if path.options.lower is None:
        return ""
    ends = list(
        zip(*(b.tolist() for b in path.options.bounds(path.n_features)), strict=True)
    )
    usual = Counter(ends).most_common(1)[0][0]
    pairs = zip(path.feature_names, ends, strict=True)
    parts = [_interval(name, *each) for name, each in pairs if each != usual]
    text = first_few(parts, _BOUNDS)
    if usual != (-inf, inf):
        text += ", and otherwise " * bool(parts) + _interval("b", *usual)
    return f" over {text}"


def _interval(name: str, lower: float, upper: float) -> str:
    if upper == inf:
        return f"any {name}" if lower == -inf else f"{name} ≥ {lower:g}"
    return f"{lower:g} ≤ " * (lower > -inf) + f"{name} ≤ {upper:g}"


def bounds_by_name(path: LassoPath) -> dict[str, dict[str, float]]:
    """Return the finite bounds, under "lower" and "upper"."""
    names = path.feature_names
    sides = zip(("lower", "upper"), path.options.bounds(path.n_features), strict=True)
    return {
        side: {n: b for n, b in zip(names, ends.tolist(), strict=True) if abs(b) < inf}
        for side, ends in sides
    }


def held_at(path: LassoPath, lam: float) -> list[str]:
    """Name the coefficients that are held at a bound other than zero."""
    used = path.support(lam)
    return [
        path.name_of(j) for j in used[path.options.holds(used, path.coef(lam)[used])]
    ]


def _in_other_programs(path: LassoPath) -> str:
    options, n = path.options, f"{path.total_weight:.12g}"
    is_lar = options.method == "lar"
    if options.penalty_weights is not None or (is_lar and options.l2):
        return ""
    columns = "columns of unit norm" if options.normalize else "the same columns"
    if options.l2:
        total = f"(λ + {options.l2:g})"
        return (
            f"scikit-learn's ElasticNet has alpha = {total}/{n} and l1_ratio = "
            f"λ/{total}, on {columns}."
        )
    if options.fit_intercept and options.normalize and options.sample_weight is None:
        return (
            "λ is that of R's lars" + f", and glmnet's is λ/√{n}" * (not is_lar) + "."
        )
    return f"scikit-learn's alpha is λ/{n} on {columns}."


def events(path: LassoPath) -> str:
    """List the events."""
    title = f"Path: {counted(len(path.lambdas), 'knot')}, λmax = {path.lambdas[0]:.6g}"
    if path.stop_reason == "minimum":
        title += ", stopped past the least error; --lambda-min 0 goes on"
    elif path.stop_reason != "complete":
        title += f", stopped by --{path.stop_reason.replace('_', '-')}"
    # The table's doubts about uniqueness are settled in a section of their own.
    rows = tuple(row._replace(may_not_be_unique=False) for row in path.table().rows)
    return section(title, PathTable(rows).to_text(_TABLE_ROWS))


def certificate(path: LassoPath) -> str:
    """Say what has been proved."""
    claim = "Least angle regression" if path.options.method == "lar" else "Optimal"
    return section(
        "Certificate",
        paragraph(
            f"{claim} for every λ ≥ {path.lambdas[-1]:.6g}, with a backward error of "
            f"{path.backward_error:.1e}."
        ),
    )
