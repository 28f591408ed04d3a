"""Borrowing the BLAS's threads for the kernel, which shares its work out itself."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

_TINY = 2**13  # entries of X, too few for a BLAS to use threads on

_lock = Lock()
_borrowers = 0
_settings: list[int] = []


@cache
def _libraries() -> tuple[list[Any], Any]:
    """Return each OpenBLAS with one pool for the process, and a handle on the rest."""
    blas = ThreadpoolController().select(user_api="blas")
    pooled = blas.select(threading_layer="pthreads").lib_controllers
    others = [each.filepath for each in blas.lib_controllers if each not in pooled]
    return pooled, blas.select(filepath=others)


@contextmanager
def borrowed_threads(entries: int = _TINY) -> Iterator[int]:
    """Keep OpenBLAS on one thread, and yield how many it was allowed.

    The setting is global, so the last of several concurrent calls restores it. Any
    other BLAS keeps its threads.
    """
    global _borrowers, _settings
    if entries < _TINY:
        yield 1
        return
    pooled = _libraries()[0]
    try:
        with _lock:
            _borrowers += 1
            if _borrowers == 1:
                _settings = [library.get_num_threads() or 1 for library in pooled]
                _allow([1] * len(pooled))
        yield min(_settings, default=1)
    finally:
        with _lock:
            _borrowers -= 1
            if _borrowers == 0:
                _allow(_settings)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep every BLAS on one thread."""
    with borrowed_threads(), _libraries()[1].limit(limits=1):
        yield


def _allow(counts: list[int]) -> None:
    for library, count, setting in zip(
        _libraries()[0], counts, _settings, strict=False
    ):
        if setting > 1:
            # threadpoolctl 3.8 obeys only the first thread to ask, until released.
            release = getattr(library, "clear_controlling_thread", lambda force: None)
            release(force=True)
            library.set_num_threads(count)
            release(force=True)
