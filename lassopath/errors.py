"""The errors particular to lassopath."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import Any


class IncompletePathError(RuntimeError):
    """The path could not be finished.

    Attributes
    ----------
    path : LassoPath or None
        The certified part, or None if not even the first knot was certified.
    """

    def __init__(self, message: str, path: Any = None) -> None:
        super().__init__(message)
        self.path = path


class CertificationError(IncompletePathError):
    """Optimality could not be proved; `path` holds the certified part."""


class PathTooLargeError(IncompletePathError):
    """The path outgrew ``memory_limit``; `path` holds the certified part."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra provides it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"this needs {error.name}, from lassopath's '{extra}' extra: "
            f'run pip install ".[{extra}]" in the lassopath folder'
        ) from error
