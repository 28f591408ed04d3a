"""Identifying and quantifying metabolites in NMR spectra.

`pipeline` drives, `prepare` scales the input, and `analysis` lists the steps for one
spectrum: `regression` fits, `noise` models and checks the residuals, and `align`
moves the peaks of the `library` along the `grid`.
"""

from lassopath.nmr.pipeline import quantify
from lassopath.nmr.result import Quantification
from lassopath.nmr.simulate import SimulatedLibrary, simulated_library

__all__ = ["Quantification", "SimulatedLibrary", "quantify", "simulated_library"]
