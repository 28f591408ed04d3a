"""Paths whose answers are known, including those that other tools get wrong."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import nnls

import lassopath as lp
from benchmarks.problems import REAL, real, standardised
from tests.engine.checks import fault
from tests.families import mairal_yu
from tests.oracle import rational_knots


@pytest.fixture(scope="module")
def diabetes():
    return standardised(*lp.load_diabetes()[:2])


@pytest.mark.parametrize(
    ("X", "y", "at_one", "residual", "knots", "limit"),
    [
        (
            [[1, 0, 2 / 3], [0, 1, 2 / 3]],
            [2, 2],
            [0, 0, 15 / 8],
            [0.75, 0.75],
            [8 / 3, 0],
            [0, 0, 3],
        ),
        (
            [[1, 1, 2], [1, -1, 0]],
            [0.6, 1.2],
            [0.4, 0, 0],
            [0.2, 0.8],
            [1.8, 0.6, 0],
            [0.9, -0.3, 0],
        ),
        ([[2, 1]], [1], [0.25, 0], [0.5], [2, 0], [0.5, 0]),
    ],
)
def test_worked_example(X, y, at_one, residual, knots, limit):
    path = lp.lasso_path(X, y)
    assert_allclose(path.lambdas, knots, rtol=1e-14)
    assert_allclose(path.coef(1), at_one, rtol=1e-14)
    assert_allclose(y - path.predict(X, 1), residual, rtol=1e-14)
    assert_allclose(path.coef(0), limit, rtol=1e-14)


def test_diabetes(diabetes):
    path = lp.lasso_path(*diabetes)
    assert [e.feature + 1 for e in path.events] == [3, 9, 4, 7, 2, 10, 5, 8, 6, 1, 7, 7]
    assert [e.kind for e in path.events[-2:]] == ["leave", "enter"]
    assert_allclose(path.lambdas[[0, 5, 11]], [949.435260, 88.784299, 1.310441], 1e-6)
    assert path.l1_norm(0) == pytest.approx(3459.977632)


def test_tie_on_the_identity():
    assert_allclose(lp.lasso_path(np.eye(2), [1, 1]).coef(0.1), [0.9, 0.9])


def test_diabetes_in_small_units(diabetes):
    X, y = diabetes
    assert len(lp.lasso_path(X, y * 1e-8).lambdas) == 13


def test_positive_diabetes_ends_at_nnls(diabetes):
    end = lp.lasso_path(*diabetes, positive=True).coef(0)
    assert_allclose(end, nnls(*diabetes)[0], rtol=1e-10)


def test_a_long_path_is_not_cut_short():
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((400, 600)), rng.standard_normal(400)
    path = lp.lasso_path(X, y)
    assert len(path.lambdas) > 500
    assert fault(path, X, y) is None


def test_tied_columns_that_must_not_all_enter():
    X, y = [[0, 1, -1, -1], [0, -1, 0, 0], [-1, -1, 1, -1]], [-1, 3, -2]
    path = lp.lasso_path(X, y)
    lambdas, coefs = rational_knots(X, y)
    assert fault(path, X, y) is None
    assert_allclose(path.predict(X, lambdas), X @ coefs, atol=1e-14)


@pytest.mark.parametrize("p", range(1, 14))
def test_mairal_yu(p):
    X, y = mairal_yu(p)
    path = lp.lasso_path(X, y)
    assert p > 9 or len(path.lambdas) == (3**p + 1) // 2
    assert fault(path, X, y) is None


@pytest.mark.parametrize(
    ("n", "p", "k"), [(30, 10, 4), (40, 120, 6), (100, 1500, 10), (50000, 40, 15)]
)
@pytest.mark.parametrize("correlation", [0, 0.9])
def test_a_noiseless_path_ends_on_the_true_support(n, p, k, correlation):
    for seed in range(8 if n < 1000 else 2):
        rng = np.random.default_rng(seed)
        X = rng.standard_normal((n, p)) * (1 - correlation) ** 0.5
        X += correlation**0.5 * rng.standard_normal((n, 1))
        truth = np.zeros(p)
        truth[:k] = rng.standard_normal(k)
        path = lp.lasso_path(X, X @ truth)
        assert_array_equal(path.support(0), np.arange(k))
        assert_allclose(path.coef(0), truth, atol=1e-10)
        assert path.lambdas[-2] > 1e-9 * path.lambdas[0]


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        ("diabetes_lars", "lars_diabetes"),
        ("diabetes_quadratic", "lars_diabetes_quadratic"),
    ],
)
def test_r_lars(data_dir, name, reference):
    table = np.genfromtxt(data_dir / "reference" / f"{reference}.csv", delimiter=",")[
        1:
    ]
    X, y = real(data_dir, name)
    path = lp.lasso_path(X, y, fit_intercept=True, normalize=True)
    lambdas, coefs = np.nan_to_num(table[:, 1]), table[:, -X.shape[1] :].T
    assert_allclose(path.lambdas, lambdas, rtol=0, atol=1e-8 * lambdas.max())
    assert_allclose(path.coefs, coefs, rtol=0, atol=1e-8 * abs(coefs).max())


@pytest.mark.parametrize(
    "name",
    [*REAL, "diabetes", "diabetes_lars", "diabetes_quadratic", "prostate", "cps2012"],
)
def test_real_data(data_dir, name):
    X, y = standardised(*real(data_dir, name))
    path = lp.lasso_path(X, y)
    assert fault(path, X, y) is None
    if knots := {"gasoline": 194, "wheat": 2069}.get(name):
        assert len(path.lambdas) == knots
