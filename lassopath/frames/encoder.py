"""Encoding a whole frame. narwhals gives pandas, polars and pyarrow one code path."""

from __future__ import annotations

import warnings
from collections import Counter
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import ArrayLike, NDArray

from lassopath.frames import check_unseen, column_keys
from lassopath.frames.columns import holds_numbers, infer_column, is_row_names
from lassopath.frames.encoding import Column, Encoding, Values
from lassopath.frames.new_rows import check_present, encode_new_rows
from lassopath.frames.source import Source
from lassopath.frames.training import encode_training
from lassopath.inputs.arrays import as_vector
from lassopath.text import quote_names


def infer_encoding(
    native: Any, impute: bool, weights: Any
) -> tuple[NDArray[np.float64], Encoding]:
    """Decide what each column of a frame is, and build the design matrix."""
    frame, keys = _open(native)
    plain = not impute and not any(map(is_row_names, keys))
    if plain and (X := _as_block(frame)) is not None:
        return X, Encoding.numeric(keys)
    if weights is not None:
        weights = as_vector(weights, "sample_weight", len(frame))
    source = Source()
    read = [infer_column(n, frame.get_column(key), source) for n, key in keys.items()]
    read = _without_empty(read) if impute else read
    if left_out := [c.name for c, _ in read if c.kind == "identifier"]:
        warnings.warn(
            f"left out of X, since they only identify rows: {quote_names(left_out)}; "
            "a categorical dtype keeps such a column",
            stacklevel=2,
        )
    return encode_training(read, len(frame), weights, impute, source)


def _without_empty(read: list[tuple[Column, Values]]) -> list[tuple[Column, Values]]:
    empty = [column.name for column, values in read if np.isnan(values).all()]
    if empty:
        warnings.warn(f"left out of X, since empty: {quote_names(empty)}", stacklevel=2)
    return [(column, values) for column, values in read if column.name not in empty]


def apply_encoding(
    encoding: Encoding, native: Any, unseen: str, needed: ArrayLike | None
) -> NDArray[np.float64]:
    """Build the design matrix of new rows."""
    check_unseen(unseen)
    frame, keys = _open(native)
    columns, missing = encoding.used, frozenset(encoding.missing or ())
    source = Source(encoding.decimal, encoding.day_first, missing)
    check_present(encoding, needed, keys.__contains__)
    plain = all(c.kind == "number" and c.name in keys for c in columns)
    if columns and plain and not source.codes:
        position = {name: index for index, name in enumerate(keys)}
        X = _as_block(frame[:, [position[column.name] for column in columns]])
        if X is not None:
            return X
    return encode_new_rows(
        encoding,
        lambda name: frame.get_column(keys[name]),
        len(frame),
        source,
        unseen,
        needed,
    ).X


def _open(native: Any) -> tuple[nw.DataFrame[Any], dict[str, Any]]:
    """Wrap a frame, and map each name as text to its key: pandas allows any key."""
    keys = column_keys(native)
    counts = Counter(map(str, keys))
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise ValueError(f"X has more than one column named {quote_names(repeated)}")
    if nw.dependencies.is_pandas_dataframe(native):
        native = _with_plain_dtypes(native)
    return nw.from_native(native, eager_only=True), dict(zip(counts, keys, strict=True))


def _with_plain_dtypes(frame: Any) -> Any:
    """Convert pandas' sparse columns and periods, which narwhals does not know."""
    import pandas as pd

    plain = {}
    for dtype in set(frame.dtypes):
        if isinstance(dtype, pd.SparseDtype):
            plain[dtype] = dtype.subtype
        elif isinstance(dtype, pd.PeriodDtype):
            plain[dtype] = "datetime64[us]"
    if not plain:
        return frame
    return frame.astype({k: plain[d] for k, d in frame.dtypes.items() if d in plain})


def _as_block(frame: nw.DataFrame[Any]) -> NDArray[np.float64] | None:
    """Convert a frame of finite numbers at once, which wide frames need for speed."""
    if frame.implementation.is_pandas():
        native = frame.to_native()
        if not all(dtype.kind in "biuf" for dtype in set(native.dtypes)):
            return None
        X = native.to_numpy(dtype=np.float64, na_value=np.nan)
    elif frame.implementation.is_polars() and all(
        map(holds_numbers, frame.schema.dtypes())
    ):
        X = frame.to_native().cast(float).to_numpy()  # NumPy has no Int128
    else:
        return None
    X = np.asarray(X, dtype=np.float64)
    return X if np.isfinite(X).all() else None
