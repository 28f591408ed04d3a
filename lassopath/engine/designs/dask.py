"""Dask arrays, reduced on Dask to a triangular factor with the same path."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath._kernel.data.dense_matrix import DenseMatrix
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.designs.dense import plan_dense, triangular_factor
from lassopath.engine.designs.plan import Plan
from lassopath.engine.designs.response import CentredY
from lassopath.errors import import_extra
from lassopath.inputs.arrays import Floats
from lassopath.inputs.centred import Centred
from lassopath.inputs.options import Options


def plan_dask(X: Any, response: CentredY, options: Options, pulse: Pulse) -> Plan:
    """Plan the path of a tall Dask array. TSQR does not square the condition number."""
    da = import_extra("dask.array", "dask")
    if min(X.chunks[0]) <= X.shape[1]:  # no chunk may be shorter than its triangle
        X = X.rechunk({0: max(*X.chunks[0], 2 * X.shape[1])})
    view, p = Centred(X, response.root_weight, response.reference), X.shape[1]
    y = da.from_array(response.y[:, None], (view.matrix.chunks[0], 1), name=False)
    # TSQR would form each chunk's Q, which is most of its cost: give it their R.
    triangles = view.matrix.map_blocks(
        _triangle,
        y,
        chunks=((p + 1,) * y.numblocks[0], (p + 1,)),
        meta=np.empty((0, 0)),
    )
    factor = da.linalg.tsqr(triangles)[1].compute()
    reduced = response._replace(y=factor[:, p].copy(), root_weight=None, reference=None)
    plan = plan_dense(factor[:, :p], reduced, options, pulse)
    return plan._replace(means=view.means)


def _triangle(block: Floats, y: Floats) -> Floats:
    matrix = DenseMatrix(np.asarray(block), None, None, Pulse())
    return triangular_factor(matrix, y[:, 0])
