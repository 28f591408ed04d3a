"""Replicates are the default groups: they change standard errors, not estimates."""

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
    # The repeats of a single column look like the doses of an experiment.
    groups = units if X.shape[1] == 1 else None
    rule = lp.active_set_rule(X, method="sidak", groups=groups)
    assert rule.select(noise, step_down).selected.any(axis=0).mean() < 0.065
    strong = noise[:, :200] + 2 * X[:, :1]
    assert rule.select(strong, step_down).selected[0].mean() > 0.9


def test_copied_rows_give_the_rule_the_sandwich_of_the_originals():
    X, units = replicated(14, 8, 3)
    y = np.random.default_rng(1).normal(size=14)[units]
    once, copied = (
        lp.active_set_rule(X[rows], method="bonferroni").select(y[rows])
        for rows in (slice(None, None, 3), slice(None))
    )
    assert copied.estimates == pytest.approx(once.estimates)
    raised = once.thresholds > 1.001 * once.sigma * once.rule.thresholds
    assert raised.any()
    assert copied.thresholds[raised] == pytest.approx(once.thresholds[raised])


def test_a_nearly_saturated_experiment_keeps_its_power_with_equal_errors():
    X, _ = replicated(10, 8, 3)
    y = np.random.default_rng(1).normal(size=(30, 500))
    rule = lp.active_set_rule(X, method="sidak", errors="equal")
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
    apart = lp.active_set_rule(X, method="sidak", groups=np.arange(len(X)))
    assert rule.select(y).thresholds == pytest.approx(apart.select(y).thresholds)
    assert "the rows are independent" in rule.promise
    assert lp.debiased(X, y).sigma == pytest.approx(sigma)


@pytest.mark.parametrize("method", [lp.debiased, lp.selective_inference])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_replicates_are_the_default_groups(method, form):
    (X, units), rng = replicated(100, 2, 2), np.random.default_rng(1)
    y = X[:, 0] + shared_noise(rng, units, 0.8, 1)[:, 0]
    found, apart = method(form(X), y), method(X, y, groups=np.arange(200))
    assert found.upper == pytest.approx(method(X, y, groups=units).upper)
    assert found.estimates == pytest.approx(apart.estimates)
    assert found.standard_errors[0] > 1.1 * apart.standard_errors[0]


@pytest.mark.parametrize("p", [100, 150])
def test_a_copied_table_of_rare_words_is_recognised(p):
    X = np.tile(rare_words(80, p), (2, 1))
    units = number_replicates(X, np.arange(160))
    assert (units[:80] == units[80:]).all()


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
def test_very_many_replicates_are_recognised(form):
    X, units = replicated(30, 6, 40)
    assert (number_replicates(form(X), np.arange(1200)) == units).all()
    X, units = replicated(600, 6, 2)
    assert (number_replicates(form(X), np.arange(1200)) == units).all()


def test_copies_of_one_row_to_a_level_cannot_be_tested():
    X, y = np.eye(12), np.random.default_rng(0).normal(size=12)
    groups = np.tile(np.arange(12), 3)
    found = lp.selective_inference(X[groups], y[groups], 1.0, groups=groups)
    assert len(found.names) and np.isnan(found.pvalues).all()


def test_many_measurements_of_each_sample_do_not_make_noise_look_predictable():
    (X, units), sizes = replicated(25, 10, 8), []
    for y in shared_noise(np.random.default_rng(1), units, 0.8, 9).T:
        cv = lp.cross_validate(X, y, fit_intercept=True)
        chosen = cv.lambda_best, lp.information_criterion(cv.path).lambda_best
        sizes.append([len(cv.path.support(lam)) for lam in chosen])
    assert np.median(sizes, axis=0).max() <= 2
