"""Showing users' text in a terminal, a page or LaTeX: escaped, listed or in columns."""

from __future__ import annotations

import html
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence

PREVIEW_ROWS = 30

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi "
    "rho sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma "
    "Phi Psi Omega"
)
# pdfLaTeX knows accented Latin letters, but these only as mathematics.
_MATH = {
    **{
        letter: f"\\{name}"
        for letter, name in zip(
            "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True
        )
    },
    **{"−": "-", "≤": r"\le", "≥": r"\ge", "≈": r"\approx", "≠": r"\ne"},
    **{digit: f"_{value}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*-"},  # optional arguments, ligatures
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        **{symbol: f"${command}$" for symbol, command in _MATH.items()},
    }
)


def printable(text: str) -> str:
    """Spell out control characters, which would break a line or drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def escape_latex(text: str) -> str:
    """Return LaTeX that typesets `text` as typed."""
    return printable(text).translate(_LATEX)


def counted(count: int, noun: str) -> str:
    """Spell a count with its noun."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def first_few(items: Iterable[str], limit: int) -> str:
    """List up to `limit` items, and count the rest."""
    every = list(items)
    more = f" and {len(every) - limit:,} more" if len(every) > limit else ""
    return ", ".join(every[:limit]) + more


def list_names(names: Iterable[str]) -> str:
    """List the first few names, for a result."""
    return first_few(map(printable, names), 8)


def quote_names(names: Iterable[str]) -> str:
    """Quote the first few names, for an error or a warning."""
    return first_few(map(repr, names), 10)


def display_width(text: str) -> int:
    """Count the terminal cells that `text` takes."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(unicodedata.combining(c) > 0 for c in text)


def align(rows: Sequence[Sequence[str]], sides: str) -> str:
    """Lay out rows as text; `sides` has "l" or "r" for each column."""
    columns = []
    for cells, side in zip(zip(*rows, strict=True), sides, strict=True):
        measured = [(cell, display_width(cell)) for cell in map(printable, cells)]
        widest = max(width for _, width in measured)
        pad = str.ljust if side == "l" else str.rjust
        columns.append([pad(c, len(c) + widest - width) for c, width in measured])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def with_gap(lines: list[str], left_out: int, tail: int, form: str = "{}") -> list[str]:
    """Count the rows that a table leaves out, in a line above its last `tail`."""
    gap, cut = [form.format(f"... and {left_out:,} more")], len(lines) - tail
    return lines[:cut] + gap * (left_out > 0) + lines[cut:]


def preview(
    headings: Sequence[str],
    rows: Sequence[Sequence[str]],
    sides: str,
    total: int | None = None,
    tail: int = 0,
) -> str:
    """Lay out the first rows of a table, or those given of `total`; count the rest."""
    if total is None:
        rows, total = rows[:PREVIEW_ROWS], len(rows)
    lines = align([headings, *rows], sides).split("\n") if rows else []
    return "\n".join(with_gap(lines, total - len(rows), tail))


def summary(
    sentences: str,
    headings: Sequence[str],
    rows: Sequence[Sequence[str]],
    total: int | None = None,
) -> str:
    """Put a preview of names and their figures under some sentences."""
    table = preview(headings, rows, "l".ljust(len(headings), "r"), total)
    return f"{textwrap.fill(sentences, 80)}\n{table}".rstrip()


def html_table(
    headings: Sequence[str],
    rows: Sequence[Sequence[str]],
    sides: str,
    total: int,
    tail: int = 0,
) -> str:
    """Lay out the same as `preview`, in HTML."""
    styles = [f"text-align:{'left' if side == 'l' else 'right'}" for side in sides]

    def row(tag: str, cells: Sequence[str]) -> str:
        pairs = zip(styles, map(html.escape, cells), strict=True)
        joined = "".join(f'<{tag} style="{s}">{cell}</{tag}>' for s, cell in pairs)
        return f"<tr>{joined}</tr>\n"

    gap = f'<tr><td colspan="{len(sides)}">{{}}</td></tr>\n'
    body = with_gap([row("td", cells) for cells in rows], total - len(rows), tail, gap)
    # The classes keep a notebook from reading "$" in a name as mathematics.
    return (
        '<table class="tex2jax_ignore mathjax_ignore">\n'
        f"<thead>{row('th', headings)}</thead>\n"
        f"<tbody>\n{''.join(body)}</tbody>\n"
        "</table>"
    )
