"""Columns that are nearly dependent, or of very different sizes."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

import lassopath as lp
from lassopath._kernel.tolerances import DISTANCE
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.solutions.polytope import Polytope
from tests.families import FAMILIES


def rescaled(family, seed):
    rng = np.random.default_rng(seed)
    X, y = FAMILIES[family](rng)
    return X, y, 10 ** rng.uniform(-12, 12, X.shape[1])


def solve_exactly(A, b):
    """Return a solution of a system in fractions, or None if it has none."""
    rows, x, pivots = np.column_stack([A, b]), np.zeros(A.shape[1], object), {}
    for i, row in enumerate(rows):
        if len(nonzero := np.flatnonzero(row[:-1])):
            pivots[i] = j = nonzero[0]
            row /= row[j]
            others = np.arange(len(rows)) != i
            rows[others] -= np.outer(rows[others, j], row)
        elif row[-1]:
            return None
    x[list(pivots.values())] = rows[list(pivots), -1]
    return x


def least_norm(X, fit):
    """Minimise ‖b‖ over b ≥ 0 with Xb = fit, by trying every support."""
    norms, p = [], X.shape[1]
    for support in (s for k in range(1, p + 1) for s in combinations(range(p), k)):
        A = X[:, support]
        z = solve_exactly(A @ A.T, fit)
        if z is not None and (A.T @ z >= 0).all():
            norms.append(z @ fit)
    return float(min(norms)) ** 0.5


@pytest.mark.parametrize("seed", [0, 1, 2, 90, 159, 168])
@pytest.mark.parametrize("bad_guess", [False, True])
def test_least_norm_across_24_orders_of_magnitude(seed, bad_guess, monkeypatch):
    if bad_guess:
        monkeypatch.setattr(Polytope, "_guess_walls", lambda it, _: it.signed.copy())
    rng = np.random.default_rng(seed)
    X, units = rng.integers(-2, 3, (3, 7)), 2.0 ** rng.integers(-40, 41, 7)
    y = X @ rng.integers(0, 3, 7)
    found = lp.solution_set(X * units, y, 0, positive=True)
    exact = np.frompyfunc(Fraction, 1, 1)
    expected = least_norm(exact(X * units), exact(1.0 * y))
    assert found.fit_spread < 1e-9 and (found.min_norm >= 0).all()
    assert linalg.norm(found.min_norm) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("seed", [60, 96, 136, 180, 240])
def test_unbounded_ranges_do_not_depend_on_units(seed):
    X, y, units = rescaled("low_rank", seed)
    found = lp.solution_set(X * units, y, 0, positive=True)
    plain = lp.solution_set(X, y, 0, positive=True)
    assert_allclose(found.upper * units, plain.upper, atol=1e-8)
    assert_allclose(found.lower * units, plain.lower, atol=1e-8)


def test_a_doubtful_pair_does_not_hide_a_clear_witness():
    X, _ = FAMILIES["near_duplicates"](np.random.default_rng(176))
    X = X - X.mean(axis=0)
    X = linalg.block_diag(X / linalg.norm(X, axis=0), [[1, 0, 0.5], [0, 1, 0.5]])
    assert lp.always_unique(X).witness.names == ("x12", "x13", "x14")


@pytest.mark.parametrize("closeness", [1, 1e-3, 1e-5])
def test_the_dual_of_a_tall_design(closeness):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 1)) + closeness * rng.standard_normal((200, 6))
    coef = np.array([3, -1, 2, 1, -2, 1.0])
    found = lp.basis_pursuit(X, X @ coef)
    assert_allclose(found.coef, coef, rtol=1e-8)
    assert_allclose(X.T @ found.dual, np.sign(coef), rtol=1e-9)


@pytest.mark.parametrize("closeness", [1, 1e-3, 1e-5])
def test_the_gap_of_tall_least_squares_is_the_excess(closeness):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 1)) + closeness * rng.standard_normal((200, 6))
    y = rng.standard_normal(200)
    excess = np.sum((X @ np.linalg.lstsq(X, y)[0]) ** 2) / 2
    gap = lp.check_optimality(X, y, np.zeros(6), 0).duality_gap
    assert gap == pytest.approx(excess, rel=1e-8)


@pytest.mark.parametrize("share", [0.5, 2])
def test_the_rule_for_rank_is_the_kernels(share):
    X = [[1, 1], [0, share * DISTANCE]]
    assert lp.solution_set(X, [1, 0], 0).dimension == (share < 1)


def test_rounding_over_many_rows_does_not_hide_a_dependence(monkeypatch):
    # A million rows leave this much in R.
    factor = ScaledProblem.factor
    blur = 5 * DISTANCE * np.eye(3)
    monkeypatch.setattr(ScaledProblem, "factor", lambda *args: factor(*args) + blur)
    X = np.repeat(np.eye(3), 4, axis=0)
    assert lp.solution_set(X, np.arange(12), 0, fit_intercept=True).dimension == 1
