"""A library computed from a table of chemical shifts and couplings."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

import numpy as np

from lassopath.frames import column_keys, is_frame
from lassopath.inputs.arrays import Floats, as_positive, as_vector
from lassopath.nmr.arguments import as_axis, as_mhz
from lassopath.nmr.grid import spacing
from lassopath.nmr.simulate import SimulatedLibrary

PEAK_COLUMNS = "name", "ppm", "protons", "couplings"
_MOST_COUPLINGS = 12
_NEARLY_ALL = 0.98  # of a compound's area; the tails of its lines have no end


def library_from_peaks(
    peaks: Any, ppm: Any, mhz: float, *, line_width: float = 1.2
) -> SimulatedLibrary:
    """Compute pure spectra from a table of multiplets, as first-order patterns.

    Strongly coupled multiplets, such as those of sugars, are only approximate.

    Parameters
    ----------
    peaks : data frame or dict of columns
        A row for each multiplet: its compound's ``name``, its centre ``ppm``, its
        ``protons``, and its ``couplings`` in Hz, one for each splitting. So a triplet
        has ``[7, 7]`` or ``"7 7"``, and a singlet has none.
    ppm : array_like of shape (n,)
        The axis, which is usually that of the spectra.
    mhz : float
        The proton frequency of the spectra.
    line_width : float
        At half height, in Hz. `quantify` can broaden lines, but cannot narrow them.

    Returns
    -------
    SimulatedLibrary
        Its `protons` leave out any multiplets that are off the axis.

    Examples
    --------
    >>> import numpy as np
    >>> from lassopath import nmr
    >>> peaks = {"name": ["lactate"] * 2, "ppm": [1.33, 4.11], "protons": [3, 1]}
    >>> peaks["couplings"] = [6.9], [6.9, 6.9, 6.9]
    >>> nmr.library_from_peaks(peaks, np.linspace(0.5, 9, 20000), 600).protons
    array([4.])
    """
    axis, mhz = as_axis(ppm, "ppm"), as_mhz(mhz, "mhz")
    half_width, step = as_positive(line_width, "line_width") / mhz / 2, spacing(axis)
    if not (is_frame(peaks) or isinstance(peaks, dict)):
        raise TypeError(f"peaks must be a data frame, not {type(peaks).__name__}")
    keys = column_keys(peaks) if is_frame(peaks) else peaks
    if missing := [key for key in PEAK_COLUMNS if key not in keys]:
        raise ValueError(f"peaks has no column {missing[0]!r}")
    owners = list(np.asarray(peaks["name"], dtype=object))
    if not owners or not all(isinstance(one, str) and one.strip() for one in owners):
        raise ValueError("peaks must have rows, and a compound's name in each")
    owners = [owner.strip() for owner in owners]
    centres, counts = (
        as_vector(peaks[key], f"peaks[{key!r}]", len(owners), "multiplet")
        for key in ("ppm", "protons")
    )
    names = tuple(dict.fromkeys(owners))
    spectra, protons = np.zeros((len(names), len(axis))), np.zeros(len(names))
    rows = zip(owners, centres, counts, peaks["couplings"], strict=True)
    for name, centre, count, cell in rows:
        row, j = f"of {name!r} at {centre:g} ppm", names.index(name)
        protons[j] += as_positive(count, f"the protons {row}")
        for hertz, share in _lines(_couplings(cell, f"the couplings {row}")).items():
            # The mean over each step, so that a coarse axis loses no area.
            ends = (
                axis - centre - hertz / mhz + [[-step / 2], [step / 2]]
            ) / half_width
            spectra[j] += count * share * np.diff(np.arctan(ends), axis=0)[0]
    areas = spectra.sum(axis=1) / np.pi
    if (unseen := areas < (1 - _NEARLY_ALL) * protons).any():
        raise ValueError(
            f"{names[unseen.argmax()]!r} has no multiplet on the axis, which runs from "
            f"{axis.min():g} to {axis.max():g} ppm"
        )
    protons = np.where(areas > _NEARLY_ALL * protons, protons, areas)
    return SimulatedLibrary(axis, spectra.T / (np.pi * step), names, protons, mhz)


def _couplings(cell: Any, subject: str) -> Floats:
    """Read a number, a list, or the text that either becomes in a file."""
    cell = cell.as_py() if hasattr(cell, "as_py") else cell
    text = " ".join(map(str, np.ravel(cell)))
    words = re.sub(r"(?i)[][();]|, |hz|nan|none|<na>", " ", text).split()
    if any(re.fullmatch(r"\d+,\d+", word) for word in words):
        raise ValueError(
            f"{subject}, {text!r}, need decimal points, and spaces between"
        )
    words = " ".join(words).replace(",", " ").split()
    if len(words) > _MOST_COUPLINGS or not all(
        re.fullmatch(r"-?\d+\.?\d*", word) for word in words
    ):
        raise ValueError(
            f"{subject} must be up to {_MOST_COUPLINGS} numbers in Hz, such as '7 7' "
            f"for a triplet, but are {text!r:.80}"
        )
    return np.array(words, dtype=float)


def _lines(couplings: Floats) -> dict[float, float]:
    """Return the share of a multiplet at each distance from its centre, in Hz."""
    places = np.zeros(1)
    for coupling in couplings:
        places = np.r_[places - coupling / 2, places + coupling / 2]
    return {at: count / len(places) for at, count in Counter(places.round(6)).items()}
