"""Running folds side by side: one BLAS thread each, and stopped by Ctrl-C."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from numbers import Integral
from typing import Any, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend

from lassopath.engine.progress import Progress
from lassopath.engine.threads import with_one_blas_thread
from lassopath.engine.workers import Stop, in_threads

T = TypeVar("T")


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
    # The kernel releases the GIL, so threads do unless the user chose a backend.
    backend, configured = get_active_backend(prefer="threads")
    workers = min(backend.effective_n_jobs(n_jobs or configured or 1), len(items))
    run_one = partial(task, *shared)
    if workers > 1:  # a limit may be a thread's own
        run_one = partial(with_one_blas_thread, run_one)

    def run() -> list[T]:
        if workers <= 1 or getattr(backend, "uses_threads", False):
            # Unlike joblib's, these threads are waited for.
            return in_threads(run_one, items, workers, bar.track)
        form = "generator" if backend.supports_return_generator else "list"
        calls = (delayed(run_one)(item, Stop()) for item in items)
        return list(bar.track(Parallel(n_jobs, return_as=form)(calls)))

    with Progress(progress, title, len(items)) as bar:
        return with_one_blas_thread(run)
