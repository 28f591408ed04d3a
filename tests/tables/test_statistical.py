"""The files of SAS, Stata and SPSS."""

import gzip
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose

DOSE = np.array([17, 13, 0, 6, 7, 1, 2, 1, 4, 16, 13, 18.0])
AGE = np.array([45, 50, 68, 56, 51, 47, 48, 66, 33, 60, 53, 20.0])
FRAME = pd.DataFrame({"DOSE": DOSE, "AGE": AGE, "Y": 3 + 2 * DOSE - 0.5 * AGE})
WRITERS = {"dta": pyreadstat.write_dta, "sav": pyreadstat.write_sav}
WRITERS |= {"xpt": pyreadstat.write_xport}


@pytest.fixture
def fit(run):
    def fit(file, options="", status=0):
        command = f"fit {file} --target Y --lambda 0 --json {options}"
        return run(*command.split(), status=status)

    return fit


def assert_right(found, rows=12):
    model = found["model"]
    slopes = [model["coefficients"][name] for name in ("DOSE", "AGE")]
    assert_allclose([model["intercept"], *slopes], [3, 2, -0.5])
    assert found["n_samples"] == rows


def predicted(run, *arguments):
    lines = run("predict", *arguments).splitlines()[1:]
    return [float(line.rpartition(",")[2]) for line in lines]


def test_every_form_gives_the_same_knots(fit):
    frame = FRAME.assign(Y=FRAME.Y + np.sin(AGE), SITE=["Zürich", "Bern", "Genf"] * 4)
    frame.loc[3, "AGE"] = np.nan
    frame.to_csv("t.csv", index=False)
    pyreadstat.write_dta(frame, "t.dta")
    pyreadstat.write_sav(frame, "t.sav")
    pyreadstat.write_sav(frame, "t.zsav", compress=True)
    for version in 5, 8:
        pyreadstat.write_xport(frame, f"{version}.xpt", file_format_version=version)
    latin = Path("5.xpt").read_bytes().replace("Zürich".encode(), b"Z\xfcrich ")
    Path("latin.xpt").write_bytes(latin)
    right = fit("t.csv", "--missing drop")
    for file in "t.dta", "t.sav", "t.zsav", "5.xpt", "8.xpt", "latin.xpt":
        found = fit(file, "--missing drop")
        assert found["feature_names"] == right["feature_names"]
        assert_allclose(found["lambdas"], right["lambdas"], rtol=1e-10)
    pyreadstat.write_por(FRAME, "t.por")
    assert_right(fit("t.por"))


def test_a_deleted_row_is_not_fitted(fit):
    packed = Path(__file__).with_name("deleted_row.sas7bdat.gz")
    assert "unpack it" in fit(packed, status=1)
    Path("t.sas7bdat").write_bytes(gzip.decompress(packed.read_bytes()))
    assert_right(fit("t.sas7bdat"))


def test_a_transport_file_has_exactly_its_rows(fit):
    notes = ["seen twice, no change"] + ["ok"] * 11
    pyreadstat.write_xport(FRAME.assign(NOTE=notes), "t.xpt", file_format_version=5)
    assert_right(fit("t.xpt"))
    whole = Path("t.xpt").read_bytes()
    for content, message in [
        (whole + whole[240:], "holds 2 tables"),
        (whole[:-100], "cut short"),
        (whole.replace(b"!0000000004", b"!0000000000"), "no columns"),
        (whole[:560], "not a readable SAS file"),
    ]:
        Path("t.xpt").write_bytes(content)
        assert message in fit("t.xpt", status=1)


