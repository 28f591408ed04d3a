"""Eight rows with y = 11 + 2a + b, in the forms that public data come in."""

import bz2
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from lassopath.tables.libsvm import read_libsvm

A = np.arange(1, 9)
B = np.array([3.5, 1.5, 4.5, 1.25, 5.5, 9.5, 2.5, 6.5])
FRAME = pd.DataFrame({"y": 11 + 2 * A + B, "a": A, "b": B})
KNOTS = [16.45259469, 10.86452414, 0]


def lines(row, header=None):
    rows = [row.format(*cells, n=n) for n, cells in enumerate(FRAME.to_numpy())]
    return "\n".join([header] * bool(header) + rows) + "\n"


def assert_right(found, names=("a", "b")):
    assert found["n_samples"] == 8
    assert_allclose(found["lambdas"], KNOTS)
    assert found["model"]["intercept"] == pytest.approx(11)
    expected = dict(zip(names, [2, 1], strict=True))
    assert found["model"]["coefficients"] == pytest.approx(expected)


@pytest.fixture
def fit(run):
    def fit(text, flags, name="t.csv", status=0):
        if text is not None:
            Path(name).write_text(text, encoding="utf-8")
        return run("fit", name, "--lambda", 0, "--json", *flags.split(), status=status)

    return fit


def predictions(output):
    return [float(line.split(",")[-1]) for line in output.splitlines()[1:]]


@pytest.mark.parametrize(
    "text",
    [
        lines('{}   {}   {}\t"fox {n}"', "y\ta b\tname"),
        lines('"fox {n}",{},{},{}', '"y","a","b"'),
        lines("{n},{},{},{}", "y,a,b"),
        lines("{},{},{}", "# y,a,b"),
        lines("{1},{0},{2}", "#a,y,b"),
        lines("  {}  {}  {}", "\ufeff  y a b"),
        lines("{},{},{}", "Year,2024\ny,a,b"),
        lines("{},{},{}", "y,a,b").replace("4.5\n", "4.5,\n"),
        lines("{n},{},{},{}", "Id,y,a,b"),
        lines('{},{},{},"note {n}' + "long, " * 200_000 + '"', "y,a,b,note"),
    ],
    ids=range(10),
)
def test_text_with_a_header(fit, text):
    assert_right(fit(text, "--target y"))


@pytest.mark.parametrize(
    "text",
    [
        lines("{},{:g},{}"),
        lines("{:7.2f} {:7g}\t{:7.2f}"),
        lines("{};{:g};{}").replace(".", ","),
    ],
    ids=range(3),
)
def test_no_row_of_data_passes_for_a_header(fit, run, text):
    for target in "1", "3", "8", "y":
        assert "--no-header" in fit(text, f"--target {target}", status=1)
    assert_right(fit(text, "--no-header --target 1 --save m.npz"), "23")
    assert_allclose(predictions(run("predict", "m.npz", "t.csv")), FRAME["y"])


def test_rows_of_data_above_the_header_are_not_passed_over(fit):
    text = lines("{},{},{}", "1,2,3\ny,a,b")
    assert "row 1 above it looks like data" in fit(text, "--target y", status=1)
    assert_right(fit(text, "--target y --header-row 2"))


def test_one_word_among_numbers_makes_a_header_only_if_it_is_the_target(fit):
    doors = "more,1,2\n2,3,5\n4,1,6\n2,7,9\n"
    assert "--no-header" in fit(doors, "--target 2", status=1)
    assert_right(fit(lines("{},{},{}", "y,900,902"), "--target y"), ["900", "902"])


def test_a_lone_number_is_a_short_row(fit):
    error = fit(lines("{},{},{}", "y,a,b") + "40\n", "--target y", status=1)
    assert "row 10 has 1 fields" in error


@pytest.mark.parametrize("names", [["0", "1", "2"], ["2022", "2023", "2024"]])
def test_numbers_that_count_up_are_names(fit, names):
    text = lines("{},{},{}", ",".join(names))
    assert_right(fit(text, f"--target {names[0]}"), names[1:])


@pytest.mark.parametrize("order", ["aby", "yab"])
@pytest.mark.parametrize("form", ["named", "from R", "xlsx"])
def test_one_row_per_variable(fit, run, order, form):
    name = "t.xlsx" if form == "xlsx" else "t.csv"
    turned = FRAME[list(order)].T.add_prefix("s")
    if form == "xlsx":
        turned.to_excel(name)
    else:
        turned.to_csv(name, sep="\t", index_label=form == "named" and "gene")
    assert "--transpose" in fit(None, "--target y", name, status=1)
    assert_right(fit(None, "--target y --transpose --save m.npz", name))
    new = run("predict", "m.npz", name, "--transpose")
    assert_allclose(predictions(new), FRAME["y"])


def test_a_sheet_with_no_header(fit):
    FRAME.to_excel("t.xlsx", header=False, index=False)
    assert "--no-header" in fit(None, "--target 3", "t.xlsx", status=1)
    assert_right(fit(None, "--target 1 --no-header", "t.xlsx"), "23")


