"""Data frames as input. Nothing here loads narwhals until a frame is seen."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lassopath.frames.encoding import Encoding as Encoding
from lassopath.inputs.arrays import check_choice, is_dask
from lassopath.inputs.names import column_keys as column_keys


def is_frame(X: object) -> bool:
    """Tell whether `X` is a pandas or polars DataFrame, or a pyarrow Table."""
    return (
        _is_instance(X, "pandas", "DataFrame")
        or _is_instance(X, "polars", "DataFrame")
        or _is_instance(X, "pyarrow", "Table")
    )


def encode(
    frame: Any, missing: str = "error", sample_weight: Any = None
) -> tuple[NDArray[np.float64], Encoding]:
    """Return a frame's design matrix, and the recipe that encodes new rows alike.

    The matrix is finite. It may share memory with the frame, and be read-only.
    `sample_weight` weights the means that stand in for gaps and new levels.
    """
    from lassopath.frames.training import infer_encoding

    return infer_encoding(frame, missing == "impute", sample_weight)


def check_missing(missing: str, X: object) -> None:
    """Validate the option `missing`, which only a frame has a use for."""
    check_choice(missing, "missing", ("error", "impute"))
    if missing == "impute" and not is_frame(X):
        kind = "Dask data: fill the gaps first" if is_dask(X) else type(X).__name__
        raise TypeError(
            'missing="impute" needs X as a pandas or polars DataFrame or a pyarrow '
            f"Table, not {kind}"
        )


def check_aligned(**named: Any) -> None:
    """Refuse pandas arguments whose indexes differ: rows are paired by position."""
    indexes = [
        (name, value.index)
        for name, value in named.items()
        if _is_instance(value, "pandas", "DataFrame")
        or _is_instance(value, "pandas", "Series")
    ]
    for name, index in indexes[1:]:
        first_name, first = indexes[0]
        # Unequal lengths get the plainer message of the check on shapes.
        if len(index) == len(first) and not index.equals(first):
            pairs = enumerate(zip(first, index, strict=True))
            row = next((i for i, (a, b) in pairs if str(a) != str(b)), None)
            where = (
                "" if row is None else f" (row {row}: {first[row]} and {index[row]})"
            )
            raise ValueError(
                f"{first_name} and {name} have different pandas indexes{where}; "
                f"align them, or pass {name}.to_numpy() to pair rows by position"
            )


def _is_instance(value: object, module: str, name: str) -> bool:
    # A library that was never imported cannot have made the value.
    return isinstance(value, getattr(sys.modules.get(module), name, ()))
