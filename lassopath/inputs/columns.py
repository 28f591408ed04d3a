"""What one column of a table is: a number, a date, a factor or an identifier."""

from __future__ import annotations

import re
from typing import Any

import narwhals as nw
import numpy as np

from lassopath.inputs.cells import Cells, label_of
from lassopath.inputs.dates import looks_like_date, read_dates
from lassopath.inputs.encoding import Column, Values
from lassopath.inputs.numerals import parse_numeral, read_numbers
from lassopath.inputs.source import Source

_FEW_LEVELS = 20
_ROW_NAMES = re.compile(r"|Unnamed: 0(\.\d+)?|__index_level_\d+__")
_PADDED_CODE = re.compile(r"0[0-9]+")
_MEASUREMENT = re.compile(r"[<>≤≥~≈=\"] ?[-+]?[\d.,]+\D*|[\d\W]*\d[\d\W]*")


def holds_numbers(dtype: nw.dtypes.DType) -> bool:
    """Tell whether a dtype converts to floats as it stands."""
    return dtype.is_numeric() or dtype == nw.Boolean


def is_row_names(name: str) -> bool:
    """Tell whether this is what R, pandas or Parquet call a saved index."""
    return _ROW_NAMES.fullmatch(name) is not None


def infer_column(
    name: str, series: nw.Series[Any], source: Source, *, factor: bool = False
) -> tuple[Column, Values]:
    """Decide what a column is, and read it."""
    dtype = series.dtype
    if factor or dtype in (nw.Categorical, nw.Enum):
        declared = dtype.categories if isinstance(dtype, nw.Enum) else ()
        return _factor(Cells.of(name, series, source), [*map(label_of, declared)])
    if is_row_names(name):
        return Column(name, "identifier"), np.zeros(len(series))
    if holds_numbers(dtype) or dtype == nw.Duration:
        return Column(name), _typed_values(series)
    if dtype in (nw.Date, nw.Datetime):
        return Column(name, "date"), _typed_values(series)
    if dtype not in (nw.String, nw.Object, nw.Time) and series.null_count() < len(
        series
    ):
        raise TypeError(f"column {name!r} holds {dtype}: not numbers, dates or text")
    return _infer_text(Cells.of(name, series, source))


def read_column(column: Column, series: nw.Series[Any], source: Source) -> Values:
    """Read new rows of a column in the way that was decided for it."""
    dtype = series.dtype
    if column.kind == "number" and (holds_numbers(dtype) or dtype == nw.Duration):
        return _typed_values(series)
    if column.kind == "date" and dtype in (nw.Date, nw.Datetime):
        return _typed_values(series)
    cells = Cells.of(column.name, series, source)
    if column.kind == "factor":
        return _level_indices(cells, column.levels)
    cells = cells.without_placeholders()
    if column.kind == "date":
        return read_dates(cells)
    values, unit = read_numbers(cells)
    if unit and unit != column.unit:
        fitted = repr(column.unit) if column.unit else "no unit"
        raise cells.error(0, f"is in {unit!r}, but the column has {fitted}")
    return values


def _typed_values(series: nw.Series[Any]) -> Values:
    if series.dtype.is_temporal():
        if series.dtype == nw.Duration:
            series = series.dt.total_microseconds()
        else:
            series = series.dt.timestamp("us")
        return _typed_values(series) / 86_400e6
    if not series.dtype.is_integer():  # pyarrow will not round large integers
        series = series.cast(nw.Float64)
    return np.asarray(series.to_numpy(), dtype=np.float64)


def _infer_text(cells: Cells) -> tuple[Column, Values]:
    filled = cells.without_placeholders()
    if filled.mostly([looks_like_date(label) for label in filled.labels]):
        return Column(cells.name, "date"), read_dates(filled)
    distinct, rows = len(cells.labels), len(cells.codes)
    varied = distinct > _FEW_LEVELS and distinct > cells.counts().sum() / 2
    if _is_numeric(filled, many=distinct > min(_FEW_LEVELS, rows / 2)):
        values, unit = read_numbers(filled)
        return Column(cells.name, unit=unit), values
    if varied or distinct == rows > 2:
        return Column(cells.name, "identifier"), np.zeros(rows)
    measured = [bool(_MEASUREMENT.fullmatch(label)) for label in cells.labels]
    if distinct > _FEW_LEVELS and cells.mostly(measured) and not _is_codes(cells):
        raise cells.error(measured.index(True), "is not a number", "cell")
    return _factor(cells, [])


def _is_codes(cells: Cells) -> bool:
    """Tell whether the labels are digits padded to one width, like postcodes."""
    labels = cells.labels
    same_width = all(
        len(label) == len(labels[0]) and label.isdigit() for label in labels
    )
    return same_width and any(map(_PADDED_CODE.fullmatch, labels))


def _is_numeric(cells: Cells, many: bool) -> bool:
    """Tell whether a column was meant as numbers, even if some cells are not."""
    if _is_codes(cells):
        return False
    units = [n and n.unit for n in map(parse_numeral, cells.labels)]
    if None not in units and len(set(units)) <= 1:
        return True
    # A few labels such as 1Story, 2Story and SLvl are levels, not quantities.
    return cells.mostly(
        [u is not None and (many or not u[:1].isalpha()) for u in units]
    )


def _factor(cells: Cells, declared: list[str]) -> tuple[Column, Values]:
    rank = {label: index for index, label in enumerate(declared)}

    def order(label: str) -> tuple[int, int, str]:
        return rank.get(label, 0), len(label) if label.isdigit() else 1000, label

    levels = tuple(sorted(cells.labels, key=order))
    return Column(cells.name, "factor", levels), _level_indices(cells, levels)


def _level_indices(cells: Cells, levels: tuple[str, ...]) -> Values:
    index_of = {level: index for index, level in enumerate(levels)}
    unseen = [i for i, label in enumerate(cells.labels) if label not in index_of]
    if unseen:
        others = ", ".join(repr(cells.labels[i]) for i in unseen[1:10])
        fault = "is a level that the fit has not seen"
        raise cells.error(unseen[0], f"{fault}, like {others}" if others else fault)
    return cells.spread([index_of[label] for label in cells.labels])
