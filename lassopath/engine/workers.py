"""Threads that work through a list of tasks, and are stopped by Ctrl-C."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import Any, TypeVar

T = TypeVar("T")


class Stop:
    """A flag for worker threads, which no signal reaches. Once set, a call raises."""

    is_set = False

    def __call__(self, *_: object) -> None:
        """Abandon the task if nobody is waiting for it."""
        if self.is_set:
            raise CancelledError


def in_threads(
    task: Callable[[Any, Stop], T],
    items: Sequence[Any],
    workers: int,
    track: Callable[[Iterator[T]], Iterator[T]],
) -> list[T]:
    """Return ``task(item, stop)`` for each item, passed through `track` in order.

    A task polls `stop()`. No thread outlives the call, however it ends.
    """
    stop = Stop()
    if workers <= 1:
        return list(track(task(item, stop) for item in items))

    def results() -> Iterator[T]:
        for future in [pool.submit(task, item, stop) for item in items]:
            while not wait([future], timeout=0.1).done:  # Windows cannot interrupt one
                pass
            yield future.result()

    with ThreadPoolExecutor(workers) as pool:
        try:
            return list(track(results()))
        finally:
            stop.is_set = True
            pool.shutdown(cancel_futures=True)
