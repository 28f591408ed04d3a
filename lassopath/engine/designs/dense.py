"""Dense arrays, in memory or mapped from disk. X is read in place, in blocks."""

from __future__ import annotations

import mmap
from collections.abc import Iterator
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
from lassopath.engine.designs.plan import FEW_COLUMNS, MOST_GRAM, Plan, check_columns
from lassopath.engine.designs.response import CentredY
from lassopath.inputs.arrays import Floats, Indices, check_finite, row_blocks
from lassopath.inputs.centred import Centred
from lassopath.inputs.options import Limits, Options

Rows: TypeAlias = DenseMatrix | Centred  # either gives dense blocks of rows

_SMALL = 2**14  # entries, below which reducing X to a triangle saves nothing
_QUICK_GRAM = 2**24  # multiplications, too few to be worth avoiding
_SAMPLE_ROWS = 64


def plan_dense(
    X: NDArray[Any], response: CentredY, options: Options, limits: Limits, pulse: Pulse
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

    start, for_qr = "gram" if p <= max(n, FEW_COLUMNS) else "rows", with_rows
    if p <= n and n * p * p > _QUICK_GRAM:
        few = _expects_few_active(X, matrix, response, options, limits)
        start = "rows while few" if few else "gram"
    elif FEW_COLUMNS < p <= min(2 * n + 100, MOST_GRAM) and p > n:
        few = _expects_few_active(X, matrix, response, options, limits)
        start = "rows" if few else "gram"  # a long path would carry most columns anyway
    if is_very_tall(n, p):
        for_qr = partial(reduced_design, matrix, response, options, pulse)
    means = matrix.means() if options.fit_intercept else None
    return Plan(start, with_gram, with_rows, for_qr, means, matrix, response.y)


def _expects_few_active(
    X: NDArray[Any],
    matrix: DenseMatrix,
    response: CentredY,
    options: Options,
    limits: Limits,
) -> bool:
    """Guess, from a few rows, whether the path stops before a Gram matrix pays."""
    n, p = X.shape
    if _is_mapped(X):  # a working set keeps a rough copy of X in memory
        return False
    if min(limits.max_active, limits.max_knots) <= p // 8:
        return True
    length = 1.0
    if limits.lambda_min and not options.normalize:
        rows = matrix.block(0, _SAMPLE_ROWS, np.arange(p))
        length = np.sort(abs(rows).sum(axis=0))[p // 2] / len(rows) * n**0.5
    # Most columns enter only once λ is down to a chance correlation with the residual.
    # The taller X is, the fewer of them it takes for the Gram matrix to pay.
    chance = length * response.norm / n**0.5
    return bool(limits.lambda_min > chance * (n / p) ** (1 / 3) / 3)


def _is_mapped(array: Any) -> bool:
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(array, mmap.mmap)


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
    return n > 3 * p and n * p > _SMALL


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