def test_a_sas_transport_file(fit):
    def record(kind, numbers="0" * 30):
        return f"HEADER RECORD*******{kind:8}HEADER RECORD!!!!!!!{numbers}  ".encode()

    def padded(content):
        return content + b" " * (-len(content) % 80)

    def ibm_float(value):  # a biased power of 16, and a fraction of 14 hex digits
        power = len(f"{int(value):x}")
        fraction = int(value * 16 ** (14 - power)).to_bytes(7)
        return bytes([(64 + power) * bool(value)]) + fraction

    frame, stamp = FRAME.assign(f=A % 2), "01JAN20:00:00:00"
    start = f"{'9.4':8}{'':32}{stamp}{stamp:80}"
    names = b"".join(
        struct.pack(">4h8s68xi52x", 1, 0, 8, j + 1, f"{name:8}".encode(), 8 * j)
        for j, name in enumerate(frame)
    )
    Path("t.xpt").write_bytes(
        record("LIBRARY")
        + f"SAS     SAS     SASLIB  {start}".encode()
        + record("MEMBER", "000000000000000001600000000140")
        + record("DSCRPTR")
        + f"SAS     T       SASDATA {start}".encode()
        + record("NAMESTR", f"{4:010}{0:020}")
        + padded(names)
        + record("OBS")
        + padded(b"".join(map(ibm_float, frame.to_numpy().flat)))
    )
    found = fit(None, "--target y --categorical f --penalty-weights f=inf", "t.xpt")
    assert_right(found)
    assert found["feature_names"] == ["a", "b", "f=1"]


@pytest.mark.parametrize("name", ["t.svm", "t", "t.bz2"])
def test_libsvm_needs_no_target_and_stays_sparse(fit, run, name):
    text = lines("{} 1:{} 2000000000:{}").encode()
    Path(name).write_bytes(bz2.compress(text) if name == "t.bz2" else text)
    assert sparse.issparse(read_libsvm(Path(name), "y").X)
    assert_right(fit(None, "--save m.npz", name), ["1", "2000000000"])
    Path("new.svm").write_text("0 1:2 7:5\n0\n")
    assert_allclose(predictions(run("predict", "m.npz", "new.svm")), [15, 11])
    assert "takes no option" in fit(None, "--drop 1", name, status=1)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("t.arff", "ARFF format"),
        ("t.json.gz", "JSON format"),
        ("t.RData", "R format"),
        ("t.dta", "not a readable Stata file"),
        ("t.xpt", "not a readable SAS file"),
        ("t.sas7bdat", "not a readable SAS file"),
        ("t.svm", "not a readable LIBSVM file"),
    ],
)
def test_a_format_is_named(fit, name, message):
    assert message in fit("@relation toy\n", "--target y", name, status=1)


def test_a_table_needs_its_target(fit):
    assert "--target" in fit(lines("{},{},{}", "y,a,b"), "", status=2)


def test_spellings_are_named_or_merged(fit, run):
    zones = ["North", "South", "East", "north", "South", "East", "North", "South"]
    y = [14, 14, 16, 20, 20, 22, 26, 26]
    text = pd.DataFrame({"a": A, "zone": zones, "y": y}).to_csv(index=False)
    fit(text, "--target y")
    assert "'North' and 'north'; they stay apart unless you give --merge" in run.stderr
    found = fit(text, "--target y --merge-spellings --save m.npz")
    assert run.stderr == ""
    assert_allclose(found["lambdas"], [12.49857135, 2.27570274, 0])
    Path("new.csv").write_text("a,zone\n1,NORTH\n")
    assert_allclose(predictions(run("predict", "m.npz", "new.csv")), [14])


@pytest.mark.parametrize("zone", ["NA", "west"])
def test_a_factor_outside_the_model_stops_no_prediction(fit, run, zone):
    zones = FRAME.assign(zone=np.resize(["north", "south", "east"], 8))
    fit(zones.to_csv(index=False), "--target y --missing impute --save m.npz")
    Path("new.csv").write_text(f"a,b,zone\n2,3,north\n4,1,{zone}\n")
    assert_allclose(predictions(run("predict", "m.npz", "new.csv")), [18, 20])


def test_new_levels_and_gaps_can_take_the_average(fit, run):
    fit("f,y\na,0\na,0\na,0\nb,8\n", "--target y --missing impute --save m.npz")
    Path("new.csv").write_text("f\nb\nc\nNA\n")
    assert "--unseen average" in run("predict", "m.npz", "new.csv", status=1)
    output = run("predict", "m.npz", "new.csv", "--unseen", "average")
    assert_allclose(predictions(output), [8, 2, 2])
    assert "averaged 'f' in 1 row" in run.stderr


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("y,a\nNA,1\nNA,2\n", "--target y", "no row has a value for 'y'"),
        ("y,a,w\n1,2,1\n2,3,-1\n", "--target y --sample-weight w", "row 3: a weight"),
        ("y,ab,AB\n1,2,1\n2,3,5\n", "--target y --drop Ab", "could be any of"),
        ("y,1,2,4\na,1,2\nb,1,5,3\n", "--target y --transpose", "row 2 has 3 fields"),
        ("y,1,2,4\na,1,2,3\n", "--target z --transpose", "no column is named 'z'"),
    ],
)
def test_a_table_that_cannot_be_fitted_names_the_cause(fit, text, flags, message):
    assert message in fit(text, flags, status=1)
