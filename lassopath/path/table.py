"""The path as a table, in text, HTML, LaTeX or a data frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lassopath.errors import import_extra
from lassopath.inputs.arrays import as_count
from lassopath.path.result import Result
from lassopath.text import escape_latex, html_table, preview, with_gap

_HEADINGS = ("step", "λ", "event", "variable", "df", "R²", "ℓ1 norm")
_LATEX_HEADINGS = ("step", r"$\lambda$", *_HEADINGS[2:5], "$R^2$", r"$\ell_1$ norm")
_FIGURES = 1, 5, 6  # the columns of floats, which LaTeX takes as they are
_SIDES = "rrllrrrl"
_MARK = "may not be unique"
NOTE = "On the segment below a marked knot, a tied column was left out."
ADVICE = " lassopath.uniqueness(X, y) decides whether the solution is unique there."
_PREVIEW_ROWS = 60


class Row(NamedTuple):
    """One event, or the end of the path. The figures are those at the knot."""

    step: int
    lam: float
    kind: str
    feature: int | None
    name: str
    sign: int
    df: int
    r2: float
    l1_norm: float
    may_not_be_unique: bool

    def cells(self) -> tuple[str, ...]:
        """Format the row; R² is blank where it is unknown."""
        event = {
            "enter": f"enters ({'+−'[self.sign < 0]})",
            "leave": "leaves",
            "hold": f"held at {'lower' if self.sign < 0 else 'upper'}",
            "release": "released",
        }
        return (
            str(self.step),
            f"{self.lam:.6g}",
            event.get(self.kind, self.kind),
            self.name,
            str(self.df),
            f"{self.r2:.4f}" if self.r2 == self.r2 else "",
            f"{self.l1_norm:.6g}",
            _MARK if self.may_not_be_unique else "",
        )


@dataclass(frozen=True, repr=False)
class PathTable(Result):
    """The events of a path. `print` shows every row; `repr`, a preview."""

    rows: tuple[Row, ...]
    _note: str = NOTE

    def __len__(self) -> int:
        return len(self.rows)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return self.to_text(_PREVIEW_ROWS)

    def _repr_html_(self) -> str:
        return self.to_html(_PREVIEW_ROWS)

    def _repr_latex_(self) -> str:
        return self.to_latex(_PREVIEW_ROWS)

    def to_text(self, max_rows: int | None = None) -> str:
        """Return aligned text, with the middle left out beyond `max_rows`."""
        table, note = self._layout(_HEADINGS, max_rows)
        return preview(*table) + (f"\n{note}" if note else "")

    def to_html(self, max_rows: int | None = None) -> str:
        """Return an HTML table."""
        table, note = self._layout(_HEADINGS, max_rows)
        return html_table(*table) + (f"\n<p>{note}</p>" if note else "")

    def to_latex(self, max_rows: int | None = None) -> str:
        """Return a LaTeX ``tabular``, which needs no package."""
        (headings, rows, sides, total, tail), note = self._layout(
            _LATEX_HEADINGS, max_rows
        )
        lines = [rf"\begin{{tabular}}{{{sides}}}", " & ".join(headings) + r" \\ \hline"]
        for row in rows:
            cells = (c if i in _FIGURES else escape_latex(c) for i, c in enumerate(row))
            lines.append(" & ".join(cells) + r" \\")
        gap = r"\multicolumn{{7}}{{l}}{{{}}} \\"
        lines = with_gap(lines, total - len(rows), tail, gap)
        return "\n".join([*lines, r"\end{tabular}"]) + (f"\n\n{note}" if note else "")

    def to_frame(self) -> Any:
        """Return a pandas DataFrame with one row per event, at full precision."""
        pandas = import_extra("pandas", "tables")
        frame = pandas.DataFrame(self.rows, columns=Row._fields)
        return frame.astype({"feature": "Int64"})

    def _layout(
        self, headings: tuple[str, ...], max_rows: int | None
    ) -> tuple[tuple[Sequence[str], list[Any], str, int, int], str]:
        """Return the arguments of `preview`, and any note."""
        most = len(self) if max_rows is None else as_count(max_rows, "max_rows")
        most = min(most, len(self))
        tail = max(most // 4, min(most, 1))
        shown = self.rows[: most - tail] + self.rows[len(self) - tail :]
        note = self._note * any(row.may_not_be_unique for row in self.rows)
        kept = slice(None if note else -1)  # the last column holds the marks
        rows = [row.cells()[kept] for row in shown]
        return ((*headings, "")[kept], rows, _SIDES[kept], len(self), tail), note
