import numpy as np
import pytest

import lassopath as lp
from lassopath.theory.uniqueness import candidates
from tests.families import FAMILIES
from tests.theory import brute_force


def assert_confirmed(X, witness, **options):
    for coef in witness.first, witness.second:
        assert lp.check_optimality(
            X, witness.y, coef, witness.lam, tol=1e-12, **options
        )
    assert not np.allclose(witness.first, witness.second)


@pytest.mark.parametrize("search", ["all", "enumeration", "integer program"])
@pytest.mark.parametrize("count", [30, pytest.param(120, marks=pytest.mark.slow)])
def test_each_search_agrees_with_exact_enumeration(search, count, monkeypatch):
    if search != "all":
        monkeypatch.setattr(candidates, "_TRIES", 0)
    if search == "integer program":
        monkeypatch.setattr(candidates, "MOST_WORK", 0)
    verdicts = set()
    for seed in range(count):
        X, _ = brute_force.small_problem(seed)
        weights = 1 + np.arange(X.shape[1]) % 3 if seed % 4 == 2 else None
        positive = seed % 3 == 1 and search != "integer program"
        options = {"penalty_weights": weights, "positive": positive}
        found = lp.always_unique(X, **options)
        assert found.unique == brute_force.always_unique(X, weights, positive)
        if not found.unique:
            assert_confirmed(X, found.witness, **options)
        verdicts.add(found.unique)
    assert verdicts == {True, False}


def test_a_repeated_column_matters_only_if_it_can_enter():
    assert lp.always_unique([[1, 1, 2]]).unique
    assert not lp.always_unique([[2, -2, 1]]).unique
    assert lp.always_unique([[2, -2, 1]], positive=True).unique
    assert lp.always_unique([[2, -2, 1]], penalty_weights=[1, np.inf, 1]).unique
    assert lp.always_unique([[0, 0, 1]]).unique
    assert not lp.always_unique([[0, 0, 1]], penalty_weights=[0, 1, 1]).unique


@pytest.mark.parametrize("levels", [2, 3, 6, 7, 30, 31])
def test_every_level_of_a_factor_is_unique_for_an_odd_count(levels):
    options = {"fit_intercept": True, "sample_weight": np.arange(2 * levels) % 5 / 2}
    X = np.repeat(np.eye(levels), 2, axis=0)
    found = lp.always_unique(X, **options)
    assert found.unique == (levels % 2 == 1)
    if not found.unique:
        assert_confirmed(X, found.witness, **options)


def test_a_near_miss_of_the_integer_program_is_not_a_witness(monkeypatch):
    monkeypatch.setattr(candidates, "MOST_WORK", 0)
    assert lp.always_unique([[1, 0, 0.5 + 1e-8], [0, 1, 0.5]]).unique


@pytest.mark.parametrize("seed", [79, 176])
def test_a_tie_that_nearly_equal_columns_miss_by_1e_7_is_no_tie(seed):
    X, _ = FAMILIES["near_duplicates"](np.random.default_rng(seed))
    assert lp.always_unique(X, fit_intercept=True, normalize=True).unique


def test_cheap_cases_have_no_combinatorial_limit():
    X = np.random.default_rng(0).standard_normal((300, 200))
    assert lp.always_unique(X, time_limit=0).unique
    wide = np.hstack([X.T, -X.T[:, [7]]])
    found = lp.always_unique(wide, time_limit=0)
    assert found.witness.names == ("x7", "x300")
    assert_confirmed(wide, found.witness)


def test_it_refuses_rather_than_guess():
    X = np.random.default_rng(0).standard_normal((30, 70))
    with pytest.raises(ValueError, match="70 columns of rank 30"):
        lp.always_unique(X)
    with pytest.raises(TimeoutError, match="time_limit"):
        lp.always_unique(X[:, :60], time_limit=0.1)
