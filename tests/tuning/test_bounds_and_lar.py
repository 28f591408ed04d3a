"""Choosing λ, and refitting, under bounds and for least angle regression."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import lsq_linear

import lassopath as lp
from tests.path.test_bounds import LIMITS, bounded_problem
from tests.tuning.test_cross_validation import check, interleaved

BOTH = {"fit_intercept": True, "normalize": True}


@pytest.mark.parametrize("shape", [(60, 8), (16, 30)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("least_angle", [False, True])
def test_cross_validation_is_a_fit_on_each_fold(shape, form, least_angle):
    X, y, bounds = bounded_problem(1, *shape)
    options = {"method": "lar"} if least_angle else bounds
    check(X, y, interleaved(len(y)), (form(X), y), **BOTH, **options)


def test_refit_keeps_each_columns_own_bounds():
    X, y, _ = lp.load_diabetes()
    path = lp.lasso_path(X, y, **BOTH, **LIMITS)
    used = path.support(200)
    box = [np.take(side, used) for side in LIMITS.values()]
    expected = lsq_linear((X - X.mean(0))[:, used], y - y.mean(), box, "bvls").x
    for given in {"path": path}, BOTH | LIMITS, {"path": path} | LIMITS:
        assert_allclose(lp.refit(X, y, 200, **given).coef[used], expected)
    with pytest.raises(ValueError, match="different upper"):
        lp.refit(X, y, 200, path=path, upper=9)


@pytest.mark.parametrize("other", [{"positive": False}, {"lower": -1}])
def test_a_positive_path_does_not_override_what_is_given(other):
    X, y, _ = lp.load_diabetes()
    path = lp.lasso_path(X, y, positive=True)
    for same in {"positive": True}, {"lower": 0}:
        assert lp.refit(X, y, 9, path=path, **same).coef.min() == 0
    with pytest.raises(ValueError, match="different"):
        lp.refit(X, y, 9, path=path, **other)


def test_least_angle_regression_refits_by_least_squares_only():
    X, y, _ = lp.load_diabetes()
    path = lp.lasso_path(X, y, method="lar", **BOTH)
    assert_allclose(lp.refit(X, y, 1, path=path).coef, path.coef(0))
    with pytest.raises(ValueError, match="relax must be 0 or 1"):
        lp.refit(X, y, 1, 0.5, path=path)


def test_criteria_do_not_count_held_coefficients():
    X, y, _ = lp.load_diabetes()
    path = lp.lasso_path(X, y, **BOTH, **LIMITS)
    b, found = path.coef(0), lp.information_criterion(path, "cp")
    df = 1 + np.sum((LIMITS["lower"] < b) & (b < LIMITS["upper"]))
    assert found.df[-1] == df < np.count_nonzero(b)
    assert found.noise_variance == pytest.approx(path.rss[-1] / (len(y) - 11))


@pytest.mark.parametrize("shape", [(60, 57), (40, 200)])
@pytest.mark.parametrize("bound", [0.003, 0.02, 0.1])
def test_tight_bounds_do_not_hide_the_noise(shape, bound):
    rng, found = np.random.default_rng(0), []
    for _ in range(7):
        X, y = rng.normal(size=shape), rng.normal(size=shape[0])
        path = lp.lasso_path(X, y, lower=-bound, upper=bound, **BOTH)
        found.append(lp.information_criterion(path).noise_variance / y.var())
    assert 0.7 < np.median(found) < 1.3
