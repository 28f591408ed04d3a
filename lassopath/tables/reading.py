"""Opening a table file of any kind."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from lassopath.frames.cells import label_of
from lassopath.tables.delimited import read_delimited
from lassopath.tables.table import FileOptions, Table
from lassopath.tables.workbook import read_workbook

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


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
        A workbook or a Parquet file, by its suffix; anything else is delimited text.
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
    if file.suffix.lower() in (".parquet", ".pq"):
        return _read_parquet(file, options)
    reader = read_workbook if file.suffix.lower() in _WORKBOOKS else read_delimited
    return reader(file, anchors, options, text)


def _read_parquet(file: Path, options: FileOptions) -> Table:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(file) as parquet:
            data = parquet.read()
    except pa.ArrowException as error:
        raise ValueError(f"it is not a readable Parquet file ({error})") from None
    saved = (data.schema.pandas_metadata or {}).get("index_columns", [])
    index = [name for name in saved if isinstance(name, str)]
    data = data.rename_columns([label_of(name) for name in data.column_names])
    return Table.tidied(
        data,
        np.arange(data.num_rows) + 1,
        "Parquet",
        options,
        row_names=map(label_of, index),
    )
