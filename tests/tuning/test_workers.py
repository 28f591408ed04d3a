import signal
import threading
import time
from concurrent.futures import CancelledError

import joblib
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import lassopath as lp
from lassopath.engine.problem import as_problem
from lassopath.engine.workers import Stop, run_all
from lassopath.inputs.options import Limits
from lassopath.tuning.fold import Fold, advance
from lassopath.tuning.splits import Split
from tests.engine.checks import blas_threads
from tests.tuning.problems import regression


def check_same_as_serial():
    for shape in (1100, 5), (30, 50), (30, 300):
        X, y = regression(*shape)
        serial = lp.cross_validate(X, y, 4, fit_intercept=True, n_jobs=1)
        parallel = lp.cross_validate(X, y, 4, fit_intercept=True, n_jobs=2)
        assert parallel.lambda_best == serial.lambda_best
        assert np.array_equal(parallel.fold_errors(1.0), serial.fold_errors(1.0))
        for name in "coefs", "intercepts", "rss", "alphas":
            assert np.array_equal(
                getattr(parallel.path, name), getattr(serial.path, name)
            )


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_backends_agree(backend):
    with joblib.parallel_config(backend):
        check_same_as_serial()


def test_dask_cluster():
    from distributed import Client

    local = {
        "processes": False,
        "protocol": "tcp://",  # so that tasks are serialised, as on a real cluster
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with Client(n_workers=1, **local), joblib.parallel_config("dask"):
        check_same_as_serial()


def test_one_blas_thread_each_and_restored():
    with threadpool_limits(2):
        before = blas_threads()
        assert run_all(blas_threads, (), range(4), 2, False) == [{1}] * 4
        assert blas_threads() == before


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
def test_ctrl_c_reaches_running_tasks(ctrl_c):
    running, stopped = threading.Barrier(2), threading.Semaphore(0)

    def task(item, stop):
        if running.wait(10) == 0:
            time.sleep(0.05)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            for _ in range(1000):
                time.sleep(0.01)
                stop()
        except CancelledError:
            time.sleep(0.05)
            stopped.release()

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        run_all(task, (), range(2), 2, False)
    assert stopped.acquire(blocking=False) and stopped.acquire(blocking=False)
    assert set(threading.enumerate()) <= before


def test_a_fold_obeys_the_flag():
    stop, problem = Stop(), as_problem(*regression(30, 50))
    stop.is_set = True
    with pytest.raises(CancelledError):
        advance(problem, None, Limits(), Fold(Split(np.arange(3))), stop)


def test_progress_only_when_due(capsys):
    X, y = regression(30, 4)
    lp.cross_validate(X, y)
    assert not capsys.readouterr().err
    lp.cross_validate(X, y, progress=True)
    assert "Folds" in capsys.readouterr().err
