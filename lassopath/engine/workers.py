"""Running tasks side by side: one BLAS thread each, and stopped by Ctrl-C."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from functools import partial
from numbers import Integral
from typing import Any, TypeVar

from lassopath.engine.progress import Progress
from lassopath.engine.threads import use_one_blas_thread, with_borrowed_threads

T = TypeVar("T")


class Stop:
    """A flag for worker threads, which no signal reaches. Once set, a call raises."""

    is_set = False

    def __call__(self, *_: object) -> None:
        """Abandon the task if nobody is waiting for it."""
        if self.is_set:
            raise CancelledError


def count_workers(n_jobs: Any) -> int:
    """Return the number of workers that joblib would take `n_jobs` to mean."""
    from joblib import effective_n_jobs  # slow to load, and a plain path has no use

    if not (n_jobs is None or (isinstance(n_jobs, Integral) and n_jobs)):
        raise ValueError(f"n_jobs must be None or a nonzero integer, got {n_jobs!r}")
    return int(effective_n_jobs(n_jobs))


def run_all(
    task: Callable[..., T],
    shared: tuple[Any, ...],
    items: Sequence[Any],
    n_jobs: int | None,
    progress: bool | None,
    title: str = "Folds",
) -> list[T]:
    """Return ``task(*shared, item, stop)`` for each item; a task polls `stop()`."""
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    workers, run_one = min(count_workers(n_jobs), len(items)), partial(task, *shared)
    # The kernel releases the GIL, so threads do unless the user chose a backend.
    backend = get_active_backend(prefer="threads")[0]

    def run(_: int) -> list[T]:
        if workers <= 1 or getattr(backend, "uses_threads", False):
            return in_threads(run_one, items, workers, bar.track)
        form = "generator" if backend.supports_return_generator else "list"
        calls = (delayed(_run_elsewhere)(run_one, item) for item in items)
        return list(bar.track(Parallel(n_jobs, return_as=form)(calls)))

    with Progress(progress, title, len(items)) as bar:
        return with_borrowed_threads(run)


def in_threads(
    task: Callable[[Any, Stop], T],
    items: Sequence[Any],
    workers: int,
    track: Callable[[Iterator[T]], Iterator[T]],
) -> list[T]:
    """Return ``task(item, stop)`` for each item, passed through `track` in order.

    Unlike joblib's, these threads are waited for, however the call ends.
    """
    stop = Stop()
    if workers <= 1:
        return list(track(task(item, stop) for item in items))

    def results() -> Iterator[T]:
        for future in [pool.submit(task, item, stop) for item in items]:
            while not wait([future], timeout=0.1).done:  # Windows cannot interrupt one
                pass
            yield future.result()

    with ThreadPoolExecutor(workers, initializer=use_one_blas_thread) as pool:
        try:
            return list(track(results()))
        finally:
            stop.is_set = True
            pool.shutdown(cancel_futures=True)


def _run_elsewhere(task: Callable[[Any, Stop], T], item: Any) -> T:
    return with_borrowed_threads(lambda _: task(item, Stop()))
