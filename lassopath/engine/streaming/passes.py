"""One pass over a memory map or a Dask array: its products with a few vectors."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from lassopath.engine.threads import with_borrowed_threads
from lassopath.engine.workers import Stop, in_threads
from lassopath.errors import import_extra
from lassopath.inputs.arrays import Floats, is_dask

_BAND = 2**14  # columns of a memory map in one task
_TILE = 256  # rows and columns, converted at a time within the cache


def one_pass(
    X: Any,
    vectors: Floats,
    squared: int = 0,
    summary: Callable[[Floats, Floats], Floats] = lambda products, _: products,
    facts: Floats | None = None,
    origin: Any = None,
) -> Floats:
    """Return ``summary((X − origin)ᵀ·vectors, facts)``, for some columns at a time.

    The last `squared` vectors multiply the squares of the entries. `facts` and the
    result have a row for each column. On Dask, the workers make the summary.
    """
    facts = np.zeros((X.shape[1], 1)) if facts is None else facts
    if is_dask(X):
        return _on_dask(X, vectors, squared, summary, facts, origin)

    def band(some: slice, stop: Stop) -> Floats:
        start = None if origin is None else origin[some]
        return summary(
            _products(X[:, some], vectors, start, squared, stop), facts[some]
        )

    bands = [slice(left, left + _BAND) for left in range(0, X.shape[1], _BAND)]
    run = partial(in_threads, band, bands, track=iter)
    return np.concatenate(with_borrowed_threads(run))


def _on_dask(
    X: Any, vectors: Floats, squared: int, summary: Any, facts: Floats, origin: Any
) -> Floats:
    da, meta = import_extra("dask.array", "dask"), np.empty((0, 0))
    parts = da.blockwise(
        lambda block, part, row: _products(block, part, row, squared, Stop())[None],
        "ijk",
        *(X, "ij", da.from_array(vectors, (X.chunks[0], -1), name=False), "ik"),
        *(origin, None if origin is None else "j"),
        adjust_chunks={"i": 1},
        meta=meta[None],
    )
    # To add parts in a fixed order gives the same sums if a worker is lost.
    products = parts.sum(axis=0, split_every=4)
    known = da.from_array(facts, (X.chunks[1], -1), name=False)
    return np.asarray(da.map_blocks(summary, products, known, meta=meta).compute())


@np.errstate(all="ignore")  # the caller looks for what is not finite
def _products(
    block: Any, vectors: Floats, origin: Any, squared: int, stop: Stop
) -> Floats:
    (n, p), plain = block.shape, vectors.shape[1] - squared
    products = np.zeros((p, vectors.shape[1]))
    for left, top in product(range(0, p, 4 * _TILE), range(0, n, _TILE)):
        stop()
        rows, columns = slice(top, top + _TILE), slice(left, left + 4 * _TILE)
        tile = block[rows, columns].astype(np.float64)
        if origin is not None:
            tile -= origin[columns]
        products[columns, :plain] += tile.T @ vectors[rows, :plain]
        if squared:
            products[columns, plain:] += np.square(tile, tile).T @ vectors[rows, plain:]
    return products