@pytest.mark.parametrize(
    ("suffix", "display", "origin", "per_day"),
    [
        ("xpt", "DATE9.", date(1960, 1, 1), 1),
        ("xpt", "MONYY7.", date(1960, 1, 1), 1),
        ("xpt", "E8601DA10.", date(1960, 1, 1), 1),
        ("xpt", "DATETIME20.", date(1960, 1, 1), 86400),
        ("dta", "%tdCCYY-NN-DD", date(1960, 1, 1), 1),
        ("dta", "%tc", date(1960, 1, 1), 86400_000),
        ("sav", "EDATE10", date(1582, 10, 14), 86400),
    ],
)
def test_dates_are_dates(fit, run, suffix, display, origin, per_day):
    visits = (DOSE + (date(2020, 1, 1) - origin).days) * per_day
    frame = pd.DataFrame({"VISIT": np.r_[visits, np.nan], "Y": np.r_[DOSE, 5]})
    WRITERS[suffix](frame, f"t.{suffix}", variable_format={"VISIT": display})
    fit(f"t.{suffix}", "--missing drop --save m.npz")
    Path("new.csv").write_text("VISIT\n2020-01-11\n")
    assert_allclose(predicted(run, "m.npz", "new.csv"), [10])


@pytest.mark.parametrize("period", ["tw", "tm", "tq", "th", "ty"])
def test_a_stata_period_counts_from_its_start(fit, period):
    starts = pd.to_datetime([f"{year}-01-01" for year in range(1950, 1962)])
    frame = pd.DataFrame({"t": starts, "Y": (starts - pd.Timestamp(0)).days})
    frame.to_stata("t.dta", convert_dates={"t": period}, write_index=False)
    model = fit("t.dta")["model"]
    assert_allclose([model["intercept"], model["coefficients"]["t"]], [0, 1], atol=1e-8)


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_labels(fit, run, suffix):
    file, area = f"t.{suffix}", np.arange(12) % 4
    labels = {
        "area": {0: "north", 1: "south", 2: "other", 3: "other"},
        "DOSE": {0: "none", 18: "most"},
        "Y": {int(y): f"grade {y}" for y in 2 * FRAME.Y},
    }
    frame = FRAME.assign(area=area, Y=2 * FRAME.Y).astype(int)
    WRITERS[suffix](frame, file, variable_value_labels=labels)
    levels = ["area=north", "area=other (2)", "area=other (3)", "area=south"]
    assert fit(file, "--save m.npz")["feature_names"] == ["DOSE", "AGE", *levels]
    assert fit(file, "--numeric AREA")["feature_names"] == ["DOSE", "AGE", "area"]
    assert {"DOSE=none", "DOSE=13"} < {
        *fit(file, "--categorical dose")["feature_names"]
    }
    assert fit(file, "--na 3 south --missing drop")["n_samples"] == 6
    # In these rows every dose has a label, but the fit took it for a number.
    WRITERS[suffix](frame.iloc[[2, 11]], file, variable_value_labels=labels)
    assert_allclose(predicted(run, "m.npz", file, "--keep", "DOSE"), frame.Y[[2, 11]])


def test_missing_codes_are_gaps(fit):
    frame = FRAME.assign(AGE=np.r_[-9, AGE[1:]])
    labels = {"AGE": {-9: "Refused"}}
    pyreadstat.write_sav(frame, "t.sav", missing_ranges={"AGE": [-9]})
    assert_right(fit("t.sav", "--missing drop"), 11)
    pyreadstat.write_dta(frame, "t.dta", variable_value_labels=labels)
    for word in "-9", "Refused":
        assert_right(fit("t.dta", f"--missing drop --na {word}"), 11)
    frame = FRAME.assign(AGE=[*AGE[:-1].tolist(), "a"])
    pyreadstat.write_dta(frame, "t.dta", missing_user_values={"AGE": ["a"]})
    assert_right(fit("t.dta", "--missing drop"), 11)


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "да"), ("shift_jis", "東")])
def test_an_old_stata_file_takes_an_encoding(fit, encoding, word):
    written = word.encode(encoding).decode("latin-1")
    FRAME.assign(f=["a", written] * 6).to_stata("t.dta", write_index=False)
    assert fit("t.dta", f"--encoding {encoding}")["feature_names"][-1] == f"f={word}"


@pytest.mark.parametrize("name", ["t.zip", "t.dta.gz", "t.xlsx.bz2", "t.csv.xz"])
def test_an_archive_is_to_be_unpacked(fit, name):
    Path(name).write_bytes(b"packed")
    assert "unpack it" in fit(name, status=1)
