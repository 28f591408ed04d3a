"""The commands' pictures. They need no display, so pyplot stays out."""

from __future__ import annotations

from matplotlib.figure import Figure

from lassopath.path.lasso_path import LassoPath


def path_figure(path: LassoPath) -> Figure:
    """Draw the path."""
    figure = Figure(figsize=(8, 5), layout="constrained")
    path.plot(ax=figure.subplots())
    return figure
