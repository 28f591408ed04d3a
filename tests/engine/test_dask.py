"""Dask input, on a real cluster that listens on loopback only."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from benchmarks.problems import synthetic
from tests.engine.checks import fault

distributed = pytest.importorskip("distributed")
da = pytest.importorskip("dask.array")
dd = pytest.importorskip("dask.dataframe")
pd = pytest.importorskip("pandas")


@pytest.fixture(scope="module", autouse=True)
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    settings["scheduler_kwargs"] = {
        "dashboard_address": "127.0.0.1:0",
        "dashboard": False,
    }
    with (
        distributed.LocalCluster(host="127.0.0.1", **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def test_an_array_gives_numpys_path():
    X, y = synthetic(3000, 20)
    weight = np.arange(3000) % 3
    options = {"fit_intercept": True, "normalize": True}
    lazy = da.from_array(X, (700, 8)), da.from_array(y, 1000)
    path = lp.lasso_path(*lazy, sample_weight=da.from_array(weight), **options)
    expected = lp.lasso_path(X, y, sample_weight=weight, **options)
    assert path.n_samples == 3000
    for name in "lambdas", "coefs", "intercepts", "rss":
        assert_allclose(getattr(path, name), getattr(expected, name), atol=1e-9)


def test_it_keeps_what_a_gram_matrix_loses():
    X, y = synthetic(2000, 6)
    X[:, 1] = X[:, 0] + 1e-9 * X[:, 1]
    path = lp.lasso_path(da.from_array(X, (300, 6)), y)
    assert fault(path, X, y) is None
    assert_allclose(path.coef(0), np.linalg.lstsq(X, y)[0], rtol=1e-4)


def test_a_filtered_frame_keeps_its_names():
    X, y = synthetic(400, 3)
    frame = pd.DataFrame(X, columns=["a", "b", "c"]).assign(y=y, row=range(400))
    lazy = dd.from_pandas(frame, npartitions=4)
    lazy = lazy[lazy["row"] >= 198]  # leaves one partition empty, and one very short
    path = lp.lasso_path(lazy[["a", "b", "c"]], lazy["y"])
    assert path.feature_names == ("a", "b", "c")
    assert_allclose(path.coefs, lp.lasso_path(X[198:], y[198:]).coefs)
    assert_allclose(path.predict(lazy[["c", "a", "b"]], 0), X[198:] @ path.coef(0))
    with pytest.raises(ValueError, match="different pandas indexes"):
        lp.lasso_path(lazy[["a"]], frame["y"][:202])


def test_a_mask_is_refused():
    X, y = synthetic(100, 4)
    with pytest.raises(ValueError, match="masked value"):
        lp.lasso_path(da.ma.masked_greater(da.from_array(X, 30), 0.1), y)


def test_nan_is_located():
    X, y = synthetic(100, 4)
    X[77, 2] = np.nan
    with pytest.raises(ValueError, match="NaN at row 77, column 2"):
        lp.lasso_path(da.from_array(X, (30, 4)), y)
