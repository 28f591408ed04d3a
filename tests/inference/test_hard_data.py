"""Ordinary data on which a careless method reaches a wrong conclusion."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lassopath as lp
from tests.inference.designs import printed


def test_least_squares_is_least_squares_though_people_have_equal_rows():
    rng = np.random.default_rng(0)
    cells = np.c_[rng.random(150) < 0.4, rng.normal(size=(150, 8))]
    people = np.repeat(np.arange(150), rng.geometric(0.2, 150))
    X = cells[people]
    y = -0.8 * X[:, 0] + 0.5 * rng.normal(size=150)[people] + rng.normal(size=len(X))
    found = lp.debiased(X, y)
    expected = np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0][:-1]
    assert found.estimates == pytest.approx(expected, rel=1e-8)
    assert "150 groups of rows" in printed(found) and found.pvalues[0] < 0.001


def test_the_wage_gap_is_that_of_least_squares(data_dir):
    data = np.load(data_dir / "cps2012.npz")
    female = list(data["feature_names"]).index("female")
    found = lp.debiased(data["X"][:, :16], data["y"], columns=[female])
    assert found.estimates[0] == pytest.approx(-0.2792, abs=1e-4)  # R's lm
    assert found.upper[0] < -0.25


def test_a_noisier_group_is_no_discovery():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 6))
    X[:, 0] = rng.random(300) < 0.1
    Y = rng.normal(size=(400, 300)) * (1 + 2 * X[:, 0]) + 0.5 * X[:, 1]
    robust, equal = (
        lp.active_set_rule(X, errors=errors).select(Y.T).selected
        for errors in ("robust", "equal")
    )
    assert np.delete(robust, 1, axis=0).any(axis=0).mean() < 0.075
    assert robust[1].mean() > 0.95 and equal[0].mean() > 0.15
    pvalues = np.array([lp.debiased(X, y, columns=[0, 1]).pvalues for y in Y])
    false, power = (pvalues < 0.05).mean(axis=0)
    assert false < 0.075 and power > 0.95


def test_one_odd_house_is_no_finding():
    rng = np.random.default_rng(0)
    roof = np.repeat(["tile", "shingle", "tar"], [1, 150, 49])
    houses = pd.DataFrame({"roof": roof, "year": rng.normal(size=200)})
    y = houses["year"] - 12 * (roof == "tile") + rng.normal(size=200)
    found = lp.debiased(houses, y)
    adjusted = dict(zip(found.names, found.adjusted_pvalues, strict=True))
    assert np.isnan(adjusted["roof=tile"]) and adjusted["year"] < 1e-6
    assert repr(found).splitlines()[-1].startswith("roof=tile")


def test_one_house_in_ames_is_no_finding(data_dir):
    houses = pd.read_csv(data_dir / "tables" / "Ames.csv")
    factors = ["Neighborhood", "Condition 2", "Roof Matl"]
    X = houses[[*factors, "Gr Liv Area", "Year Built", "Screen Porch"]]
    found = lp.debiased(X, np.log(houses["SalePrice"]))
    adjusted = dict(zip(found.names, found.adjusted_pvalues, strict=True))
    assert np.isnan(adjusted["Roof Matl=ClyTile"])
    assert adjusted["Year Built"] < 1e-6 and adjusted["Screen Porch"] < 0.01


def test_a_near_copy_is_no_discovery():
    rng, found = np.random.default_rng(2), []
    for _ in range(40):
        X = rng.normal(size=(200, 400))
        X[:, 0] = 170 + 10 * X[:, 0]
        X[:, 1] = (X[:, 0] / 2.54).round(1)  # the same height, in inches
        y = 0.3 * X[:, 0] + X[:, 2] + rng.normal(size=200)
        found.append(lp.debiased(X, y, columns=[0, 1, 2]).adjusted_pvalues < 0.05)
    _, false, power = np.mean(found, axis=0)
    assert false < 0.15 and power > 0.95


@pytest.mark.parametrize(
    "method",
    [
        lp.debiased,
        lp.selective_inference,
        lp.stability_selection,
        lambda X, y, **options: lp.active_set_rule(X, **options),
    ],
    ids=["debiased", "selective", "stability", "rule"],
)
def test_no_claim_rests_on_filled_gaps(method):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 2)), columns=["a", "b"])
    y = 2 * X["a"] + rng.normal(size=300)
    X.loc[:44, "a"] = np.nan
    with pytest.raises(ValueError, match=r"cannot be imputed.*stand in.*Drop the rows"):
        method(X, y, missing="impute")


def test_the_error_for_a_gap_advises_filling_it_for_prediction_alone():
    X = pd.DataFrame({"a": [np.nan, *range(19)]})
    with pytest.raises(ValueError, match="'a'") as error:
        lp.debiased(X, np.arange(20))
    assert 'for prediction alone, fit with missing="impute"' in str(error.value)


def test_units_do_not_decide_the_default_selection():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 20))
    y, units = X[:, 0] + rng.normal(size=100), np.r_[1, 100, np.ones(18)]
    plain, found = lp.selective_inference(X, y), lp.selective_inference(X * units, y)
    assert 0 in found.features and found.names == plain.names
    assert found.pvalues == pytest.approx(plain.pvalues)
    assert 0 not in lp.selective_inference(X * units, y, normalize=False).features


@pytest.mark.parametrize("seed", range(5))
def test_an_orthogonal_design_has_the_closed_form_limits(seed):
    X = np.tile(list(product([-1.0, 1], repeat=3)), (3, 1))
    y = X @ [2, 1, 0] + np.random.default_rng(seed).normal(size=24)
    found = lp.selective_inference(X, y, lam=7, noise_variance=1)
    error, cut = 24**-0.5, 7 / 24
    for ends, share in (found.lower, 0.975), (found.upper, 0.025):
        law = stats.truncnorm((cut - ends[:2]) / error, np.inf, ends[:2], error)
        assert law.cdf(found.estimates[:2]) == pytest.approx(share)


def test_a_selective_p_value_is_no_smaller_than_students():
    x = np.tile([-1.0, 1], 7)[:, None]
    y = 2 * x[:, 0] + np.random.default_rng(0).normal(size=14)
    assert lp.selective_inference(x, y).pvalues == pytest.approx(
        lp.debiased(x, y).pvalues
    )


def test_a_short_panel_with_fixed_effects_gets_least_squares():
    rng, person = np.random.default_rng(0), np.repeat(range(40), 2)
    effects = rng.normal(size=40)[person]
    X = np.c_[rng.normal(size=(80, 16)), np.eye(40)[person, 1:]]
    X[:, 0] += effects
    found = lp.debiased(X, 2 * effects + rng.normal(size=80), columns=0, groups=person)
    assert found.least_squares and found.lower < 0 < found.upper
