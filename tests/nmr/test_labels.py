"""Labels on the input are followed or refused, never silently contradicted."""

import numpy as np
import pandas as pd
import pytest

from lassopath import nmr

PURE = nmr.simulated_library(4)
PPM = PURE.ppm
Y = pd.Series(PURE.mixture({"C01": 1.0, "C03": 0.2}), PPM, name="urine")
LIBRARY = pd.DataFrame(PURE.spectra, PPM, PURE.names)
PROTONS = pd.Series(PURE.protons, PURE.names)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"spectra": Y.iloc[::-1]}, r"index of spectra differs from ppm \(row 0: 4.4"),
        ({"library": LIBRARY.iloc[::-1]}, "index of library .* give library_ppm"),
        ({"library": LIBRARY.set_axis(PPM + 0.1)}, "index of library"),
        ({"library_ppm": PPM[::-1]}, "index of library differs from library_ppm"),
        ({"spectra": Y.reset_index()}, "spectra has the axis itself in column 0"),
        ({"library": np.c_[LIBRARY, PPM]}, "library has the axis itself in column 4"),
        ({"spectra": [Y, Y]}, "spectra must .* transpose it"),
        ({"library": LIBRARY.T}, "library must .* transpose it"),
        ({"names": PURE.names[::-1]}, "names calls column 0 of library 'C03'"),
        ({"protons": PROTONS.rename(str.lower)}, "no count for 'C00'"),
        ({"protons": PROTONS.reset_index()}, "protons must be one column"),
    ],
)
def test_contradictions_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        nmr.quantify(**{"ppm": PPM, "spectra": Y, "library": LIBRARY, **change})


@pytest.mark.parametrize(
    "change",
    [
        {"protons": PROTONS.iloc[::-1].to_frame()},
        {"protons": PROTONS.iloc[::-1], "names": list("abcd")},
        {"protons": PROTONS.reset_index(drop=True)},
        {"library": PURE.spectra},
        {"library": pd.DataFrame(PURE.spectra)},
        {"library": LIBRARY.iloc[::-1], "library_ppm": PPM[::-1]},
        {"spectra": Y.set_axis(PPM.round(4))},
        {"spectra": Y.set_axis(600 * PPM)},
    ],
)
def test_molar_ratios_survive_any_consistent_labelling(change):
    given = {"spectra": Y, "library": LIBRARY, "protons": PROTONS, **change}
    found = nmr.quantify(PPM, **given).concentrations
    assert found / found[1] == pytest.approx([0, 1, 0, 0.2], abs=0.005)


def test_a_series_keeps_its_name():
    result = nmr.quantify(PPM, Y, LIBRARY["C01"], max_shift=0)
    assert (result.samples, result.names) == (("urine",), ("C01",))
