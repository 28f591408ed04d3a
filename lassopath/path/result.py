"""What results have in common: they are read-only, and pickle without caches."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A record whose arrays are locked, when it is made and when it is unpickled."""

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
