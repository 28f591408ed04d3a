"""Running folds through joblib: one BLAS thread each, and stopped by Ctrl-C."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

from lassopath.engine.progress import PATIENCE
from lassopath.engine.threads import one_blas_thread

T = TypeVar("T")


class Stop:
    """A flag for worker threads, which no signal reaches. Once set, a call raises."""

    is_set = False

    def __call__(self, *_: object) -> None:
        """Abandon the task if nobody is waiting for it."""
        if self.is_set:
            raise CancelledError


def run_all(
    task: Callable[..., T],
    shared: tuple[Any, ...],
    items: Sequence[Any],
    n_jobs: int | None,
    progress: bool | None,
) -> list[T]:
    """Return ``task(*shared, item, stop)`` for each item; a task polls `stop()`."""
    stop = Stop()
    # The kernel releases the GIL, so threads do unless the user chose a backend.
    streams = get_active_backend(prefer="threads")[0].supports_return_generator
    parallel = Parallel(
        n_jobs, prefer="threads", return_as="generator" if streams else "list"
    )
    try:
        with one_blas_thread():
            calls = (delayed(_run)(task, *shared, item, stop) for item in items)
            return _collect(iter(parallel(calls)), len(items), progress)
    finally:
        stop.is_set = True


def _collect(results: Iterator[T], count: int, progress: bool | None) -> list[T]:
    """List the results, with a progress bar once it is due."""
    done, due = [], time.monotonic() + (PATIENCE if progress is None else 0)
    for result in results:
        done.append(result)
        if (progress or progress is None) and time.monotonic() >= due:
            from tqdm import tqdm

            hide = False if progress else None  # None: unless it is a terminal
            look = {"desc": "Folds", "leave": False, "disable": hide}
            return [*done, *tqdm(results, total=count, initial=len(done), **look)]
    return done


def _run(task: Callable[..., T], *arguments: Any) -> T:
    with one_blas_thread():  # again, since this may be another process
        return task(*arguments)
