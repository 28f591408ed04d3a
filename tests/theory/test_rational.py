import pickle
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from lassopath.theory.rational import walk
from tests.families import mairal_yu
from tests.theory.brute_force import small_problem


@pytest.mark.parametrize(
    "y",
    [[0.6], ["0.6"], ["3/5"], [F(3, 5)], [Decimal("0.6")], ["6e-1"], np.float32([0.6])],
)
def test_numbers_are_read_as_typed(y):
    assert lp.rational_path([[1]], y).lambdas == (F(3, 5), 0)


def test_a_frame_keeps_its_names_and_its_digits():
    pd = pytest.importorskip("pandas")
    X = pd.DataFrame({"a": np.float32([0.6, 0]), "b": [0, 2**53 + 1]})
    path = lp.rational_path(X, pd.Series([1, 1]), penalty_weights={"b": 2**53})
    assert path.feature_names == ("a", "b")
    assert path.coef(0) == (F(5, 3), F(1, 2**53 + 1))


def test_formulas():
    X, y = [[1, 1, 2], [1, -1, 0]], [0.6, 1.2]
    path = lp.rational_path(X, y, feature_names=["a", "b_$", "c"])
    assert "0 ≤ λ ≤ 3/5:\n    a = 9/10 − λ/2\n    b_$ = −3/10 + λ/2" in repr(path)
    assert r"b_\text{b\_\$} = -\frac{3}{10} + \frac{\lambda}{2}" in path.to_latex()
    assert repr(pickle.loads(pickle.dumps(path))) == repr(path)


def test_the_exact_check_has_no_tolerance():
    path = lp.rational_path([[1, 0, "1/2"], [0, 1, "1/2"]], [2, 2])
    assert path.is_optimal(1) and path.is_optimal(1, ["1/2", "1/2", 1])
    assert not path.is_optimal(1, [1, 1, F(1, 10**40)])


def test_options_match_the_floating_point_path():
    for seed in range(60):
        X, y = small_problem(seed)
        rng = np.random.default_rng(seed)
        options = {
            "fit_intercept": seed % 2 == 0,
            "positive": seed % 3 == 0,
            "l2": 0.1 * (seed % 5 == 0),
            "penalty_weights": rng.choice([0, 1, 1, 1.5], X.shape[1]),
            "sample_weight": rng.choice([0.3, 1, 2], len(y)),
        }
        exact, path = lp.rational_path(X, y, **options), lp.lasso_path(X, y, **options)
        for lam in 0, 0.37, 1.9, 100:
            assert exact.is_optimal(lam)
            assert_allclose(
                np.array(exact.coef(lam), float), path.coef(lam), atol=1e-10
            )
            assert float(exact.intercept(lam)) == pytest.approx(path.intercept(lam))


def test_every_knot_of_the_worst_case_is_proved():
    X, y = mairal_yu(5)
    assert len(lp.rational_path(np.vectorize(F)(X), y).lambdas) == (3**5 + 1) // 2


def test_numbers_that_floats_cannot_tell_apart():
    close = 1 + F(1, 10**30)
    assert lp.rational_path([[1, 0], [0, 1]], [1, close]).lambdas == (close, 1, 0)


@pytest.mark.parametrize("method", ["lasso", "lar"])
def test_a_wrong_step_fails_the_proof(method, monkeypatch):
    monkeypatch.setattr(walk, "_steps_to_events", lambda *_: [])
    with pytest.raises(lp.CertificationError, match="could not prove"):
        lp.rational_path([[1, 0], [0, 1]], [3, 1], method=method)


def test_a_change_of_sign_just_before_the_end_fails_the_proof(monkeypatch):
    monkeypatch.setattr(walk, "steps_to_walls", lambda *_: [])
    with pytest.raises(lp.CertificationError, match="above λ = 0"):
        lp.rational_path([[2, 1], [1, 1]], [1, "21/20"])


def test_a_float_that_is_a_simple_fraction_is_that_fraction():
    path = lp.rational_path([[1, 0, 2 / 3], [0, 1, 2 / 3]], [2, 2])
    assert path.lambdas == (F(8, 3), 0) and "digit" not in repr(path)
    assert lp.rational_path([[1]], [0.6667]).lambdas[0] == F(6667, 10000)
    assert "digit for digit" in repr(lp.rational_path([[2**0.5]], [1]))


def test_a_path_that_is_too_long_is_refused():
    with pytest.raises(ValueError, match="at most 2,000 knots"):
        lp.rational_path(*mairal_yu(8))


@pytest.mark.parametrize(
    "X, message",
    [
        ([[1, "two"]], "'two' at row 0, column 1"),
        ([[1, "1/0"]], "row 0, column 1"),
        ([[np.nan]], "row 0, column 0"),
        ([["1e999999999"]], "beyond the range"),
        ([[1j]], "must be rational"),
        ([[1, 2], [3]], "different lengths"),
        ([1], "2-dimensional"),
        (np.ones((1, 41)), "at most 40 columns"),
    ],
)
def test_bad_input(X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        lp.rational_path(X, [1])
