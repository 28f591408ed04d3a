"""Opening a table file of any kind."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from lassopath.frames.cells import label_of
from lassopath.tables.delimited import read_delimited
from lassopath.tables.statistical import FORMS, load_statistical
from lassopath.tables.table import FileOptions, Table
from lassopath.tables.workbook import read_workbook

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_TYPED = {".parquet": "Parquet", ".pq": "Parquet", **FORMS}
_UNREAD = {
    "ARFF": ".arff",
    "Arrow": ".arrow .feather",
    "HDF5": ".h5 .hdf5",
    "JSON": ".json .jsonl",
    "MATLAB": ".mat",
    "Matrix Market": ".mtx",
    "NumPy": ".npy .npz",
    "pickle": ".pickle .pkl",
    "R": ".rda .rdata .rds",
    "SQLite": ".db .sqlite",
}


def read_table(
    file: Path,
    anchors: Sequence[str],
    options: FileOptions,
    text: Sequence[str] = (),
    numbers: Sequence[str] = (),
) -> Table:
    """Read a file's table.

    Parameters
    ----------
    file : Path
        Its suffix gives the format; any that is not known means delimited text.
    anchors : sequence of str
        Names of columns. The header is the row that holds one of them.
    options : FileOptions
        What the user said about the file.
    text : sequence of str
        Columns to keep as they are written, even if they look like numbers.
    numbers : sequence of str
        Columns to keep as codes, even if every value has a label.
    """
    if not file.is_file():
        fault = "is not a regular file" if file.exists() else "does not exist"
        raise FileNotFoundError(f"{file} {fault}")
    suffix = file.suffix.lower()
    packed = Path(file.stem).suffix.lower() if suffix in (".gz", ".bz2") else suffix
    for form, suffixes in _UNREAD.items():
        if packed in suffixes.split():
            raise ValueError(f"the {form} format is not read; save the table as CSV")
    if suffix in (".zip", ".xz") or (
        packed != suffix and packed in {*_TYPED, *_WORKBOOKS}
    ):
        raise ValueError(
            "it is compressed; unpack it, and give the table that it holds"
        )
    if suffix not in _TYPED:
        reader = read_workbook if suffix in _WORKBOOKS else read_delimited
        return reader(file, anchors, options, text)
    form = _TYPED[suffix]  # such a file stores the columns' names and types
    if options.transpose or options.no_header or options.header_row:
        raise ValueError(f"a {form} file has its own header, and cannot be transposed")
    try:
        if suffix in FORMS:
            data = load_statistical(file, options, text, numbers)
        else:
            data = _load_parquet(file)
    except (pa.ArrowException, ValueError, LookupError) as error:
        raise ValueError(f"it is not a readable {form} file ({error})") from None
    saved = (data.schema.pandas_metadata or {}).get("index_columns", [])
    index = [label_of(name) for name in saved if isinstance(name, str)]
    data = data.rename_columns([label_of(name) for name in data.column_names])
    return Table.tidied(data, np.arange(len(data)) + 1, form, options, row_names=index)


def _load_parquet(file: Path) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(file) as parquet:
        return parquet.read()
