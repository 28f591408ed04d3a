import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

import lassopath as lp
from tests.families import FAMILIES
from tests.theory.brute_force import small_problem


def test_the_verdict_agrees_with_linear_programs():
    verdicts = set()
    for seed in range(80):
        X, _ = small_problem(seed)
        rng, positive = np.random.default_rng(seed), seed % 3 == 0
        y = X @ rng.integers(0 if positive else -1, 2, X.shape[1])
        found = lp.basis_pursuit(X, y, positive=positive)
        signed = X if positive else np.hstack([X, -X])
        face = np.vstack([signed, np.ones(signed.shape[1])]), [*y, found.l1_norm]
        cost = rng.standard_normal(signed.shape[1])
        ends = [linprog(s * cost, None, None, *face).x for s in (1, -1)]
        assert found.unique == np.allclose(*ends, atol=1e-7)
        verdicts.add(found.unique)
    assert verdicts == {True, False}


def test_a_sparse_signal_is_recovered_exactly():
    rng = np.random.default_rng(0)
    X, coef = rng.standard_normal((60, 300)), np.zeros(300)
    coef[:6] = rng.standard_normal(6)
    found = lp.basis_pursuit(X, X @ coef)
    assert found.unique and not found.coef[6:].any()
    assert_allclose(found.coef, coef)
    assert lp.is_identifiable(X, coef)
    assert not lp.is_identifiable(X, np.ones(300))


def test_options_shape_the_norm_and_the_certificate():
    X, y = FAMILIES["gaussian_wide"](np.random.default_rng(0))
    w, weight = 1.0 + np.arange(X.shape[1]) % 3, 1.0 + np.arange(len(y)) % 2
    found = lp.basis_pursuit(
        X,
        y,
        fit_intercept=True,
        normalize=True,
        penalty_weights=w,
        sample_weight=weight,
    )
    assert_allclose(X @ found.coef + found.intercept, y)
    assert y @ found.dual == pytest.approx(found.l1_norm)
    assert (abs(X.T @ found.dual) / found.path.scales / w).max() == pytest.approx(1)


@pytest.mark.parametrize("unit", [1e-50, 1, 1e50])
@pytest.mark.parametrize("distance", [1, 1e-7])
def test_a_response_outside_the_range_is_refused(unit, distance):
    with pytest.raises(ValueError, match=r"outside the range.*coef\(0\)") as error:
        lp.basis_pursuit([[1, 2], [0, 0]], [unit, distance * unit])
    assert f"distance of {distance * unit:g}" in str(error.value)


def test_nearly_equal_columns_do_not_hide_an_exact_fit():
    for seed in range(20):
        X, y = FAMILIES["near_duplicates"](np.random.default_rng(seed))
        path = lp.lasso_path(X, y)
        for coef in path.coefs.T:
            assert lp.is_identifiable(X, coef)
            assert lp.basis_pursuit(X, X @ np.sign(coef)).misfit < 1e-5


def test_identifiability_is_about_signs():
    assert lp.is_identifiable([[1, 1]], [0.3, 0.7])
    assert not lp.is_identifiable([[1, 1]], [1, -1e-30])
    assert not lp.is_identifiable([[1, 1]], [1, -1])
    assert not lp.is_identifiable([[1, 0]], [1, 1])
    assert not lp.is_identifiable([[1, 1 + 1e-7]], [1, 0])
    assert lp.is_identifiable([[1, 0]], [0, 0])
    assert lp.is_identifiable([[2, 1]], [0, 1], penalty_weights=[3, 1])


@pytest.mark.parametrize("name, norm", [("gasoline", 142.96103), ("eyedata", 21.55196)])
def test_published_norms(data_dir, name, norm):
    data = np.load(data_dir / f"{name}.npz")
    found = lp.basis_pursuit(data["X"], data["y"], fit_intercept=True, normalize=True)
    assert found.l1_norm == pytest.approx(norm, abs=5e-6)


def test_identifiable_under_constraints():
    with pytest.raises(ValueError, match="negative at position 1"):
        lp.is_identifiable(np.eye(2), [1, -1], positive=True)
    assert not lp.is_identifiable(np.eye(2), [1, 1], penalty_weights=[1, np.inf])
