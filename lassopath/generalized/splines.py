"""The trend filter's D, and the design whose coefficients are Db."""

from __future__ import annotations

from collections import defaultdict
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from lassopath.inputs.arrays import Floats


def steps(n: int) -> Any:
    """Return the first differences of n values, as a sparse matrix."""
    return sparse.csr_array(
        sparse.eye_array(n - 1, n, k=1) - sparse.eye_array(n - 1, n)
    )


def spacings(x: Floats, order: int) -> list[Floats]:
    """Return what the differences of order 0 to `order` are divided by."""
    return [np.ones(len(x)), *((x[k:] - x[:-k]) / k for k in range(1, order + 1))]


def differences(x: Floats, order: int) -> Any:
    """Return the trend filter's D at increasing x."""
    D = sparse.eye_array(len(x))
    for gaps in spacings(x, order):
        D = steps(len(gaps)) @ sparse.diags_array(1 / gaps) @ D
    return D


class Splines(LinearOperator):  # type: ignore[misc]
    """The pseudo-inverse of D, by repeated cumulative sums.

    Column j is a power that starts at kink j, less its polynomial fit. It rises towards
    the nearer end of the signal, so that the subtraction loses few digits.
    """

    def __init__(self, x: Floats, order: int) -> None:
        m = len(x) - order - 1
        super().__init__(np.float64, (len(x), m))
        self.forward, self.backward = spacings(x, order), spacings(-x[::-1], order)
        self.late = np.arange(m) >= m // 2
        self.early = ~self.late * (-1.0) ** (order + 1)
        self.polynomials = np.linalg.qr(np.vander(x - x.mean(), order + 1, True))[0]
        behind = _squares(self.backward)[::-1]
        squares = np.where(self.late, _squares(self.forward), behind)
        fitted = (self._gather(self.polynomials.T) ** 2).sum(axis=0)
        # Very uneven gaps can leave only rounding, which must not be negative.
        self.column_squares = np.maximum(squares - fitted, 1e-14 * squares)

    def detrended(self, V: Floats) -> Floats:
        """Subtract from each column its least-squares polynomial."""
        trend: Floats = self.polynomials @ (self.polynomials.T @ V)
        return V - trend

    def _matmat(self, V: Floats) -> Floats:
        behind = _rise((V.T * self.early)[:, ::-1], self.backward)[:, ::-1]
        return self.detrended((_rise(V.T * self.late, self.forward) + behind).T)

    def _rmatmat(self, V: Floats) -> Floats:
        return self._gather(self.detrended(V).T).T

    def _gather(self, rows: Floats) -> Floats:
        behind = _fall(rows[:, ::-1], self.backward)[:, ::-1]
        gathered: Floats = _fall(rows, self.forward) * self.late + behind * self.early
        return gathered


def _rise(rows: Floats, spacings: list[Floats]) -> Floats:
    """Undo the differences of each row, starting from zero."""
    for gaps in reversed(spacings):
        rows = gaps * np.pad(rows.cumsum(axis=1), ((0, 0), (1, 0)))
    return rows


def _fall(rows: Floats, spacings: list[Floats]) -> Floats:
    """Apply the transpose of `_rise`."""
    for gaps in spacings:
        rows = (gaps * rows)[:, :0:-1].cumsum(axis=1)[:, ::-1]
    return rows


def _squares(spacings: list[Floats]) -> Floats:
    """Return the squared norms of the columns of `_rise`, without forming them.

    The power of degree a from point j is that from j + 1, plus the gap times the
    power of degree a − 1 from j + 1. So their inner products are sums from the end.
    """
    n, degrees = len(spacings[0]), range(len(spacings))
    gaps = [np.pad(each, (0, n - len(each))) for each in spacings]
    after: dict[tuple[int, int], Any] = defaultdict(float)  # the products from j + 1
    for a, b in product(degrees, degrees):
        gain = gaps[a] * (after[a - 1, b] + gaps[b] * after[a - 1, b - 1])
        gain += gaps[b] * after[a, b - 1] + (a == b == 0)
        after[a, b] = np.append(gain[:0:-1].cumsum()[::-1], 0)
    squares: Floats = after[a, b][: n - len(spacings)]
    return squares
