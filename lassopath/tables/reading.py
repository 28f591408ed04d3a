"""Opening a table file of any kind."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from lassopath.errors import import_extra
from lassopath.frames.cells import label_of
from lassopath.tables.delimited import read_delimited
from lassopath.tables.table import FileOptions, Table
from lassopath.tables.workbook import read_workbook

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_TYPED = {".parquet": "Parquet", ".pq": "Parquet", ".dta": "Stata"}
_TYPED |= {".sas7bdat": "SAS", ".xpt": "SAS"}
_TRANSPORT_ZERO = 16.0**-65  # what pandas makes of a zero in a SAS transport file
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
    "SPSS": ".sav .zsav .por",
    "SQLite": ".db .sqlite",
    "XZ": ".xz",
    "ZIP": ".zip",
}


def read_table(
    file: Path,
    anchors: Sequence[str],
    options: FileOptions,
    text: Sequence[str] = (),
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
    """
    if not file.is_file():
        fault = "is not a regular file" if file.exists() else "does not exist"
        raise FileNotFoundError(f"{file} {fault}")
    suffix = file.suffix.lower()
    packed = Path(file.stem).suffix.lower() if suffix in (".gz", ".bz2") else suffix
    for form, suffixes in _UNREAD.items():
        if packed in suffixes.split():
            raise ValueError(f"the {form} format is not read; save the table as CSV")
    if suffix in _TYPED:
        return _read_typed(file, _TYPED[suffix], options)
    reader = read_workbook if suffix in _WORKBOOKS else read_delimited
    return reader(file, anchors, options, text)


def _read_typed(file: Path, form: str, options: FileOptions) -> Table:
    """Read a format that stores the columns' names and types."""
    if options.transpose or options.no_header or options.header_row:
        raise ValueError(f"a {form} file has its own header, and cannot be transposed")
    try:
        data = _load_parquet(file) if form == "Parquet" else _load(file, form, options)
    except (pa.ArrowException, ValueError, LookupError, struct.error) as error:
        raise ValueError(f"it is not a readable {form} file ({error})") from None
    saved = (data.schema.pandas_metadata or {}).get("index_columns", [])
    index = [label_of(name) for name in saved if isinstance(name, str)]
    data = data.rename_columns([label_of(name) for name in data.column_names])
    return Table.tidied(data, np.arange(len(data)) + 1, form, options, row_names=index)


def _load_parquet(file: Path) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(file) as parquet:
        return parquet.read()


def _load(file: Path, form: str, options: FileOptions) -> pa.Table:
    pandas = import_extra("pandas", "tables")
    if form == "SAS":  # a transport file does not record its encoding
        default = "latin-1" if file.suffix.lower() == ".xpt" else "infer"
        frame = pandas.read_sas(file, encoding=options.encoding or default)
        frame = frame.replace(_TRANSPORT_ZERO, 0.0)
    else:
        frame = pandas.read_stata(file)
    # Numbers with a few labels, such as 99 for "Refused", are judged as text is.
    for name, column in frame.select_dtypes("category").items():
        if column.cat.categories.inferred_type != "string":
            frame[name] = column.astype("string")
    return pa.Table.from_pandas(frame, preserve_index=False)
