import csv
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lassopath as lp

DEFAULTS = {"fit_intercept": True, "normalize": True}
FIT = "fit", "trial.csv", "--target", "response"


@pytest.fixture
def trial(tmp_path):
    """Write trial.csv, and return its X and y."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(60, 3)), columns=["dose", "age", "mass"])
    X["site"] = rng.choice(["north", "south", "west"], 60, p=[0.2, 0.5, 0.3])
    y = 3 * X["dose"] - 4 * (X["site"] == "west") + rng.normal(size=60)
    patients = [f"P{number}" for number in range(60)]
    X.assign(patient=patients, response=y).to_csv(tmp_path / "trial.csv")
    return X, y


def rows_of(file):
    return list(csv.reader(Path(file).read_text("utf-8").splitlines()))


def test_help_loads_no_numerical_library():
    line = [sys.executable, "-X", "importtime", "-m", "lassopath", "fit", "--help"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "lassopath fit Hitters.csv --target Salary" in done.stdout
    assert "lassopath.cli" in done.stderr
    assert "numpy" not in done.stderr


def test_demo(run):
    report = run("demo", "--plot", "path.png")
    assert "λmax = 949.435" in report
    assert "2.18227  leaves      s3" in report
    assert "Optimal for every λ ≥ 0" in report
    assert Path("path.png").read_bytes().startswith(b"\x89PNG")


def test_the_report_accounts_for_everything(run, trial):
    report = " ".join(run(*FIT).split())
    for part in [
        "Rows: 60 used",
        "Numbers: dose, age, mass",
        "Factors: site (3 levels)",
        "Left out: column 1 (row names), patient (identifies rows)",
        "Intercept on; normalize on",
        "enters (+) dose",
        "chosen by 10-fold cross-validation",
        "The chosen model is the only solution",
        "backward error",
    ]:
        assert part in report


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--no-intercept", {"fit_intercept": False}),
        ("--no-normalize --positive", {"normalize": False, "positive": True}),
        ("--l2 0.5", {"l2": 0.5}),
        ("--lambda-min 2", {"lambda_min": 2}),
        ("--max-active 2", {"max_active": 2}),
        ("--max-knots 3", {"max_knots": 3}),
        (
            "--penalty-weights AGE=0 site=inf site=west=2",
            {"penalty_weights": [1, 0, 1, np.inf, np.inf, 2]},
        ),
    ],
)
def test_options_reach_the_path(run, trial, flags, options):
    found = run(*FIT, "--json", *flags.split())
    path = lp.lasso_path(*trial, **DEFAULTS | options)
    assert found["n_samples"] == 60
    assert tuple(found["feature_names"]) == path.feature_names
    assert_allclose(found["lambdas"], path.lambdas, rtol=1e-10)
    model = found["model"]
    coef = [model["coefficients"].get(name, 0) for name in path.feature_names]
    assert_allclose(coef, path.coef(model["lambda"] * (1 + 1e-12)), atol=1e-8)


def test_weights_equal_repeated_rows(run):
    Path("a.csv").write_text("x,z,n,y\n1,0,2,1\n2,5,1,4\n4,1,1,2\n3,3,0,9\n")
    Path("b.csv").write_text("x,z,y\n1,0,1\n1,0,1\n2,5,4\n4,1,2\n")
    weighted = run("fit", "a.csv", "--target", "y", "--sample-weight", "n", "--json")
    repeated = run("fit", "b.csv", "--target", "y", "--json")
    assert_allclose(weighted["lambdas"], repeated["lambdas"])


def test_each_way_to_choose(run, trial):
    def chosen(*flags):
        return pytest.approx(run(*FIT, "--json", *flags)["model"]["lambda"])

    cv = lp.cross_validate(*trial, 5, rng=3, **DEFAULTS)
    assert chosen("--cv", 5, "--seed", 3) == cv.lambda_best
    assert chosen("--cv", 5, "--seed", 3, "--one-se") == cv.lambda_1se
    assert chosen("--lambda", 1.5) == 1.5
    assert chosen() == lp.cross_validate(*trial, **DEFAULTS).lambda_best
    assert chosen("--one-se") == lp.cross_validate(*trial, **DEFAULTS).lambda_1se
    bic = lp.information_criterion(cv.path, "bic")
    assert chosen("--criterion", "bic") == bic.lambda_best
    known = lp.information_criterion(cv.path, "bic", 30)
    assert chosen("--noise-variance", 30) == known.lambda_best
    in_order = lp.cross_validate(*trial, ordered=True, **DEFAULTS)
    assert chosen("--ordered") == in_order.lambda_best
    noisy = lp.information_criterion(cv.path, "cp", 200).lambda_best
    assert chosen("--criterion", "Cp", "--noise-variance", 200) == noisy


def test_the_report_leads_with_the_model(run, trial):
    path = lp.lasso_path(*trial, **DEFAULTS)
    model = path.model(lp.information_criterion(path, "bic").lambda_best)
    report = " ".join(run(*FIT, "--criterion", "bic").split())
    assert report.startswith(
        " ".join(f"Model for response, chosen by BIC {model}".split())
    )
    assert "estimated on 53 degrees of freedom" in report


def test_a_tiny_exact_fit_gets_its_noise_variance_from_folds(run):
    Path("tiny.csv").write_text("a,b,y\n1.5,4.5,3\n2.5,1.5,5\n4.5,3.5,9\n")
    model = run("fit", "tiny.csv", "--target", "y", "--json")["model"]
    assert model["chosen_by"] == (
        "BIC, with the noise variance from 3-fold cross-validation"
    )


@pytest.mark.parametrize(
    ("rows", "method"), [(3, "BIC"), (7, "7-fold cross-validation")]
)
def test_a_small_table_gets_fewer_folds(run, trial, rows, method):
    pd.read_csv("trial.csv")[["dose", "response"]][:rows].to_csv("trial.csv")
    assert run(*FIT, "--json")["model"]["chosen_by"] == method


@pytest.mark.parametrize("samples", [8, 40])
def test_the_default_choice_holds_on_replicated_and_sorted_rows(run, samples):
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(samples, 61))).add_prefix("x")
    noise = noise.rename(columns={"x0": "response"}).sort_values("response")
    pd.concat([noise] * 3).to_csv("trial.csv", index=False)
    found = run(*FIT, "--json")
    assert found["model"]["cv_error"] > 0.7 * noise["response"].var()
    assert found == run(*FIT, "--json")


def test_groups_and_ridges_are_cross_validated(run, trial):
    X, y = trial
    found = run(*FIT, "--json", "--groups", "SITE", "--l2", 5, 0.01)
    cv = lp.cross_validate(
        X.drop(columns="site"), y, 3, groups=X["site"], l2=[5, 0.01], **DEFAULTS
    )
    assert found["reading"]["left_out"]["site"] == "the groups"
    assert found["model"]["l2"] == cv.l2_best
    assert found["model"]["cv_error"] == pytest.approx(cv.error(cv.lambda_best))
    assert "The best --l2 is 0.01" in run(*FIT, "--l2", 5, 0.01, "--plot", "cv.png")


@pytest.mark.parametrize("normalize", [False, True])
def test_the_conversion_gives_scikit_learn_the_same_model(run, trial, normalize):
    from sklearn.linear_model import ElasticNet

    flags = (
        "--l2",
        0.5,
        "--lambda",
        2,
        "--drop",
        "site",
        *["--no-normalize"][normalize:],
    )
    report = " ".join(run(*FIT, *flags).split())
    said = r"alpha = \(λ \+ (.+?)\)/(\d+) and l1_ratio = λ/\(λ \+ \1\), on (\w+)"
    l2, n, columns = re.search(said, report).groups()
    X, total = trial[0].drop(columns="site"), 2 + float(l2)
    scales = X.std(ddof=0) * 60**0.5 if columns == "columns" else 1
    net = ElasticNet(total / int(n), l1_ratio=2 / total, tol=1e-12)
    theirs = net.fit(X / scales, trial[1]).coef_ / scales
    ours = run(*FIT, *flags, "--json")["model"]["coefficients"]
    assert_allclose([ours.get(name, 0) for name in X], theirs, atol=1e-8)


def test_selection_finds_the_true_variables(run, trial):
    found = run(*FIT, "--select", "--json")["selection"]
    assert found["reference_levels"] == ["site=south"]
    assert [row["name"] for row in found["selected"]] == ["dose", "site=west"]
    assert "2 of 5 selected" in run(*FIT, "--select", 0.01)


def test_a_duplicate_column_is_reported_as_not_unique(run, trial):
    X, y = trial
    X.assign(grams=1000 * X["dose"], response=y).to_csv("trial.csv")
    verdict = run(*FIT, "--json")["uniqueness"]
    assert (verdict["unique"], verdict["varying"]) == (False, ["dose", "grams"])
    assert "The chosen model is not unique" in run(*FIT, "--lambda", 0)


def test_pictures(run, trial):
    run(*FIT, "--cv", 3, "--plot", "path.SVG", "--explore", "path.html")
    assert "<svg" in Path("path.SVG").read_text("utf-8")
    assert "dose" in Path("path.html").read_text("utf-8")
    run(*FIT, "--lambda", 1.2345678, "--explore", "path.html")
    assert "1.2345678" in Path("path.html").read_text("utf-8")


def test_coefficients_keep_names_as_text(run, trial):
    X, y = trial
    names = {"dose": "=1+1", "age": "@age", "mass": "-mass"}
    X.rename(columns=names).assign(response=y).to_csv("trial.csv")
    run(*FIT, "--lambda", 2, "--coefficients", "b.csv")
    _, lambdas, intercepts, *rows = rows_of("b.csv")
    assert [row[0] for row in rows[:3]] == ["'=1+1", "'@age", "'-mass"]
    path = lp.lasso_path(X, y, **DEFAULTS)
    at = np.array(lambdas[1:], dtype=float)
    assert_allclose(at, [2, *path.lambdas], rtol=1e-10)
    assert_allclose(np.array(intercepts[1:], dtype=float), path.intercept(at))
    values = np.array([row[1:] for row in rows], dtype=float)
    assert_allclose(values, path.coef(at), atol=1e-10)


def test_predict_applies_the_saved_choice(run, trial):
    X, y = trial
    run(*FIT, "--lambda", 2, "--save", "model.npz")
    new = X[:4].assign(id=["007", "-8", "=A1", "x"]).rename(columns=str.upper)
    new[new.columns[::-1]].to_csv("new.csv", index=False, sep=";", decimal=",")
    run("predict", "model.npz", "new.csv", "--keep", "id", "--output", "out.csv")
    header, *rows = rows_of("out.csv")
    assert header == ["row", "ID", "predicted response"]
    assert [row[:2] for row in rows[:3]] == [["2", "007"], ["3", "-8"], ["4", "'=A1"]]
    path = lp.lasso_path(X, y, **DEFAULTS)
    assert_allclose([float(row[2]) for row in rows], path.predict(X[:4], 2))
    last = run("predict", "model.npz", "new.csv", "--lambda", 1e9).split(",")[-1]
    assert float(last) == pytest.approx(y.mean())
    assert_allclose(lp.load("model.npz").predict(X, 2), path.predict(X, 2))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("dose,age,mass,site\n1,2,3,east\n", "'site' has 'east' (1 row); --unseen"),
        ("dose,site\n1,west\n", "lack columns of the fit: 'age', 'mass'"),
        ("dose,age,mass,site\n1,,3,west\n", "'age', row 2: the value is missing"),
    ],
)
def test_predict_names_what_does_not_fit(run, trial, table, message):
    run(*FIT, "--lambda", 0, "--save", "model.npz")
    Path("new.csv").write_text(table)
    assert message in run("predict", "model.npz", "new.csv", status=1)


def test_predict_needs_only_the_columns_in_the_model(run):
    Path("a.csv").write_text("other,x,y\n1,1,2\n0,2,4\n0,3,6\n1,4,8\n")
    run("fit", "a.csv", "--target", "y", "--lambda", 0, "--save", "m")
    Path("b.csv").write_text("x\n5\n")
    assert float(run("predict", "m", "b.csv").split(",")[-1]) == pytest.approx(10)


def test_predict_remembers_the_decimal_mark(run):
    Path("a.tsv").write_text("x\ty\n1.000\t1\n3.000\t3\n")
    run("fit", "a.tsv", "--target", "y", "--decimal", ",", "--lambda", 0, "--save", "m")
    assert float(run("predict", "m", "a.tsv").split(",")[-1]) == pytest.approx(3)


def test_predict_remembers_how_gaps_were_marked_and_filled(run):
    Path("a.csv").write_text("x,y\n1,2\n-9.0,4\n3,6\n")
    flags = "--na", -9, "--missing", "impute", "--lambda", 0, "--save", "m.npz"
    assert "x (1)" in run("fit", "a.csv", "--target", "y", *flags)
    Path("new.csv").write_text("x\n5\n-9\n")
    Path("out.csv").write_text(run("predict", "m.npz", "new.csv"))
    assert_allclose([float(row[1]) for row in rows_of("out.csv")[1:]], [10, 4])
    assert "filled 1 missing value of 'x'" in run.stderr


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--target respons", 1, "trial.csv: no column is named 'respons'; did you"),
        ("--target site", 1, "column 'site', row 2"),
        ("--drop age,height", 1, "no column is named 'height'"),
        ("--drop response", 1, "is the target"),
        ("--cv 5 --criterion bic", 2, "not allowed with"),
        ("--cv 1000", 1, "cv"),
        ("--one-se --lambda 1", 1, "needs cross-validation"),
        ("--l2 0 1 --lambda 1", 1, "needs cross-validation"),
        ("--lambda -1", 1, "lam"),
        ("--penalty-weights dose", 2, "NAME=WEIGHT"),
        ("--penalty-weights height=1", 1, "'height'"),
        ("--encoding klingon", 2, "not a text encoding"),
        ("--memory-limit 10", 1, "a larger --memory-limit"),
        ("--plot path.doc", 2, "doc"),
        ("--plot path.pgf", 2, "png, svg, pdf"),
        ("--max-knots 2 --criterion bic", 1, "pass --noise-variance"),
        ("--save nowhere/m.npz", 1, "no folder nowhere"),
        ("--coefficients ./trial.csv", 1, "it is also an input"),
        ("--coefficients link.csv", 1, "it is also an input"),
        ("--coefficients out --save out", 1, "it is also another output"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(run, trial, flags, status, message):
    Path("link.csv").hardlink_to("trial.csv")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert message in run(*FIT, *flags.split(), status=status)
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_nmr(run):
    pure = lp.nmr.simulated_library()
    urine = pure.mixture({"C03": 1.0, "C11": 0.2})
    axis = pd.Index(pure.ppm, name="PPM")
    pd.DataFrame({"urine": urine}, axis).to_csv("spectra.csv")
    pd.DataFrame(pure.spectra, axis, pure.names).to_parquet("library.parquet")
    counts = pd.DataFrame({"protons": pure.protons, "compound": pure.names})
    counts[::-1].to_csv("protons.csv")
    line = "nmr", "spectra.csv", "library.parquet", "--protons", "protons.csv"
    report = run(*line, "--output", "found.csv", "--plot", "fit.png")
    assert "2 of" in report
    assert Path("fit.png").stat().st_size
    expected = lp.nmr.quantify(pure.ppm, urine, pure.spectra, pure.names, pure.protons)
    found = pd.read_csv("found.csv")
    assert list(found["compound"][found["present"]]) == ["C03", "C11"]
    assert_allclose(found["concentration"], expected.concentrations, rtol=1e-6)
    (sample,) = run(*line, "--json")["samples"]
    assert (sample["sample"], [*sample["concentrations"]]) == ("urine", ["C03", "C11"])


def test_hitters(run, data_dir):
    found = run("fit", data_dir / "tables/Hitters.csv", "--target", "Salary", "--json")
    assert round(found["lambdas"][0], 2) == 4139.98
    assert (found["n_samples"], len(found["feature_names"])) == (263, 19)


@pytest.mark.parametrize(
    ("name", "target", "flags", "reading"),
    [
        ("prostate.data", "lpsa", ["--drop", "train"], {"sep": "\t", "index_col": 0}),
        ("Boston.csv", "medv", [], {}),
    ],
)
def test_real_tables_agree_with_python(run, data_dir, name, target, flags, reading):
    file = data_dir / "tables" / name
    frame = pd.read_csv(file, **reading).drop(columns=flags[1:])
    path = lp.lasso_path(
        frame.drop(columns=target).to_numpy(), frame[target], **DEFAULTS
    )
    found = run("fit", file, "--target", target, "--json", *flags)
    assert_allclose(found["lambdas"], path.lambdas, rtol=1e-12)


def test_ames(run, data_dir):
    line = "fit", data_dir / "tables/Ames.csv", "--target", "SalePrice"
    assert "'Lot Frontage' 490" in run(*line, status=1)
    found = run(*line, "--missing", "impute", "--json")
    assert found["reading"]["left_out"] == dict.fromkeys(
        ["Order", "PID"], "identifies rows"
    )
    assert found["reading"]["filled"]["Mas Vnr Type"] == 23
    assert "Mas Vnr Type=None" in found["feature_names"]


def test_a_missing_explorer_is_reported_before_any_work(run, trial, monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly", None)
    error = run(*FIT, "--plot", "path.png", "--explore", "page.html", status=1)
    assert "'explore' extra" in error
    assert not Path("path.png").exists()


def test_predict_meets_the_times_of_day_that_fit_saw(run):
    Path("slots.csv").write_text("slot,y\n10:30,1\n11:00,3\n10:30,1\n11:00,3\n")
    run("fit", "slots.csv", "--target", "y", "--lambda", 0, "--save", "slots.npz")
    run("predict", "slots.npz", "slots.csv", "--output", "out.csv")
    assert_allclose([float(row[1]) for row in rows_of("out.csv")[1:]], [1, 3, 1, 3])
