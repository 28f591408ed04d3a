"""Putting the library and the spectra on the grid, if they can be fitted."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import linalg, sparse

from lassopath.inference.active_set.estimator import invert
from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats
from lassopath.nmr import arguments
from lassopath.nmr.fitting.regression import Regression
from lassopath.nmr.grid import Grid, spacing
from lassopath.nmr.library import Library
from lassopath.nmr.reference import around_zero, without_standard

_BLANK_RUN = 32
# A compound is measured only if something this tall, for its height, is in view.
_LEAST_HEIGHT = 0.01
_COLLINEAR = 1e-5


def pure_spectra(
    library: Any, names: Any, library_ppm: Any, ppm: Floats, mask: Any, reference: bool
) -> tuple[tuple[str, ...], Floats, Floats, Floats, Flags]:
    """Return names, spectra of height 1 on `ppm`, their old heights and new areas.

    Last come the points to ignore: the mask, and where the library says nothing.
    """
    if library_ppm is None:
        axis, axis_name, remedy = ppm, "ppm", " (or give library_ppm)"
    else:
        axis_name, remedy = "library_ppm", ""
        axis = arguments.as_axis(library_ppm, axis_name)
    pure, _ = arguments.as_spectra(library, "library", axis, axis_name, remedy)
    names = arguments.compound_names(names, library, pure.shape[1])
    pure = without_standard(axis, pure) if reference else pure
    # The area includes masked peaks, since the proton count does.
    areas, heights = pure.sum(axis=0) * spacing(axis), pure.max(axis=0)
    if (areas <= 0).any():
        raise ValueError(
            f"library has no positive area for {names[np.argmax(areas <= 0)]!r}"
        )
    pure = np.divide(pure, heights, order="F")
    if library_ppm is not None:
        order = np.argsort(axis)
        pure = np.array([np.interp(ppm, axis[order], x[order], 0, 0) for x in pure.T]).T
    masked = (
        arguments.masked_points(mask, ppm) | (ppm < axis.min()) | (ppm > axis.max())
    )
    if pure[around_zero(ppm)].max(initial=0.0) < _LEAST_HEIGHT:
        masked |= around_zero(ppm)
    in_view = pure.max(axis=0, where=~masked[:, None], initial=0.0)
    if in_view.max() < _LEAST_HEIGHT:
        raise ValueError("library has no peak at any point of ppm outside the mask")
    pure[:, in_view < _LEAST_HEIGHT] = 0.0
    return names, pure, heights, areas / heights, masked


def check_identifiable(
    library: Library, basis: sparse.csc_array, names: tuple[str, ...]
) -> None:
    """Name any compounds that cannot be told from each other or from the baseline."""
    design, usable = library.design(library.unshifted()), library.grid.usable
    _check_points(usable, len(names) + basis.shape[1], "ppm has", "outside the mask")
    seen = np.flatnonzero(np.diff(design.indptr))
    gram = Regression(design[:, seen], basis, np.where(usable, 1.0, 0.0)).gram
    labels = [repr(names[j]) for j in seen]
    invert(linalg.cholesky(gram), _COLLINEAR, labels, "library")


def usable_points(y: Floats, column: int, grid: Grid, unknowns: int) -> Flags:
    """Leave out stretches that were blanked, which would understate the noise."""
    runs = np.cumsum(np.append(False, y[1:] != y[:-1]))
    blank = grid.spread(np.bincount(runs)[runs]) >= _BLANK_RUN
    usable = grid.usable & ~blank
    # A spectrum that is mostly flat has no noise, and its zeros are measurements.
    if 2 * usable.sum() < grid.usable.sum():
        usable = grid.usable
    if np.ptp(grid.spread(y)[usable]) == 0:
        raise ValueError(f"spectra is constant outside the mask in column {column}")
    _check_points(
        usable, unknowns, f"spectra has, in column {column},", "that are not blank"
    )
    return usable


def _check_points(usable: Flags, unknowns: int, subject: str, which: str) -> None:
    needed = max(arguments.LEAST_POINTS, 2 * unknowns)
    if usable.sum() < needed:
        raise ValueError(
            f"{subject} {usable.sum()} points {which}; fitting this library and "
            f"estimating the noise needs {needed}"
        )
