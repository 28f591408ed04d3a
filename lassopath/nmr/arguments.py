"""Checks on the arguments of `quantify`."""

from __future__ import annotations

from collections import Counter
from difflib import get_close_matches
from typing import Any

import numpy as np

from lassopath.frames import column_keys, is_frame
from lassopath.inference.active_set.arguments import as_columns
from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import (
    Floats,
    as_number,
    as_real,
    as_vector,
    check_finite,
    first_place,
)
from lassopath.inputs.names import as_names, names_of
from lassopath.nmr.grid import spacing

LEAST_POINTS = 200
_USUAL_MHZ = 600.0
_MHZ = 20, 2000
_MOST_STRETCH = 2.5
WIDEST_AXIS = 300  # ppm: wider than a spectrum of carbon


def as_axis(ppm: Any, name: str) -> Floats:
    """Return a copy of an axis that strictly rises or strictly falls."""
    axis = as_real(ppm, name).astype(float)
    if axis.ndim != 1 or len(axis) < LEAST_POINTS:
        raise ValueError(
            f"{name} must be a vector of at least {LEAST_POINTS} points, but has "
            f"shape {axis.shape}"
        )
    check_finite(axis, name)
    wrong = np.diff(axis) * np.sign(axis[-1] - axis[0]) <= 0
    if wrong.any():
        raise ValueError(
            f"{name} must strictly rise or strictly fall, but turns or repeats"
            f"{first_place(np.append(False, wrong))}"
        )
    if np.ptp(axis) > WIDEST_AXIS:  # masks, shifts and decoys would all be out of scale
        raise ValueError(
            f"{name} runs from {axis[0]:g} to {axis[-1]:g}, so it is not in ppm; "
            "divide an axis in Hz by the frequency in MHz"
        )
    return axis


def as_spectra(
    table: Any, name: str, axis: Floats, axis_name: str, remedy: str = ""
) -> tuple[Floats, bool]:
    """Return spectra as columns along an axis, and whether there was just a vector."""
    columns, single = as_columns(
        table, name, len(axis), f"point of {axis_name}{remedy}"
    )
    tolerance = spacing(axis) / 2
    for j in np.flatnonzero(np.abs(columns[0] - axis[0]) <= tolerance):
        if np.abs(columns[:, j] - axis).max() <= tolerance:
            raise ValueError(
                f"{name} has the axis itself in column {j}; leave that column out"
            )
    index = np.asarray(getattr(table, "index", None))
    # An index of row numbers, or one in other units, says nothing about the axis.
    if index.dtype.kind == "f" and axis.min() <= np.median(index) <= axis.max():
        apart = np.abs(index - axis) > tolerance
        if apart.any():
            row = int(apart.argmax())
            raise ValueError(
                f"the index of {name} differs from {axis_name} (row {row}: "
                f"{index[row]:g} and {axis[row]:g}); make them agree{remedy}, or pass "
                f"{name}.to_numpy() to pair rows by position"
            )
    return columns, single


def column_labels(table: Any) -> tuple[str, ...] | None:
    """Return a data frame's column names, or the name of a series."""
    if not is_frame(table):
        name = getattr(table, "name", None)
        is_series = hasattr(table, "to_frame") and np.ndim(table) == 1
        return (name,) if is_series and name and isinstance(name, str) else None
    return tuple(map(str, column_keys(table)))


def compound_names(names: Any, library: Any, count: int) -> tuple[str, ...]:
    """Return the names given, or else a frame's, or else numbered ones."""
    labels = column_labels(library) or ()
    if names is None:
        names = labels or names_of(range(count))
    try:
        checked = as_names(names, count)
    except (TypeError, ValueError) as error:
        raise type(error)(str(error).removeprefix("feature_")) from None
    for j, (name, label) in enumerate(zip(checked, labels, strict=False)):
        if name != label and name in labels and not label.isdecimal():
            raise ValueError(
                f"names calls column {j} of library {name!r}, which is another of its "
                "columns; reorder the library, or leave names out"
            )
    return checked


def position_of(compound: Any, names: tuple[str, ...]) -> int:
    """Return the place of a compound in the library."""
    if compound in names:
        return names.index(compound)
    close = get_close_matches(str(compound), names, 1)
    hint = f"; did you mean {close[0]!r}?" if close else ""
    raise ValueError(f"the library has no compound {compound!r}{hint}")


