"""The short way for small arrays, and centred columns in single precision."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from tests import judge
from tests.engine.checks import fault


@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("copies", [1, 2])
def test_the_short_way_gives_the_same_path(fit_intercept, normalize, copies):
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(20, 6)), (copies, 1)), rng.normal(size=20 * copies)
    options = {"fit_intercept": fit_intercept, "normalize": normalize}
    short, general = (lp.lasso_path(X, each, **options) for each in (y, list(y)))
    assert pickle.dumps(short) == pickle.dumps(general)
    assert short.replicates[0] == 20 * (copies - 1)
    assert not any(a.flags.writeable for a in (*short.knots, short.column_norms))


def standardised(n, p, dtype):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    y = 5 + X[:, :5].sum(axis=1) + rng.normal(size=n)
    return ((X - X.mean(axis=0)) / X.std(axis=0)).astype("f4").astype(dtype), y


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_the_mean_of_y_is_not_fitted_from_rounding_errors(dtype):
    X, y = standardised(60, 200, dtype)
    path, X = lp.lasso_path(X, y), X.astype(float)
    assert len(path.lambdas) < 200 and path.stop_reason == "complete"
    assert_allclose(path.predict(X, 0), y - y.mean(), atol=1e-5)
    assert_allclose(path.rss, np.square(y[:, None] - X @ path.coefs).sum(axis=0))
    error = judge.backward_error(X, y, path.lambdas, path.coefs)
    assert error == pytest.approx(path.backward_error, rel=0.01) and error < 1e-7
    assert path.intercept(0) == 0 and not path.options.fit_intercept


def test_a_path_that_stops_sooner_is_exact():
    X, y = standardised(60, 200, "f4")
    path = lp.lasso_path(X, y, lambda_min=5.0)
    assert fault(path, X, y, 5.0) is None and path.backward_error < 1e-12
