"""An NMR spectrum with its fit: as a whole, or around one compound's multiplets."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from lassopath.inputs.arrays import Floats
from lassopath.plot.labels import shortened, spread
from lassopath.plot.style import AS_TYPED, colour, get_axes, ink, write
from lassopath.text import printable

_NAMED = 12
_NAME_LENGTH = 20
_NAME_PITCH = 0.035  # of the axis
_TOWERING = 3.0  # times the median of the named peaks, or a compound's own peak
_PANELS, _PANELS_ACROSS = 9, 3
_LEAST_SHOWN = 0.02  # of a compound's tallest line, or of a multiplet's
_SURROUNDINGS = 0.015  # ppm


class Curves(NamedTuple):
    """A fit along its axis, NaN where masked."""

    ppm: Floats
    fitted: Floats
    residuals: Floats


def plot_spectrum(
    curves: Curves,
    unexplained: NDArray[np.bool_],
    compounds: Mapping[str, Floats],
    verdict: str,
    ax: Axes | None,
) -> Axes:
    """Draw the residual below the spectrum, and name the tallest of the `compounds`."""
    ax = get_axes(ax, size=(9.0, 5.2))
    ppm, fitted, residuals = curves
    spectrum = fitted + residuals
    bottom, top = np.nanmin([spectrum, fitted]), np.nanmax([spectrum, fitted])
    summits = _summits(compounds, fitted)
    if summits:  # One towering peak must not flatten the others.
        usual = np.median(fitted[[*summits.values()]]) - bottom
        top = min(top, bottom + _TOWERING * usual)
    span = top - bottom
    cut = residuals.clip(-span / 4, span / 4)
    lowered = cut + bottom - np.nanmax(cut) - 0.04 * span
    ax.plot(
        ppm, spectrum.clip(max=top), color=ink(0.5), linewidth=1.6, label="spectrum"
    )
    ax.plot(ppm, fitted.clip(max=top), color=colour(0), linewidth=0.7, label="fit")
    ax.plot(ppm, lowered, color=ink(0.8), linewidth=0.7, label="residual, lowered")
    if unexplained.any():
        # Each mark takes in its neighbours, so that a single point still shows.
        marked = np.convolve(unexplained, np.ones(3), "same") > 0
        strays = np.where(marked, lowered, np.nan)
        ax.plot(ppm, strays, color=colour(1), linewidth=1.2, label="more than noise")
    ax.set_xlim(ppm.max(), ppm.min())
    room = 0.05 + 0.05 * max(
        min(len(name), _NAME_LENGTH) for name in ["....", *summits]
    )
    ax.set_ylim(np.nanmin(lowered) - 0.2 * span, top + room * span)
    is_cut = np.nanmax(spectrum) > top or np.nanmax(np.abs(residuals)) > span / 4
    ax.set_xlabel("chemical shift (ppm)")
    ax.set_ylabel("intensity, with the tallest peaks cut" if is_cut else "intensity")
    ax.set_title(verdict, fontsize="medium", wrap=True)
    ax.legend(loc="lower center", ncols=4, frameon=False, fontsize="small")
    if summits:
        points = [*summits.values()]
        peaks = np.c_[ppm[points], fitted[points].clip(max=top)]
        _name_peaks(ax, [*summits], peaks, top + 0.08 * span)
    return ax


def plot_compound(
    curves: Curves,
    shapes: Floats,
    amount: float,
    name: str,
    status: str,
    ax: Axes | None,
) -> Axes:
    """Draw a panel for each of the tallest multiplets: the columns of `shapes`."""
    ppm, fitted, residuals = curves
    heights = shapes[np.isfinite(fitted)].max(axis=0, initial=0.0)
    shown = [k for k in np.argsort(-heights)[:_PANELS] if heights[k] > _LEAST_SHOWN]
    if not shown:
        raise ValueError(
            f"{name!r} has no peak in the range that is shown and not masked"
        )
    shown.sort(key=lambda k: -ppm[shapes[:, k].argmax()])
    shape, spectrum = shapes.sum(axis=1), fitted + residuals
    panels = _panels(ax, len(shown))
    for panel, k in zip(panels, shown, strict=True):
        lines = ppm[shapes[:, k] > _LEAST_SHOWN * heights[k]]
        low, high = lines.min() - _SURROUNDINGS, lines.max() + _SURROUNDINGS
        near = (low <= ppm) & (ppm <= high) & np.isfinite(fitted)
        x, y, own = ppm[near], spectrum[near], amount * shape[near]
        rest = fitted[near] - own
        panel.plot(x, y, color=ink(0.45), linewidth=2.2, label="spectrum")
        panel.plot(x, rest, color=colour(0), linewidth=1, label="rest of the fit")
        if amount:
            floor = min(y.min(), rest.min())
            raised = Affine2D().translate(0, floor) + panel.transData
            panel.plot(x, own, color=colour(1), label="this compound", transform=raised)
            panel.plot(x, rest + own, ":", color=ink(), linewidth=1, label="whole fit")
            # Taller neighbours are cut off, or a trace would be a flat line.
            height = min(
                max(y.max(), (rest + own).max()) - floor, _TOWERING * own.max()
            )
            panel.set_ylim(floor - 0.05 * height, floor + 1.05 * height)
        else:
            scaled = y.min() + shape[near] * np.ptp(y) / heights[k] / 2
            panel.plot(
                x, scaled, "--", color=colour(1), label="its shape, not to scale"
            )
        panel.set_xlim(high, low)
        panel.xaxis.set_major_locator(MaxNLocator(4))
        panel.ticklabel_format(axis="x", useOffset=False)
        panel.set_xlabel("ppm")
    first = panels[0]
    title = f"{printable(shortened(name, []))}: {status}"
    first.set_title(title, loc="left", fontsize="medium", pad=14, **AS_TYPED)
    first.set_ylabel("intensity")
    bottom, top = first.get_ylim()
    first.set_ylim(top=top + 0.3 * (top - bottom))  # room for the legend
    first.legend(loc="upper left", ncols=2, frameon=False, fontsize="x-small")
    return first


def _panels(given: Axes | None, count: int) -> list[Axes]:
    """Divide the place of the axes among `count`, of which they become the first."""
    columns = 2 if count == 4 else min(count, _PANELS_ACROSS)
    rows = -(-count // columns)
    ax = get_axes(given, size=(max(3.6 * columns, 5.0), 0.5 + 2.7 * rows))
    place = ax.get_subplotspec()
    if place is None:
        raise ValueError("ax must be a subplot, since a compound takes several panels")
    grid = place.subgridspec(rows, columns)
    ax.set_subplotspec(grid[0])
    return [ax, *(ax.figure.add_subplot(grid[k]) for k in range(1, count))]


def _summits(compounds: Mapping[str, Floats], fitted: Floats) -> dict[str, int]:
    """Return the point of each compound's tallest line, for the tallest compounds."""
    seen = {name: own * np.isfinite(fitted) for name, own in compounds.items()}
    tallest = sorted(seen, key=lambda name: -seen[name].max())[:_NAMED]
    return {name: int(seen[name].argmax()) for name in tallest if seen[name].any()}


def _name_peaks(ax: Axes, names: list[str], peaks: Floats, height: float) -> None:
    """Write the names upright and apart, each tied to its peak."""
    high, low = ax.get_xlim()
    pitch = _NAME_PITCH * (high - low)
    places = spread(peaks[:, 0], pitch, low + pitch, high - pitch)
    leader = {
        "arrowstyle": "-",
        "color": ink(0.3),
        "linewidth": 0.6,
        "relpos": (0.5, 0),
    }
    for name, peak, place in zip(names, peaks, places, strict=True):
        write(
            ax,
            shortened(name, names, _NAME_LENGTH),
            peak,
            xytext=(place, height),
            arrowprops=leader,
            rotation=90,
            ha="center",
            va="bottom",
            fontsize="x-small",
        )
