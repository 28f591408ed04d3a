"""A small library of made-up compounds, for trying the method with known answers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.signal import lfilter
from scipy.special import binom

from lassopath.inputs.arrays import Floats, as_count, as_generator, as_number
from lassopath.path.result import Result

_PPM = (0.5, 4.4, 6500)
_HALF_WIDTH = 0.0015  # ppm
_COUPLING = 0.012  # ppm: 7 Hz at 600 MHz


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
        generator, rho = (
            as_generator(rng),
            as_number(autocorrelation, "autocorrelation"),
        )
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
            spectra[:, j] += nuclei * _multiplet(ppm - centre, int(neighbours))
            protons[j] += nuclei
    names = tuple(f"C{j:02d}" for j in range(count))
    return SimulatedLibrary(ppm, spectra, names, protons)


def _multiplet(offsets: Floats, neighbours: int) -> Floats:
    """Return a line of unit area, split by coupling into Pascal's proportions."""
    lines = np.arange(neighbours + 1)
    distances = offsets[:, None] - _COUPLING * (lines - neighbours / 2)
    shapes = _HALF_WIDTH / np.pi / (distances**2 + _HALF_WIDTH**2)
    return np.asarray(shapes @ binom(neighbours, lines) / 2**neighbours)
