"""The BLAS gets its threads back, whatever happens during a call."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import lassopath as lp
from benchmarks.problems import synthetic
from lassopath.engine import threads
from lassopath.engine.threads import with_borrowed_threads
from tests.engine.checks import blas_threads

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


@pytest.fixture(autouse=True)
def three_threads():
    if not threads._libraries()[0]:
        pytest.skip("needs OpenBLAS with a thread pool")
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
    pools = threads._libraries()[0].values()
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for delay in np.random.default_rng(0).uniform(0.0005, 0.002, 400):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, delay)
                while True:
                    lp.lasso_path(X, y)
            assert {get_count() for get_count, _ in pools} == {3}
    finally:
        signal.signal(signal.SIGALRM, before)


@pytest.mark.parametrize("limit", [1, 2])
def test_a_limit_that_begins_during_a_call(limit):
    with call_in_another_thread():
        block = threadpool_limits(limit, "blas")
    assert blas_threads() == {limit}
    block.restore_original_limits()
    assert blas_threads() == {3}


@pytest.mark.parametrize("limit", [1, 2])
def test_a_limit_that_ends_during_a_call(limit):
    block = threadpool_limits(limit, "blas")
    with call_in_another_thread():
        block.restore_original_limits()
        assert blas_threads() == {1}
    assert blas_threads() == {3}


@posix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_during_a_call_has_the_threads():
    pools = threads._libraries()[0].values()
    with call_in_another_thread():
        if not (child := os.fork()):
            os._exit(min(get_count() for get_count, _ in pools))
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3
