"""Borrowing OpenBLAS's threads for the kernel, which shares its work out itself.

The thread count belongs to the whole process, so it must come back whatever happens.
These are functions, not context managers, because Ctrl-C can skip an ``__exit__``.
"""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import OpenBLASController, ThreadpoolController

T = TypeVar("T")

_TINY = 2**13  # entries of X, too few for a BLAS to use threads on

_lock = threading.RLock()
_borrowers: set[object] = set()
_owed: dict[str, int] = {}  # the count to give back, by the library's file


def with_borrowed_threads(work: Callable[[int], T], entries: int = _TINY) -> T:
    """Return ``work(threads)``, with OpenBLAS on one thread and `threads` its due.

    The last of several concurrent calls gives them back. Another BLAS keeps its own.
    """
    if entries < _TINY:
        return work(1)
    if threading.active_count() > 1:
        _share_the_books()
    borrower = object()
    try:
        _borrowers.add(borrower)
        return work(_settle())
    finally:
        try:
            _borrowers.discard(borrower)
            _settle()
        except BaseException:  # Ctrl-C, just now
            _settle()
            raise


def with_one_blas_thread(work: Callable[..., T], *arguments: Any) -> T:
    """Return ``work(*arguments)``, with every BLAS on one thread."""
    with _libraries()[1].limit(limits=1):
        return with_borrowed_threads(lambda _: work(*arguments))


@cache
def _libraries() -> tuple[dict[str, tuple[Any, Any]], Any]:
    """Return the getter and setter of each process-wide OpenBLAS, and the rest."""
    blas, pools = ThreadpoolController().select(user_api="blas"), {}
    for each in blas.select(threading_layer="pthreads").lib_controllers:
        if isinstance(each, OpenBLASController):
            # Called directly: threadpoolctl 3.8 obeys only the first thread to ask.
            library = ctypes.PyDLL(each.filepath)
            name = next(name for name in each.check_symbols if hasattr(library, name))
            pools[each.filepath] = library[name], library[name.replace("get", "set")]
    files = [each.filepath for each in blas.lib_controllers]
    return pools, blas.select(filepath=[file for file in files if file not in pools])


def _settle() -> int:
    """Take the threads or give them back, as is due; return how many we hold.

    It can be interrupted anywhere, and run again.
    """
    pools = _libraries()[0]
    with _lock:
        for file, (get_count, set_count) in pools.items():
            if not _borrowers:
                _give_back(file)
            elif (count := get_count()) > 1:
                _owed[file] = count
                set_count(1)
        return min(_owed.values()) if 0 < len(_owed) == len(pools) else 1


def _give_back(file: str) -> None:
    if file in _owed:
        _libraries()[0][file][1](_owed[file])
        del _owed[file]


@cache
def _share_the_books() -> None:
    """Let threadpoolctl read and set the count that is owed, during a loan.

    Otherwise a `threadpool_limits` block that another thread begins meanwhile would
    note our 1, and restore it for good. Outside a loan, this changes nothing.
    """
    get_count = OpenBLASController.get_num_threads
    set_count = OpenBLASController.set_num_threads

    def get_num_threads(self: Any) -> Any:
        with _lock:
            return _owed.get(self.filepath) or get_count(self)

    def set_num_threads(self: Any, num_threads: int) -> None:
        with _lock:
            _give_back(self.filepath)
            set_count(self, num_threads)
            _settle()

    OpenBLASController.get_num_threads = get_num_threads
    OpenBLASController.set_num_threads = set_num_threads


def _after_fork() -> None:
    """End the loans of threads that the child does not have."""
    global _lock
    _lock = threading.RLock()
    _borrowers.clear()
    for file in list(_owed):
        _give_back(file)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
