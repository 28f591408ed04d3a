"""Which equal rows are replicates, and what the results say of them."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import lassopath as lp
from lassopath.inputs.groups import number_groups
from tests.tuning.problems import regression

FORMS = np.asarray, np.asfortranarray, sparse.coo_array
CELLS = np.array(list(product([0.0, 1.0], repeat=4)))
DOSES = np.repeat(np.arange(4.0), 10)[:, None]


def units(X):
    return number_groups(X, None, np.arange(X.shape[0]))


def coins(n, p):
    return np.random.default_rng(0).integers(2, size=(n, p))


def survey(n, ages=40):
    """Six answers of yes or no, and four powers of an age in years."""
    age = np.random.default_rng(1).integers(20, 20 + ages, (n, 1)) / 10
    return np.c_[coins(n, 6), age ** np.arange(1, 5)]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("samples", "p", "copies"),
    [(200, 3, 2), (20, 2, 10), (30, 6, 40), (5000, 2, 2), (9, 300, 3)],
)
def test_copied_measurements_are_found_at_any_shape(form, samples, p, copies):
    X = np.tile(regression(samples, p)[0], (copies, 1))
    assert_array_equal(units(form(X)), np.tile(np.arange(samples), copies))


@pytest.mark.parametrize("form", FORMS)
def test_a_few_copies_are_found_among_discrete_rows(form):
    X = coins(100, 18)
    assert_array_equal(units(form(np.r_[X, X[:10]])), np.r_[:100, :10])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "X",
    [
        CELLS.repeat(2, axis=0),
        CELLS.repeat(100, axis=0),
        DOSES,
        np.c_[DOSES, DOSES**2],
        np.eye(41)[np.r_[np.arange(40).repeat(6), [40] * 660], :-1],
        np.r_[
            coins(100, 13), coins(100, 13)[:10]
        ],  # chance could give a tenth of these
        coins(300, 12),
        survey(200, ages=10)[:, 3:],
        survey(500),
        survey(5000),
        np.arange(3000.0).repeat(2)[:, None],
    ],
)
def test_rows_equal_by_chance_or_design_stay_apart(form, X):
    assert len(np.unique(X, axis=0)) < len(X)
    assert_array_equal(units(form(X)), np.arange(len(X)))


def test_powers_of_a_variable_with_many_values_count_once():
    for n in range(1000, 2000, 100):
        assert_array_equal(units(survey(n, ages=150)), np.arange(n))


def test_a_few_copies_that_differ_in_one_column_hide_no_others():
    X = np.tile(regression(20, 50)[0], (2, 1))
    X[-3:, 0] += 1
    assert_array_equal(units(X), np.r_[:20, :17, 20:23])


def test_the_people_of_a_survey_stay_apart(data_dir):
    X = np.load(data_dir / "cps2012.npz")["X"][:, :16]
    assert units(X).max() == len(X) - 1


def test_rows_are_compared_by_value_in_every_column():
    X = np.tile(np.c_[regression(50, 3)[0] * 1e30, np.zeros((50, 2))], (2, 1))
    X[50:, 3], X[99, 4] = -0.0, 1e-30
    assert_array_equal(units(X), np.r_[:50, :49, 50])


def test_a_tall_dask_array_is_not_loaded():
    import dask.array as da

    def refuse(block):
        raise AssertionError("X was computed")

    X = da.zeros((100, 3)).map_blocks(refuse, meta=np.empty((0, 0)))
    assert_array_equal(units(X), np.arange(100))
    wide = da.from_array(np.tile(regression(5, 30)[0], (2, 1)))
    assert_array_equal(units(wide), np.r_[:5, :5])


def test_cross_validation_says_what_it_kept_together():
    X, y = regression(200, 3)
    copied = np.tile(X, (2, 1)), np.tile(y, 2)
    found = lp.cross_validate(*copied)
    assert "10 folds that keep 200 sets of replicates whole" in str(found)
    assert found.path.replicates[0] == 200
    grouped = lp.cross_validate(X, y, 5, groups=np.arange(200) % 7)
    assert "5 folds that keep 7 groups whole" in str(grouped)
    assert "keep" not in str(lp.cross_validate(X, y))
    assert "keep" not in str(lp.cross_validate(*copied, ordered=True))
