"""Bruker folders and JCAMP-DX files, written here as the instruments write them."""

import json

import numpy as np
import pandas as pd
import pytest

from lassopath import nmr
from lassopath.cli import main

PURE = nmr.simulated_library(4)
PPM, Y = PURE.ppm[::-1], np.rint(100 * PURE.mixture({"C01": 1.0, "C03": 0.2}))[::-1]
STEP = PPM[0] - PPM[1]


def bruker(folder, y=Y, mhz=700.13, offset=PPM[0], order="<", scale=-2, size=6500):
    folder.mkdir(parents=True)
    (y / 2.0**scale).astype(f"{order}i4").tofile(folder / "1r")
    procs = {"SI": size, "XDIM": 0, "SF": mhz, "SW_p": STEP * len(Y) * mhz}
    procs |= {"OFFSET": offset, "NC_proc": scale, "BYTORDP": int(order == ">")}
    lines = [f"##${key}= {value}" for key, value in procs.items()]
    (folder / "procs").write_text("\n".join(["##TITLE= procs", *lines, "##END=\n"]))


def table(y):
    rows = [" ".join(f"{v:.0f}" for v in y[k : k + 10]) for k in range(0, len(y), 10)]
    return "".join(f"\n{k} {row}" for k, row in enumerate(rows))


def jcamp(file, *records, kind="NMR SPECTRUM"):
    head = ["TITLE= t", "JCAMP-DX= 5.01", f"DATA TYPE= {kind}"]
    lines = [*head, ".OBSERVE FREQUENCY= 700.13", *records, "END="]
    file.write_text("".join(f"##{line}\n" for line in lines))
    return file


HERTZ = (PPM[0] - PPM[-1]) * 700.13
DATA = f"NPOINTS= {len(Y)}", "YFACTOR= 0.5", f"XYDATA= (X++(Y..Y)){table(2 * Y)}"
IN_PPM = "XUNITS= PPM", f"FIRSTX= {PPM[0]}", f"LASTX= {PPM[-1]}", *DATA
IN_HZ = "XUNITS= HZ", f"FIRSTX= {HERTZ}", "LASTX= 0", *DATA
TUPLES = (
    *("DATA CLASS= NTUPLES", "NTUPLES= NMR SPECTRUM", "SYMBOL= X, R, I"),
    *(f"VAR_DIM= {len(Y)}, {len(Y)}, {len(Y)}", "UNITS= HZ, ARBITRARY, ARBITRARY"),
    *("FACTOR= 1, 0.5, 1", f"FIRST= {HERTZ}, 0, 0", "LAST= 0, 0, 0"),
    *("PAGE= N=1", f"DATA TABLE= (X++(R..R)), XYDATA{table(2 * Y)}"),
    *("PAGE= N=2", f"DATA TABLE= (X++(I..I)), XYDATA{table(-Y)}"),
)
REAL = *TUPLES[:2], "SYMBOL= X, R", *TUPLES[3:-2]
PAIRS = "".join(f"\n{2 * x}, {2 * y}" for x, y in zip(PPM, Y, strict=True))


@pytest.mark.parametrize(
    "records",
    [
        IN_PPM,
        (f".SHIFT REFERENCE= (INTERNAL, D2O, 3, {PPM[2]})", *IN_HZ),
        (f"$OFFSET= {PPM[0]}", *IN_HZ),
        (f".SHIFT REFERENCE= INTERNAL, D2O, 1, {PPM[0]}", *TUPLES),
        (".SHIFT REFERENCE= (INTERNAL, D2O, , )", f"$OFFSET= {PPM[0]}", *REAL),
        (f"$OFFSET= {PPM[0]}", *TUPLES[:-2]),
        (f"NPOINTS= {len(Y) + 1}", *IN_PPM),
        (IN_PPM[0], "XFACTOR= .5", "YFACTOR= .5", f"XYPOINTS= (XY..XY){PAIRS}"),
    ],
    ids=[
        "ppm",
        "reference",
        "offset",
        "tuples",
        "real",
        "no-imaginary-page",
        "varian",
        "pairs",
    ],
)
def test_jcamp_gives_the_same_spectrum_in_every_form(tmp_path, records):
    read = nmr.read_spectra(jcamp(tmp_path / "urine.jdx", *records))
    assert (read.names, read.mhz) == (("urine",), 700.13)
    assert np.allclose(read.ppm, PPM) and np.allclose(read.values[:, 0], Y, atol=1e-6)


def test_a_bruker_study_is_read_in_order_onto_one_axis(tmp_path):
    bruker(tmp_path / "10/pdata/1", np.roll(Y, 3), offset=PPM[0] + 3 * STEP, order=">")
    bruker(tmp_path / "2/pdata/1")
    bruker(tmp_path / "2/pdata/999", -Y)
    read = nmr.read_spectra(tmp_path)
    assert read.names == ("2", "10") and len(read.ppm) in (len(Y) - 3, len(Y) - 4)
    assert np.allclose(read.values, Y[: len(read.ppm), None], atol=1e-5)
    for inner in "2", "2/pdata/1", "2/pdata/1/1r":
        assert nmr.read_spectra([tmp_path / inner]).names == ("2",)


def test_experiments_with_one_number_are_named_by_their_samples(tmp_path):
    for sample in "ab":
        bruker(tmp_path / sample / "10/pdata/1")
    assert nmr.read_spectra(tmp_path).names == ("a/10", "b/10")


