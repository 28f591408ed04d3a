"""Each segment's formula, as text and as LaTeX."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from lassopath.text import escape_latex, printable
from lassopath.theory.rational.walk import Segment

_TEXT, _LATEX, _LAMBDA = "%s/%d", r"\frac{%s}{%d}", r"\lambda"


def as_text(segments: Sequence[Segment], names: Sequence[str]) -> str:
    """List the nonzero coefficients under each range of λ."""
    lines = []
    for segment in segments:
        lower, upper = segment.lower, segment.upper
        lines.append(f"λ ≥ {lower}:" if upper is None else f"{lower} ≤ λ ≤ {upper}:")
        lines += [
            f"    {printable(name)} = {_affine(a, d, _TEXT, 'λ').replace('-', '−')}"
            for name, a, d in _nonzero(segment, names)
        ] or ["    all zero"]
    return "\n".join(lines)


def as_latex(segments: Sequence[Segment], names: Sequence[str]) -> str:
    """Return an ``array``, for a mathematical display."""
    rows = []
    for segment in segments:
        lower = _term(segment.lower, _LATEX)
        span = rf"\lambda \ge {lower}"
        if segment.upper is not None:
            span = rf"{lower} \le \lambda \le {_term(segment.upper, _LATEX)}"
        formulas = [
            rf"b_\text{{{escape_latex(name)}}} = {_affine(a, d, _LATEX, _LAMBDA)}"
            for name, a, d in _nonzero(segment, names)
        ] or ["b = 0"]
        rows.append(f"{span} & " + " \\\\\n & ".join(formulas))
    return "\\begin{array}{ll}\n" + " \\\\ \\hline\n".join(rows) + "\n\\end{array}"


def _nonzero(
    segment: Segment, names: Sequence[str]
) -> Iterator[tuple[str, Fraction, Fraction]]:
    rows = zip(names, segment.constant, segment.slope, strict=True)
    return (row for row in rows if row[1] or row[2])


def _affine(constant: Fraction, slope: Fraction, form: str, symbol: str) -> str:
    first = "-" * (constant < 0) + _term(abs(constant), form)
    second = _term(abs(slope), form, symbol)
    if not slope:
        return first
    if not constant:
        return "-" * (slope < 0) + second
    return f"{first} {'-' if slope < 0 else '+'} {second}"


def _term(size: Fraction, form: str, symbol: str = "") -> str:
    top = symbol if symbol and size.numerator == 1 else f"{size.numerator}{symbol}"
    return top if size.denominator == 1 else form % (top, size.denominator)
