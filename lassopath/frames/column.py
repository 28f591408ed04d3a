"""How one column of a table becomes predictors."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Kind = Literal["number", "date", "factor", "identifier"]
Values = NDArray[np.float64]  # numbers, days or indices of levels; NaN where missing

AVERAGE = -1  # as the index of a level: each indicator takes its training mean


class Column(NamedTuple):
    """How one column of a table becomes predictors."""

    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    unit: str = ""
    fill: float | None = None  # what takes the place of a missing value
    shares: tuple[float, ...] = ()  # the training means of a factor's indicators
    unused: tuple[str, ...] = ()  # levels that a dtype declared, but no row had
    merged: bool = False  # whether the spellings of a level count as one

    @property
    def coded_levels(self) -> range:
        """The levels with an indicator: the second of two, and otherwise all."""
        return range(int(len(self.levels) == 2), len(self.levels))

    @property
    def names(self) -> list[str]:
        """The names of the predictors."""
        if self.kind in ("number", "date"):
            return [self.name]
        return [f"{self.name}={self.levels[index]}" for index in self.coded_levels]
