"""Dask collections as input: X stays lazy, and its vectors are computed.

Dask does not keep the order of rows from one computation to the next, as after a merge
or a shuffle. So X and its vectors are computed in one graph, which also takes a
fingerprint of each row. Whenever X is computed again, its rows are put in that order.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lassopath.errors import import_extra
from lassopath.frames import Encoding, check_aligned
from lassopath.inputs.arrays import (
    Floats,
    as_real,
    check_finite,
    check_matrix_shape,
    is_dask,
)

Prints = NDArray[np.uint64]

# How Dask names the tasks of a shuffle that takes rows in order of arrival.
_SHUFFLES = "shuffle-partition", "shuffle-transfer", "hash-join-transfer"
_UNPAIRED = (
    "Dask gives the rows of X in no fixed order, as after a merge or a shuffle, so "
    "they cannot be paired with {}. Persist the frame first, and take X, y and any "
    "weights or groups from that"
)


def unpack_dask(X: Any, **vectors: Any) -> tuple[Any, Encoding | None, dict[str, Any]]:
    """Return X as a checked Dask array of fixed order, its encoding and its vectors."""
    dask, da = import_extra("dask", "dask"), import_extra("dask.array", "dask")
    check_numeric(X)
    if not hasattr(X, "columns") and X.shape[1] > X.shape[0] and not _shuffles(X):
        # Whole rows of a wide array may not fit in memory, and nothing reorders them.
        checked = X.map_blocks(_checked, meta=np.empty((0, 0), X.dtype))
        return checked, None, dask.compute(vectors)[0]
    beside = [name for name, vector in vectors.items() if _is_cut_alike(X, vector)]
    chunks = _chunks(X, [vectors[name] for name in beside])
    apart = {name: v for name, v in vectors.items() if name not in beside}
    surveys, apart = dask.compute([dask.delayed(_survey)(c) for c in chunks], apart)
    prints, indexes, *pieces = zip(*surveys, strict=True)
    known = apart | dict(zip(beside, map(_joined, pieces), strict=True))
    encoding, labels = None, None
    if hasattr(X, "columns"):
        check_aligned(X=(labels := _joined(indexes)), **known)
        encoding = Encoding.numeric(map(str, X.columns))
    # The fingerprints cannot see a shuffle that happens to repeat itself in one graph.
    for name, vector in vectors.items():
        if name in beside:  # a frame's are in one expression with X
            astray = labels is None and _shuffles(X) != _shuffles(vector)
        else:
            astray = _needs_order(known[name], labels) and bool(_shuffles(X))
        if astray:
            raise ValueError(_UNPAIRED.format(name))
    tops = np.cumsum([0, *map(len, prints)]).tolist()
    check_matrix_shape((tops[-1], X.shape[1]), "X")
    fixed, blocks = _vector_prints(tops[-1], apart.values()), []
    for chunk, own, top in zip(chunks, prints, tops, strict=False):
        block = dask.delayed(_in_order)(chunk, own, fixed[top : top + len(own)], top)
        blocks.append(da.from_delayed(block, (len(own), X.shape[1]), np.float64))
    return da.concatenate(blocks), encoding, known


def _checked(chunk: Any, block_info: Any) -> Any:
    (top, _), (left, _) = block_info[0]["array-location"]
    block = as_real(chunk, f"X, in its chunk from row {top} and column {left},")
    check_finite(block, "X", top, left)
    return block


def check_numeric(X: Any) -> None:
    """Refuse a Dask collection that is no matrix of real numbers."""
    if not hasattr(X, "columns"):
        check_matrix_shape(X.shape, "X")
        if X.dtype.kind not in "fiub":
            raise TypeError(f"X must hold real numbers, not {X.dtype} values")
        return
    for name, dtype in X.dtypes.items():
        if dtype.kind not in "fiub":
            raise TypeError(
                f"column {name!r} of a Dask frame must hold numbers, not {dtype}; "
                "encode it first, with dask.dataframe.get_dummies"
            )


def as_dask_array(X: Any) -> Any:
    """Return a Dask array of floats whose chunk sizes are known."""
    check_numeric(X)
    if hasattr(X, "columns"):
        return X.astype(np.float64).to_dask_array(lengths=True)
    X = X.astype(np.float64).copy()  # finding the sizes changes the collection
    return X.compute_chunk_sizes() if np.isnan(X.shape).any() else X


def _is_cut_alike(X: Any, vector: Any) -> bool:
    if not is_dask(vector):
        return False
    if hasattr(X, "columns"):
        return bool(getattr(vector, "divisions", None) == X.divisions)
    if not hasattr(vector, "chunks") or not vector.ndim:
        return False
    return np.array_equal(vector.chunks[0], X.chunks[0], equal_nan=True)


def _shuffles(collection: Any) -> set[Any]:
    keys = collection.__dask_graph__()
    return {key for key in keys if any(name in str(key) for name in _SHUFFLES)}


def _needs_order(vector: Any, labels: Any) -> bool:
    """Tell whether a vector varies, and has no index that proves which row is which."""
    if labels is not None and hasattr(vector, "iloc") and labels.index.is_unique:
        return False
    values = np.asarray(vector).ravel()
    return bool((values != values[:1]).any())


def _chunks(X: Any, vectors: list[Any]) -> list[Any]:
    """Return a delayed tuple for each run of rows: its part of X and of each vector."""
    if hasattr(X, "columns"):
        # One expression, or Dask would plan a merge of its own for each of them.
        together = X.astype(np.float64).map_partitions(
            _together, *vectors, meta=(None, object), enforce_metadata=False
        )
        return list(together.to_delayed())
    arrays = [
        each.rechunk({1: -1}) if each.ndim > 1 else each for each in (X, *vectors)
    ]
    parts = [each.to_delayed(optimize_graph=False).ravel() for each in arrays]
    together = import_extra("dask", "dask").delayed(_together)
    return [together(*row) for row in zip(*parts, strict=True)]


def _together(*parts: Any) -> tuple[Any, ...]:
    return parts


def _survey(chunk: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return a chunk's fingerprints, its index if it has one, and its vectors."""
    block, *vectors = chunk
    index = block.iloc[:, :0] if hasattr(block, "iloc") else None
    # Copied, since a view would keep all of its chunk in memory.
    return _prints(block, vectors), index, *(vector.copy() for vector in vectors)


