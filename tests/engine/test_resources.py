"""Early stops, memory, interrupts, threads and the progress bar."""

import contextlib
import gc
import io
import signal
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

import lassopath as lp
from benchmarks.problems import synthetic
from lassopath._kernel.data.gram import GramColumns
from lassopath.engine import progress
from lassopath.engine.designs.dense import reduced_design
from tests.engine.checks import fault
from tests.families import FAMILIES, mairal_yu


@pytest.fixture(params=[(60, 30), (40, 700), (900, 400)], scope="module")
def full(request):
    X, y = synthetic(*request.param)
    return X, y, lp.lasso_path(X, y)


def peak_bytes(call):
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("share", [0.7, 0.1, 0.001])
def test_lambda_min(full, share):
    X, y, whole = full
    lam = share * whole.lambdas[0]
    path = lp.lasso_path(X, y, lambda_min=lam)
    assert (path.stop_reason, path.lambdas[-1]) == ("lambda_min", lam)
    assert_allclose(path.lambdas[:-1], whole.lambdas[whole.lambdas > lam])
    assert_allclose(path.coef(lam), whole.coef(lam), atol=1e-9)


def test_lambda_min_at_a_knot_adds_no_knot(full):
    X, y, whole = full
    for k in range(1, 25):
        path = lp.lasso_path(X, y, lambda_min=whole.lambdas[k])
        assert_array_equal(path.coefs != 0, whole.coefs[:, : k + 1] != 0)


def test_lambda_min_above_lambda_max_leaves_one_knot(full):
    X, y, whole = full
    path = lp.lasso_path(X, y, lambda_min=2 * whole.lambdas[0])
    assert_allclose(path.lambdas, whole.lambdas[:1])
    assert not path.coefs.any()


@pytest.mark.parametrize("count", [1, 2, 13, 25])
def test_max_knots(full, count):
    X, y, whole = full
    path = lp.lasso_path(X, y, max_knots=count)
    assert path.stop_reason == "max_knots"
    assert_allclose(path.lambdas, whole.lambdas[:count])


@pytest.mark.parametrize("count", [0, 1, 12, 25])
def test_max_active(full, count):
    X, y, whole = full
    path = lp.lasso_path(X, y, max_active=count)
    assert (path.stop_reason, path.df[-1], path.df.max()) == (
        "max_active",
        count,
        count,
    )
    assert path.lambdas[-1] == pytest.approx(whole.lambda_at(n_active=count + 1))


def test_limits_that_are_not_reached_do_not_count(full):
    X, y, whole = full
    path = lp.lasso_path(X, y, max_knots=len(whole.lambdas), max_active=min(X.shape))
    assert path.stop_reason == "complete"


def test_a_path_past_memory_limit_is_refused_with_its_beginning():
    X, y = mairal_yu(9)
    with pytest.raises(lp.PathTooLargeError, match="larger memory_limit") as caught:
        lp.lasso_path(X, y, memory_limit=50_000)
    part = caught.value.path
    assert 40_000 < sum(array.nbytes for array in part.knots) <= 50_008
    assert fault(part, X, y, part.lambdas[-1]) is None


def test_a_ridge_path_that_cannot_fit_is_refused_near_its_start():
    with pytest.raises(lp.PathTooLargeError) as caught:
        lp.lasso_path(*synthetic(10, 100_000), l2=1.0)
    assert len(caught.value.path.lambdas) == 256


@pytest.mark.parametrize("shape", [(200, 12000), (900, 700)])
def test_threads_give_the_same_path_and_the_blas_gets_its_own_back(shape):
    X, y = synthetic(*shape)
    paths = []
    for count in 1, 3:
        with threadpool_limits(count, "blas"):
            before = threadpool_info()
            paths.append(lp.lasso_path(X, y))
            assert threadpool_info() == before
    assert_allclose(paths[0].lambdas, paths[1].lambdas, rtol=1e-7)
    assert fault(paths[1], X, y) is None


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("options", [{}, {"fit_intercept": True, "normalize": True}])
def test_a_wide_problem_needs_less_than_a_copy_of_x(order, options):
    X, y = synthetic(100, 30000)
    X = np.asarray(X, order=order)
    lp.lasso_path(X[:, :9], y)
    assert peak_bytes(lambda: lp.lasso_path(X, y, **options))[1] < X.nbytes


def test_copies_and_unpenalised_columns_do_not_crowd_the_working_set():
    X, y = synthetic(100, 20000)
    weights = np.arange(20000) % 2
    copies = np.tile(X[:, :50], 400)
    assert peak_bytes(lambda: lp.lasso_path(copies, y))[1] < X.nbytes
    assert (
        peak_bytes(lambda: lp.lasso_path(X, y, penalty_weights=weights))[1] < X.nbytes
    )


