"""Running folds side by side: one BLAS thread each, and stopped by Ctrl-C."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from functools import partial
from numbers import Integral
from typing import Any, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

from lassopath.engine.progress import Progress
from lassopath.engine.threads import with_one_blas_thread

T = TypeVar("T")


class Stop:
    """A flag for worker threads, which no signal reaches. Once set, a call raises."""

    is_set = False

    def __call__(self, *_: object) -> None:
        """Abandon the task if nobody is waiting for it."""
        if self.is_set:
            raise CancelledError


def check_jobs(n_jobs: Any) -> None:
    """Refuse a number of workers that joblib would not take."""
    if not (n_jobs is None or (isinstance(n_jobs, Integral) and n_jobs)):
        raise ValueError(f"n_jobs must be None or a nonzero integer, got {n_jobs!r}")


def run_all(
    task: Callable[..., T],
    shared: tuple[Any, ...],
    items: Sequence[Any],
    n_jobs: int | None,
    progress: bool | None,
    title: str = "Folds",
) -> list[T]:
    """Return ``task(*shared, item, stop)`` for each item; a task polls `stop()`.

    No thread of ours outlives the call, however it ends.
    """
    stop = Stop()
    # The kernel releases the GIL, so threads do unless the user chose a backend.
    backend, configured = get_active_backend(prefer="threads")
    workers = min(backend.effective_n_jobs(n_jobs or configured or 1), len(items))

    def in_turn() -> list[T]:
        return [task(*shared, item, stop) for item in bar.track(items)]

    def in_threads() -> list[T]:
        with ThreadPoolExecutor(workers) as pool:  # joblib would not wait for them
            try:
                futures = [pool.submit(limited, *shared, item, stop) for item in items]
                return list(bar.track(_results(futures)))
            finally:
                stop.is_set = True
                pool.shutdown(cancel_futures=True)

    def on_backend() -> list[T]:
        form = "generator" if backend.supports_return_generator else "list"
        calls = (delayed(limited)(*shared, item, stop) for item in items)
        return list(bar.track(Parallel(n_jobs, return_as=form)(calls)))

    limited = partial(with_one_blas_thread, task)  # a limit may be a thread's own
    run = in_threads if getattr(backend, "uses_threads", False) else on_backend
    with Progress(progress, title, len(items)) as bar:
        return with_one_blas_thread(run if workers > 1 else in_turn)


def _results(futures: list[Future[T]]) -> Iterator[T]:
    for future in futures:
        while not wait([future], timeout=0.1).done:  # Windows cannot interrupt a wait
            pass
        yield future.result()
