"""A fold's Gram matrix, as that of all the rows less that of its test rows."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import blas

from lassopath._kernel.data.columns import Response
from lassopath._kernel.data.dense_matrix import DenseMatrix
from lassopath._kernel.data.design import Design
from lassopath._kernel.data.gram import GramColumns
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.designs.dense import plan_dense
from lassopath.engine.designs.plan import Plan
from lassopath.engine.designs.response import CentredY, prepare_response
from lassopath.engine.problem import Problem
from lassopath.inputs.arrays import Floats, Indices
from lassopath.inputs.centred import Means

# A difference keeps the rounding of the whole. Where less than this share of a sum of
# squares is left, that would cost more than two bits, and the rows are read instead.
_LEAST_SHARE = 0.25


class Moments(NamedTuple):
    """The weighted sums of products of some rows, about `means` unless it is None.

    The means are those of [X y]. `rows` counts those of positive weight.
    Only the lower triangle of `gram` is set.
    """

    rows: int
    weight: float
    gram: Floats
    xty: Floats
    yty: float
    means: Means | None

    @classmethod
    def of(cls, problem: Problem, some: Indices | slice, check: Any) -> Moments:
        """Sum over some dense rows; `check(...)` is called now and then."""
        X, y, options = problem.X[some], problem.y[some], problem.options
        if options.sample_weight is not None:
            options = options._replace(sample_weight=options.sample_weight[some])
        response = prepare_response(y, options)
        root, row, means = response.root_weight, response.reference, None
        matrix = DenseMatrix(X, root, row, Pulse(check))
        if row is not None:
            centred = matrix.block(row, 1, np.arange(X.shape[1]))
            rest = -np.append(centred, response.y[row])
            rest /= 1 if root is None else root[row]
            means = Means(np.append(X[row].astype(np.float64), y[row]), rest)
        weight = len(y) if root is None else float(np.square(root).sum())
        rows = response.rank + options.fit_intercept
        gram, xty = matrix.cross_products(response.y, Pulse(check))
        return cls(rows, weight, gram, xty, response.norm**2, means)

    def plus(self, part: Moments, sign: int = 1) -> Moments:
        """Add other rows or, with a `sign` of −1, take out some of these."""
        weight, means = self.weight + sign * part.weight, None
        with np.errstate(all="ignore"):  # the upper triangles hold anything
            gram = (np.add if sign > 0 else np.subtract)(self.gram, part.gram)
        xty, yty = self.xty + sign * part.xty, self.yty + sign * part.yty
        if self.means and part.means:
            origin, rest = self.means
            gap = (part.means.origin - origin) + (part.means.rest - rest)
            share = part.weight / weight
            means = Means(origin, rest + sign * share * gap)
            # The whole's scatter is the two parts' plus that between their means.
            gap *= (share * self.weight) ** 0.5
            gram = blas.dsyr(sign, gap[:-1], lower=True, a=gram, overwrite_a=True)
            xty, yty = xty + sign * gap[-1] * gap[:-1], yty + sign * gap[-1] ** 2
        return Moments(self.rows + sign * part.rows, weight, gram, xty, yty, means)

    def without(self, part: Moments) -> Moments | None:
        """Take out some of the rows; None if the difference would be inaccurate."""
        if part.weight > (1 - _LEAST_SHARE) * self.weight:
            return None
        left = self.plus(part, -1)
        before, after = (np.append(m.gram.diagonal(), m.yty) for m in (self, left))
        return left if (after >= _LEAST_SHARE * before).all() else None


class Summed(NamedTuple):
    """Some rows of X, given by their sums; `weights()` gives each row's weight."""

    X: Any
    moments: Moments
    weights: Callable[[], Floats]

    @property
    def shape(self) -> Any:
        """That of X."""
        return self.X.shape


def plan_summed(problem: Problem, pulse: Pulse) -> Plan:
    """Plan a path from sums. Only nearly dependent columns then need the rows."""
    (X, moments, weights), options = problem.X, problem.options
    rank, norm = moments.rows - options.fit_intercept, moments.yty**0.5

    @cache
    def rows() -> Plan:
        weighted = options._replace(sample_weight=weights())
        return plan_dense(X, prepare_response(problem.y, weighted), weighted, pulse)

    def source() -> tuple[Any, Floats]:
        return rows().matrix, rows().response.y

    def with_gram() -> Design:
        columns = GramColumns(moments.gram, source, rank, options.penalty, pulse)
        return columns.design(Response(None, norm, moments.xty), pulse)

    ways = with_gram, lambda: rows().with_rows(), lambda: rows().for_qr()
    return Plan(*ways, CentredY(None, norm))
