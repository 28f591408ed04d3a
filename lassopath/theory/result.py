"""What results have in common: they are read-only, and print briefly."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lassopath.frames.source import some
from lassopath.inputs.arrays import read_only
from lassopath.text import align, printable

_ROWS, _NAMES = 30, 8


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A record whose arrays are read-only, also after pickling."""

    def __post_init__(self) -> None:
        _lock(tuple(vars(self).values()))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()


def _lock(value: object) -> None:
    if isinstance(value, np.ndarray):
        read_only(value)
    elif isinstance(value, tuple):
        for item in value:
            _lock(item)


def list_names(names: Sequence[str]) -> str:
    """Join the first few names."""
    return some(map(printable, names), _NAMES)


def preview(headings: Sequence[str], rows: Sequence[Sequence[str]], sides: str) -> str:
    """Lay out the first rows of a table."""
    rest = f"\n... and {len(rows) - _ROWS:,} more" if len(rows) > _ROWS else ""
    return align([headings, *rows[:_ROWS]], sides) + rest
