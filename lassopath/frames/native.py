"""Opening a frame. narwhals gives pandas, polars and pyarrow one code path."""

from collections import Counter
from typing import Any

import narwhals as nw
import numpy as np
from numpy.typing import NDArray

from lassopath.frames.columns import holds_numbers
from lassopath.inputs.names import column_keys
from lassopath.text import quote_names


def open_frame(native: Any) -> tuple[nw.DataFrame[Any], dict[str, Any]]:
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


def as_block(frame: nw.DataFrame[Any]) -> NDArray[np.float64] | None:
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
