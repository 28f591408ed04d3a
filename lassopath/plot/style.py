"""What every plot shares: its axes, its colours, and names shown as typed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import cycle, islice, product
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb

from lassopath.inputs.arrays import as_count, as_flag
from lassopath.inputs.names import names_of
from lassopath.text import printable

# The first six colours are Okabe and Ito's, and the next three Paul Tol's, made for
# colour-blind readers. None can be taken for the grey of the background lines.
BLUE, RED, GREEN, PINK = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
ORANGE, SKY, INDIGO, WINE = "#e69f00", "#56b4e9", "#332288", "#882255"
OLIVE, BROWN = "#999933", "#664422"
PALETTE = (BLUE, RED, GREEN, PINK, ORANGE, SKY, INDIGO, WINE, OLIVE, BROWN)

# Text properties under which neither mathtext nor LaTeX interprets a name.
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
MATH = ContextVar("math", default=False)
FIRST = ContextVar("count_from", default=0)


@contextmanager
def notation(*, math: bool = False, count_from: int = 0) -> Iterator[None]:
    """Choose how the plots made inside a ``with`` block write names and numbers.

    Parameters
    ----------
    math : bool, default False
        Typeset what is between dollar signs in a name, as in ``"$X_1$"``.
    count_from : int, default 0
        The number shown for the first row, and for the first column if it has no name.

    Examples
    --------
    >>> import lassopath as lp
    >>> with lp.plot.notation(count_from=1):
    ...     lp.lasso_path([[2, 1]], [1]).plot().texts[0].get_text()
    'x1'
    """
    math, count_from = as_flag(math, "math"), as_count(count_from, "count_from")
    tokens = MATH.set(math), FIRST.set(count_from)
    try:
        yield
    finally:
        MATH.reset(tokens[0])
        FIRST.reset(tokens[1])


def as_typed() -> dict[str, Any]:
    """Return the properties of a user's text: it is not interpreted unless they ask."""
    return {} if MATH.get() else AS_TYPED


def column_names(columns: Any, names: Sequence[str] | None) -> tuple[str, ...]:
    """Return the columns' names, or else their numbers in the present notation."""
    return names_of([j + (0 if names else FIRST.get()) for j in columns], names)


class ProjectionError(ValueError):
    """The axes are flat and the plot is in space, or the other way round."""


def get_axes(ax: Axes | None, projection: str | None = None, size: Any = None) -> Axes:
    """Return `ax`, or new axes in a figure of `size`; `projection` may be "3d"."""
    if ax is None:
        from matplotlib import pyplot  # only now: it picks a backend for the process

        figure = pyplot.figure(figsize=size, layout="constrained")
        return figure.add_subplot(projection=projection)
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes, got {type(ax).__name__}")
    if (ax.name == "3d") != (projection == "3d"):
        raise ProjectionError(
            f"ax must be made with projection={projection!r} for this plot"
        )
    return ax


def colours() -> list[str]:
    """Return the user's colour cycle if they have set one, or else the palette."""
    chosen = mpl.rcParams["axes.prop_cycle"]
    if chosen == mpl.rcParamsDefault["axes.prop_cycle"] or "color" not in chosen.keys:
        return list(PALETTE)
    return [to_hex(each) for each in chosen.by_key()["color"]]


def colour(index: int) -> str:
    """Return one of `colours`, which repeat."""
    available = colours()
    return available[index % len(available)]


def line_styles(count: int, shades: list[str]) -> list[dict[str, Any]]:
    """Return `count` looks for lines: when the colours run out, the dashes change."""
    looks = cycle(product(["-", "--", ":", "-."], shades))
    return [{"color": c, "linestyle": dash} for dash, c in islice(looks, count)]


def ink(strength: float = 1.0) -> str:
    """Return the text's colour, faded towards the background: a grey for any style."""
    return tint(mpl.rcParams["text.color"], strength)


def tint(base: Any, strength: float) -> str:
    """Return the opaque colour that is `strength` of the way from paper to `base`."""
    paper = mpl.rcParams["axes.facecolor"]
    paper = "white" if paper == "none" else paper
    mixed = strength * np.array(to_rgb(base)) + (1 - strength) * np.array(to_rgb(paper))
    return to_hex(tuple(mixed))


def write(ax: Axes, name: str, xy: Any, **properties: Any) -> Any:
    """Annotate a point with a user's text, as typed."""
    return ax.annotate(printable(name), xy, **as_typed(), **properties)


def name_ticks(axis: Any, positions: Any, names: Any, **properties: Any) -> None:
    """Label the ticks of ``ax.xaxis`` or ``ax.yaxis`` with a user's text, as typed."""
    axis.set_ticks(positions, list(map(printable, names)), **as_typed(), **properties)
