"""Encoding a whole frame. narwhals gives pandas, polars and pyarrow one code path."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from lassopath.frames.columns import (
    holds_numbers,
    infer_column,
    is_row_names,
    read_column,
)
from lassopath.frames.encoding import Encoding
from lassopath.frames.source import Source, listing


def infer_encoding(native: Any) -> tuple[NDArray[np.float64], Encoding]:
    """Decide what each column of a frame is, and build the design matrix."""
    frame, keys = _open(native)
    if not any(map(is_row_names, keys)) and (X := _as_block(frame)) is not None:
        return X, Encoding.numeric(keys)
    source = Source()
    read = [infer_column(n, frame.get_column(key), source) for n, key in keys.items()]
    encoding = Encoding(tuple(column for column, _ in read))
    if left_out := [c.name for c in encoding.columns if c.kind == "identifier"]:
        warnings.warn(
            f"left out of X, since they only identify rows: {listing(left_out)}; "
            "a categorical dtype keeps such a column",
            stacklevel=2,
        )
    values = (values for column, values in read if column.kind != "identifier")
    return encoding.assemble(values, len(frame), source), encoding


def apply_encoding(encoding: Encoding, native: Any) -> NDArray[np.float64]:
    """Build the design matrix of new rows."""
    frame, keys = _open(native)
    columns, missing = encoding.used, frozenset(encoding.missing or ())
    source = Source(encoding.decimal, encoding.day_first, missing)
    check_present((column.name for column in columns), keys.__contains__)
    if columns and not source.codes and all(c.kind == "number" for c in columns):
        position = {name: index for index, name in enumerate(keys)}
        X = _as_block(frame[:, [position[column.name] for column in columns]])
        if X is not None:
            return X
    values = (read_column(c, frame.get_column(keys[c.name]), source) for c in columns)
    return encoding.assemble(values, len(frame), source)


def check_present(names: Iterable[str], is_present: Callable[[str], object]) -> None:
    """Name the columns of the fit that new rows lack."""
    if absent := [name for name in names if not is_present(name)]:
        raise ValueError(f"the new rows lack columns of the fit: {listing(absent)}")


def _open(native: Any) -> tuple[nw.DataFrame[Any], dict[str, Any]]:
    """Wrap a frame, and map each name as text to its key: pandas allows any key."""
    is_arrow = nw.dependencies.is_pyarrow_table(native)
    keys = list(native.column_names if is_arrow else native.columns)
    counts = Counter(map(str, keys))
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise ValueError(f"X has more than one column named {listing(repeated)}")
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
            plain[dtype] = "datetime64[ns]"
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
        X = frame.to_numpy()
    else:
        return None
    X = np.asarray(X, dtype=np.float64)
    return X if np.isfinite(X).all() else None
