"""The rule keeps its level on data as it comes: offsets, factors and odd noise."""

import re

import numpy as np
import pandas as pd
import pytest

import lassopath as lp
from tests.inference.designs import NOISES, rare_levels

RUNS = 1_000
X = rare_levels(200, [1, 2, 2, 3, 3, 3, 5, 5, 10, 20])


@pytest.fixture(scope="module")
def rule():
    return lp.active_set_rule(X)


def test_a_constant_in_the_response_selects_nothing():
    rng = np.random.default_rng(0)
    design = rng.random((100, 5))
    y = 5 + 3 * design[:, :1] + rng.normal(size=(100, 2000))
    selected = lp.active_set_rule(design).select(y).selected
    assert selected[1:].any(axis=0).mean() < 0.065 and selected[0].mean() > 0.95


@pytest.mark.parametrize("noise", ["lognormal", "t3", "binary"])
def test_rare_levels_keep_the_level_under_odd_noise(rule, noise):
    y = NOISES[noise](np.random.default_rng(0), (len(X), RUNS)) + 0.5 * X[:, -1:]
    robust = rule.select(y).selected
    equal = lp.active_set_rule(X, errors="equal").select(y).selected
    assert robust[:-1].any(axis=0).mean() < 0.065 < equal[:-1].any(axis=0).mean()
    assert robust[-1].mean() > 0.9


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


def test_gaussian_noise_costs_ordinary_columns_little_power():
    rng = np.random.default_rng(0)
    design = rng.normal(size=(100, 8))
    y = rng.normal(size=(100, 4 * RUNS)) + 0.3 * design.sum(axis=1, keepdims=True)
    robust, equal = (
        lp.active_set_rule(design, errors=errors).select(y).selected.mean()
        for errors in ("robust", "equal")
    )
    assert 0.4 < equal < 0.7 and 0.8 * equal < robust < equal


@pytest.mark.parametrize(("n", "sizes"), [(60, [2] * 20), (100, [1] * 10)])
def test_many_levels_of_one_or_two_rows_keep_the_level(n, sizes):
    design, rng = rare_levels(n, sizes), np.random.default_rng(1)
    rule = lp.active_set_rule(design)
    found = rule.select(NOISES["t3"](rng, (n, 4 * RUNS)) + 2 * design[:, -1:])
    assert found.selected[:-1].any(axis=0).mean() <= 0.065
    assert found.selected[-1].mean() > 0.9


def test_rare_levels_do_not_hide_an_ordinary_column(rule):
    noise = NOISES["lognormal"](np.random.default_rng(0), (len(X), 200))
    found = rule.select(noise + 2 * rule.thresholds[-1] * X[:, -1:])
    assert found.selected[-1].mean() > 0.8


def test_a_raised_threshold_is_still_a_lasso_and_needs_no_other_response(rule):
    y = NOISES["lognormal"](np.random.default_rng(1), (len(X), 3)) + 3 * X[:, -1:]
    found, U = rule.select(y[:, 1]), rule.transform
    weights = found.thresholds * rule.delta / found.lam
    assert weights.min() == pytest.approx(1) and weights[1:].max() > 1.2
    path = lp.lasso_path(U @ X, U @ y[:, 1], penalty_weights=weights)
    assert found.selected[-1]
    assert path.coef(found.lam) == pytest.approx(found.coef, abs=1e-10)
    assert rule.select(y).thresholds[:, 1] == pytest.approx(found.thresholds, rel=1e-4)


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
@pytest.mark.parametrize("size", [1, 4])
def test_detection_allows_for_thresholds_that_chance_raises(size, alternative):
    design, groups = rare_levels(120, [12, 40]), np.arange(120) // size
    rule = lp.active_set_rule(design, groups=groups, alternative=alternative)
    noise = np.random.default_rng(0).normal(size=(120, 2 * RUNS))
    signal = (design @ rule.detection_thresholds(0.01))[:, None]
    assert rule.select(noise + signal).selected.all(axis=0).mean() >= 0.99
    assert rule.select(noise + signal / 3).selected.all(axis=0).mean() < 0.5


def test_a_tiny_alpha_gets_a_finite_threshold():
    y = NOISES["t3"](np.random.default_rng(0), len(X)) + 50 * X[:, -1]
    assert lp.active_set_rule(X, alpha=1e-9).select(y).names == ["x11"]


def test_robust_step_down_of_bonferroni_is_holm_on_the_robust_pvalues():
    rng, design = np.random.default_rng(0), rare_levels(100, [8, 15, 30])
    rule, gained = lp.active_set_rule(design, method="bonferroni"), 0
    for _ in range(40):
        y = design @ [2, 1, 0.7, 0.3, 0] + rng.normal(size=100) * (1 + design[:, 0])
        pvalues = lp.debiased(design, y).pvalues
        passes = np.cumprod(np.sort(pvalues) < 0.05 / np.arange(5, 0, -1))
        once, stepped = rule.select(y).selected, rule.select(y, True).selected
        assert (once == (pvalues < 0.01)).all()
        assert (stepped[pvalues.argsort()] == passes).all()
        gained += stepped.sum() - once.sum()
    assert gained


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
