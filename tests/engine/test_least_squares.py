"""A complete path ends at least squares, which a backward error alone cannot show."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import lassopath as lp
from benchmarks.problems import synthetic

BOTH = {"fit_intercept": True, "normalize": True}


def least_rss(X, y):
    return np.sum((y - X @ np.linalg.lstsq(X, y)[0]) ** 2)


def years(copies=4):
    year = np.arange(1990, 2021.0).repeat(copies)
    noise = 0.1 * np.random.default_rng(0).normal(size=len(year))
    return year, np.sin(0.4 * (year - 1990)) + noise


@pytest.mark.parametrize("storage", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("copies", [4, 400])
@pytest.mark.parametrize("degree", [3, 4, 5])
def test_powers_of_the_year(degree, copies, storage):
    year, y = years(copies)
    X = year[:, None] ** np.arange(1, degree + 1)
    path = lp.lasso_path(storage(X), y, **BOTH)
    least = least_rss(np.vander((year - 2005) / 15, degree + 1), y)
    assert path.rss[-1] == pytest.approx(least, rel=0.01)
    assert np.sum((y - path.predict(X, 0)) ** 2) == pytest.approx(least, rel=0.01)


def test_the_folds_of_cross_validation_end_there_too():
    year, y = years(40)
    raw, plain = (t[:, None] ** np.arange(1, 6) for t in (year, (year - 2005) / 15))
    errors = [lp.cross_validate(X, y, 5, **BOTH).error(0) for X in (raw, plain)]
    assert errors[0] == pytest.approx(errors[1], rel=0.01)


def test_raw_offsets():
    rng = np.random.default_rng(0)
    X, y = 1e9 + rng.standard_normal((30, 8)), 1e6 + rng.standard_normal(30)
    assert_allclose(lp.lasso_path(X, y).coef(0), np.linalg.lstsq(X, y)[0], rtol=1e-4)


@pytest.mark.parametrize("copies", [0, 1500])
@pytest.mark.parametrize("lambda_min", [0, 1e-16])
def test_a_direction_with_a_correlation_too_small_to_certify(copies, lambda_min):
    # Large enough that QR is not run as a matter of course.
    rng = np.random.default_rng(0)
    X, hidden = rng.standard_normal((600, 300)), rng.standard_normal(600)
    y = 300 * X.sum(axis=1) + hidden
    X = np.column_stack([X, X[:, 0] + 1e-10 * hidden, X[:, rng.choice(300, copies)]])
    path = lp.lasso_path(X, y, lambda_min=lambda_min)
    assert path.rss[-1] < 1e-3 * hidden @ hidden


@pytest.mark.parametrize("shape", [(600, 300), (200, 1500)])
def test_exactly_dependent_columns_need_no_qr(shape):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((shape[0], 120)) @ rng.integers(-1, 2, (120, shape[1]))
    y = rng.standard_normal(len(X))
    path = lp.lasso_path(X, y)
    assert path.stage in ("tableau", "rebuilt")
    assert path.rss[-1] == pytest.approx(least_rss(X, y))


@pytest.mark.parametrize("method", ["lasso", "lar"])
@pytest.mark.parametrize("shape", [(60, 30), (40, 600)])
def test_a_noiseless_response_ends_on_its_true_support(shape, method):
    for seed in range(10):
        X = np.random.default_rng(seed).standard_normal(shape) + 1
        path = lp.lasso_path(X, X[:, :3] @ [3, 2, 1], method=method)
        assert_array_equal(path.support(0), [0, 1, 2])


@pytest.mark.slow
def test_a_square_hinge_basis_ends_by_interpolating():
    n = 1600
    t = np.linspace(0, 1, n)
    y = np.sin(9 * t) + (t > 0.5) + 0.1 * np.random.default_rng(1).normal(size=n)
    X = np.maximum(np.arange(n)[:, None] - np.arange(n - 1), 0.0)
    path = lp.lasso_path(X, y, **BOTH)
    assert path.df[-1] == n - 1
    assert_allclose(path.coef(0), np.diff(np.r_[y[0], y], 2), atol=1e-6)


def test_the_rounding_of_centred_columns_is_followed_only_if_r2_can_tell():
    X, y = synthetic(100, 2500)
    single = lp.lasso_path(X.astype("f4"), y)
    assert single.stage == "tableau" and single.rss[-1] < 1e-15 * single.rss[0]
    coarse = lp.lasso_path(X.round(5), y)
    assert coarse.rss[-1] < 1e-20 * coarse.rss[0]
