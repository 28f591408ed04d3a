"""Rows that repeat another count for less only if they share their noise."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse

import lassopath as lp
from lassopath.inputs.replicates import number_replicates
from tests.inference.designs import rare_words, replicated, shared_noise


@pytest.mark.parametrize("step_down", [False, True])
@pytest.mark.parametrize("share", [0.15, 1])
@pytest.mark.parametrize(
    "sizes", [(30, 5, 2), (20, 3, 10), (20, 1, 10), (40, 5, np.arange(40) % 8 + 1)]
)
def test_the_rule_keeps_its_level(sizes, share, step_down):
    X, units = replicated(*sizes)
    noise = shared_noise(np.random.default_rng(1), units, share, 2000)
    found = lp.active_set_rule(X, method="sidak").select(noise, step_down)
    assert found.selected.any(axis=0).mean() < 0.065


def test_copied_rows_give_the_rule_the_thresholds_of_the_originals():
    X, units = replicated(14, 8, 3)
    y = np.random.default_rng(1).normal(size=14)
    once, copied = (
        lp.active_set_rule(X[rows], method="bonferroni").select(y[units][rows])
        for rows in (slice(None, None, 3), slice(None))
    )
    assert copied.thresholds == pytest.approx(once.thresholds)


def test_a_nearly_saturated_experiment_keeps_its_power():
    X, _ = replicated(10, 8, 3)
    y = np.random.default_rng(1).normal(size=(30, 500))
    rule = lp.active_set_rule(X, method="sidak")
    found = rule.select(y + 3 * rule.thresholds[0] * X[:, :1])
    assert found.selected[0].mean() > 0.95


def factorial():
    X = np.repeat(list(product([0.0, 1.0], repeat=4)), 100, axis=0)
    return X, 0.8 * X[:, 0] * X[:, 1]


def doses():
    X = np.repeat(np.arange(4.0), 10)[:, None]
    return X, X[:, 0] ** 2


@pytest.mark.parametrize(("X", "mean"), [factorial(), doses()])
def test_a_designed_experiment_keeps_its_rows_though_the_model_lacks_a_term(X, mean):
    y = mean + np.random.default_rng(0).normal(size=len(X))
    design = np.c_[X, np.ones(len(X))]
    sigma = np.sqrt(np.linalg.lstsq(design, y)[1][0] / (len(X) - design.shape[1]))
    rule = lp.active_set_rule(X, method="sidak")
    assert rule.select(y).thresholds == pytest.approx(sigma * rule.thresholds)
    assert lp.debiased(X, y).sigma == pytest.approx(sigma)


@pytest.mark.parametrize("method", [lp.debiased, lp.selective_inference])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_tall_design_is_averaged_if_its_replicates_agree(method, form):
    (X, units), rng = replicated(100, 2, 2), np.random.default_rng(1)
    y = X[:, 0] + shared_noise(rng, units, 0.8, 1)[:, 0]
    averaged = method(X[::2], y.reshape(-1, 2).mean(axis=1))
    assert method(form(X), y).upper == pytest.approx(averaged.upper)
    noise = rng.normal(size=200)
    assert method(form(X), X[:, 0] + noise).sigma == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("p", [100, 150])
def test_a_copied_table_of_rare_words_is_recognised(p):
    X = np.tile(rare_words(80, p), (2, 1))
    units = number_replicates(X, np.arange(160))
    assert (units[:80] == units[80:]).all()


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
def test_very_many_replicates_are_recognised_while_the_samples_are_few(form):
    X, units = replicated(30, 6, 40)
    assert (number_replicates(form(X), np.arange(1200)) == units).all()
    many = form(replicated(600, 6, 2)[0])
    assert number_replicates(many, np.arange(1200)).max() == 1199


def test_copies_of_a_wide_design_whose_rows_could_agree_by_chance():
    X, y = np.eye(12), np.random.default_rng(0).normal(size=12)
    copied = lp.selective_inference(np.tile(X, (3, 1)), np.tile(y, 3))
    assert copied.sigma == pytest.approx(lp.selective_inference(X, y).sigma)


def test_many_measurements_of_each_sample_do_not_make_noise_look_predictable():
    (X, units), sizes = replicated(25, 10, 8), []
    for y in shared_noise(np.random.default_rng(1), units, 0.8, 9).T:
        cv = lp.cross_validate(X, y, fit_intercept=True)
        chosen = cv.lambda_best, lp.information_criterion(cv.path).lambda_best
        sizes.append([len(cv.path.support(lam)) for lam in chosen])
    assert np.median(sizes, axis=0).max() <= 2
