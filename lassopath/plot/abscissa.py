"""The horizontal axis of a plot along the path."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from lassopath.inputs.arrays import Floats, as_number, check_choice
from lassopath.path import lookup
from lassopath.path.lasso_path import LassoPath, as_path
from lassopath.plot.legend import draw_legend
from lassopath.plot.style import as_typed, ink
from lassopath.text import printable

FEW_KNOTS = 40
_APART = 0.01  # knots this share of the axis from each other can be told apart
_CURVE_POINTS = 200
_TITLES = {
    "log": r"penalty $\lambda$ (log scale)",
    "lambda": r"penalty $\lambda$",
    "l1_norm": r"$\ell_1$ norm",
    "fraction": r"fraction of the final $\ell_1$ norm",
    "step": "step",
}


def natural_kind(path: LassoPath) -> str:
    """Prefer the linear axis, on which the path is straight, if it shows each knot."""
    gaps = -np.diff(path.lambdas)
    clear = len(gaps) < FEW_KNOTS and (gaps >= _APART * gaps.sum()).all()
    return "lambda" if clear else "log"


class Abscissa:
    """Where each λ is drawn. On every kind of axis the path runs from left to right.

    `lambdas` are the values to draw through. `marks` pairs a name with each λ to mark,
    and `lam` is the first of those.
    """

    noun = "variable"

    def __init__(self, path: LassoPath, kind: str | None, lam: Any = None) -> None:
        self.path = as_path(path)
        kind = natural_kind(path) if kind is None else kind
        check_choice(kind, "x", _TITLES)
        given = lam.items() if isinstance(lam, Mapping) else [("", lam)]
        self.marks = [(k, as_number(v, "lam")) for k, v in given if lam is not None]
        for _, value in self.marks:
            lookup.locate(path.lambdas, value)  # refuses a λ below the path
        self.lam = self.marks[0][1] if self.marks else None
        self.kind = "lambda" if kind == "log" and path.lambdas[0] == 0 else kind
        self.lambdas = self._grid()

    @property
    def positions(self) -> Any:
        """The places of `lambdas`."""
        return self.position(self.lambdas)

    def span(self, top: float, end: float) -> None:
        """Start from `top`, if that is higher, and stop at `end`, unless that is 0."""
        if top > self.lambdas[0]:
            self.lambdas = np.append(top, self.lambdas)
        if end:
            end = max(end, self.path.lambdas[-1])
            self.lambdas = np.append(self.lambdas[self.lambdas > end], end)

    def position(self, lam: Any) -> Any:
        """Return the horizontal coordinate of a λ, or of several."""
        path = self.path
        if self.kind in ("log", "lambda"):
            return np.maximum(lam, self.lambdas[-1])  # 0 is off a log axis
        if self.kind == "step":
            steps = np.arange(len(path.lambdas), dtype=float)
            return lookup.interpolate(path.lambdas, steps, lam)
        if self.kind == "fraction":
            path.lambda_at(fraction=1)  # which refuses if the end is not known
        whole = path.l1_norms.max() if self.kind == "fraction" else 1.0
        return path.l1_norm(lam) / (whole or 1.0)

    def sample(self, at_knots: Any) -> Any:
        """Take rows of values at the knots, dense or sparse, to `lambdas`."""
        return at_knots @ lookup.interpolation_matrix(self.path.lambdas, self.lambdas)

    def draw(self, ax: Axes, knots: bool | None = None) -> None:
        """Set up the axis, and mark the `knots`."""
        ax.set_xlabel(_TITLES[self.kind], wrap=True)
        ax.yaxis.label.set_wrap(True)
        if self.kind == "log":
            ax.set_xscale("log")
        if self.kind == "step":
            ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
        self._set_limits(ax)
        if len(self.path.lambdas) <= FEW_KNOTS if knots is None else knots:
            shown = self.path.lambdas[self.path.lambdas >= self.lambdas[-1]]
            look: dict[str, Any] = {"color": ink(0.14), "linewidth": 0.7, "zorder": 0.6}
            ax.set_xlabel(f"{_TITLES[self.kind]}, with knots marked")
            across = ax.get_xaxis_transform()
            ax.vlines(self.position(shown), 0, 1, transform=across, gid="knots", **look)

    def mark(self, ax: Axes, *explained: Any, legend: bool = True) -> None:
        """Finish a plot: mark each λ, and list it below what is to be `explained`."""
        look: dict[str, Any] = {"color": ink(0.8), "linewidth": 1, "gid": "chosen"}
        lines = []
        for (name, lam), dashes in zip(self.marks, cycle(["--", ":", "-."])):
            label = f"λ = {lam:.4g}" + (f" ({printable(str(name))})" if name else "")
            lines.append(ax.axvline(self.position(lam), ls=dashes, label=label, **look))
        if legend and (explained or lines):
            for text in draw_legend(ax, [*explained, *lines]).texts[len(explained) :]:
                text.set(**as_typed())

    def _grid(self) -> Floats:
        """Return the knots; on a log axis, where segments bend, add points between."""
        knots = self.path._norm_curve[0]  # under LAR it bends between knots too
        marked = [lam for _, lam in self.marks if lam]
        if max(marked, default=0) > knots[0]:
            knots = np.append(max(marked), knots)
        if self.kind != "log":
            return knots
        end = knots[-1] or min([self._settled(), *marked])
        between = np.geomspace(end, knots[0], _CURVE_POINTS).clip(end, knots[0])
        return np.union1d(knots[knots > 0], between)[::-1]

    def _settled(self) -> float:
        """Return where a log axis ends: past the last knot, and near the limit at 0."""
        coefs = self.path.sparse_coefs[:, -2:].toarray()
        before, limit = coefs.T * self.path.column_norms
        change = abs(limit - before).max() / (abs(limit).max() or 1.0)
        return float(self.path.lambdas[-2] / max(1.5, 100 * change))

    def _set_limits(self, ax: Axes) -> None:
        first, last = self.positions[[0, -1]]
        if first == last:
            ax.xaxis.set_inverted(self.kind in ("log", "lambda"))
            ax.set_xticks([first], [f"{first:.4g}"])
            ax.xaxis.minorticks_off()
        elif self.kind == "log":
            ax.set_xlim(first * (first / last) ** 0.02, last)
            _label_short_range(ax, first / last)
        else:  # under LAR the norm can fall again
            last = self.positions[abs(self.positions - first).argmax()]
            ax.set_xlim(first + 0.02 * (first - last), last)


def _label_short_range(ax: Axes, ratio: float) -> None:
    """Write plain numbers on a short log axis, where labels like 3×10² collide."""
    if ratio < 100:
        ticks = MaxNLocator(4) if ratio < 5 else LogLocator(subs=(1, 2, 5))
        ax.xaxis.set_major_locator(ticks)
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter(NullFormatter())
