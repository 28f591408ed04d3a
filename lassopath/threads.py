"""Borrowing the BLAS's threads for the kernel, which shares its work out itself."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

_TINY = 2**13  # entries of X, too few for a BLAS to use threads on

_lock = Lock()
_borrowers = 0
_settings: list[int] = []


@cache
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def borrowed_threads(entries: int = _TINY) -> Iterator[int]:
    """Keep the BLAS on one thread, and yield how many it was allowed.

    The setting is global, so the last of several concurrent calls restores it.
    """
    global _borrowers, _settings
    if entries < _TINY:
        yield 1
        return
    try:
        with _lock:
            _borrowers += 1
            if _borrowers == 1:
                _settings = [library.get_num_threads() or 1 for library in _libraries()]
                _allow([1] * len(_settings))
        yield min(_settings, default=1)
    finally:
        with _lock:
            _borrowers -= 1
            if _borrowers == 0:
                _allow(_settings)


def _allow(counts: list[int]) -> None:
    for library, count, setting in zip(_libraries(), counts, _settings, strict=False):
        if setting > 1:
            library.set_num_threads(count)
