"""``lassopath fit`` with ``--lower``, ``--upper`` and ``--method``."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lassopath as lp

X, y, NAMES = lp.load_diabetes()
FIT = "fit", "d.csv", "--target", "y"


@pytest.fixture(autouse=True)
def _table(tmp_path):
    frame = pd.DataFrame(X, columns=NAMES).assign(site=np.resize([*"abc"], 442), y=y)
    frame.to_csv(tmp_path / "d.csv", index=False)


def test_bounds_for_all_by_name_and_by_factor(run):
    bounds = "--lower", "s1=-inf", "-1e1", "site=0", "--upper", "BMI=5", "site=c=1"
    found = run(*FIT, *bounds, "--lambda", 0, "--json", "--save", "m.npz")
    assert found["upper"] == {"bmi": 5, "site=c": 1}
    assert [found["lower"].get(n) for n in ("s1", "age", "site=b")] == [None, -10, 0]
    assert found["model"]["coefficients"]["sex"] == -10
    assert {"sex", "bmi"} <= set(found["model"]["held"])
    assert "hold" in {event["kind"] for event in found["events"]}
    assert lp.load("m.npz").options.upper[2] == 5
    report = " ".join(run(*FIT, *bounds).split())
    assert "Held at a bound: sex, bmi" in report
    assert "-10 ≤ bmi ≤ 5, any s1," in report
    assert "and otherwise b ≥ -10." in report


@pytest.mark.parametrize("number", ["-1", "-.5", "-1e-3", "-inf", "-Inf"])
def test_a_negative_number_is_no_option(run, number):
    found = run(*FIT, "--lower", number, "--lambda", 0, "--json")
    assert found["lower"].get("sex", -np.inf) == float(number)


def test_positive_is_a_lower_bound_of_zero(run):
    assert run(*FIT, "--positive", "--select") == run(*FIT, "--lower", 0, "--select")


def test_uniqueness_is_claimed_only_for_independent_ties(run):
    def verdict(*options):
        return run(*FIT, "--upper", "bmi=5", "--lambda", 0, *options, "--json")[
            "uniqueness"
        ]

    assert verdict("--drop", "site")["unique"] is True
    assert verdict()["unique"] is None  # the levels add up to the intercept
    assert "may not be unique" in run(*FIT, "--upper", "bmi=5", "--lambda", 0)


def test_least_angle_regression(run):
    found = run(*FIT, "--drop", "site", "--method", "lar", "--json")
    path = lp.lasso_path(X, y, fit_intercept=True, normalize=True, method="lar")
    assert found["method"] == "lar"
    assert_allclose(found["lambdas"], path.lambdas)
    report = run(*FIT, "--method", "lar")
    assert "Least angle regression" in report
    assert not {"Minimise", "Optimal", "glmnet's"} & set(report.split())


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--lower bmi=1", 1, "(bmi) excludes 0"),
        ("--upper nan", 1, "(age) has a NaN"),
        ("--upper bmii=1", 1, "--upper: "),
        ("--upper 1 2", 1, "one number for all"),
        ("--upper bmi", 2, "neither a number nor NAME=VALUE"),
        ("--method lar --positive", 1, "--method lar takes neither"),
    ],
)
def test_bad_bounds(run, options, status, message):
    assert message in run(*FIT, *options.split(), status=status)
