"""SciPy sparse arrays. Centring is implicit, so the zeros stay unstored."""

from __future__ import annotations

from copy import copy
from typing import Any

import numpy as np

from lassopath._kernel.data.columns import Response
from lassopath._kernel.data.design import Design
from lassopath._kernel.data.gram import GramColumns
from lassopath._kernel.data.sparse import SparseColumns, SparseMatrix
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.designs.dense import is_very_tall, reduced_design
from lassopath.engine.designs.plan import Plan, check_columns
from lassopath.engine.designs.response import CentredY
from lassopath.inputs.centred import Centred
from lassopath.inputs.options import MEMORY_LIMIT, Options


def plan_sparse(X: Any, response: CentredY, options: Options, pulse: Pulse) -> Plan:
    """Plan the path of a SciPy sparse array or matrix."""
    n, p = X.shape
    with np.errstate(over="ignore", invalid="ignore"):  # `check_columns` reports it
        view = Centred(X, response.root_weight, response.reference)
        X, means, squares = view.matrix, view.means, view.squares()
    starts = X.indptr.astype(np.int64, copy=False)
    rows = X.indices.astype(np.int32, copy=False)
    matrix = SparseMatrix(starts, rows, X.data, view.offsets, view.direction)
    rest, tall = (response.rank, options.penalty), is_very_tall(n, p)
    columns = SparseColumns(matrix, squares, *rest)
    check_columns(columns.lengths, lambda some: some[np.diff(X.indptr)[some] > 0])

    def with_rows() -> Design:
        design = columns.design(Response(response.y, response.norm), pulse)
        if tall:
            # QR keeps its columns dense. With more than these, the triangle is smaller,
            # and either it is about as quick or they would not fit.
            affordable = min(p // 8, MEMORY_LIMIT // (8 * n))
            design.qr_room = max(affordable, 4 * p * p // n)
        return design

    def with_gram() -> Design:
        gram = (X.T @ X).toarray(order="F")
        gram -= np.multiply.outer(view.offsets, view.offsets).T
        own = Response(response.y, response.norm, view.correlate(response.y))
        return GramColumns(gram, matrix, *rest, pulse).design(own, pulse)

    def with_factor() -> Design:
        by_rows = copy(view)
        by_rows.matrix = X.tocsr()
        return reduced_design(by_rows, response, options, pulse)

    for_qr = with_factor if tall else with_rows
    return Plan(with_gram, with_rows, for_qr, response, means, matrix, X)
