"""A fold's Gram matrix, as that of all the rows less that of its test rows."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import blas

from lassopath._kernel.matrix import KINDS, Matrix
from lassopath._kernel.pulse import Pulse
from lassopath.designs.response import prepare_response
from lassopath.inputs.arrays import Floats
from lassopath.inputs.options import Options

# A difference keeps the rounding of the whole. Where less than this share of a sum of
# squares is left, that would cost more than two bits, and the rows are read instead.
_LEAST_SHARE = 0.25


class Means(NamedTuple):
    """The means of the columns of [X y], as a value near each and a remainder.

    One float would round away the digits that matter when a mean dwarfs the spread.
    """

    origin: Floats
    rest: Floats


class Moments(NamedTuple):
    """The weighted sums of products of some rows, about `means` unless it is None.

    Only the lower triangle of `gram` is set.
    """

    weight: float
    gram: Floats
    xty: Floats
    yty: float
    means: Means | None

    @classmethod
    def of(cls, X: Any, y: Floats, options: Options, pulse: Pulse) -> Moments:
        """Sum over the rows of a dense array."""
        if X.dtype not in KINDS or not X.flags.aligned:
            X = X.astype(np.float64)
        response = prepare_response(y, options)
        root, row, means = response.root_weight, response.reference, None
        matrix = Matrix(X, root, row, pulse)
        if row is not None:
            centred = matrix.block(row, 1, np.arange(X.shape[1]))
            rest = -np.append(centred, response.y[row])
            rest /= 1 if root is None else root[row]
            means = Means(np.append(X[row].astype(np.float64), y[row]), rest)
        weight = len(y) if root is None else float(np.square(root).sum())
        return cls(weight, *matrix.cross_products(response.y), response.norm**2, means)

    def without(self, part: Moments) -> Moments | None:
        """Take out some of the rows; None if the difference would be inaccurate."""
        weight, means = self.weight - part.weight, None
        if weight < _LEAST_SHARE * self.weight:
            return None
        with np.errstate(all="ignore"):  # the upper triangles hold anything
            gram = np.subtract(self.gram, part.gram, order="F")
        xty, yty = self.xty - part.xty, self.yty - part.yty
        if self.means and part.means:
            origin, rest = self.means
            gap = (part.means.origin - origin) + (part.means.rest - rest)
            share = part.weight / weight
            means = Means(origin, rest - share * gap)
            # The whole's scatter is the two parts' plus that between their means.
            gap *= (share * self.weight) ** 0.5
            gram = blas.dsyr(-1.0, gap[:-1], lower=True, a=gram, overwrite_a=True)
            xty, yty = xty - gap[-1] * gap[:-1], yty - gap[-1] ** 2
        left = np.append(gram.diagonal(), yty)
        if (left >= _LEAST_SHARE * np.append(self.gram.diagonal(), self.yty)).all():
            return Moments(weight, gram, xty, yty, means)
        return None
