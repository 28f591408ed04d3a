"""What results have in common: they are read-only, and print briefly."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from lassopath.frames.source import some
from lassopath.text import align, printable

_ROWS, _NAMES = 30, 8


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A record whose arrays are read-only, and which pickles without its caches."""

    def __post_init__(self) -> None:
        _lock(vars(self).values())

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        _lock(state.values())


def _lock(values: Iterable[object]) -> None:
    for value in values:
        if isinstance(value, np.ndarray):
            value.setflags(write=False)
        elif isinstance(value, tuple) and value and type(value[0]) is not str:
            _lock(value)  # but not names, which can be millions


def list_names(names: Sequence[str]) -> str:
    """Join the first few names."""
    return some(map(printable, names), _NAMES)


def preview(headings: Sequence[str], rows: Sequence[Sequence[str]], sides: str) -> str:
    """Lay out the first rows of a table."""
    rest = f"\n... and {len(rows) - _ROWS:,} more" if len(rows) > _ROWS else ""
    return align([headings, *rows[:_ROWS]], sides) + rest
