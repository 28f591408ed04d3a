"""An NMR spectrum with its fit and its residual."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lassopath.inputs.arrays import Floats
from lassopath.plot.style import colour, get_axes, ink


def plot_spectrum(
    ppm: Floats,
    fitted: Floats,
    residuals: Floats,
    unexplained: NDArray[np.bool_],
    verdict: str,
    ax: Axes | None,
) -> Axes:
    """Draw the residual below the spectrum, on one scale, with ppm falling."""
    ax = get_axes(ax)
    spectrum = fitted + residuals
    bottom, top = np.nanmin([spectrum, fitted]), np.nanmax([spectrum, fitted])
    lowered = residuals + bottom - np.nanmax(residuals) - 0.04 * (top - bottom)
    ax.plot(ppm, spectrum, color=ink(0.5), linewidth=1.6, label="spectrum")
    ax.plot(ppm, fitted, color=colour(0), linewidth=0.7, label="fit")
    ax.plot(ppm, lowered, color=ink(0.8), linewidth=0.7, label="residual, lowered")
    if unexplained.any():
        # Each mark takes in its neighbours, so that a single point still shows.
        marked = np.convolve(unexplained, np.ones(3), "same") > 0
        strays = np.where(marked, lowered, np.nan)
        ax.plot(ppm, strays, color=colour(1), linewidth=1.2, label="more than noise")
    ax.set_xlim(ppm.max(), ppm.min())
    ax.set(xlabel="chemical shift (ppm)", ylabel="intensity")
    ax.set_title(verdict, fontsize="medium")
    ax.set_ylim(top=top + 0.12 * (top - np.nanmin(lowered)))  # room for the legend
    ax.legend(loc="upper center", ncols=4, frameon=False, fontsize="small")
    return ax
