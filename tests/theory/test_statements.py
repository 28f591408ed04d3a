"""The ten statements of docs/theory.md, and its worked examples."""

from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog, nnls

import lassopath as lp
from tests.theory.brute_force import small_problem

seeds = st.integers(0, 2**32)
shares = st.floats(0.02, 0.98)


def problem_at(seed, share):
    X, y = small_problem(seed)
    return X, y, share * (abs(X.T @ y).max() or 1)


def members(found):
    return [b for b in (found.sparse, found.min_norm, found.other) if b is not None]


def objective(X, y, b, lam):
    return np.sum((y - X @ b) ** 2) / 2 + lam * abs(b).sum()


def least_l1_norm(X, y):
    return linprog(np.ones(2 * X.shape[1]), A_eq=np.hstack([X, -X]), b_eq=y).fun


@given(seeds, shares)
def test_1_some_solution_has_at_most_rank_nonzeros(seed, share):
    X, y, lam = problem_at(seed, share)
    b = lp.solution_set(X, y, lam).sparse
    assert lp.check_optimality(X, y, b, lam)
    assert np.count_nonzero(b) <= np.linalg.matrix_rank(X)


@given(seeds, shares)
def test_2_solutions_share_the_fit_and_the_norm(seed, share):
    X, y, lam = problem_at(seed, share)
    X = np.hstack([X, -X])
    found = lp.solution_set(X, y, lam)
    assert found.unique == (not found.sparse.any())
    for b in members(found):
        assert_allclose(X @ b, found.fitted, atol=1e-12)
        assert abs(b).sum() == pytest.approx(found.l1_norm, rel=1e-12)
    assert max(found.fit_spread, found.l1_spread) < 1e-12


@given(seeds, shares)
def test_3_orthonormal_columns_give_soft_thresholding(seed, lam):
    rng = np.random.default_rng(seed)
    X, y = np.linalg.qr(rng.standard_normal((7, 4)))[0], rng.standard_normal(7)
    found = lp.solution_set(X, y, lam)
    assert found.unique
    assert_allclose(found.sparse, lp.soft_threshold(X.T @ y, lam), atol=1e-13)


@given(seeds, shares)
def test_4_both_forms_hold_exactly_at_the_minimum(seed, share):
    X, y, lam = problem_at(seed, share)
    best = lp.lasso_path(X, y).coef(lam)
    nudge = np.random.default_rng(seed).integers(-1, 2, len(best)) / 8
    for b in best, best + nudge, 2 * best, 0 * best:
        report = lp.check_optimality(X, y, b, lam)
        excess = objective(X, y, b, lam) - objective(X, y, best, lam)
        first = max(report.bound_violation, report.sign_violation) <= report.tol
        second = max(report.bound_violation, report.alignment_violation) <= report.tol
        assert report.optimal == first == second == (excess < 1e-12)
        assert report.duality_gap >= excess - 1e-12
        assert (report.duality_gap < 1e-12) == report.optimal


@given(seeds, st.sampled_from([0.5, 0.999, 1, 1.001, 3]))
def test_5_zero_is_the_solution_from_lambda_max_up(seed, share):
    X, y, lam = problem_at(seed, share)
    found = lp.solution_set(X, y, lam)
    is_zero = found.unique and not found.sparse.any()
    assert is_zero == (abs(X.T @ y).max() <= lam)


@given(seeds, shares)
def test_6_solutions_are_a_polytope_on_the_equicorrelated_columns(seed, share):
    X, y, lam = problem_at(seed, share)
    X = np.column_stack([X, X[:, :2].mean(axis=1)])
    found = lp.solution_set(X, y, lam)
    c = X.T @ (y - found.fitted)
    tied = np.isclose(abs(c), lam, rtol=1e-10)
    assert np.array_equal(found.equicorrelation, np.flatnonzero(tied))
    bounds = np.where(tied[:, None], np.where(c[:, None] > 0, [0, 99], [-99, 0]), 0)
    for j, cost in enumerate(np.eye(len(c))):
        least, most = (
            side * linprog(side * cost, A_eq=X, b_eq=found.fitted, bounds=bounds).fun
            for side in (1, -1)
        )
        assert_allclose([found.lower[j], found.upper[j]], [least, most], atol=1e-9)


