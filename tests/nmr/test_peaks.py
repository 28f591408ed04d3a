"""Libraries from tables of multiplets, the reference peak, and ratios."""

import io
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.signal import find_peaks

from lassopath import nmr
from lassopath.cli import main

TABLE = """name,ppm,protons,couplings
creatinine,3.05,3,
creatinine,4.06,2,
lactate,1.33,3,6.9
lactate,4.11,1,6.9 6.9 6.9
formate,8.46,1,
"""
PEAKS = pd.read_csv(io.StringIO(TABLE))
PPM = np.linspace(9, -0.5, 19001)
PURE = nmr.library_from_peaks(PEAKS, PPM, 600)
NOISE = 0.1 * np.random.default_rng(0).normal(size=len(PPM))
Y = PURE.spectra @ [2, 0.5, 0] + NOISE


def row(**cells):
    default = {"name": "a", "ppm": 2.0, "protons": 2, "couplings": None}
    return {key: [value] for key, value in (default | cells).items()}


def line(at):
    return nmr.library_from_peaks(row(ppm=at, protons=9), PPM, 600).spectra[:, 0]


@pytest.mark.parametrize(
    "couplings", [[12, 6, 6], "12 6 6", "12,6,6", "[12.0, 6.0, 6.0]", "12; 6; 6 Hz"]
)
def test_a_doublet_of_triplets_has_the_textbook_lines(couplings):
    pure = nmr.library_from_peaks(row(couplings=couplings), PPM, 400).spectra[:, 0]
    tops = find_peaks(pure)[0]
    assert (PPM[tops] - 2) * 400 == pytest.approx([12, 6, 0, -6, -12], abs=0.1)
    assert pure[tops] / pure.max() == pytest.approx([0.5, 1, 1, 1, 0.5], abs=0.02)
    assert pure.sum() * 0.0005 == pytest.approx(2, rel=0.002)


@pytest.mark.parametrize("kind", [pl.from_pandas, pa.table])
def test_any_frame_will_do(kind):
    pure = nmr.library_from_peaks(kind(PEAKS), PPM, 600)
    assert (pure.names, [*pure.protons]) == (PURE.names, [5, 4, 1])
    assert pure.spectra == pytest.approx(PURE.spectra)


def test_protons_count_only_what_is_on_the_axis_however_coarse():
    pure = nmr.library_from_peaks(PEAKS[:4], np.linspace(0.5, 3.5, 400), 600)
    assert pure.protons == pytest.approx([3, 3], rel=0.03)


@pytest.mark.parametrize(
    ("peaks", "message"),
    [
        (PEAKS.drop(columns="protons"), "column 'protons'"),
        (row(name=np.nan), "name in each"),
        (row(protons=0), "protons of 'a' at 2 ppm must be positive"),
        (row(ppm=1200), "'a' has no multiplet within"),
        (row(couplings="7,2"), "couplings of 'a' at 2 ppm .* '7,2'"),
        (row(couplings="dd"), "numbers in Hz"),
        (row(couplings=[7] * 40), "up to 12"),
    ],
)
def test_a_bad_table_is_named(peaks, message):
    with pytest.raises(ValueError, match=message):
        nmr.library_from_peaks(peaks, PPM, 600)


def test_ratios_are_molar_and_unknown_without_their_compound():
    spectra = np.c_[Y, PURE.spectra[:, 1] + NOISE]
    found = nmr.quantify(PPM, spectra, PURE, relative_to="creatinine")
    assert found[0].concentrations == pytest.approx([1, 0.25, 0], abs=0.002)
    assert np.isnan(found[1].concentrations).all() and found[1].present[1]
    assert "creatinine, which is not found" in found[1].verdict
    with pytest.raises(ValueError, match="did you mean 'creatinine'"):
        nmr.quantify(PPM, Y, PURE, relative_to="Creatinine")


@pytest.mark.parametrize("off", [0, 0.06, -0.11])
def test_the_reference_peak_sets_the_axis_and_is_no_part_of_the_sample(off):
    y = np.roll(Y + 3 * line(0), -round(off / 0.0005))
    found, plain = nmr.quantify(PPM, y, PURE), nmr.quantify(PPM, Y, PURE)
    assert found.concentrations == pytest.approx(plain.concentrations, rel=0.01)
    assert found.guaranteed and found.offset == pytest.approx(-off)
    assert ("reference peak was moved" in found.verdict) == bool(off)
    assert nmr.quantify(PPM, y, PURE, reference=False).guaranteed == (not off)


@pytest.mark.parametrize("width", [0.7, 2.5])
def test_ratios_hold_if_the_lines_are_not_as_wide_as_the_librarys(width):
    y = nmr.library_from_peaks(PEAKS, PPM, 600, line_width=width).spectra @ [1, 0.1, 0]
    found = nmr.quantify(PPM, y + NOISE, PURE, relative_to="creatinine")
    assert found.concentrations[1] == pytest.approx(0.1, rel=0.1)


def test_peaks_beyond_the_librarys_axis_are_ignored():
    kept = PPM < 4.4
    found = nmr.quantify(
        PPM, Y + line(7), PURE.spectra[kept, :2], library_ppm=PPM[kept]
    )
    assert found.guaranteed and found.concentrations.sum() == pytest.approx(1, abs=0.01)


def test_a_standard_is_a_compound_only_if_one_pure_spectrum_has_it():
    y = Y + 4 * line(0)
    own = nmr.quantify(PPM, y, np.c_[PURE.spectra, line(0)])
    assert own.coef == pytest.approx([2, 0.5, 0, 4], abs=0.002)
    measured = np.roll(PURE.spectra + line(0)[:, None], 100, axis=0)
    found = nmr.quantify(PPM, y, measured, protons=PURE.protons, relative_to="x0")
    assert found.concentrations == pytest.approx([1, 0.25, 0], abs=0.003)
    as_is = nmr.quantify(PPM, measured @ [2, 1, 0] + NOISE, measured, reference=False)
    assert as_is.coef == pytest.approx([2, 1, 0], abs=0.002)


@pytest.mark.parametrize("table", [TABLE, TABLE.replace(",", ";").replace(".", ",")])
def test_the_command_takes_multiplets_even_beyond_the_axis(tmp_path, capsys, table):
    spectra, peaks = tmp_path / "spectra.csv", tmp_path / "peaks.csv"
    pd.DataFrame({"ppm": PPM, "urine": Y})[PPM < 4].to_csv(spectra, index=False)
    peaks.write_text(table)
    command = ["nmr", str(spectra), str(peaks), "--relative-to", "creatinine", "--json"]
    assert main(command) == 1
    assert "--spectrum-mhz" in capsys.readouterr().err
    assert main([*command, "--spectrum-mhz", "600"]) == 0
    found = json.loads(capsys.readouterr().out)["samples"][0]["concentrations"]
    assert found == pytest.approx({"creatinine": 1, "lactate": 0.25}, abs=0.002)