def _joined(pieces: tuple[Any, ...]) -> Any:
    if hasattr(pieces[0], "iloc"):
        return import_extra("pandas", "dask").concat(pieces)
    masked = any(map(np.ma.isMaskedArray, pieces))
    return (np.ma if masked else np).concatenate(pieces)


def _prints(block: Any, vectors: list[Any]) -> Prints:
    """Hash each row, together with its entries in the vectors."""
    bits = np.asarray(block, dtype=np.float64).view(np.uint64)
    odd = np.random.default_rng(0).integers(2**64, size=bits.shape[1], dtype="u8") | 1
    mixed = bits >> 32  # a product carries upward only, and floats differ at the top
    mixed ^= bits
    prints: Prints = np.einsum("ij,j->i", mixed, odd)
    return prints + _vector_prints(len(bits), vectors)


def _vector_prints(n: int, vectors: Any) -> Prints:
    hash_array = import_extra("pandas", "dask").util.hash_array
    prints = np.zeros(n, dtype=np.uint64)
    for vector in map(np.asarray, vectors):
        if vector.ndim and len(vector) == n > 0:  # another shape is refused later
            kind = float if vector.dtype.kind in "fiub" else object
            for column in vector.reshape(n, -1).T:
                prints = 3 * prints + hash_array(column.astype(kind))
    return prints


def _in_order(chunk: tuple[Any, ...], first: Prints, fixed: Prints, top: int) -> Floats:
    """Return a checked chunk of X, in the order that had the `first` fingerprints.

    `fixed` are those of the vectors that are not in the chunk, and so cannot move.
    """
    block = as_real(chunk[0], f"X, in its chunk from row {top},")
    now = _prints(block, list(chunk[1:]))
    if not np.array_equal(now, first):
        order = np.zeros(len(first), dtype=np.intp)
        if same := len(now) == len(first):
            order[np.argsort(first + fixed)] = np.argsort(now + fixed)
            same = np.array_equal((now + fixed)[order], first + fixed)
        if not same:
            raise ValueError(_UNPAIRED.format("y"))
        block = block[order]
    check_finite(block, "X", top)
    return block.astype(np.float64, copy=False)
