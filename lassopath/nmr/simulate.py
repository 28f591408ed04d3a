"""Libraries of first-order multiplets: from a user's table, or made up."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.signal import lfilter

from lassopath.frames import column_keys, is_frame
from lassopath.inputs import arrays
from lassopath.inputs.arrays import Floats, as_count, as_generator, as_number
from lassopath.nmr.arguments import as_axis, as_mhz
from lassopath.nmr.grid import spacing
from lassopath.path.result import Result

_PPM = (0.5, 4.4, 6500)
_HALF_WIDTH = 0.0015  # ppm
_COUPLING = 0.012  # ppm: 7 Hz at 600 MHz
_MOST_COUPLINGS = 12
_NEARLY_ALL = 0.98  # of a compound's area; the tails of its lines have no end


@dataclass(frozen=True, eq=False, repr=False)
class SimulatedLibrary(Result):
    """Pure spectra whose areas equal their proton counts.

    Attributes
    ----------
    ppm : ndarray of shape (n,)
    spectra : ndarray of shape (n, p)
    names : tuple of str
    protons : ndarray of shape (p,)
    mhz : float or None
        The frequency for which `library_from_peaks` computed them.
    """

    ppm: Floats
    spectra: Floats
    names: tuple[str, ...]
    protons: Floats
    mhz: float | None = None

    def mixture(
        self,
        amounts: Mapping[str, float],
        *,
        noise: float = 1.0,
        autocorrelation: float = 0.0,
        shift: float = 0.0,
        rng: Any = 0,
    ) -> Floats:
        """Simulate the spectrum of a mixture.

        Parameters
        ----------
        amounts : mapping from str to float
            The molar amount of each compound that is present.
        noise : float
            The standard deviation of the noise.
        autocorrelation : float
            That of the noise between neighbouring points, at least 0 and below 1.
        shift : float
            Each compound moves at random by up to this many ppm either way.
        rng : int, numpy.random.Generator or None
            Seeds the noise and the shifts.

        Returns
        -------
        ndarray of shape (n,)
        """
        generator = as_generator(rng)
        rho = as_number(autocorrelation, "autocorrelation")
        if rho >= 1:
            raise ValueError(f"autocorrelation must be below 1, got {rho:g}")
        white = generator.standard_normal(len(self.ppm))
        white[1:] *= np.sqrt(1 - rho**2)
        y = as_number(noise, "noise") * lfilter([1.0], [1.0, -rho], white)
        for name, amount in amounts.items():
            if name not in self.names:
                raise ValueError(f"amounts names no compound of the library: {name!r}")
            moved = self.ppm + as_number(shift, "shift") * generator.uniform(-1, 1)
            pure = self.spectra[:, self.names.index(name)]
            y += as_number(amount, f"amounts[{name!r}]") * np.interp(
                self.ppm, moved, pure
            )
        return np.asarray(y)

    def __repr__(self) -> str:
        return f"SimulatedLibrary({len(self.names)} compounds, {len(self.ppm)} points)"


def simulated_library(compounds: int = 20, rng: Any = 0) -> SimulatedLibrary:
    """Make up pure spectra, each of two to four multiplets of Lorentzian lines.

    Parameters
    ----------
    compounds : int
        How many; they are named C00, C01, and so on.
    rng : int, numpy.random.Generator or None
        Seeds the choice of multiplets.

    Returns
    -------
    SimulatedLibrary

    Examples
    --------
    >>> from lassopath import nmr
    >>> nmr.simulated_library()
    SimulatedLibrary(20 compounds, 6500 points)
    """
    count, generator = as_count(compounds, "compounds", 1), as_generator(rng)
    ppm = np.linspace(*_PPM)
    spectra, protons = np.zeros((len(ppm), count)), np.zeros(count)
    for j in range(count):
        for _ in range(generator.integers(2, 5)):
            nuclei, neighbours = generator.integers(1, 4), generator.integers(4)
            centre = generator.uniform(ppm[0] + 0.3, ppm[-1] - 0.3)
            couplings = np.full(neighbours, _COUPLING)
            spectra[:, j] += nuclei * _multiplet(ppm - centre, couplings, _HALF_WIDTH)
            protons[j] += nuclei
    names = tuple(f"C{j:02d}" for j in range(count))
    return SimulatedLibrary(ppm, spectra, names, protons)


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
    width = arrays.as_positive(line_width, "line_width") / mhz
    half_width = max(width / 2, 0.8 * spacing(axis))  # or lines fall between points
    keys = column_keys(peaks) if is_frame(peaks) else peaks
    for key in "name", "ppm", "protons", "couplings":
        if key not in keys:
            raise ValueError(f"peaks must be a table with a column {key!r}")
    owners = np.asarray(peaks["name"], object).tolist()
    if not owners or not all(isinstance(name, str) and name for name in owners):
        raise ValueError("peaks must have rows, and a compound's name in each")
    centres = arrays.as_vector(peaks["ppm"], "peaks['ppm']", len(owners), "multiplet")
    names = tuple(dict.fromkeys(map(str.strip, owners)))
    spectra, protons = np.zeros((len(names), len(axis))), np.zeros(len(names))
    cells = np.asarray(peaks["protons"]), peaks["couplings"]
    for name, centre, count, cell in zip(owners, centres, *cells, strict=True):
        row, j = f"of {name!r} at {centre:g} ppm", names.index(name.strip())
        protons[j] += arrays.as_positive(count, f"the protons {row}")
        couplings = _couplings(cell, f"the couplings {row}") / mhz
        spectra[j] += count * _multiplet(axis - centre, couplings, half_width)
    areas = spectra.sum(axis=1) * spacing(axis)
    if (unseen := areas < (1 - _NEARLY_ALL) * protons).any():
        raise ValueError(f"{names[unseen.argmax()]!r} has no multiplet within ppm")
    protons = np.where(areas > _NEARLY_ALL * protons, protons, areas)
    return SimulatedLibrary(axis, spectra.T, names, protons, mhz)


def _couplings(cell: Any, subject: str) -> Floats:
    """Read a number, a list, or the text that either becomes in a file."""
    text = " ".join(map(str, np.ravel(getattr(cell, "as_py", lambda: cell)())))
    bare = re.sub(r"(?i)[][();]|, |hz|nan|none|<na>", " ", text)
    words = re.findall(r"[^\s,]+", bare)
    # The comma of "7,2" may be a decimal mark.
    doubtful = re.search(r"[^-\d\s,.]|(?<!\S)\d+,\d+(?!\S)|\.\d*\.|\S-|-(?!\d)", bare)
    if doubtful or len(words) > _MOST_COUPLINGS:
        raise ValueError(
            f"{subject} must be up to {_MOST_COUPLINGS} numbers in Hz, such as "
            f"'7.2 7.2' for a triplet, but are {text!r:.80}"
        )
    return np.array(words, dtype=float)


def _multiplet(offsets: Floats, couplings: Floats, half_width: float) -> Floats:
    """Return a Lorentzian line of unit area, split in two by each coupling."""
    lines = np.zeros(1)
    for coupling in couplings:
        lines = np.r_[lines - coupling / 2, lines + coupling / 2]
    distinct = zip(*np.unique(lines.round(12), return_counts=True), strict=True)
    shape = sum(count / ((offsets - at) ** 2 + half_width**2) for at, count in distinct)
    return np.asarray(shape * half_width / np.pi / len(lines))
