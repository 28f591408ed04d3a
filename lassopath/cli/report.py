"""The parts of a report that describe a path."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from pathlib import Path

from lassopath.path.lasso_path import LassoPath
from lassopath.path.table import PathTable
from lassopath.text import printable

_WIDTH = 88
_TABLE_ROWS = 16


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


def counted(count: int, noun: str) -> str:
    """Spell a count with its noun."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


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
    problem += " over b ≥ 0" * options.positive
    problem += ", with weighted rows" * (options.sample_weight is not None)
    state = {True: "on", False: "off"}
    facts = f"Intercept {state[options.fit_intercept]}; normalize "
    facts += state[options.normalize]
    if options.normalize:
        facts += ": columns are penalised at unit norm, and reported in their own units"
    lines = f"{problem}.", f"{facts}.", _in_other_programs(path)
    return section("Problem", *map(paragraph, lines))


def _in_other_programs(path: LassoPath) -> str:
    options, n = path.options, f"{path.total_weight:.12g}"
    if options.penalty_weights is not None:
        return ""
    columns = "columns of unit norm" if options.normalize else "the same columns"
    if options.l2:
        total = f"(λ + {options.l2:g})"
        return (
            f"scikit-learn's ElasticNet has alpha = {total}/{n} and l1_ratio = "
            f"λ/{total}, on {columns}."
        )
    if options.fit_intercept and options.normalize and options.sample_weight is None:
        return f"λ is that of R's lars, and glmnet's is λ/√{n}."
    return f"scikit-learn's alpha is λ/{n} on {columns}."


def events(path: LassoPath) -> str:
    """Say who enters and leaves when."""
    title = f"Path: {counted(len(path.lambdas), 'knot')}, λmax = {path.lambdas[0]:.6g}"
    if path.stop_reason != "complete":
        title += f", stopped by --{path.stop_reason.replace('_', '-')}"
    # The table's doubts about uniqueness are settled in a section of their own.
    rows = tuple(row._replace(may_not_be_unique=False) for row in path.table().rows)
    return section(title, PathTable(rows).to_text(_TABLE_ROWS))


def certificate(path: LassoPath) -> str:
    """Say what has been proved."""
    return section(
        "Certificate",
        paragraph(
            f"Optimal for every λ ≥ {path.lambdas[-1]:.6g}, with a backward error of "
            f"{path.backward_error:.1e}."
        ),
    )