def sample_names(samples: Any, spectra: Any, count: int) -> tuple[str, ...]:
    """Return the names given, or else a frame's, or else numbers."""
    if samples is None:
        return column_labels(spectra) or tuple(map(str, range(count)))
    names = tuple(map(str, np.atleast_1d(samples)))
    if len(names) != count:
        raise ValueError(f"samples has {len(names)} names, for {count} spectra")
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise ValueError(f"samples repeats {twice[0]!r}")
    return names


def _in_order(protons: Any, names: tuple[str, ...], library: Any) -> Any:
    """Look labelled counts up by the compounds' names, or else the library's own."""
    labelled = {str(key): value for key, value in protons.items()}
    own = column_labels(library) or ()
    worded = any(isinstance(key, str) for key, _ in protons.items())
    if labelled.keys().isdisjoint(names):
        if worded and not labelled.keys().isdisjoint(own):
            names = own
        elif not isinstance(protons, dict) and (
            not worded
            or names == names_of(range(len(names)))
            or "".join(names).isdecimal()
        ):
            # One side has only numbers, so position is all there is to go by.
            return protons
    if missing := [name for name in names if name not in labelled]:
        raise ValueError(f"protons has no count for {missing[0]!r}")
    return [labelled[name] for name in names]


def as_protons(protons: Any, names: tuple[str, ...], library: Any) -> Floats:
    """Return a positive count per compound; a mapping is read by name."""
    if protons is None:
        return np.ones(len(names))
    if is_frame(protons) and hasattr(protons, "iloc"):
        if protons.shape[1] != 1:
            raise ValueError(
                "protons must be one column, indexed by compound, but has shape "
                f"{protons.shape}"
            )
        protons = protons.iloc[:, 0]
    if hasattr(protons, "keys"):
        protons = _in_order(protons, names, library)
    counts = as_vector(protons, "protons", len(names), "compound")
    if (counts <= 0).any():
        j = int(np.argmax(counts <= 0))
        raise ValueError(
            f"protons must be positive, but is {counts[j]:g} for {names[j]!r}"
        )
    return counts


def as_mhz(value: Any, name: str) -> float:
    """Return a spectrometer's frequency."""
    mhz = as_number(value, name)
    if not _MHZ[0] <= mhz <= _MHZ[1]:
        raise ValueError(
            f"{name} must be a proton frequency from {_MHZ[0]} to {_MHZ[1]} MHz, "
            f"got {mhz:g}"
        )
    return mhz


def as_fields(library_mhz: Any, spectrum_mhz: Any) -> tuple[float, float]:
    """Return the frequencies of the library and of the spectra."""
    if spectrum_mhz is None and library_mhz is not None:
        raise ValueError("spectrum_mhz is missing, and library_mhz is of no use alone")
    own = _USUAL_MHZ if spectrum_mhz is None else as_mhz(spectrum_mhz, "spectrum_mhz")
    fields = own if library_mhz is None else as_mhz(library_mhz, "library_mhz"), own
    if max(fields) > _MOST_STRETCH * min(fields):
        raise ValueError(
            f"library_mhz and spectrum_mhz must be within a factor of {_MOST_STRETCH}: "
            "beyond that multiplets change their shape, and not only their width"
        )
    return fields


def masked_points(mask: Any, ppm: Floats) -> Flags:
    """Return which points lie in any of the intervals."""
    intervals = as_real(() if mask is None else mask, "mask")
    if intervals.size and (intervals.ndim > 2 or intervals.shape[-1:] != (2,)):
        raise ValueError(f"mask must be a list of (from, to) in ppm, got {mask!r:.80}")
    if np.isnan(intervals).any():
        raise ValueError(f"mask has NaN{first_place(np.isnan(intervals))}")
    masked = np.zeros(len(ppm), dtype=bool)
    for low, high in np.sort(intervals.reshape(-1, 2), axis=1):
        masked |= (low <= ppm) & (ppm <= high)
    return masked


def points_between(limits: Any, ppm: Floats, fitted: Flags) -> slice:
    """Return the points that a plot of this range of ppm shows."""
    if limits is None:
        return slice(None)
    ends = as_real(limits, "ppm")
    if ends.shape != (2,):
        raise ValueError(f"ppm must be a range (from, to), got {limits!r:.80}")
    inside = (ends.min() <= ppm) & (ppm <= ends.max())
    if (inside & fitted).sum() < 2:
        raise ValueError(
            f"ppm from {ends[0]:g} to {ends[1]:g} is masked, or off the axis, which "
            f"runs from {ppm.min():g} to {ppm.max():g}"
        )
    first, last = np.flatnonzero(inside)[[0, -1]]
    return slice(first, last + 1)
