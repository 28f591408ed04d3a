"""Who enters and leaves, read off the supports of neighbouring knots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from lassopath.path.lasso_path import LassoPath


class Event(NamedTuple):
    """A variable that enters or leaves at a knot.

    Attributes
    ----------
    lam : float
        The knot, where the coefficient is exactly zero.
    feature : int
    name : str
        The column's index and name.
    kind : {"enter", "leave"}
    sign : {1, -1}
        The coefficient's sign below the knot if it enters, and above if it leaves.
    """

    lam: float
    feature: int
    name: str
    kind: Literal["enter", "leave"]
    sign: int


def find_events(path: LassoPath) -> Iterator[Event]:
    """Yield the events from λmax down; at a shared knot, departures come first."""
    knots, last = path.knots, len(path.lambdas) - 1
    is_active = np.zeros(path.n_features, dtype=bool)
    for k, lam in enumerate(path.lambdas.tolist()):
        support = knots.at(k)[0]
        is_active[support] = True
        kind: Literal["enter", "leave"]
        for kind, neighbour in ("leave", k - 1), ("enter", k + 1):
            if 0 <= neighbour <= last:
                columns, values = knots.at(neighbour)
                changed = (~is_active[columns]).nonzero()[0].tolist()
                for j, value in sorted((int(columns[i]), values[i]) for i in changed):
                    yield Event(lam, j, path.name_of(j), kind, 1 if value > 0 else -1)
        is_active[support] = False
