"""What the verdicts make of bounds: all for optimality, signs alone for the rest."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from tests.engine.checks import random_options
from tests.path.problems import bounded_problem
from tests.theory.brute_force import small_problem


@pytest.mark.parametrize("shape", [(30, 8), (8, 14)])
def test_optimality_under_bounds(shape, seeds):
    for seed in *range(seeds), 43:  # which needs the free columns projected off first
        X, y, bounds = bounded_problem(seed, *shape)
        rng = np.random.default_rng(seed)
        options = random_options(rng, *shape) | bounds | {"positive": False}
        options.pop("method", None)
        path = lp.lasso_path(X, y, **options)
        judge = partial(lp.check_optimality, X, y, **options)
        for lam in 0.0, path.lambdas[len(path.lambdas) // 2], 0.03 * path.lambdas[0]:
            best = judge(b := path.coef(lam), lam)
            assert best, seed
            assert best.duality_gap < 1e-8 * path.total_ss, seed
            moved = b * rng.uniform(0.7, 1.3, len(b))
            other = judge(moved.clip(*bounds.values()), lam)
            excess = other.objective - best.objective
            assert other.duality_gap >= excess - 1e-9 * path.total_ss, seed
            assert not (other and excess > 1e-6 * path.total_ss), seed


def test_a_bound_excuses_a_correlation_on_its_own_side_only():
    judge = partial(lp.check_optimality, np.eye(2), lam=1, lower=-1, upper=[1, 1e30])
    assert "held at a bound, where |c| may exceed λ: 1" in repr(judge([5, 3], [1, 2]))
    assert "Outside the values allowed: 'x0'." in repr(judge([5, 3], [4, 2]))
    assert judge([5, 3], [1, 2])
    assert judge([5, 3], [1 - 1e-12, 2])
    assert judge([5, 3], [np.nextafter(1, 2), 2])
    for y, coef in (
        ([5, 3], [0.9, 2]),
        ([5, 3], [4, 2]),
        ([1.5, 3], [1, 2]),
        ([-5, 3], [1, 2]),
    ):
        assert judge(y, coef).names == ("x0",)


def signed_problem(seed):
    """Return one with sign constraints, and its twin in which every b is positive."""
    X, y = small_problem(seed)
    rises, falls = np.random.default_rng(seed).random((2, X.shape[1])) < 0.7
    rises[0] = True
    bounds = {"lower": np.where(falls, -np.inf, 0), "upper": np.where(rises, np.inf, 0)}
    back = np.hstack([np.eye(len(rises))[:, rises], -np.eye(len(rises))[:, falls]])
    return X, y, bounds, back


def test_sign_constraints_are_positive_on_turned_columns(seeds):
    doubts = 0
    for seed in range(3 * seeds):
        X, y, bounds, back = signed_problem(seed)
        verdicts = lp.uniqueness(X, y, **bounds)
        for lam in 0.37, 1.3:
            ours = lp.solution_set(X, y, lam, **bounds)
            twin = lp.solution_set(X @ back, y, lam, positive=True)
            assert ours.unique == twin.unique == verdicts.at(lam).unique, seed
            assert_allclose(
                ours.lower + ours.upper, back @ (twin.lower + twin.upper), atol=1e-8
            )
            doubts += not ours.unique
        design = lp.always_unique(X, **bounds)
        assert bool(design) == bool(lp.always_unique(X @ back, positive=True)), seed
        b = back[:, :2].sum(axis=1)
        if np.count_nonzero(b) == 2:
            least = lp.basis_pursuit(X, X @ b, **bounds).l1_norm
            twin = lp.basis_pursuit(X @ back, X @ b, positive=True)
            assert least == pytest.approx(twin.l1_norm)
            assert lp.is_identifiable(X, b, **bounds) == (least > 2 - 1e-9)
    assert doubts


X, Y = np.eye(2), [3, 1]
WITH_A_PATH = [
    partial(lp.uniqueness, X, Y),
    partial(lp.solution_set, X, Y, 1),
    partial(lp.basis_pursuit, X, Y),
    partial(lp.project_null_polytope, X, Y, 1),
]


@pytest.mark.parametrize(
    "call",
    [*WITH_A_PATH, partial(lp.always_unique, X), partial(lp.is_identifiable, X, Y)],
)
def test_other_bounds_are_refused(call):
    with pytest.raises(ValueError, match=f"{call.func.__name__} cannot take bounds"):
        call(upper=2)


@pytest.mark.parametrize("call", WITH_A_PATH)
def test_such_paths_are_refused(call):
    with pytest.raises(ValueError, match="cannot take bounds"):
        call(path=lp.lasso_path(X, Y, upper=2))
    with pytest.raises(ValueError, match='path has method="lar"'):
        call(path=lp.lasso_path(X, Y, method="lar"))


@pytest.mark.parametrize(
    "bounds", [{"upper": [0.5, 9]}, {"upper": [9, 0.5]}, {"upper": [0, 9]}]
)
def test_the_rational_path_takes_the_same_of_several_solutions(bounds):
    X, y = [[1, 1], [1, 1]], [2, 2]
    exact = lp.rational_path(X, y, **bounds).coef(1)
    assert_allclose(np.array(exact, float), lp.lasso_path(X, y, **bounds).coef(1))


def test_a_tie_that_is_held_marks_its_segment():
    path = lp.lasso_path([[1, 1], [1, 1]], [2, 2], upper=[0.5, 2.5])
    assert path.may_not_be_unique.all()
