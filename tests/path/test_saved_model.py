"""`Model.save`, `Model.score`, and the files of format version 3."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_equal
from sklearn.metrics import r2_score

import lassopath as lp
from tests.path.test_storage import VERSION_1, rewrite

MODEL = VERSION_1.with_name("version_3_model.npz")
X, y, NAMES = lp.load_diabetes()
Y = np.c_[y, -y, np.full(len(y), 0.1)]


def test_a_round_trip_loses_nothing(tmp_path):
    frame = pd.DataFrame(X, columns=NAMES).astype({"sex": "category"})
    path = lp.lasso_path(X, y, fit_intercept=True, method="lar")
    for model, rows in [
        (lp.cross_validate(frame, y, missing="impute").model(), frame),
        (lp.lasso(X, Y, [1, 50, 2], fit_intercept=True, sample_weight=y), X),
        (lp.lasso(X, Y[:, :1], 1), X),
        (lp.refit(X, y, 1e4, 0.5, feature_names=NAMES), frame),
        (lp.lasso_path_gram(X.T @ X, X.T @ y).model(3), X),
        (path.model([1, 1e3]), X),
        (path.model(np.inf), X),
    ]:
        model.save(tmp_path / "model")
        loaded = lp.load(tmp_path / "model")
        assert_equal(loaded.__getstate__(), model.__getstate__())
        assert str(loaded) == str(model)
        assert_allclose(loaded.predict(rows), model.predict(rows))


def test_version_3_opens():
    """Both were fitted to y = 1 + 2·log(dose) + 3·log(dose)·[città = b]."""
    new = pd.DataFrame({"dose": [np.e, np.e], "città": ["a", "b"]})
    model, path = lp.load(MODEL), lp.load(MODEL.with_name("version_3.npz"))
    assert model.encoding.formula == path.encoding.formula == "log(dose) * città"
    assert_allclose(path.predict(new, 0), [3, 6])
    assert_allclose(model.predict(new), [[3, -3], [6, -6]])


@pytest.mark.parametrize(
    "name",
    ["starts", "features", "values", "lam", "y_mean", "column_norms", "column_means"],
)
@pytest.mark.parametrize(
    "spoil",
    [lambda a: a * np.nan, lambda a: a.astype(str), lambda a: a[1:], lambda a: a[None]],
)
def test_a_spoiled_array_is_refused(tmp_path, name, spoil):
    with np.load(MODEL) as archive:
        rewrite(tmp_path / "bad.npz", MODEL, **{name: spoil(archive[name])})
    with pytest.raises(ValueError, match="damaged"):
        lp.load(tmp_path / "bad.npz")


@pytest.mark.parametrize(
    "change",
    [
        {"relax": "1"},
        {"total_weight": -1},
        {"method": "x"},
        {"kind": "x"},
        {"names": []},
    ],
)
def test_a_spoiled_header_is_refused(tmp_path, change):
    with np.load(MODEL) as archive:
        header = json.loads(archive["header"].tobytes()) | change
    text = np.frombuffer(json.dumps(header).encode(), np.uint8)
    rewrite(tmp_path / "bad.npz", MODEL, header=text)
    with pytest.raises(ValueError, match="damaged"):
        lp.load(tmp_path / "bad.npz")


@pytest.mark.parametrize("weights", [None, y])
def test_score_is_that_of_scikit_learn(weights):
    for target in y, Y[:, :2]:
        model = lp.lasso(X, target, 1e4, fit_intercept=True)
        for truth in target, 0 * target:
            right = r2_score(truth, model.predict(X), sample_weight=weights)
            assert_allclose(model.score(X, truth, weights), right)
    assert lp.lasso(X, 0 * y, 1).score(X, 0 * y) == 1


def test_score_refuses_rows_that_do_not_pair():
    model, frame = lp.lasso(X, y, 1), pd.DataFrame(X)
    for rows, truth, message in [
        (X, Y, "shape"),
        (X[:1], y[:1], "two rows"),
        (X, y * np.nan, "NaN"),
        (frame, pd.Series(y)[::-1], "indexes"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.score(rows, truth)
    with pytest.raises(TypeError, match="in memory"):
        model.score(pytest.importorskip("dask.array").from_array(X), y)
