"""What happens at each knot, read off the coefficients at its neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from lassopath.inputs.arrays import Indices

if TYPE_CHECKING:
    from lassopath.path.lasso_path import LassoPath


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


def find_events(path: LassoPath) -> Iterator[Event]:
    """Yield the events from λmax down; at a shared knot, those that stop come first."""
    knots, last = path.knots, len(path.lambdas) - 1
    is_in, other = np.zeros(path.n_features, dtype=bool), np.zeros(path.n_features)
    bounded, least_angle = path.options.can_hold, path.options.method == "lar"

    def events(kind: Any, columns: Any, values: Any) -> Iterator[Event]:
        for j, value in sorted(zip(columns.tolist(), values.tolist(), strict=True)):
            yield Event(lam, j, path.name_of(j), kind, 1 if value > 0 else -1)

    for k, lam in enumerate(path.lambdas.tolist()):  # noqa: B007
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
                moved = path.options.holds(support, coefs) & (other[support] != coefs)
                yield from events(at_bound, support[moved], coefs[moved])
                other[columns] = 0
        is_in[support] = least_angle  # there, passing through zero is not leaving


def count_moving(path: LassoPath) -> Indices:
    """Count at each knot the variables that have entered, and are not at rest."""
    knots, options = path.knots, path.options
    counts = np.diff(knots.starts)
    if options.can_hold:
        counts -= knots.sums(lambda j, b: 1.0 * options.holds(j, b)).astype(np.intp)
    if options.method == "lar":
        entered = np.zeros(path.n_features, dtype=bool)
        for k in range(len(counts)):
            support = knots.at(k)[0]
            counts[k] = np.count_nonzero(~entered[support])
            entered[support] = True
        counts = counts.cumsum()
    return counts
