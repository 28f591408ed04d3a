"""Names beside the ends of lines, kept apart at whatever size the figure is drawn."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D
from scipy.optimize import isotonic_regression

from lassopath.inputs.arrays import Floats
from lassopath.plot.style import MATH, write

LEFT, RIGHT = 0, 1
_SIZE = "small"
_PITCH = 1.35  # from one name to the next, in font sizes
_GAP = 16  # from the axes to the names, in points
_LETTERS = 14, 44  # to which a long name is cut, in a panel of each of these widths:
_WIDTHS = 3.4, 6.4  # in inches


def room_for_names(ax: Axes) -> int:
    """Count the names that fit beside the axes."""
    height = ax.bbox.height * 72 / ax.figure.dpi
    return max(int(height / (_PITCH * FontProperties(size=_SIZE).get_size())), 1)


def spread(wanted: Floats, pitch: float, low: float, high: float) -> Floats:
    """Move heights as little as possible, to be `pitch` apart and within the limits."""
    order = np.argsort(wanted, kind="stable")
    stack = pitch * np.arange(len(wanted))
    # Heights are a pitch apart exactly when, less the stack, they do not decrease.
    base = isotonic_regression(wanted[order] - stack).x
    excess = max(stack[-1] - (high - low), 0) / 2
    heights = np.empty(len(wanted))
    heights[order] = np.clip(base, low - excess, high + excess - stack[-1]) + stack
    return heights


def fitting(ax: Axes, names: list[str]) -> list[str]:
    """Shorten the names that would leave the plot no room."""
    panels = getattr(ax.get_gridspec(), "ncols", 1)
    longest = np.interp(
        ax.figure.bbox.width / ax.figure.dpi / panels, _WIDTHS, _LETTERS
    )
    return [shortened(name, names, int(longest)) for name in names]


def shortened(name: str, others: list[str], longest: int = _LETTERS[1]) -> str:
    """Cut the middle out of a long name, keeping where it parts from the others."""
    if len(name) <= longest or (MATH.get() and "$" in name):
        return name
    half = longest // 2
    shared = max((_shared(name, other) for other in others if other != name), default=0)
    start = shared if half <= shared < len(name) - half else len(name) - half
    ending = "…" if start + half < len(name) else ""
    return f"{name[:half]}…{name[start : start + half]}{ending}"


def _shared(name: str, other: str) -> int:
    """Count the characters that two names have in common at their start."""
    return sum(takewhile(bool, (a == b for a, b in zip(name, other, strict=False))))


def name_ends(ax: Axes, lines: Sequence[Line2D], side: int = RIGHT) -> None:
    """Write each line's label beside the axes, tied to the line's end on that side."""
    names: list[Any] = []
    labels = fitting(ax, [str(line.get_label()) for line in lines])
    for index, line in enumerate(lines):
        leader = {
            "arrowstyle": "-",
            "color": line.get_color(),
            "linestyle": line.get_linestyle(),
            "linewidth": 0.9,
            "relpos": (1 - side, 0.5),
            "patchA": None,
            "shrinkB": 1,
        }
        name = write(
            ax,
            labels[index],
            (side, 0),
            xycoords=("axes fraction", "data"),
            xytext=(0, 0),
            textcoords=partial(_place, ax, lines, names, side, index),
            arrowprops=leader,
            color=line.get_color(),
            fontsize=_SIZE,
            horizontalalignment="left" if side == RIGHT else "right",
            verticalalignment="center",
            annotation_clip=False,
        )
        names.append(name)
    if names and ax.figure.get_layout_engine() is None:
        _give_up_width(ax, names, side)


def _place(
    ax: Axes,
    lines: Sequence[Line2D],
    names: list[Any],
    side: int,
    index: int,
    renderer: Any,
) -> Affine2D:
    """Find where a name goes; matplotlib asks at each drawing, so zooming works."""
    point = renderer.points_to_pixels(1)
    edge, box, (low, high) = ax.get_xlim()[side], ax.bbox, sorted(ax.get_ylim())
    ends = [(edge, min(max(_height_at(line, edge), low), high)) for line in lines]
    names[index].xy = side, ends[index][1]
    pitch = _PITCH * point * max(name.get_fontsize() for name in names)
    wanted = ax.transData.transform(ends)[:, 1]
    heights = spread(wanted, pitch, box.y0 + pitch / 2, box.y1 - pitch / 2)
    x = box.x1 + _GAP * point if side == RIGHT else box.x0 - _GAP * point
    return Affine2D().translate(x, heights[index])


def _height_at(line: Line2D, x: float) -> float:
    xs, ys = np.asarray(line.get_xydata()).T
    step = 1 if xs[-1] >= xs[0] else -1
    return float(np.interp(x, xs[::step], ys[::step]))


def _give_up_width(ax: Axes, names: list[Any], side: int) -> None:
    """Narrow the axes, as a colour bar does, where no layout engine makes room."""
    overhangs = np.zeros(2)
    overhangs[side] = max(name.get_window_extent().width for name in names)
    if side == LEFT and (ticks := ax.yaxis.get_tightbbox()):
        overhangs[RIGHT] = max(ticks.x1 - ax.bbox.x1, 0) / 2  # the margin has the rest
    left, bottom, width, height = ax.get_position().bounds
    lost = width * overhangs / max(ax.bbox.width, overhangs.sum() / 0.6)
    ax.set_position((left + lost[LEFT], bottom, width - lost.sum(), height))
    ax.set_in_layout(True)