@given(seeds)
def test_7_uniqueness_for_all_y_fails_only_on_a_crowded_face(seed):
    X, y = small_problem(seed)
    verdict = lp.always_unique(X)
    if verdict.unique:
        assert lp.uniqueness(X, y).unique
    else:
        found = verdict.witness
        c = abs(X.T @ (found.y - X @ found.first)) / found.lam
        assert c.max() < 1 + 1e-12
        assert np.linalg.matrix_rank(X[:, c > 1 - 1e-12]) < np.sum(c > 1 - 1e-12)


@given(seeds, shares)
def test_8_the_fit_is_affine_between_knots(seed, share):
    X, y = small_problem(seed)
    knots = lp.lasso_path(X, y).lambdas
    # Each solution comes from a path of its own, with the columns in another order.
    fits = [lp.solution_set(X[:, ::-1], y, lam).fitted for lam in knots]
    for k in range(len(knots) - 1):
        found = lp.solution_set(X, y, share * knots[k] + (1 - share) * knots[k + 1])
        between = share * fits[k] + (1 - share) * fits[k + 1]
        assert_allclose(found.fitted, between, atol=1e-12)


@given(seeds, shares)
def test_9_the_path_tends_to_basis_pursuit(seed, share):
    X, _ = small_problem(seed)
    coef = np.random.default_rng(seed).integers(-2, 3, X.shape[1])
    y = X @ coef
    found, least = lp.basis_pursuit(X, y), least_l1_norm(X, y)
    assert_allclose(X @ found.coef, y, atol=1e-12)
    assert_allclose([found.l1_norm, y @ found.dual], least, atol=1e-9)
    assert abs(X.T @ found.dual).max() < 1 + 1e-12
    assert (np.diff([*found.path.l1_norms, least]) > -1e-9).all()
    assert found.unique or not lp.always_unique(X)
    assert lp.is_identifiable(X, coef) == (abs(coef).sum() < least + 1e-9)
    assert lp.is_identifiable(X, found.path.coef(share * found.path.lambdas[0]))
    lam = share * min(found.linear_below, 1)
    assert_allclose((y - X @ found.path.coef(lam)) / lam, found.dual, atol=1e-9)


@given(seeds, shares)
def test_10_the_residual_is_the_projection_on_the_null_polytope(seed, share):
    X, y, lam = problem_at(seed, share)
    r, b = lp.project_null_polytope(X, y, lam), lp.lasso_path(X, y).coef(lam)
    assert_allclose(r, y - X @ b, atol=1e-12)
    assert abs(X.T @ r).max() < lam + 1e-12
    assert_allclose((X.T @ r)[b != 0], lam * np.sign(b[b != 0]))
    # A point is the projection if y − r is in the cone of the normals of its face.
    normals = (X * np.sign(X.T @ r))[:, abs(X.T @ r) > lam - 1e-10]
    assert nnls(np.column_stack([normals, 0 * y]), y - r)[1] < 1e-10


EXAMPLES = [
    ([[1, 0, "2/3"], [0, 1, "2/3"]], [2, 2], "0 0 15/8", "3/4 3/4", "8/3 0", "0 0 3"),
    ([[1, 1, 2], [1, -1, 0]], [0.6, 1.2], ".4 0 0", ".2 .8", "1.8 .6 0", ".9 -.3 0"),
    ([[2, 1]], [1], "1/4 0", "1/2", "2 0", "1/2 0"),
]


@pytest.mark.parametrize("example", EXAMPLES)
def test_worked_examples(example):
    X, y, *rest = example
    coef, residual, knots, limit = (tuple(map(F, text.split())) for text in rest)
    exact = lp.rational_path(X, y)
    assert (exact.coef(1), exact.lambdas, exact.coef(0)) == (coef, knots, limit)
    X = [[float(F(entry)) for entry in row] for row in X]
    assert_allclose(lp.solution_set(X, y, 1).sparse, np.array(coef, float))
    assert_allclose(lp.project_null_polytope(X, y, 1), np.array(residual, float))
    assert_allclose(lp.basis_pursuit(X, y).coef, np.array(limit, float))
    assert lp.always_unique(X).unique


def test_worked_example_with_a_segment_of_solutions():
    X = [[1, 0, 0.5], [0, 1, 0.5]]
    found = lp.solution_set(X, [2, 2], 1)
    assert (found.unique, found.dimension) == (False, 1)
    assert_allclose([found.lower, found.upper], [[0, 0, 0], [1, 1, 2]])
    assert_allclose(found.min_norm, [2 / 3, 2 / 3, 2 / 3])
    assert not lp.always_unique(X).unique
