"""Identifying and quantifying metabolites in NMR spectra.

`pipeline` drives, `prepare` scales the input, and `analysis` lists the steps for one
spectrum. The `library` is cut into `multiplets`, which move along the `grid`.
`fitting` finds the amounts, and `evidence` the q-values where the model does not fit.
"""

from lassopath.nmr.pipeline import quantify
from lassopath.nmr.reading import Spectra, read_spectra
from lassopath.nmr.result import Quantification, Row
from lassopath.nmr.simulate import (
    SimulatedLibrary,
    library_from_peaks,
    simulated_library,
)

__all__ = [
    "Quantification",
    "Row",
    "SimulatedLibrary",
    "Spectra",
    "library_from_peaks",
    "quantify",
    "read_spectra",
    "simulated_library",
]
