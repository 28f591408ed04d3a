"""The rule keeps its level on data as it comes: offsets, factors and odd noise."""

import re

import numpy as np
import pandas as pd
import pytest

import lassopath as lp
from lassopath.inference.resampling import Resampler, _quantiles
from tests.inference.designs import NOISES, rare_levels

RUNS = 1_000
X = rare_levels(200, [1, 2, 2, 3, 3, 3, 5, 5, 10, 20])


@pytest.fixture(scope="module")
def rule():
    return lp.active_set_rule(X)


def test_a_constant_in_the_response_selects_nothing():
    rng = np.random.default_rng(0)
    found = lp.active_set_rule(rng.random((100, 5))).select(
        5 + rng.normal(size=(100, 2000))
    )
    assert found.selected.any(axis=0).mean() < 0.065


@pytest.mark.parametrize("noise", ["lognormal", "t3", "binary"])
def test_rare_levels_keep_the_level_under_odd_noise(rule, noise):
    found = rule.select(NOISES[noise](np.random.default_rng(0), (len(X), RUNS)))
    gaussian = abs(found.estimates) > np.outer(rule.thresholds, found.sigma)
    assert found.selected.any(axis=0).mean() < 0.065 < gaussian.any(axis=0).mean()


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
def test_step_down_keeps_the_level_under_skewed_noise(alternative):
    rule = lp.active_set_rule(X, alternative=alternative, method="sidak")
    relevant = np.arange(X.shape[1]) >= 6
    noise = NOISES["lognormal"](np.random.default_rng(0), (len(X), RUNS // 2))
    y = noise + (X @ (100.0 * relevant))[:, None]
    once, stepped = rule.select(y), rule.select(y, step_down=True)
    assert stepped.selected[relevant].all()
    assert stepped.selected[~relevant].any(axis=0).mean() < 0.07
    assert (stepped.thresholds <= once.thresholds).all()
    assert (stepped.thresholds < once.thresholds).any()


@pytest.mark.parametrize("X", [X, rare_levels(60, [2] * 20)])
def test_gaussian_noise_costs_little_power(X):
    rule = lp.active_set_rule(X)
    noise = np.random.default_rng(0).normal(size=(len(X), 4 * RUNS))
    found = rule.select(noise + (X @ rule.thresholds)[:, None])
    gaussian = abs(found.estimates) > np.outer(rule.thresholds, found.sigma)
    assert 0 < gaussian.mean() - found.selected.mean() < 0.02


@pytest.mark.parametrize(("n", "sizes"), [(60, [2] * 20), (100, [1] * 10)])
def test_many_levels_of_one_or_two_rows_keep_the_level(n, sizes):
    rule, rng = lp.active_set_rule(rare_levels(n, sizes)), np.random.default_rng(1)
    found = rule.select(NOISES["t3"](rng, (n, 4 * RUNS)))
    assert found.selected.any(axis=0).mean() <= 0.065


def test_rare_levels_do_not_hide_an_ordinary_column(rule):
    noise = NOISES["lognormal"](np.random.default_rng(0), (len(X), 200))
    found = rule.select(noise + 2 * rule.thresholds[-1] * X[:, -1:])
    assert found.selected[-1].mean() > 0.8


def test_a_raised_threshold_is_still_a_lasso_and_needs_no_other_response(rule):
    y = NOISES["lognormal"](np.random.default_rng(1), (len(X), 3)) + 3 * X[:, -1:]
    found, U = rule.select(y[:, 1]), rule.transform
    weights = found.thresholds * rule.delta / found.lam
    assert weights.min() == pytest.approx(1) and weights.max() > 1.2
    path = lp.lasso_path(U @ X, U @ y[:, 1], penalty_weights=weights)
    assert found.selected[-1]
    assert path.coef(found.lam) == pytest.approx(found.coef, abs=1e-10)
    assert rule.select(y).thresholds[:, 1] == pytest.approx(found.thresholds, rel=1e-4)


def test_detection_allows_for_thresholds_that_chance_raises():
    X = np.eye(40, 20)
    rule = lp.active_set_rule(X, method="sidak", fit_intercept=False)
    noise = np.random.default_rng(0).normal(size=(40, 2 * RUNS))
    found = rule.select(noise + (X @ rule.detection_thresholds(0.01))[:, None])
    assert found.selected.all(axis=0).mean() >= 0.99


def test_a_tiny_alpha_gets_a_finite_threshold():
    y = NOISES["t3"](np.random.default_rng(0), len(X)) + 50 * X[:, -1]
    assert lp.active_set_rule(X, alpha=1e-9).select(y).names == ["x11"]


def test_each_draw_is_the_statistic_of_one_window():
    rng = np.random.default_rng(0)
    directions, residuals = rng.normal(size=(2, 30)), rng.lognormal(size=30)
    resampler = Resampler(directions, 10**9, 0.05, 0)
    window = np.roll(_quantiles(residuals, resampler.scores), -7)[:30]
    drawn = resampler.draws(residuals)[:, 7]
    assert drawn == pytest.approx(directions @ window, rel=1e-3)


def test_levels_are_compared_with_the_commonest():
    rng = np.random.default_rng(0)
    town = np.repeat(["a", "b", "c"], [20, 50, 30])
    frame = pd.DataFrame({"town": town, "size": rng.normal(size=100)})
    rule = lp.active_set_rule(frame)
    found = rule.select(3.0 * (town == "c") + rng.normal(size=100))
    assert rule.reference_levels == ("town=b",)
    assert rule.feature_names == ("town=a", "town=c", "size")
    assert found.names == ["town=c"]


def test_the_columns_that_the_error_names_are_enough_to_remove():
    rng = np.random.default_rng(0)
    factors = [np.eye(k)[rng.integers(k, size=300)] for k in (3, 8, 20)]
    plain = rng.normal(size=(300, 20))
    design = np.hstack(
        [*factors, plain, plain[:, :15] - plain[:, 5:], 0 * plain[:, :1]]
    )
    with pytest.raises(ValueError, match="stability_selection") as error:
        lp.active_set_rule(design)
    named = re.search("removing (.*) is enough", str(error.value))[1]
    surplus = list(map(int, re.findall(r"\d+", named)))
    assert len(surplus) == 3 + 15 + 1
    lp.active_set_rule(np.delete(design, surplus, axis=1), method="sidak")


def test_a_wide_design_is_sent_to_the_other_methods():
    with pytest.raises(ValueError, match="stability_selection, debiased and selective"):
        lp.active_set_rule(np.ones((5, 9)))
