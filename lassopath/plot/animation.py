"""Any plot that takes λ, as a film on fixed axes."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from lassopath.files import replacing
from lassopath.inputs.arrays import Floats, as_nonnegative, as_number
from lassopath.plot.style import ProjectionError

MOST_FRAMES = 1000


def animate(
    plot: Callable[..., Any],
    lambdas: ArrayLike,
    file: str | os.PathLike[str] | None = None,
    *,
    fps: float = 10,
    figsize: tuple[float, float] | None = None,
    dpi: float | None = None,
) -> FuncAnimation:
    """Draw a plot at each λ in turn, on axes that stay still and show every frame.

    Parameters
    ----------
    plot : callable
        Called as ``plot(lam=lam, ax=ax)``: `path.plot`, or any plot that takes `lam`
        with its data given by `functools.partial`.
    lambdas : array of shape (frames,)
        At most 1,000.
    file : str or path, optional
        A ``.gif`` to write. If that fails, an existing file stays whole.
    fps : float
        Frames per second.
    figsize, dpi : optional
        As for a matplotlib figure.

    Returns
    -------
    matplotlib.animation.FuncAnimation
        Its `save` writes other formats. Without `file`, its figure is pyplot's, so
        ``plt.show()`` plays it.

    Examples
    --------
    >>> import lassopath as lp
    >>> from functools import partial
    >>> polytope = partial(lp.plot.null_polytope, [[1, 1, 2], [1, -1, 0]], [0.6, 1.2])
    >>> film = lp.plot.animate(polytope, [2, 1, 0.5], "polytope.gif")
    """
    if not callable(plot):
        raise TypeError(
            f"plot must be a function, such as path.plot, not {type(plot).__name__}"
        )
    frames = as_nonnegative(lambdas, "lambdas")
    if frames.ndim != 1 or not 0 < len(frames) <= MOST_FRAMES:
        raise ValueError(
            f"lambdas must be a list of 1 to {MOST_FRAMES:,} values, one for each "
            f"frame; got shape {frames.shape}"
        )
    if as_number(fps, "fps") == 0:
        raise ValueError("fps must be above 0")
    if file is not None and Path(file).suffix.lower() != ".gif":
        raise ValueError(
            f"file must end in .gif, got {Path(file).name!r}; for other formats, call "
            "save on the animation"
        )
    figure = Figure(figsize, dpi, layout="constrained")
    place, view = _survey(figure, plot, frames)
    figure.set_layout_engine("none")
    if file is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=figsize, dpi=dpi, layout="none")

    def draw(lam: float) -> list[Any]:
        figure.clear()
        ax = figure.add_axes(place, **view)
        plot(lam=lam, ax=ax)
        ax.set(position=place, **{k: v for k, v in view.items() if k.endswith("lim")})
        return [ax]

    film = FuncAnimation(figure, draw, frames.tolist(), list, interval=1000 / fps)
    if file is not None:
        with replacing(file) as scratch:
            film.save(scratch, writer="pillow", dpi=figure.dpi)
    return film


def _survey(
    figure: Figure, plot: Callable[..., Any], frames: Floats
) -> tuple[Any, dict[str, Any]]:
    """Return the place and the view of axes that suit every frame."""
    view: dict[str, Any] = {}
    middle = float(frames[len(frames) // 2])
    try:
        plot(lam=middle, ax=figure.add_subplot())
    except ProjectionError:
        solid: Any = figure.add_subplot(projection="3d")
        plot(lam=middle, ax=solid)
        view = {"projection": "3d", "elev": solid.elev, "azim": solid.azim}
    names = ["xlim", "ylim", "zlim"][: 3 if view else 2]
    places, limits = [], []
    for lam in frames.tolist():
        figure.clear()
        ax = figure.add_subplot(**view)
        plot(lam=lam, ax=ax)
        figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
        places.append(ax.get_position(original=True).get_points())
        limits.append([getattr(ax, f"get_{name}")() for name in names])
    corner, far = np.max(places, axis=0)[0], np.min(places, axis=0)[1]
    low, high = np.min(limits, axis=(0, 2)), np.max(limits, axis=(0, 2))
    if view:  # one unit of length in every direction
        room = ((high - low).max() - (high - low)) / 2
        low, high = low - room, high + room
    for name, ends, (start, stop) in zip(
        names, zip(low, high, strict=True), limits[0], strict=True
    ):
        view[name] = ends if start < stop else ends[::-1]
    return (*corner, *(far - corner)), view
