"""What happens at each knot, read off the coefficients at its neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from lassopath.inputs.arrays import Indices
from lassopath.inputs.names import names_of
from lassopath.inputs.options import Options
from lassopath.path.knots import Knots


class Event(NamedTuple):
    """A coefficient that starts or stops moving at a knot.

    Attributes
    ----------
    lam : float
        The knot, where the coefficient is exactly zero or exactly its bound.
    feature : int
    name : str
        The column's index and name.
    kind : {"enter", "leave", "hold", "release"}
        As λ falls, it moves off zero, returns to zero, reaches a bound other than
        zero, or moves off that bound.
    sign : {1, -1}
        The coefficient's sign below the knot if it enters, and above if it leaves.
        Otherwise 1 is the upper bound and −1 the lower.
    """

    lam: float
    feature: int
    name: str
    kind: Literal["enter", "leave", "hold", "release"]
    sign: int


def find_events(
    knots: Knots, options: Options, p: int, names: tuple[str, ...] | None
) -> Iterator[Event]:
    """Yield the events from λmax down; at a shared knot, those that stop come first."""
    last = len(knots.lambdas) - 1
    is_in, other = np.zeros(p, dtype=bool), np.zeros(p)
    bounded, least_angle = options.can_hold, options.method == "lar"

    def events(kind: Any, columns: Any, values: Any) -> Iterator[Event]:
        for j, value in sorted(zip(columns.tolist(), values.tolist(), strict=True)):
            yield Event(lam, j, names_of([j], names)[0], kind, 1 if value > 0 else -1)

    for k, lam in enumerate(knots.lambdas.tolist()):  # noqa: B007
        support, coefs = knots.at(k)
        is_in[support] = True
        for near, at_zero, at_bound in (
            (k - 1, "leave", "hold"),
            (k + 1, "enter", "release"),
        ):
            if not 0 <= near <= last:
                continue
            columns, values = knots.at(near)
            if len(moved := (~is_in[columns]).nonzero()[0]):
                yield from events(at_zero, columns[moved], values[moved])
            if bounded:
                other[columns] = values
                moved = options.holds(support, coefs) & (other[support] != coefs)
                yield from events(at_bound, support[moved], coefs[moved])
                other[columns] = 0
        is_in[support] = least_angle  # there, passing through zero is not leaving


def count_moving(knots: Knots, options: Options, p: int) -> Indices:
    """Count at each knot the variables that have entered, and are not at rest."""
    counts = np.diff(knots.starts)
    if options.can_hold:
        counts -= knots.sums(lambda j, b: 1.0 * options.holds(j, b)).astype(np.intp)
    if options.method == "lar":
        entered = np.zeros(p, dtype=bool)
        for k in range(len(counts)):
            support = knots.at(k)[0]
            counts[k] = np.count_nonzero(~entered[support])
            entered[support] = True
        counts = counts.cumsum()
    return counts
