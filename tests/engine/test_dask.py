"""Dask input, on a real cluster that listens on loopback only."""

import time

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from benchmarks.problems import synthetic
from lassopath.engine.problem import as_problem
from tests.engine.checks import fault

dask = pytest.importorskip("dask")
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


@pytest.mark.slow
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


def test_a_wide_array_is_checked_too():
    X = da.from_array(synthetic(20, 400)[0], (7, 400))
    with pytest.raises(ValueError, match="masked value"):
        lp.lasso_path(da.ma.masked_greater(X, 0.1), np.arange(20.0))


def merged(n=2000):
    a, b = np.random.default_rng(0).normal(size=(2, n))
    left = pd.DataFrame({"id": range(n), "a": a, "y": 3 * a - 2 * b, "w": b > 0})
    left.loc[b <= 0, "y"] += 1
    right = pd.DataFrame({"id": range(n), "b": b})
    right = right.sample(frac=1, random_state=0, ignore_index=True)
    return dd.from_pandas(left, 4).merge(dd.from_pandas(right, 4), on="id")


def restless():
    """Return an array [X y] whose chunks come in a new order each time."""
    X = np.random.default_rng(0).integers(5, size=(200, 2))
    table = da.from_array(np.column_stack([X, X @ [3, -2]]), (70, 3))
    return table.map_blocks(lambda b: np.random.default_rng().permutation(b), dtype=int)


@pytest.mark.parametrize(
    "config", [{}, {"scheduler": "threads", "dataframe.shuffle.method": "disk"}]
)
def test_rows_of_a_merged_frame_stay_with_their_response_and_weight(config):
    with dask.config.set(config):
        frame = merged()
        path = lp.lasso_path(
            frame[["a", "b"]], frame["y"], sample_weight=frame["w"], fit_intercept=True
        )
    assert_allclose(path.coef(0), [3, -2])


def test_whatever_computes_x_again_finds_the_same_order():
    table = restless()
    X, y = table[:, :2], table[:, 2]
    path = lp.lasso_path(X, y)
    assert_allclose(path.coef(0), [3, -2])
    assert lp.cross_validate(X, y, 2, groups=table[:, 0]).error(0) < 1e-20
    assert_allclose(lp.refit(X, y, 1.0, path=path).coef, [3, -2])
    assert lp.check_optimality(X, y, path.coef(1.0), 1.0)


@pytest.mark.parametrize("width", [2, 300])
def test_a_cluster_that_is_slow_to_forget_is_not_confused(client, monkeypatch, width):
    X, y = synthetic(30, width)
    table = 2 * da.from_array(np.c_[X, y], (7, 400))
    monkeypatch.setattr(distributed.Future, "release", lambda _: None)
    start = time.time()
    with distributed.Client(client.cluster):
        found = lp.cross_validate(table[:, :-1], table[:, -1], 2).lambda_best
    assert found == pytest.approx(lp.cross_validate(2 * X, 2 * y, 2).lambda_best)
    if width > len(X):  # older Dask reuses a tall array's keys when it fuses tasks
        news = [event for when, event in client.get_events("scheduler") if when > start]
        counts = [e["metrics"]["key_collisions"] for e in news if "metrics" in e]
        assert counts and not any(counts)


def test_reading_a_row_submits_no_task_of_another_chunk():
    table = restless()
    X = as_problem(table[:, :2], table[:, 2]).X
    for row in X[0], X[100], X[199]:
        graph = dict(row.__dask_optimize__(row.dask, row.__dask_keys__()))
        assert len(dask.optimization.cull(graph, row.__dask_keys__())[0]) == len(graph)


def test_rows_that_cannot_be_paired_are_refused():
    table = restless()
    with pytest.raises(ValueError, match="Persist the frame"):
        lp.lasso_path(table[:, :2], table[:, 2].compute())
    with pytest.raises(ValueError, match="Persist the frame"):
        lp.cross_validate(table[:, :2], table[:, 2], 2, groups=np.arange(200) % 4)


@pytest.mark.parametrize(
    "method", [pytest.param("p2p", marks=pytest.mark.slow), "disk"]
)
def test_a_response_from_another_run_of_a_merge_is_refused(method):
    config = {"scheduler": "sync"} if method == "disk" else {}
    with dask.config.set({"dataframe.shuffle.method": method, **config}):
        frame = merged(200)
        X, y = frame[["a", "b"]], frame["y"]
        for data in (X, y.compute()), (X.to_dask_array(), y.to_dask_array()):
            with pytest.raises(ValueError, match="Persist the frame"):
                lp.lasso_path(*data)


def test_the_plot_of_fitted_values_takes_a_frame():
    rows = pd.DataFrame({"a": [1, 0, 1], "b": [0, 1, 1], "y": [3, -2, 1]})
    frame, path = dd.from_pandas(rows, 2), lp.lasso_path(rows[["a", "b"]], rows["y"])
    ax = lp.plot.fitted(path, frame[["b", "a"]], frame["y"])
    dots = [each.get_ydata()[0] for each in ax.lines if each.get_gid() == "y"]
    assert_allclose(sorted(dots), [-2, 1, 3])
