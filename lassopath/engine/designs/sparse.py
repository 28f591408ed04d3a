"""SciPy sparse arrays. Centring is implicit, so the zeros stay unstored."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lassopath._kernel.design import Design, RowDesign
from lassopath._kernel.gram import GramDesign
from lassopath._kernel.pulse import Pulse
from lassopath._kernel.sparse import SparseDesign
from lassopath.engine.designs.dense import is_very_tall, reduced_design
from lassopath.engine.designs.plan import Plan, check_columns
from lassopath.engine.designs.response import Response
from lassopath.inputs.arrays import Floats, Indices
from lassopath.inputs.options import Limits, Options
from lassopath.inputs.sparse import as_csc

# Implicit centring cancels digits once the mean is most of a column's norm. Such a
# column is nonzero on most of the weight already, so it is centred explicitly.
_MEAN_SHARE = 0.75


class Columns(NamedTuple):
    """Compressed columns, each less its offset times the unit vector `direction`."""

    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    values: Floats
    offsets: Floats
    direction: Floats
    squares: Floats


class _Rows(NamedTuple):
    """The same matrix by rows, made dense a block at a time."""

    csr: Any
    columns: Columns
    n: int
    p: int

    def block(self, top: int, height: int, columns: Indices) -> Floats:
        rows, parts = slice(top, top + height), self.columns
        block: Floats = self.csr[rows, columns].toarray(order="F")
        block -= np.outer(parts.offsets[columns], parts.direction[rows]).T
        return block


def plan_sparse(
    X: Any, response: Response, options: Options, limits: Limits, pulse: Pulse
) -> Plan:
    """Plan the path of a SciPy sparse array or matrix."""
    n, p = X.shape
    with np.errstate(over="ignore", invalid="ignore"):  # `check_columns` reports it
        X, columns, means = centred_and_weighted(as_csc(X), response)
    rest = response.norm, response.rank, options.penalty, pulse

    def with_rows() -> RowDesign:
        design = SparseDesign(columns, response.y, *rest)
        check_columns(design, lambda some: some[np.diff(X.indptr)[some] > 0])
        return design

    def with_gram() -> Design:
        with_rows()
        gram = (X.T @ X).toarray(order="F")
        gram -= np.multiply.outer(columns.offsets, columns.offsets).T
        xty = X.T @ response.y - columns.offsets * (columns.direction @ response.y)
        return GramDesign(gram, xty, *rest)

    def exact_rss(coef: Floats) -> float:
        fit = X @ coef - columns.direction * (columns.offsets @ coef)
        return float(np.sum((response.y - fit) ** 2))

    def with_factor() -> RowDesign:
        return reduced_design(_Rows(X.tocsr(), columns, n, p), response, options, pulse)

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


def centred_and_weighted(
    X: Any, response: Response
) -> tuple[Any, Columns, Floats | None]:
    """Transform our own CSC array in place; return it, its columns and its means."""
    n, p = X.shape
    root = np.ones(n) if response.root_weight is None else response.root_weight
    weight = root**2 / (root @ root)
    means, shifts = None, np.zeros(p)
    if response.reference is not None:
        shifts = X.T @ weight
        heavy = shifts**2 > _MEAN_SHARE * (_squared(X).T @ weight)
        X, means = _centre(X, np.flatnonzero(heavy), weight, response.reference)
        shifts[heavy] = 0
        means += shifts
    if response.root_weight is not None:
        X.data *= root[X.indices]
    X.eliminate_zeros()
    offsets = shifts * np.linalg.norm(root)
    columns = Columns(
        X.indptr.astype(np.int64, copy=False),
        X.indices.astype(np.int32, copy=False),
        X.data,
        offsets,
        root / np.linalg.norm(root),
        _squared(X).sum(axis=0) - offsets**2,
    )
    return X, columns, means


def _squared(X: Any) -> Any:
    return sparse.csc_array((X.data**2, X.indices, X.indptr), shape=X.shape)


def _centre(X: Any, chosen: Any, weight: Floats, reference: int) -> tuple[Any, Floats]:
    """Centre some columns explicitly, in the two steps that a dense array gets."""
    means = np.zeros(X.shape[1])
    if not len(chosen):
        return X, means
    block = X[:, chosen].toarray()
    means[chosen] = block[reference]
    block -= means[chosen]
    means[chosen] += (rest := weight @ block)
    block -= rest
    order = np.arange(X.shape[1])
    order[chosen] = X.shape[1] + np.arange(len(chosen))
    return sparse.hstack([X, sparse.csc_array(block)], format="csc")[:, order], means