def carbon(folder):
    bruker(folder / "a/pdata/1", mhz=150.9)
    (folder / "a/acqus").write_text("##TITLE= acqus\n##$NUC1= <13C>\n##END=\n")


@pytest.mark.parametrize(
    ("make", "note"),
    [
        (carbon, "a (its nucleus is 13C"),
        (
            lambda d: bruker(d / "a", offset=2.5),
            "a (it has only 6,500 points, from 2.5",
        ),
        (lambda d: bruker(d / "a", offset=40), "a (it has only 6,500 points, from 40"),
        (lambda d: bruker(d / "a", Y[::10], size=650), "a (it has only 650 points"),
    ],
)
def test_an_experiment_that_is_not_comparable_is_left_out(tmp_path, make, note):
    make(tmp_path)
    bruker(tmp_path / "b")
    read = nmr.read_spectra(tmp_path)
    assert read.names == ("b",) and np.allclose(read.ppm, PPM)
    assert f"Left out: {note}" in repr(read)


def linked(folder):
    block = jcamp(folder / "a.dx", *IN_PPM).read_text()
    (folder / "a.dx").write_text(f"##TITLE= t\n##DATA TYPE= LINK\n{2 * block}##END=\n")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda d: (d / "fid").touch(), "no processed spectrum"),
        (lambda d: (d / "1r").touch(), "no file procs"),
        (lambda d: bruker(d / "a", Y[:-8]), r"1r: .*(6492|reshape)"),
        (lambda d: [bruker(d / "a"), bruker(d / "b", mhz=600)], "600 to 700 MHz"),
        (lambda d: (d / "a.dx").write_text("ppm,y\n1,2"), "a.dx: this is no JCAMP"),
        (lambda d: jcamp(d / "a.dx", *IN_HZ, kind="NMR FID"), "raw FID"),
        (lambda d: jcamp(d / "a.dx", ".OBSERVE NUCLEUS= ^13C", *IN_HZ), "is 13C"),
        (lambda d: jcamp(d / "a.dx", *IN_HZ[1:]), "'XUNITS' is missing"),
        (carbon, "is 13C"),
        (linked, "several spectra"),
        (lambda d: jcamp(d / "a.dx", *REAL, *REAL[-2:]), "several spectra"),
        (lambda d: bruker(d / "a", mhz=0), "SF must be a proton frequency"),
        (lambda d: jcamp(d / "a.dx", "XUNITS= SECONDS", *IN_HZ[1:]), "in SECONDS"),
        (lambda d: jcamp(d / "a.dx", "FIRSTX= 0", *IN_HZ), "runs from 0 to 0"),
        (
            lambda d: jcamp(d / "a.dx", *IN_PPM[:3], "PEAK TABLE= (XY..XY)"),
            "peak table",
        ),
        (lambda d: jcamp(d / "a.dx", "NPOINTS= 6502", *IN_PPM), "declares 6502"),
        (lambda d: jcamp(d / "a.dx", "XYDATA= (X++(Y..Y))\n1A?"), "damaged"),
        (lambda d: [jcamp(d / f"a.{x}", *IN_HZ) for x in ("dx", "jdx")], "'a' twice"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, make, message):
    make(tmp_path)
    with pytest.raises(ValueError, match=message):
        nmr.read_spectra(tmp_path)


def test_the_command_reads_a_folder_and_its_field(tmp_path, capsys):
    bruker(tmp_path / "urine/pdata/1")
    library = pd.DataFrame(PURE.spectra, pd.Index(PURE.ppm, name="ppm"), PURE.names)
    library.to_csv(file := tmp_path / "library.csv")
    line = ["nmr", str(tmp_path / "urine"), str(file), "--multiplet-shift", "0.002"]
    assert main([*line, "--library-mhz", "700.13", "--fdr", "0.1", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    (sample,) = found["samples"]
    assert (found["fdr"], sample["sample"], sample["guaranteed"]) == (
        0.1,
        "urine",
        True,
    )
    assert [*sample["concentrations"]] == [*sample["qvalues"]] == ["C01", "C03"]
    assert main([*line, "--library-mhz", "200"]) == 1  # the folder says 700
    assert "within a factor" in capsys.readouterr().err
    for flag in "--library-mhz", "--jobs", "--fdr":
        assert main([*line, flag, "0"]) == 1
        assert f"error: {flag} must" in capsys.readouterr().err


@pytest.mark.parametrize("form", [{"sep": " ", "index_label": False}, {}], ids=str)
def test_row_names_are_the_axis_unless_they_count_rows(tmp_path, capsys, form):
    spectra, library = tmp_path / "spectra.txt", tmp_path / "library.txt"
    pd.DataFrame({"a": Y, "b": Y}, PPM).to_csv(spectra, **form)
    pd.DataFrame(PURE.spectra, PURE.ppm, PURE.names).to_csv(library, **form)
    assert main(["nmr", str(spectra), str(library)]) == 0
    assert capsys.readouterr().out.count("2 of 4 compounds present") == 2
    pd.DataFrame({"a": Y, "b": Y}).to_csv(spectra, **form)
    assert main(["nmr", str(spectra), str(library)]) == 1
    assert "no column is named 'ppm'" in capsys.readouterr().err
