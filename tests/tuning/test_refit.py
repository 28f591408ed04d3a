import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, sparse

import lassopath as lp
from tests.tuning.problems import regression


@pytest.mark.parametrize("form", [np.asarray, sparse.coo_matrix])
@pytest.mark.parametrize("options", [{}, {"normalize": True}, {"l2": 3.0}])
def test_least_squares_on_the_support(form, options):
    X, y = regression(40, 60)
    weight = np.linspace(0, 2, 40)
    options = {"fit_intercept": True, "sample_weight": weight, **options}
    path = lp.lasso_path(X, y, **options)
    lam = 0.1 * path.lambdas[0]
    design, root = np.column_stack([X[:, path.support(lam)], np.ones(40)]), weight**0.5
    expected = np.linalg.lstsq(design * root[:, None], y * root)[0]
    for given in options, {"path": path}:
        fit = lp.refit(form(X), y, lam, **given)
        assert_array_equal(np.flatnonzero(fit.coef), path.support(lam))
        assert_allclose([*fit.coef[fit.support], fit.intercept], expected, rtol=1e-9)
        assert_allclose(fit.predict(form(X)), design @ expected, rtol=1e-9)


@pytest.mark.parametrize("relax", [0.01, 0.5, 1])
def test_relaxed_fit_is_optimal_on_the_support(relax):
    X, y = regression(30, 60)
    fit = lp.refit(X, y, 2.0, relax)
    coef, correlations = fit.coef[fit.support], X[:, fit.support].T @ (y - X @ fit.coef)
    assert_array_equal(fit.support, lp.lasso_path(X, y).support(2.0))
    assert_allclose(correlations[coef != 0], 2 * relax * np.sign(coef[coef != 0]))
    assert abs(correlations).max() <= 2 * relax * (1 + 1e-9)


def test_positive_stays_positive():
    X, y = regression(30, 60)
    fit = lp.refit(X, y, 1.0, positive=True)
    assert_allclose(fit.coef[fit.support], optimize.nnls(X[:, fit.support], y)[0])


@pytest.mark.parametrize("shape", [(50, 10), (40, 400), (400, 300), (401, 300)])
def test_support_at_a_knot_and_just_below(shape):
    # With an odd count of rows, one thread and two round the Gram matrix differently.
    X, y = regression(*shape)
    path = lp.lasso_path(X, y, fit_intercept=True)
    for lam in *path.lambdas[:20], *np.nextafter(path.lambdas[:20], 0):
        fit = lp.refit(X, y, lam, fit_intercept=True)
        assert_array_equal(fit.support, path.support(lam))


def test_empty_support_predicts_the_mean():
    X, y = regression(20, 3)
    fit = lp.refit(X, y, 1e9, fit_intercept=True)
    assert not fit.coef.any()
    assert_allclose(fit.predict(X), y.mean())


def test_frames_are_matched_by_name_after_pickling():
    X, y = regression(30, 4)
    frame = pd.DataFrame(X, columns=list("abcd")).assign(kind=list("xyz") * 10)
    fit = pickle.loads(pickle.dumps(lp.refit(frame, y, 1.0, fit_intercept=True)))
    again = lp.refit(frame, y, 1.0, path=lp.lasso_path(frame, y, fit_intercept=True))
    assert_allclose(fit.predict(frame.iloc[:, ::-1]), again.predict(frame))
    assert not fit.coef.flags.writeable


def test_bad_arguments():
    X, y = regression(20, 3)
    path = lp.lasso_path(X, y)
    for arguments, message in [
        ({"lam": -1}, "lam is negative"),
        ({"lam": 1, "relax": 1.5}, "relax must be at most 1"),
        ({"lam": 1, "relax": True}, "relax must be a number"),
        ({"lam": 1, "path": X}, "path must be"),
        ({"lam": 1, "path": path, "normalize": True}, "different normalize"),
        ({"lam": 1, "path": lp.lasso_path(X[1:], y[1:])}, "20 rows, but path had 19"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            lp.refit(X, y, **arguments)


def test_a_path_must_agree_with_the_response_and_the_options():
    X, y = regression(30, 4)
    path = lp.lasso_path(X, y, fit_intercept=True)
    again = lp.refit(X, y, 1.0, path=path, fit_intercept=True)
    assert_allclose(again.coef, lp.refit(X, y, 1.0, fit_intercept=True).coef)
    with pytest.raises(ValueError, match="different fit_intercept"):
        lp.refit(X, y, 1.0, path=path, fit_intercept=False)
    with pytest.raises(ValueError, match="not computed from this X and y"):
        lp.refit(X, y + X[:, 0], 1.0, path=path)
    with pytest.raises(ValueError, match="not computed from this X and y"):
        lp.refit(X[::-1], y, 1.0, path=path)


@pytest.mark.parametrize("column", range(6))
def test_a_path_must_agree_with_every_column_in_the_model_or_not(column):
    X, y = regression(30, 6)
    path, other = lp.lasso_path(X, y), X.copy()
    other[:, column] = y * np.linalg.norm(X[:, column]) / np.linalg.norm(y)
    with pytest.raises(ValueError, match="not computed from this X and y"):
        lp.refit(other, y, path.lambdas[2], path=path)


def test_the_result_is_a_model_that_keeps_the_lassos_choice():
    X, y = regression(30, 60)
    fit = lp.refit(X, y, 1.0, positive=True)
    assert isinstance(fit, lp.Model) and (fit.lam, fit.relax) == (1, 0)
    assert_array_equal(fit.support, lp.lasso_path(X, y, positive=True).support(1.0))


def test_an_unknown_option_is_named_with_those_there_are():
    X, y = regression(30, 4)
    for function, own in (lp.refit, "relax"), (lp.cross_validate, "rng"):
        with pytest.raises(TypeError, match=f"'random_state'.*{own}.*fit_intercept"):
            function(X, y, 3, random_state=0)


def test_weights_by_name_may_be_passed_again_with_their_path():
    X, y = regression(30, 4)
    frame, weights = pd.DataFrame(X, columns=list("abcd")), {"d": 0}
    path = lp.lasso_path(frame, y, penalty_weights=weights)
    fit = lp.refit(frame, y, 1e6, path=path, penalty_weights=weights)
    assert fit.support.tolist() == [3]
