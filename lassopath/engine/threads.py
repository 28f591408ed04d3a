"""Borrowing the BLAS's threads for the kernel, which shares its work out itself.

A thread count may belong to the whole process, so it must come back whatever happens.
These are functions, not context managers, because Ctrl-C can skip an ``__exit__``.
"""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias, TypeVar

from threadpoolctl import OpenBLASController, ThreadpoolController

T = TypeVar("T")
Loan: TypeAlias = list[tuple[Callable[[int], Any], int]]  # setters, and counts owed

TINY = 2**13  # entries of X, too few for a BLAS to use threads on

_loans: dict[int, Loan] = {}


def with_borrowed_threads(work: Callable[[int], T], entries: int = TINY) -> T:
    """Return ``work(threads)``, with every BLAS on one thread and `threads` its limit.

    A call that finds the threads lent already gets one, and owes nothing.
    """
    if entries < TINY:
        return work(1)
    counts = [(setter, getter() or 1) for getter, setter in _libraries()]
    loan = [(setter, count) for setter, count in counts if count > 1]
    try:
        _loans[id(loan)] = loan
        for setter, _ in loan:
            setter(1)
        return work(min(count for _, count in counts) if counts else _count_cores())
    finally:
        try:
            _repay(loan)
        except BaseException:  # Ctrl-C, just now
            _repay(loan)
            raise


def use_one_blas_thread() -> None:
    """Begin a thread of ours. Under OpenMP or MKL, each has a limit of its own."""
    for getter, setter in _libraries():
        if getter() != 1:
            setter(1)


@cache
def _libraries() -> list[tuple[Any, Any]]:
    """Return the getter and the setter of each BLAS's thread count."""
    found = []
    for each in ThreadpoolController().select(user_api="blas").lib_controllers:
        if isinstance(each, OpenBLASController) and each.threading_layer == "pthreads":
            # Called directly: threadpoolctl 3.8 obeys only the first thread to ask.
            library = ctypes.PyDLL(each.filepath)
            name = next(name for name in each.check_symbols if hasattr(library, name))
            found.append((library[name], library[name.replace("get", "set")]))
        else:
            found.append((each.get_num_threads, each.set_num_threads))
    return found


@cache
def _count_cores() -> int:
    from joblib import cpu_count  # slow to load, and needed only under Accelerate

    return int(cpu_count())


def _repay(loan: Loan) -> None:
    for setter, count in loan:
        setter(count)
    _loans.pop(id(loan), None)


def _after_fork() -> None:
    """End the loans of threads that the child does not have."""
    for loan in list(_loans.values()):
        _repay(loan)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
