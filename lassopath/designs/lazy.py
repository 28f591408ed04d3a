"""Dask arrays, reduced on Dask to a triangular factor with the same path."""

from __future__ import annotations

from typing import Any

import numpy as np

from lassopath._kernel.pulse import Pulse
from lassopath.designs.dense import plan_dense
from lassopath.designs.plan import Plan
from lassopath.designs.response import Response
from lassopath.errors import import_extra
from lassopath.inputs.arrays import Floats, check_finite
from lassopath.inputs.options import Limits, Options


def plan_dask(
    X: Any, response: Response, options: Options, limits: Limits, pulse: Pulse
) -> Plan:
    """Plan the path of a Dask array. TSQR does not square the condition number."""
    da = import_extra("dask.array", "dask")
    X = X.rechunk({1: -1})
    X = X.rechunk({0: tuple(size for size in X.chunks[0] if size)})
    X = X.map_blocks(_checked, dtype=np.float64, meta=np.empty((0, 0)))
    n, p = X.shape

    def as_column(vector: Floats) -> Any:
        return da.from_array(vector[:, None], chunks=(X.chunks[0], 1))

    root, means = response.root_weight, None
    if response.reference is not None:
        origin = X[response.reference].compute()
        weight = np.full(n, 1 / n) if root is None else root**2 / (root @ root)
        # Computed apart, so that no chunk has to wait in memory for the mean.
        mean = ((X - origin) * as_column(weight)).sum(axis=0).compute()
        X, means = X - origin - mean, origin + mean
    if root is not None:
        X = X * as_column(root)
    joined = da.hstack([X, as_column(response.y)]).rechunk({1: -1})
    factor = da.linalg.tsqr(joined)[1].compute()
    reduced = response._replace(y=factor[:, p].copy(), root_weight=None, reference=None)
    plan = plan_dense(factor[:, :p], reduced, options, limits, pulse)
    return plan._replace(means=means)


def _checked(block: Floats, block_info: Any = None) -> Floats:
    check_finite(block, "X", top=block_info[0]["array-location"][0][0])
    return block
