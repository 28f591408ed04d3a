"""Formulas, and names that stand for a factor's levels."""

import pickle
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import lassopath as lp

RNG = np.random.default_rng(0)
ALL = pd.DataFrame({name: RNG.lognormal(size=260) for name in "abc"}).assign(
    g=RNG.choice(["p", "q", "r"], 260), h=RNG.choice(["no", "yes"], 260)
)
X, NEW = ALL[:200], ALL[200:]
Y = X.a * X.b + (X.g == "q") * X.c - (X.h == "no") * X.a + RNG.normal(size=200)
AS_IN_STATSMODELS = {
    "a * b + log(c)": "a * b + np.log(c)",
    "a * g * h": "a * g * h",
    "a:h + b:g": "a:h + b:g",
    "g:h": "g:h",
    "h + g:h:a": "h + g:h:a",
    "a * b:h": "a + b:h + a:b:h",
    ".^2 - b:a": "(a + b + c + g + h)**2 - a:b",
    "~ (. - c)**3": "(a + b + g + h)**3",
    "I((a + b)^2 / -c) + sqrt(abs(a - 2e0)):h": "I((a+b)**2 / c) + I(abs(a-2)**.5):h",
}


def fit(formula, frame=X, **options):
    return lp.lasso(
        frame, Y.to_numpy(), 0, formula=formula, fit_intercept=True, **options
    )


def test_saved_predictions_are_those_of_statsmodels_in_another_process(tmp_path):
    for k, formula in enumerate(AS_IN_STATSMODELS):
        fit(formula).save(tmp_path / f"{k}.npz")
    NEW.to_parquet(tmp_path / "new")
    code = (
        "import sys, numpy, pandas, lassopath as lp; f, n = sys.argv[1:]; "
        "new = pandas.read_parquet(f + '/new'); numpy.save(f + '/out', "
        "[lp.load(f'{f}/{k}.npz').predict(new) for k in range(int(n))])"
    )
    command = [sys.executable, "-c", code, tmp_path, str(len(AS_IN_STATSMODELS))]
    subprocess.run(command, check=True, cwd=Path(lp.__file__).parents[1])
    found = np.load(tmp_path / "out.npy")
    for ours, formula in zip(found, AS_IN_STATSMODELS.values(), strict=True):
        right = smf.ols(f"y ~ {formula}", X.assign(y=Y)).fit().predict(NEW)
        assert_allclose(ours, right, rtol=0, atol=1e-8, err_msg=formula)


def test_every_entry_takes_a_formula_and_any_frame():
    names = "a", "h=yes", "a:h=yes"
    cv = lp.cross_validate(pl.from_pandas(X), Y.to_numpy(), formula="a * h")
    path = pickle.loads(pickle.dumps(lp.lasso_path(X, Y, formula="a * h")))
    assert cv.model().feature_names == path.feature_names == names
    assert_allclose(lp.refit(X, Y, 0, path=path).predict(NEW), path.predict(NEW, 0))
    with pytest.raises(TypeError, match="needs X as a frame"):
        lp.lasso_path(np.eye(3), np.arange(3.0), formula="x0")
    with pytest.raises(TypeError, match="frame in memory"):
        path.predict(pytest.importorskip("dask.dataframe").from_pandas(X, 1), 0)


def test_names_are_not_python():
    frame = X.rename(columns={"a": "µ.g", "b": "class", "c": "x^2 (cm)"})
    model = fit("log(µ.g) * I(class^2) + exp(-`x^2 (cm)`)", frame)
    assert_allclose(model.coef, fit("log(a) * I(b^2) + exp(-c)").coef)
    assert model.feature_names[:2] == ("log(µ.g)", "I(class ** 2)")
    assert fit(" + ".join(["a", "b"] * 1500)).feature_names == ("a", "b")


@pytest.mark.parametrize(
    "code",
    [
        "open(FILE, 'w')",
        "a + I(open(FILE, 'w').close() or a)",
        "{__import__('pathlib').Path(FILE).touch()}",
        "log(a, open(FILE, 'w'))",
        "I([open(FILE, 'w') for a in b])",
        "I(a).tofile(FILE)",
    ],
)
def test_code_is_refused_and_not_run(code, tmp_path):
    marker = tmp_path / "marker"
    code = code.replace("FILE", repr(str(marker)))
    with pytest.raises(ValueError, match="cannot read"):
        fit(code)
    for saved in fit("a"), lp.lasso_path(X, Y, formula="a"):
        spoiled = replace(saved, encoding=replace(saved.encoding, formula=code))
        spoiled.save(tmp_path / "file.npz")
        with pytest.raises(ValueError, match=r"damaged.*cannot read"):
            lp.load(tmp_path / "file.npz")
    assert not marker.exists()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        *((text, "right-hand side") for text in ["b ~ a", "a - 1", "a / b", "a | b"]),
        *((text, "cannot read") for text in ["a b", "(a", "C(g)", "I(2)", "-a"]),
        pytest.param(f"I({'-' * 9000}a)", "cannot read", id="deep"),
        ("a + a^2", r"I\(x\^2\)"),
        (". - d", "names 'd'"),
        ("a - a", "no predictor"),
        ("", "no predictor"),
        ("log(g)", "'g' is a factor"),
        ("log(a - 2)", r"'log\(a - 2\)', row 0"),
        ("I(a * 9^9^9)", "no finite value"),
    ],
)
def test_a_fault_is_named(formula, message):
    with pytest.raises(ValueError, match=message):
        fit(formula)


