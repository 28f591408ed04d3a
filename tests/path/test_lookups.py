import dataclasses
import gc
import pickle
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lassopath as lp


def test_lookups_interpolate_between_knots(path):
    X = lp.load_diabetes()[0]
    lam = np.array([np.inf, 2000, 500, 3.3, 0, 70])
    coefs = np.array([np.interp(-lam, -path.lambdas, row) for row in path.coefs])
    assert_allclose(path.coef(lam), coefs)
    assert_allclose(path.coef(500), coefs[:, 2])
    assert_allclose(path.predict(X, lam), X @ coefs + path.intercept(lam))
    assert_allclose(path.l1_norm(lam), path.column_norms @ abs(coefs))
    assert [s.tolist() for s in path.support(lam[:3])] == [[], [], [2, 8]]
    assert_array_equal(path.coef(path.lambdas), path.coefs)
    assert path.coef([]).shape == (10, 0)


@pytest.mark.parametrize(
    ("lam", "message"),
    [
        (0.5, "below the computed range"),
        (-1, "negative"),
        ([2, np.nan], "NaN at position 1"),
    ],
)
def test_a_lambda_out_of_range_is_refused(lam, message):
    path = lp.lasso_path(np.eye(2), [3, 2], lambda_min=1)
    for lookup in path.coef, path.intercept, path.l1_norm, path.support:
        with pytest.raises(ValueError, match=message):
            lookup(lam)


def test_inverse_lookups(path):
    for fraction in 0, 0.01, 0.44, 1:
        norm = fraction * path.l1_norms[-1]
        assert path.l1_norm(path.lambda_at(fraction=fraction)) == pytest.approx(norm)
        assert path.lambda_at(l1_norm=norm) == path.lambda_at(fraction=fraction)
    for count in range(11):
        lam = path.lambda_at(n_active=count)
        assert len(path.support(lam)) == count
        assert lam == pytest.approx(path.lambdas[max(count - 1, 0)])
    for beyond in {"n_active": 11}, {"l1_norm": 1e9}, {"fraction": 1.1}:
        with pytest.raises(ValueError, match=next(iter(beyond))):
            path.lambda_at(**beyond)
    with pytest.raises(TypeError, match="exactly one"):
        path.lambda_at(fraction=1, n_active=2)


def test_events_replay_the_signs():
    rng = np.random.default_rng(0)
    path = lp.lasso_path(rng.standard_normal((20, 400)), rng.standard_normal(20))
    signs = np.zeros(400)
    for k, lam in enumerate(path.lambdas[:-1]):
        for event in (e for e in path.events if e.lam == lam):
            assert signs[event.feature] == event.sign * (event.kind == "leave")
            signs[event.feature] = event.sign * (event.kind == "enter")
        assert_array_equal(signs, np.sign(path.coefs[:, k] + path.coefs[:, k + 1]))


def test_a_path_is_read_only_and_pickles(path):
    for each in path, pickle.loads(pickle.dumps(path)):
        assert_array_equal(each.coefs, path.coefs)
        with pytest.raises(dataclasses.FrozenInstanceError):
            each.stop_reason = ""
        arrays = each.lambdas, each.alphas, each.coefs, each.rss, each.intercepts
        for array in *arrays, each.sparse_coefs.data, each.column_norms:
            assert not array.flags.writeable


def test_a_path_keeps_no_reference_to_its_data():
    X, y = np.eye(3), np.arange(3.0)
    references = weakref.ref(X), weakref.ref(y)
    path = lp.lasso_path(X, y)
    del X, y
    gc.collect()
    assert [reference() for reference in references] == [None, None]
    assert path.lambdas.tolist() == [2, 1, 0]


def test_predict_matches_columns_by_name_and_checks_them(path):
    X, _, names = lp.load_diabetes()
    frame = pytest.importorskip("pandas").DataFrame(X, columns=names)
    assert_allclose(path.predict(frame.iloc[:, ::-1], 9), path.predict(X, 9))
    with pytest.raises(ValueError, match="bmi"):
        path.predict(frame.drop(columns="bmi"), 9)
    with pytest.raises(ValueError, match="9 columns"):
        path.predict(X[:, 1:], 9)
    with pytest.raises(ValueError, match="NaN at row 0, column 0"):
        path.predict(X * np.nan, 9)
