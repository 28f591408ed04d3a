"""SciPy sparse arrays. Centring is implicit, so the zeros stay unstored."""

from __future__ import annotations

from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lassopath._kernel.design import Design, RowDesign
from lassopath._kernel.gram import GramDesign
from lassopath._kernel.pulse import Pulse
from lassopath._kernel.sparse import SparseDesign
from lassopath.engine.designs.dense import is_very_tall, reduced_design
from lassopath.engine.designs.plan import Plan, check_columns
from lassopath.engine.designs.response import Response
from lassopath.inputs.arrays import Floats
from lassopath.inputs.centred import Centred
from lassopath.inputs.options import Limits, Options


class Columns(NamedTuple):
    """Compressed columns, each less its offset times the unit vector `direction`."""

    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    values: Floats
    offsets: Floats
    direction: Floats
    squares: Floats


def plan_sparse(
    X: Any, response: Response, options: Options, limits: Limits, pulse: Pulse
) -> Plan:
    """Plan the path of a SciPy sparse array or matrix."""
    n, p = X.shape
    with np.errstate(over="ignore", invalid="ignore"):  # `check_columns` reports it
        view = Centred(X, response.root_weight, response.reference)
        X, means, squares = view.matrix, view.means, view.squares()
    starts = X.indptr.astype(np.int64, copy=False)
    rows = X.indices.astype(np.int32, copy=False)
    columns = Columns(starts, rows, X.data, view.offsets, view.direction, squares)
    rest = response.norm, response.rank, options.penalty, pulse

    def with_rows() -> RowDesign:
        design = SparseDesign(columns, response.y, *rest)
        check_columns(design, lambda some: some[np.diff(X.indptr)[some] > 0])
        return design

    def with_gram() -> Design:
        with_rows()
        gram = (X.T @ X).toarray(order="F")
        gram -= np.multiply.outer(columns.offsets, columns.offsets).T
        return GramDesign(gram, view.correlate(response.y), *rest)

    def exact_rss(coef: Floats) -> float:
        return float(np.sum((response.y - view.times(coef)) ** 2))

    def with_factor() -> RowDesign:
        by_rows = copy(view)
        by_rows.matrix = X.tocsr()
        return reduced_design(by_rows, response, options, pulse)

    # A Gram matrix pays if it is no larger than the data and a few residuals, or if the
    # tableau must grow to its size anyway; and then only if sparse arithmetic forms it
    # quickly, or if QR on the rows would need a dense copy of a very tall X.
    pairs = np.square(np.bincount(X.indices), dtype=float).sum()
    small = p * p <= X.nnz + 8 * n or (limits.runs_to_the_end and p <= 4096)
    if small and is_very_tall(n, p) and (pairs < 1e8 or limits.runs_to_the_end):
        return Plan(with_factor, with_gram, means, exact_rss)
    if small and p <= n and pairs < 1e8:
        return Plan(with_rows, with_gram, means, exact_rss)
    return Plan(with_rows, None, means)
