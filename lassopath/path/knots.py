"""The numbers that the kernel records."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lassopath.inputs.arrays import Floats, read_only

_BLOCK = 2**18  # nonzeros handled at a time, to keep temporaries small


class Knots(NamedTuple):
    """Knot k's nonzeros are entries ``starts[k]:starts[k + 1]``, in any order.

    ``left_out[k]`` says that a tied column stayed out on the segment above knot k.
    """

    lambdas: Floats
    starts: NDArray[np.int64]
    features: NDArray[np.int32]
    values: Floats
    rss: Floats
    left_out: NDArray[np.bool_]

    def head(self, count: int) -> Knots:
        """Keep the first `count` knots."""
        return self._part(0, count)

    def last(self) -> Knots:
        """Return a copy of the last knot alone."""
        count = len(self.lambdas)
        return Knots._make(array.copy() for array in self._part(count - 1, count))

    def without_first(self) -> Knots:
        """Drop the first knot."""
        return self._part(1, len(self.lambdas))

    def renumbered(self, number: Callable[[Any], Any]) -> Knots:
        """Give each column another number."""
        return self._replace(features=read_only(number(self.features).astype(np.int32)))

    def _part(self, first: int, stop: int) -> Knots:
        entries = slice(self.starts[first], self.starts[stop])
        return Knots(
            self.lambdas[first:stop],
            read_only(self.starts[first : stop + 1] - entries.start),
            self.features[entries],
            self.values[entries],
            self.rss[first:stop],
            self.left_out[first:stop],
        )

    def at(self, k: int) -> tuple[NDArray[np.int32], Floats]:
        """Return the columns and values of knot k's nonzero coefficients."""
        entries = slice(self.starts[k], self.starts[k + 1])
        return self.features[entries], self.values[entries]

    def sums(self, term: Callable[[NDArray[np.int32], Floats], Floats]) -> Floats:
        """Sum ``term(columns, values)`` over each knot's nonzeros."""
        sums = np.zeros(len(self.lambdas))
        filled = np.flatnonzero(np.diff(self.starts))
        step = max(_BLOCK * len(filled) // max(len(self.values), 1), 1)
        for at in range(0, len(filled), step):
            some = filled[at : at + step]
            entries = slice(self.starts[some[0]], self.starts[some[-1] + 1])
            terms = term(self.features[entries], self.values[entries])
            sums[some] = np.add.reduceat(terms, self.starts[some] - entries.start)
        return sums


def joined(parts: Sequence[Knots]) -> Knots:
    """Put runs of knots one after another."""
    lambdas, starts, *rest = zip(*parts, strict=True)
    counts = [[0], *map(np.diff, starts)]
    arrays = [np.concatenate(each) for each in (lambdas, counts, *rest)]
    arrays[1] = arrays[1].cumsum()
    return Knots._make(map(read_only, arrays))


def sparse_columns(starts: Any, features: Any, values: Floats, p: int) -> Any:
    """Return compressed columns as a sorted, read-only CSC array with p rows."""
    starts = starts.astype(np.int32 if starts[-1] < 2**31 else np.int64)
    shape = p, len(starts) - 1
    matrix = sparse.csc_array((values, features, starts), shape=shape, copy=True)
    matrix.sum_duplicates()  # there are none: this sorts, and marks it canonical
    for array in matrix.data, matrix.indices, matrix.indptr:
        read_only(array)
    return matrix
