"""What the results of this package share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from lassopath.inputs.arrays import read_only


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A frozen record whose arrays are read-only, even after pickling."""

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
