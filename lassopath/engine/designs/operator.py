"""A SciPy `LinearOperator`, centred and weighted without being formed."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath._kernel.data.columns import Response
from lassopath._kernel.data.design import Design
from lassopath._kernel.data.operator import OperatorColumns
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.designs.plan import Plan, check_columns
from lassopath.engine.designs.response import CentredY
from lassopath.inputs.arrays import Floats, Indices, row_blocks
from lassopath.inputs.centred import Centred
from lassopath.inputs.implicit import read_columns
from lassopath.inputs.options import MEMORY_LIMIT, Options

_FAR = 100.0  # a mean above this many standard deviations cancels in a product


class CentredOperator:
    """diag(root)·(X − 1·meansᵀ). The columns that are `far` from 0 are formed."""

    def __init__(self, X: Any, response: CentredY) -> None:
        (self.n, self.p), self.X, self.response = X.shape, X, response
        root = response.root_weight
        self.root = np.ones(self.n) if root is None else root
        self.means, self.far = np.zeros(self.p), np.zeros(0, dtype=np.intp)
        plain = root is None and response.reference is None
        self.squares: Any = getattr(X, "column_squares", None) if plain else None
        if self.squares is None:
            self._measure()

    def columns(self, which: Indices) -> Floats:
        """Return some columns."""
        return np.asarray(self._centred(which).matrix)

    def correlate(self, vectors: Floats) -> Floats:
        """Multiply the transpose by some vectors."""
        products = np.asarray(self.X.rmatmat(vectors * self.root[:, None]), float)
        if self.response.reference is not None:
            products -= np.outer(self.means, self.root @ vectors)
            products[self.far] = self.columns(self.far).T @ vectors
        return products

    def _centred(self, which: Indices) -> Centred:
        root, reference = self.response.root_weight, self.response.reference
        return Centred(read_columns(self.X, which), root, reference)

    @np.errstate(all="ignore")  # `check_columns` reports it
    def _measure(self) -> None:
        """Find the norms and means, from the rows or the columns: the fewer."""
        weight, self.squares = self.root**2, np.zeros(self.p)
        formed = np.arange(self.p)
        if self.n < self.p:
            if self.response.reference is not None:
                self.means = self.X.rmatmat(weight[:, None] / weight.sum())[:, 0]
            for some in row_blocks(self.n, self.p):
                rows = read_columns(self.X.H, np.arange(some.start, some.stop)).T
                self.squares += weight[some] @ (rows - self.means) ** 2
            formed = self._find_far()
        for some in row_blocks(len(formed), self.n):
            view = self._centred(formed[some])
            self.squares[formed[some]] = view.squares()
            self.means[formed[some]] = 0 if view.means is None else view.means
        self.far = np.intersect1d(self._find_far(), np.flatnonzero(self.squares))

    def _find_far(self) -> Indices:
        offsets = self.means**2 * (self.root @ self.root)
        return np.flatnonzero(offsets > _FAR**2 * self.squares)


def plan_operator(X: Any, response: CentredY, options: Options, pulse: Pulse) -> Plan:
    """Plan the path of an operator, which always runs on a working set."""
    try:
        mixed = X.rmatmat(np.random.default_rng(0).normal(size=(X.shape[0], 1)))[:, 0]
    except (NotImplementedError, TypeError) as error:
        raise TypeError("an operator X needs a working rmatvec or rmatmat") from error
    if not np.isfinite(mixed).all():
        column = np.flatnonzero(~np.isfinite(mixed))[0]
        raise ValueError(f"X has NaN or an infinity, as its column {column} shows")
    view = CentredOperator(X, response)

    def with_entries(some: Indices) -> Indices:
        some = some[mixed[some] != 0]
        blocks = (some[block] for block in row_blocks(len(some), view.n))
        return np.concatenate([some[:0], *(b[view.columns(b).any(0)] for b in blocks)])

    squares = np.ascontiguousarray(view.squares, dtype=float).reshape(view.p)
    columns = OperatorColumns(view, squares, response.rank, options.penalty)
    check_columns(columns.lengths, with_entries)

    def with_rows() -> Design:
        design = columns.design(Response(response.y, response.norm), pulse)
        design.room = MEMORY_LIMIT // (8 * view.n)
        return design

    means = view.means if options.fit_intercept else None
    return Plan(with_rows, with_rows, with_rows, response, means, source=X)
