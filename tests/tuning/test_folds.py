"""How the rows are dealt into folds, and how much each fold counts."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import model_selection

import lassopath as lp
from tests.tuning.problems import regression

BOTH = {"fit_intercept": True, "normalize": True}


def test_leave_one_out_scores_with_the_weights():
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(200, 30)), np.repeat([100.0, 1.0], 100)
    y = 0.2 * X[:, :10].sum(1) + 5 * rng.normal(size=200) / np.sqrt(weights)
    cv = lp.cross_validate(X, y, "loo", sample_weight=weights, **BOTH)
    assert cv.error(cv.lambda_best) == pytest.approx(0.571, rel=0.03)  # cv.glmnet's


def test_repeating_the_folds_does_not_shrink_the_standard_error():
    X, y = regression(100, 8)
    folds = list(model_selection.KFold(5).split(X))
    once, often = lp.cross_validate(X, y, folds), lp.cross_validate(X, y, 20 * folds)
    assert often.lambda_1se == pytest.approx(once.lambda_1se)
    for splitter in (
        model_selection.RepeatedKFold(n_splits=5, n_repeats=20, random_state=0),
        model_selection.ShuffleSplit(100, test_size=0.2, random_state=0),
    ):
        cv = lp.cross_validate(X, y, splitter)
        # The mean of 100 squared normal errors is known to within 14%.
        assert 0.1 < cv.standard_error(1.0) / cv.error(1.0) < 0.2
    assert np.isfinite(lp.cross_validate(X, y, 2 * folds[:1]).standard_error(1.0))


def test_the_standard_error_curve_takes_little_memory():
    cv = lp.cross_validate(*regression(200, 10), "loo")
    tracemalloc.start()
    cv.standard_error(cv.lambdas)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * cv.lambdas.nbytes


@pytest.mark.parametrize(("n", "folds"), [(60, 5), (47, 10), (4, 3)])
def test_ordered_folds_train_on_the_past(n, folds):
    X, y = regression(n, 5)
    ours = lp.cross_validate(X, y, folds, ordered=True)
    theirs = lp.cross_validate(X, y, model_selection.TimeSeriesSplit(folds))
    assert_allclose(ours.fold_errors([0.1, 9]), theirs.fold_errors([0.1, 9]))


def test_ordered_groups_are_periods_in_order_of_appearance():
    X, y = regression(40, 3)
    period = np.arange(40) % 4
    labels = np.array(["Jan", "Feb", "Mar", "Apr"])[period]
    ours = lp.cross_validate(X, y, "loo", groups=labels, ordered=True)
    listed = lp.cross_validate(X, y, [(period < k, period == k) for k in (1, 2, 3)])
    assert_allclose(ours.fold_errors(1), listed.fold_errors(1))


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sparse.coo_array])
@pytest.mark.parametrize("markers", [False, True])
def test_replicates_share_a_fold(form, markers):
    X, y = regression(40, 60)
    X, y = np.tile(X > 0 if markers else X, (2, 1)), np.r_[y, y + 0.01]
    grouped = lp.cross_validate(X, y, groups=np.arange(80) % 40)
    assert_allclose(lp.cross_validate(form(X), y).error(1), grouped.error(1))


@pytest.mark.parametrize(("samples", "copies"), [(8, 4), (5, 2), (3, 5), (9, 12)])
def test_fewer_samples_than_folds_are_a_fold_each(samples, copies):
    rng = np.random.default_rng(0)
    sample = np.arange(samples * copies) % samples
    X, y = rng.normal(size=(samples, 30))[sample], rng.normal(size=samples)[sample]
    cv = lp.cross_validate(X, y, **BOTH)
    grouped = lp.cross_validate(X, y, "loo", groups=sample, **BOTH)
    assert cv.n_folds == samples
    assert cv.error(0.0) == grouped.error(0.0) > 0.1 * y.var()


@pytest.mark.parametrize(
    "X",
    [
        np.eye(30)[np.arange(90) % 30],  # the levels of a factor
        np.tile(
            np.arange(32)[:, None] >> np.arange(5) & 1, (6, 1)
        ),  # a factorial design
    ],
)
def test_equal_rows_that_new_ones_would_repeat_are_dealt_freely(X):
    y = X @ np.arange(X.shape[1])
    free = lp.cross_validate(X, y, groups=np.arange(len(y)))
    assert lp.cross_validate(X, y).error(0.1) == free.error(0.1)
