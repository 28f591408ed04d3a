"""The rational path, the oracle, the judge and brute force agree on both."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lassopath as lp
from tests import judge
from tests.families import FAMILIES
from tests.oracle import rational_knots
from tests.theory.brute_force import least_objective, small_problem

INTEGER = ["tie_at_start", "tie_later", "enter_and_leave", "double_leave", "hadamard"]
INTEGER += ["loris", "one_hot", "binary_wide", "sign_wide", "integer_wide"]


def random_bounds(rng, p):
    lower, upper = rng.choice([0, 0.25, 0.5, 1, np.inf, np.inf], (2, p))
    return {"lower": -lower, "upper": upper}


def knots_of(X, y, **options):
    path = lp.rational_path(X, y, **options)
    coefs = [path.coef(lam) for lam in path.lambdas]
    return np.array(path.lambdas, float), np.array(coefs, float).T


def coef_at(lam, lambdas, coefs):
    return np.array([np.interp(-lam, -lambdas, row) for row in coefs])


def test_a_sign_constraint_on_one_coefficient():
    path = lp.rational_path(np.eye(3), [-1, -2, 3], lower={"x0": 0})
    assert path.coef(0.5) == (0, -1.5, 2.5)


def test_a_coefficient_rests_at_its_bound_and_comes_back():
    X, y = [[2, 1], [1, 1]], [1, 2]  # least squares is (−1, 3)
    lambdas, coefs = knots_of(X, y, upper=["1/4", np.inf])
    assert coefs[0].tolist() == [0, 0.25, 0.25, 0.25, 0, 0, -1]
    assert_array_equal(rational_knots(X, y, upper=[0.25, np.inf])[0], lambdas)


def test_bounded_paths_agree_with_brute_force(seeds):
    for seed in range(3 * seeds):
        X, y = small_problem(seed)
        X = X[:, :4]
        bounds = random_bounds(np.random.default_rng(seed), X.shape[1])
        paths = knots_of(X, y, **bounds), rational_knots(X, y, **bounds)
        for lam in 0, 0.3, 1, 2.5:
            least = least_objective(X, y, lam, **bounds)
            for b in (coef_at(lam, *path) for path in paths):
                found = np.sum((y - X @ b) ** 2) / 2 + lam * abs(b).sum()
                assert found == pytest.approx(least, abs=1e-12 * (y @ y)), seed


@pytest.mark.parametrize("name", INTEGER)
def test_bounded_paths_agree_with_the_oracle(name, seeds):
    for seed in range(max(seeds // 20, 1)):
        rng = np.random.default_rng(seed)
        X, y = FAMILIES[name](rng)
        bounds = random_bounds(rng, X.shape[1])
        ours, oracle = knots_of(X, y, **bounds), rational_knots(X, y, **bounds)
        for path in ours, oracle:
            assert judge.fault(X, y, *path, **bounds) is None, seed
        for lam in *ours[0], *oracle[0]:
            apart = X @ (coef_at(lam, *ours) - coef_at(lam, *oracle))
            assert np.linalg.norm(apart) <= 1e-10 * np.linalg.norm(y), seed


@pytest.mark.parametrize("name", INTEGER)
def test_lar_agrees_with_the_oracle_and_with_projection(name, seeds):
    for seed in range(max(seeds // 20, 1)):
        X, y = FAMILIES[name](np.random.default_rng(seed))
        lambdas, coefs = knots_of(X, y, method="lar")
        assert_array_equal(coefs, rational_knots(X, y, method="lar")[1])
        assert judge.fault(X, y, lambdas, coefs, method="lar") is None, seed
        # The part of the residual in the span of all the tied columns shrinks with λ.
        residuals = y - (X @ coefs).T
        for k, r in enumerate(residuals[:-1]):
            tied = X[:, abs(r @ X) > lambdas[k] * (1 - 1e-9)]
            part = tied @ np.linalg.lstsq(tied, r, rcond=1e-10)[0]
            shrunk = r - (1 - lambdas[k + 1] / lambdas[k]) * part
            assert_allclose(residuals[k + 1], shrunk, atol=1e-10 * np.linalg.norm(y))


def test_in_lar_a_tied_variable_is_active_even_while_it_stays_at_zero():
    X, y = np.array([[1, 1, 0], [0, 1, 1], [0, 0, 1]]), np.array([4, 0, 1])
    lambdas, coefs = knots_of(X, y, method="lar")
    assert lambdas.tolist() == [4, 1, 0]
    assert coefs.T.tolist() == [[0, 0, 0], [3, 0, 0], [5, -1, 1]]
    assert_array_equal(X[:, 1] @ (y[:, None] - X @ coefs), lambdas)


def test_the_other_options_combine_with_both(seeds):
    for seed in range(2 * seeds):
        X, y = small_problem(seed)
        rng = np.random.default_rng(seed)
        weights = rng.choice([0, 0.5, 1, 1, 2], X.shape[1])
        options = {
            "fit_intercept": seed % 2 == 0,
            "l2": 0.5 * (seed % 3 == 0),
            "sample_weight": rng.integers(1, 4, len(y)),
        }
        for kind in random_bounds(rng, X.shape[1]), {"method": "lar"}:
            lambdas, coefs = knots_of(X, y, penalty_weights=weights, **options, **kind)
            Z, z, _ = judge.reduce(X, y, coefs, **options)
            assert judge.fault(Z, z, lambdas, coefs, weights, **kind) is None, seed


@pytest.mark.parametrize("kind", [{"upper": [0.25, np.inf]}, {"method": "lar"}])
def test_the_judge_rejects_a_corrupted_path(kind):
    X, y = np.array([[2.0, 1], [1, 1]]), np.array([1.0, 2])
    lambdas, coefs = rational_knots(X, y, **kind)
    assert judge.fault(X, y, lambdas, coefs, **kind) is None
    assert judge.fault(X, y, lambdas, coefs)
    assert judge.fault(X, y, *rational_knots(X, y), **kind)
    for k in range(1, len(lambdas) - 1):
        assert judge.fault(X, y, np.delete(lambdas, k), np.delete(coefs, k, 1), **kind)
    for place in np.ndindex(coefs.shape):
        for nudge in 1e-9, -1e-9:
            wrong = coefs.copy()
            wrong[place] += nudge
            assert judge.fault(X, y, lambdas, wrong, **kind)


def test_the_judge_looks_twice_between_two_walls():
    # Right at both knots and at the midpoint, but b should move from λ = 3 to λ = 2.
    X, y = np.eye(1), np.array([3.0])
    lambdas, coefs = np.array([4.0, 1, 0]), np.array([[0.0, 1, 1]])
    assert "backward error" in judge.fault(X, y, lambdas, coefs, upper=1)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"lower": [0, 1]}, "x1. excludes 0"),
        ({"upper": {"x0": np.nan}}, "upper for 'x0' has 'nan'"),
        ({"upper": {"z": 1}}, "upper names no column"),
        ({"upper": [1, 2, 3]}, "3 values for 2 columns"),
        ({"method": "lar", "positive": True}, "neither positive nor bounds"),
        ({"method": "lars"}, "method must be"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        lp.rational_path(np.eye(2), [1, 2], **options)