def test_a_mapped_array_is_read_in_blocks(tmp_path):
    X, y = synthetic(200_000, 40)
    np.save(tmp_path / "X.npy", np.ascontiguousarray(X + 5, dtype=np.float32))
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    path, peak = peak_bytes(lambda: lp.lasso_path(mapped, y, fit_intercept=True))
    assert peak < mapped.nbytes / 8
    assert fault(path, mapped, y) is None


def test_a_sparse_array_is_never_made_dense():
    X = sparse.random_array(
        (3000, 20000), density=0.001, random_state=np.random.default_rng(0)
    )
    y = np.random.default_rng(0).standard_normal(3000)
    options = {"fit_intercept": True, "normalize": True, "max_active": 100}
    assert peak_bytes(lambda: lp.lasso_path(X, y, **options))[1] < 3000 * 20000


@pytest.mark.parametrize("options", [{}, {"fit_intercept": True}, {"lambda_min": 1e-9}])
def test_tall_sparse_data_need_no_dense_copy_under_qr(options):
    X = sparse.random_array(
        (200_000, 60), density=0.02, random_state=np.random.default_rng(0), format="csc"
    )
    X = sparse.hstack([X, X[:, [0]].astype("f4").astype("f8")]).tocsc()
    y = np.random.default_rng(0).normal(size=200_000)
    path, peak = peak_bytes(lambda: lp.lasso_path(X, y, **options))
    assert path.stage in ("qr", "refined")
    assert peak < 8 * 200_000 * 61 / 2
    assert_allclose(path.rss[-1], lp.lasso_path(X.toarray(), y, **options).rss[-1])


def test_tall_sparse_data_leave_their_rows_once_qr_outgrows_them(monkeypatch):
    rng, reduce = np.random.default_rng(0), Mock(wraps=reduced_design)
    monkeypatch.setattr("lassopath.engine.designs.sparse.reduced_design", reduce)
    X = sparse.random_array((2000, 150), density=0.005, random_state=rng, format="csc")
    X = sparse.hstack([X, X[:, :20].astype("f4").astype("f8")]).tocsc()
    y = rng.normal(size=2000)
    lp.lasso_path(X[:, :150], y, lambda_min=1e-9)
    lp.lasso_path(X, y, max_active=20)
    assert reduce.call_count == 0
    path = lp.lasso_path(X, y, lambda_min=1e-9)
    assert reduce.call_count == 1
    assert fault(path, X.toarray(), y, 1e-9) is None


@pytest.mark.slow
def test_calls_leak_nothing_even_when_they_fail():
    X, y = FAMILIES["near_duplicates"](np.random.default_rng(0))
    wide, spoiled = np.tile(X, 40), np.where(X > 1, np.nan, X)
    calls = [(X, {}), (wide, {}), (spoiled, {}), (X, {"memory_limit": 200})]

    def run(count):
        for index in range(count):
            with contextlib.suppress(ValueError, lp.PathTooLargeError):
                matrix, options = calls[index % 4]
                lp.lasso_path(matrix, y, **options)
        gc.collect()
        sys._clear_type_cache()  # it holds on to a few thousand attribute names
        return tracemalloc.get_traced_memory()[0]

    (before, after), _ = peak_bytes(lambda: (run(400), run(10_000)))
    assert after - before < 10_000


def long_path(**options):
    """Run for minutes, unless stopped."""
    return lp.lasso_path(*synthetic(20, 15000), l2=1.0, **options)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_interrupts_and_other_threads_run_meanwhile(ctrl_c):
    # The timer's thread can fire only if the kernel has released the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        long_path()


def test_concurrent_calls_match_serial_ones():
    problems = [synthetic(50, p, seed=p) for p in range(20, 1000, 60)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda data: lp.lasso_path(*data), problems))
    for data, path in zip(problems, together, strict=True):
        assert_array_equal(path.coefs, lp.lasso_path(*data).coefs)


@pytest.mark.parametrize(
    ("terminal", "setting", "shown"),
    [
        (True, None, True),
        (False, None, False),
        (False, True, True),
        (True, False, False),
    ],
)
def test_progress_bar(monkeypatch, terminal, setting, shown):
    stream = type("Stream", (io.StringIO,), {"isatty": lambda self: terminal})()
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr("lassopath._kernel.support.pulse.INTERVAL", 0)
    long_path(max_active=30, progress=setting)
    assert ("/30 active" in stream.getvalue()) == shown
    assert bool(stream.getvalue()) == shown


@pytest.mark.parametrize(("active", "grams"), [(30, 0), (60, 0), (150, 1)])
def test_an_early_stop_forms_a_gram_matrix_only_if_many_enter(
    monkeypatch, active, grams
):
    rng, gram = np.random.default_rng(0), Mock(wraps=GramColumns)
    X, y = rng.normal(size=(400, 300)), rng.normal(size=400)
    lam = lp.lasso_path(X, y, max_active=active).lambdas[-1]
    monkeypatch.setattr("lassopath.engine.designs.dense.GramColumns", gram)
    assert fault(lp.lasso_path(X, y, lambda_min=lam), X, y, lam) is None
    assert gram.call_count == grams