def test_gaps_and_new_levels():
    gappy = X.assign(c=X.c.mask(X.index == 3), name=[f"n{k}" for k in range(200)])
    assert fit(". - c - name", gappy).n_features == 6
    with pytest.raises(ValueError, match="'c', row 3: the value is missing"):
        fit("a:c", gappy)
    with pytest.warns(match="identify"), pytest.raises(ValueError, match="left out"):
        fit("a + name", gappy)
    filled = fit("a:log(c)", gappy.fillna({"c": gappy.c.mean()}))
    assert_allclose(fit("a:log(c)", gappy, missing="impute").coef, filled.coef)
    model = fit("a * g + b:h")
    for name in "gh":
        with pytest.raises(ValueError, match="not seen"):
            model.predict(NEW.assign(**{name: "z"}))
        shares = X[name].value_counts(normalize=True).items()
        mean = sum(s * model.predict(NEW.assign(**{name: v})) for v, s in shares)
        assert_allclose(
            model.predict(NEW.assign(**{name: "z"}), unseen="average"), mean
        )


def test_only_the_terms_in_the_model_are_computed():
    model = fit("a + log(a):b", penalty_weights={"log(a):b": np.inf})
    assert_allclose(model.predict(-NEW[["a"]]), fit("a").predict(-NEW[["a"]]))


def test_a_large_formula_is_refused_before_it_is_built():
    levels = pd.Categorical(np.arange(200))
    tracemalloc.start()
    with pytest.raises(ValueError, match="1,600,000,000 predictors"):
        fit("a:b:c:d", pd.DataFrame(dict.fromkeys("abcd", levels)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**8
    with pytest.raises(ValueError, match="too large"):
        fit(".^9", pd.DataFrame(np.eye(200)))
    for call in lp.lasso_path, lp.cross_validate, lambda *a, **k: lp.lasso(*a, 0, **k):
        with pytest.raises(ValueError, match="memory_limit is 1e"):
            call(X, Y, formula=".^2", memory_limit=1e4)


def test_a_factor_covers_its_levels():
    given = {"g=q": 3, "g": 2, "h": 0}
    for weights in given, pd.Series(given):
        path = lp.lasso_path(
            X, Y, penalty_weights=weights, lower={"g": -1}, upper={"h": 1}
        )
        assert path.options.penalty_weights.tolist() == [1, 1, 1, 2, 3, 2, 0]
    assert np.flatnonzero(path.options.lower == -1).tolist() == [3, 4, 5]
    assert np.flatnonzero(path.options.upper == 1).tolist() == [6]
    path = lp.lasso_path(X, Y, formula="g * a", penalty_weights={"g": 0, "g:a": 2})
    assert path.options.penalty_weights.tolist() == [0, 0, 0, 1, 2, 2, 2]
    every, some = lp.debiased(X, Y), lp.debiased(X, Y, columns=["g", "h"])
    assert some.names == every.names[3:]
    assert_allclose(some.estimates, every.estimates[3:])


def test_the_command(run):
    X.assign(y=Y, c=X.c.mask(X.index == 3)).to_csv("t.csv", index=False)
    NEW.to_csv("new.csv", index=False)
    command = ["fit", "t.csv", "--target", "y", "--lambda", 0, "--json", "--formula"]
    found = run(*command, "log(A) * G", "--save", "m.npz", "--intervals")
    assert found["reading"]["left_out"]["c"] == "not in the formula"
    base = f"C(g, Treatment('{X.g.mode()[0]}'))"
    right = smf.ols(f"y ~ np.log(a) * {base}", X.assign(y=Y)).fit()
    estimates = [row["estimate"] for row in found["intervals"]["variables"]]
    assert_allclose(sorted(estimates), sorted(right.params[1:]))
    run("predict", "m.npz", "new.csv", "--output", "out.csv")
    assert_allclose(pd.read_csv("out.csv")["predicted y"], right.predict(NEW))
    assert "names 'y'" in run(*command, "a + y", status=1)
    assert "predictors" in run(*command, "a * g", "--memory-limit", 100, status=1)


def test_the_command_predicts_with_a_model(run):
    NEW.to_csv("new.csv", index=False)
    for y in Y, np.c_[Y, -Y]:
        model = lp.lasso(X, y, 1.0, formula="a * g")
        model.save("m.npz")
        run("predict", "m.npz", "new.csv", "--output", "out.csv")
        assert_allclose(pd.read_csv("out.csv", index_col=0), np.c_[model.predict(NEW)])
    assert "one model" in run("predict", "m.npz", "new.csv", "--lambda", 1, status=1)


def test_the_command_estimates_a_treatment_effect(run):
    X.assign(y=Y, site=np.arange(200) % 25).to_csv("t.csv", index=False)
    command = [
        "fit",
        "t.csv",
        "--target",
        "y",
        "--lambda",
        "0",
        "--groups",
        "site",
        "--treatment",
    ]
    found = run(*command, "H", "--json", "--plot", "t.png")["treatment"]
    right = lp.treatment_effect(X, Y, "h", groups=np.arange(200) % 25)
    assert (found["name"], found["controls"]) == ("h=yes", right.controls)
    assert_allclose([found["lower"], found["upper"]], [right.lower, right.upper])
    assert "Double selection" in run(*command, "a:h=yes", "--formula", "a * h + b")
    assert "one predictor" in run(*command, "a", "--formula", "a * h", status=1)
    assert "one predictor" in run(*command, "g=p", status=1)
    assert "--no-intercept" in run(*command, "a", "--no-intercept", status=1)


def test_an_array_is_not_taken_for_the_predictors():
    table = pd.DataFrame({"a": np.arange(1.0, 21)})
    model = lp.lasso(table, np.log(table["a"]), 0.0, formula="log(a)")
    with pytest.raises(TypeError, match="formula needs a frame"):
        model.predict(table.to_numpy())
    path = lp.lasso_path(table, np.log(table["a"]), formula="log(a)")
    assert lp.plot.fitted(path, table).lines
