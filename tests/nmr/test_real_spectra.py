"""A small part of benchmarks/nmr.py, on the real library and spectra."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.nmr import citrate_recovered, load, quantify_urine, trial
from lassopath import nmr


@pytest.fixture(scope="module")
def library(data_dir):
    return load(data_dir, "asics_library")


@pytest.mark.slow
def test_synthetic_mixtures(library):
    for case, fits, guaranteed in ("exact", True, True), ("shifted", True, False):
        false_positives, power, *verdicts = trial(library, case, seed=0)
        assert false_positives <= 1 and power >= 0.9
        assert verdicts == [fits, guaranteed]
    assert trial(library, "missing", seed=0)[2:] == (False, False)


@pytest.mark.slow
def test_urine_has_the_leading_compound_that_integrals_show_and_gets_no_guarantee(
    library, data_dir
):
    urine = load(data_dir, "mtbls1_urine")
    urine["mixtures"] = urine["mixtures"][:, :5]
    result = quantify_urine(library, urine)
    assert np.median(result.r2) > 0.92

    def area(start):
        return urine["mixtures"][abs(urine["ppm"] - start - 0.015) < 0.015].sum(axis=0)

    # The α anomer is 36% of glucose, on a floor of urea. Creatinine's line is a methyl.
    glucose, creatinine = (area(5.225) - area(5.19)) / 0.36, area(3.035) / 3
    leaders = np.where(glucose > creatinine, "D-Glucose", "Creatinine")
    assert [one.table()[0].name for one in result] == leaders.tolist()
    assert not result.fits.any()
    assert result.present[result.names.index("L-Alanine")].all()
    assert citrate_recovered(result, library, urine) > 0.75


@pytest.mark.slow
def test_a_displaced_citrate_is_found_and_creatinine_keeps_its_amount(
    library, data_dir
):
    urine = load(data_dir, "mtbls1_urine")
    urine["mixtures"] = urine["mixtures"][:, 21]
    usual, wide = (quantify_urine(library, urine, max_shift=s) for s in (0.02, 0.04))
    assert usual.present[usual.names.index("Citrate")]
    j = usual.names.index("Creatinine")
    assert usual.coef[j] == pytest.approx(wide.coef[j], rel=0.05)


def test_the_manual_shows_what_its_table_finds_in_urine(data_dir):
    page = (Path(__file__).parents[2] / "docs/nmr.md").read_text(encoding="utf-8")
    peaks = pd.read_csv(io.StringIO(page.split("```text\n")[1].split("```")[0]))
    urine = load(data_dir, "mtbls1_urine")
    ppm, y = urine["ppm"], urine["mixtures"][:, 0]
    pure = nmr.library_from_peaks(peaks, ppm, 700)
    assert repr(nmr.quantify(ppm, y, pure, relative_to="creatinine")) in page
