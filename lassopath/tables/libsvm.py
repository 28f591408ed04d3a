"""LIBSVM files, whose lines are ``target index:value ...``. X stays sparse."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from lassopath.errors import import_extra
from lassopath.frames.column import Column, Values
from lassopath.frames.encoding import Encoding
from lassopath.tables.regression import Regression

_SUFFIXES = {".svm", ".libsvm", ".svmlight"}
_START_BYTES = 2**12
_FIRST_LINE = re.compile(rb"(#.*\n)*[-+.\deE]+[ \t]+(qid|\d+):[-+.\deE]+\s")


def is_libsvm(file: Path) -> bool:
    """Tell by the suffix or, since the usual files have none, by the first line."""
    if file.is_file():
        with suppress(OSError), pa.input_stream(file) as stream:
            start = stream.read(_START_BYTES)
            return file.suffix.lower() in _SUFFIXES or bool(_FIRST_LINE.match(start))
    return False


def read_libsvm(file: Path, target: str) -> Regression:
    """Read a problem with a predictor, named by its index, for each index in use."""
    X, y = _load(file)
    used = np.unique(X.indices)
    encoding = Encoding.numeric(map(str, used))
    return Regression(_columns(X, used), y, encoding, Column(target), "LIBSVM, sparse")


def read_libsvm_rows(file: Path, names: Sequence[str]) -> Any:
    """Read new rows for a fit's predictors. Other indices were zero in the fit."""
    if not all(map(str.isdecimal, names)):
        raise ValueError("it is a LIBSVM file, but the fit's columns have names")
    return _columns(_load(file)[0], np.array(names, dtype=np.intp))


def _load(file: Path) -> tuple[Any, Values]:
    datasets = import_extra("sklearn.datasets", "sklearn")
    try:
        X, y = datasets.load_svmlight_file(file, zero_based=True)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"it is not a readable LIBSVM file ({error})") from None
    return X, y


def _columns(X: Any, indices: Any) -> Any:
    """Pick columns in memory that does not grow with the largest index."""
    from scipy.sparse import csc_array

    entries, order = X.tocoo(), indices.argsort()
    kept = np.isin(entries.col, indices)
    columns = order[np.searchsorted(indices, entries.col[kept], sorter=order)]
    where = entries.row[kept], columns
    return csc_array((entries.data[kept], where), (X.shape[0], len(indices)))
