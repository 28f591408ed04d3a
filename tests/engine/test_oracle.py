"""Agreement with rational arithmetic, on problems whose ties are exact."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lassopath as lp
from tests.families import FAMILIES
from tests.more_families import SMALL
from tests.oracle import rational_knots

UNIQUE = ["tie_at_start", "tie_later", "enter_and_leave", "double_leave"]
UNIQUE += ["hadamard", "step_functions", "loris", "exact_sparse"]
DEPENDENT = ["one_hot", "binary_wide", "sign_wide", "integer_wide", "graph"]
DEPENDENT += ["intervals", "orthogonal_response"]


def problems(name, seeds):
    for seed in range(seeds // 2):
        yield (FAMILIES | SMALL)[name](np.random.default_rng(seed))


@pytest.mark.parametrize("name", UNIQUE)
def test_knots_and_supports(name, seeds):
    for X, y in problems(name, seeds):
        lambdas, coefs = rational_knots(X, y)
        for unit in 1, 0.1:  # the second rounds X, so that ties hold only nearly
            path = lp.lasso_path(X * unit, y)
            assert_allclose(path.lambdas / unit, lambdas, rtol=1e-9)
            assert_allclose(path.coefs * unit, coefs, atol=1e-9)
            assert_array_equal(path.coefs != 0, coefs != 0)


@pytest.mark.parametrize("name", DEPENDENT)
def test_fit_and_norm(name, seeds):
    for X, y in problems(name, seeds):
        lambdas, coefs = rational_knots(X, y)
        path = lp.lasso_path(X, y)
        assert_allclose(path.predict(X, lambdas), X @ coefs, atol=1e-9)
        assert_allclose(path.l1_norm(lambdas), abs(coefs).sum(axis=0), atol=1e-9)
        assert (path.lambdas[1:] < path.lambdas[:-1] * (1 - 1e-9)).all()


@pytest.mark.parametrize("name", UNIQUE + DEPENDENT)
def test_bounds_and_least_angles(name, seeds):
    for seed, (X, y) in enumerate(problems(name, seeds // 2)):
        sizes = [0, 0.5, 1, 2, np.inf]
        lower, upper = np.random.default_rng(seed).choice(sizes, (2, X.shape[1]))
        for options in {"lower": -lower, "upper": upper}, {"method": "lar"}:
            lambdas, coefs = rational_knots(X, y, **options)
            path = lp.lasso_path(X, y, **options)
            assert_allclose(path.predict(X, lambdas), X @ coefs, atol=1e-9)
            if np.linalg.matrix_rank(X) == X.shape[1]:
                assert_allclose(path.lambdas, lambdas, rtol=1e-9)
                assert_allclose(path.coefs, coefs, atol=1e-9)


def test_an_exact_tie_is_one_knot_with_several_events(seeds):
    for X, y in problems("twin_blocks", 2 * seeds):
        path = lp.lasso_path(X, y)
        lambdas, counts = np.unique([e.lam for e in path.events], return_counts=True)
        assert_array_equal(lambdas[::-1], path.lambdas[:-1])
        assert (counts == 2).all()


def test_ties_stay_whole_through_the_working_set():
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((30, 300)), rng.standard_normal(30)
    tripled = lp.lasso_path(np.kron(np.eye(3), X), np.tile(y, 3))
    assert_allclose(tripled.lambdas, lp.lasso_path(X, y).lambdas, rtol=1e-8)
