"""The BLAS gets its threads back, whatever happens during a call."""

import gc
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event, get_ident, local

import joblib
import numpy as np
import pytest
from threadpoolctl import OpenBLASController, threadpool_limits

import lassopath as lp
from benchmarks.problems import synthetic
from lassopath.engine import threads
from lassopath.engine.threads import with_borrowed_threads
from lassopath.estimators import sparse_encode
from tests.engine.checks import blas_threads

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


@pytest.fixture(autouse=True)
def three_threads():
    if not threads._libraries():
        pytest.skip("needs a BLAS whose threads can be counted")
    with threadpool_limits(3, "blas"):
        yield


@contextmanager
def call_in_another_thread():
    started, done = Event(), Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(with_borrowed_threads, lambda _: (started.set(), done.wait(10)))
        assert started.wait(10)
        yield
        done.set()


def test_any_thread_can_borrow():
    def counts():
        return with_borrowed_threads(lambda count: (count, blas_threads()))

    with ThreadPoolExecutor(1) as pool:
        assert counts() == pool.submit(counts).result() == (3, {1})
    assert blas_threads() == {3}


@posix
def test_ctrl_c_in_a_loop_of_small_fits():
    X, y = synthetic(900, 10)
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    gc.disable()  # Python drops an interrupt that lands in other tests' finalisers
    try:
        for delay in np.random.default_rng(0).uniform(0.0005, 0.002, 400):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, delay)
                for _ in range(100_000):
                    lp.lasso_path(X, y)
            assert blas_threads() == {3}
    finally:
        gc.enable()
        signal.signal(signal.SIGALRM, before)


def test_an_error_gives_the_threads_back():
    with pytest.raises(ZeroDivisionError):
        with_borrowed_threads(lambda _: 1 / 0)
    assert blas_threads() == {3}


def test_calls_that_overlap_give_the_threads_back():
    first, second = call_in_another_thread(), call_in_another_thread()
    for step in first.__enter__, second.__enter__:
        step()
    for call in first, second:
        call.__exit__(None, None, None)
    assert blas_threads() == {3}


def test_threadpoolctl_is_left_as_it_is():
    before = dict(vars(OpenBLASController))
    with call_in_another_thread():
        lp.lasso_path(*synthetic(900, 10))
    assert dict(vars(OpenBLASController)) == before


class PerThreadBlas(local):
    """A BLAS on OpenMP: each new thread starts with the default limit."""

    count = 3


@pytest.fixture
def per_thread(monkeypatch):
    blas, limited = PerThreadBlas(), set()

    def setter(count):
        blas.count = count
        limited.add(get_ident())

    monkeypatch.setattr(threads, "_libraries", lambda: [(lambda: blas.count, setter)])
    with threadpool_limits(1, "blas"):  # the real one is no longer limited for us
        yield limited
    assert blas.count == 3


def test_each_thread_of_many_responses_limits_its_own_blas(per_thread):
    rng = np.random.default_rng(0)
    lp.lasso(rng.normal(size=(30, 60)), rng.normal(size=(30, 9000)), 1.0)
    assert len(per_thread) == 1 + 3


def test_each_thread_of_the_kernel_limits_its_own_blas(per_thread):
    lp.lasso_path(*synthetic(600, 600), max_knots=200)
    assert len(per_thread) == 3


def test_with_no_known_blas_every_core_is_used(monkeypatch):
    monkeypatch.setattr(threads, "_libraries", list)
    assert with_borrowed_threads(int) == joblib.cpu_count()


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_sparse_encode_takes_n_jobs(per_thread, n_jobs):
    rng = np.random.default_rng(0)
    sparse_encode(rng.normal(size=(9000, 30)), rng.normal(size=(60, 30)), n_jobs=n_jobs)
    assert len(per_thread) == 1 + n_jobs * (n_jobs > 1)


@posix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_during_a_call_has_the_threads():
    with call_in_another_thread():
        if not (child := os.fork()):
            os._exit(min(blas_threads()))
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3
