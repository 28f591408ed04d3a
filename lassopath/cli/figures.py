"""The commands' pictures. They need no display, so pyplot stays out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from lassopath.path.lasso_path import LassoPath


def path_figure(
    path: LassoPath,
    lam: float | None = None,
    curve: Any = None,
    results: Sequence[Any] = (),
) -> Figure:
    """Draw the path, the curve on which `lam` was chosen, then any other results."""
    heights = [5] + [3] * (curve is not None) + [4] * len(results)
    figure = Figure(figsize=(8, sum(heights)), layout="constrained")
    axes = figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    path.plot(ax=axes[0], x=None if curve is None else "log", lam=lam)
    if curve is not None:
        curve.plot(ax=axes[1])
        if axes[1].get_xscale() == axes[0].get_xscale():  # so that each λ lines up
            axes[1].set_xlim(axes[0].get_xlim())
    for result, ax in zip(results, axes[len(axes) - len(results) :], strict=True):
        result.plot(ax)
    return figure


def spectra_figure(result: Any, count: int) -> Figure:
    """Draw the first spectra of an NMR result, each with its fit."""
    figure = Figure(figsize=(10, 5 * count), layout="constrained")
    for k, panel in enumerate(figure.subfigures(count, squeeze=False)[:, 0]):
        panel.suptitle(result.samples[k], parse_math=False)
        result.plot(ax=panel.subplots(), sample=k)
    return figure
