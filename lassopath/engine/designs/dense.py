"""Dense arrays, in memory or mapped from disk. X is read in place, in blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from lassopath._kernel.data.columns import Columns, Response
from lassopath._kernel.data.dense import DenseColumns
from lassopath._kernel.data.dense_matrix import DenseMatrix
from lassopath._kernel.data.design import Design
from lassopath._kernel.data.gram import GramColumns
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.designs.plan import Plan, check_columns
from lassopath.engine.designs.response import CentredY
from lassopath.inputs.arrays import Floats, Indices, check_finite, row_blocks
from lassopath.inputs.centred import Centred
from lassopath.inputs.options import Options

Rows: TypeAlias = DenseMatrix | Centred  # either gives dense blocks of rows

_SMALL = 2**14  # entries, below which reducing X to a triangle saves nothing


def plan_dense(
    X: NDArray[Any], response: CentredY, options: Options, pulse: Pulse
) -> Plan:
    """Plan the path of a NumPy array."""
    matrix = DenseMatrix(X, response.root_weight, response.reference, pulse)
    n, p = X.shape
    rest = response.rank, options.penalty, pulse

    def design(columns: Columns, xty: Floats | None = None) -> Design:
        if columns.has_extreme_column:
            if not np.isfinite(columns.lengths).all():
                check_finite(X, "X")
            check_columns(columns.lengths, lambda some: _with_entries(matrix, some))
        return columns.design(Response(response.y, response.norm, xty), pulse)

    def with_gram() -> Design:
        gram, xty = matrix.cross_products(response.y, pulse)
        return design(GramColumns(gram, matrix, *rest), xty)

    def with_rows() -> Design:
        return design(DenseColumns(matrix, *rest))

    for_qr: Callable[[], Design] = with_rows
    if is_very_tall(n, p):
        for_qr = partial(reduced_design, matrix, response, options, pulse)
    means = matrix.means() if options.fit_intercept else None
    return Plan(with_gram, with_rows, for_qr, response, means, matrix, X)


def _blocks(matrix: Rows, columns: Indices) -> Iterator[tuple[slice, Floats]]:
    for rows in row_blocks(matrix.n if len(columns) else 0, len(columns), len(columns)):
        yield rows, matrix.block(rows.start, rows.stop - rows.start, columns)


def _with_entries(matrix: DenseMatrix, columns: Indices) -> Indices:
    found = np.zeros(len(columns), dtype=bool)
    for _, block in _blocks(matrix, columns):
        found |= block.any(axis=0)
    return columns[found]


def is_very_tall(n: int, p: int) -> bool:
    """Tell whether QR is better run on a triangle than on the rows."""
    return 2 * n > 3 * p and n * p > _SMALL


def reduced_design(
    matrix: Rows, response: CentredY, options: Options, pulse: Pulse
) -> Design:
    """Return a design of p + 1 rows that has the same path."""
    factor = triangular_factor(matrix, response.y)
    reduced = DenseMatrix(factor[:, :-1], None, None, pulse)
    columns = DenseColumns(reduced, response.rank, options.penalty, pulse)
    return columns.design(Response(factor[:, -1].copy(), response.norm), pulse)


def triangular_factor(matrix: Rows, y: Floats) -> Floats:
    """Return R from the QR of [X y], which has the same Lasso path."""
    width = matrix.p + 1
    factor: Floats = np.zeros((width, width))
    for rows, block in _blocks(matrix, np.arange(matrix.p)):
        factor = _with_rows(factor, block, y[rows])
    return factor


def _with_rows(factor: Floats, X: Floats, y: Floats) -> Floats:
    width = len(factor)
    stacked = np.empty((width + len(X), width), order="F")
    stacked[:width], stacked[width:, :-1], stacked[width:, -1] = factor, X, y
    packed: Floats = lapack.dgeqrt(min(width, 64), stacked, True)[0]
    return np.triu(packed[:width])
