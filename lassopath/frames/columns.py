"""What one column of a table is: a number, a date, a factor or an identifier."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal

import narwhals as nw
import numpy as np

from lassopath.frames.cells import Cells, label_of
from lassopath.frames.column import Column, Values
from lassopath.frames.dates import read_dates
from lassopath.frames.kinds import kind_of_text
from lassopath.frames.levels import read_factor
from lassopath.frames.numerals import TRUTH_UNIT, Numeral, decimal_marks, parse_numeral
from lassopath.frames.source import Source

Declared = Literal["number", "factor"]

_ROW_NAMES = re.compile(r"|Unnamed: 0(\.\d+)?|__index_level_\d+__|row[._]?names")
_FACTORS = (nw.Categorical, nw.Enum)
_TEXTS = (nw.String, nw.Object, nw.Time)
_SAMPLE_ROWS = 2000


def holds_numbers(dtype: nw.dtypes.DType) -> bool:
    """Tell whether a dtype converts to floats as it stands."""
    return dtype.is_numeric() or dtype == nw.Boolean


def is_row_names(name: str) -> bool:
    """Tell whether this is what R, pandas or Parquet call a saved index."""
    return _ROW_NAMES.fullmatch(name) is not None


def infer_column(
    name: str, series: nw.Series[Any], source: Source, declared: Declared | None = None
) -> tuple[Column, Values]:
    """Decide what a column is, unless that is declared, and read it."""
    series = _with_known_dtype(series)
    dtype = series.dtype
    if declared is None and is_row_names(name) and dtype not in _FACTORS:
        return Column(name, "identifier"), np.zeros(len(series))
    if declared != "factor" and (holds_numbers(dtype) or dtype == nw.Duration):
        return Column(name), source.without_codes(_typed_values(series))
    if declared == "number":
        return _number(Cells.of(name, series, source))
    if declared == "factor" or dtype in _FACTORS:
        return _declared_factor(name, series, source)
    if dtype in (nw.Date, nw.Datetime):
        return Column(name, "date"), _typed_values(series)
    if dtype not in _TEXTS and series.null_count() < len(series):
        raise TypeError(f"column {name!r} holds {dtype}: not numbers, dates or text")
    if _is_plainly_identifier(name, series, source):
        return Column(name, "identifier"), np.zeros(len(series))
    cells = Cells.of(name, series, source)
    kind = kind_of_text(cells)
    if kind == "date":
        return Column(name, kind), read_dates(cells.without_placeholders())
    if kind == "identifier":
        return Column(name, kind), np.zeros(len(series))
    return _number(cells) if kind == "number" else read_factor(cells)


def read_column(column: Column, series: nw.Series[Any], source: Source) -> Values:
    """Read new rows of a column of numbers or dates."""
    series = _with_known_dtype(series)
    dtype = series.dtype
    if column.kind == "number" and (holds_numbers(dtype) or dtype == nw.Duration):
        return source.without_codes(_typed_values(series))
    if column.kind == "date" and dtype in (nw.Date, nw.Datetime):
        return _typed_values(series)
    cells = Cells.of(column.name, series, source).without_placeholders()
    if column.kind == "date":
        return read_dates(cells)
    values, unit = _read_numbers(cells)
    # A fit on stored booleans records no unit, and a CSV file has them as words.
    if unit not in ("", column.unit or TRUTH_UNIT):
        fitted = repr(column.unit) if column.unit else "no unit"
        raise cells.error(0, f"is in {unit!r}, but the column has {fitted}")
    return values


def _with_known_dtype(series: nw.Series[Any]) -> nw.Series[Any]:
    """Convert Arrow's dates and decimals, some of which narwhals does not know."""
    if series.dtype not in (nw.Unknown, nw.Date):
        return series
    native = series.to_native()
    if series.implementation.is_pyarrow() or hasattr(native.dtype, "pyarrow_dtype"):
        import pyarrow as pa

        array = series.to_arrow()
        if pa.types.is_date(array.type) or pa.types.is_decimal(array.type):
            plain = "timestamp[ms]" if pa.types.is_date(array.type) else "float64"
            chunks = pa.chunked_array([array.cast(plain)])
            series = nw.from_native(chunks, series_only=True)
    return series


def _typed_values(series: nw.Series[Any]) -> Values:
    if series.dtype.is_temporal():  # in its own unit: another could wrap or round
        times = series.to_numpy()
        origin = np.datetime64(0, "D") if times.dtype.kind == "M" else 0
        return np.asarray((times - origin) / np.timedelta64(1, "D"), dtype=np.float64)
    rounds = series.dtype.is_integer() and not series.implementation.is_polars()
    if not rounds and series.dtype != nw.Float64:  # pyarrow's cast will not round
        series = series.cast(nw.Float64)
    return np.asarray(series.to_numpy(), dtype=np.float64)


def _is_plainly_identifier(name: str, series: nw.Series[Any], source: Source) -> bool:
    """Judge a long column by a sample, to spare reading millions of names."""
    if len(series) < 10 * _SAMPLE_ROWS:
        return False
    rows = np.random.default_rng(0).choice(len(series), _SAMPLE_ROWS, replace=False)
    sample = Cells.of(name, series[np.sort(rows)], source)
    distinct = len(sample.labels) > 0.98 * _SAMPLE_ROWS
    return distinct and kind_of_text(sample) == "identifier"


def _number(cells: Cells) -> tuple[Column, Values]:
    values, unit = _read_numbers(cells.without_placeholders())
    return Column(cells.name, unit=unit), values


def _declared_factor(
    name: str, series: nw.Series[Any], source: Source
) -> tuple[Column, Values]:
    declared = [*map(label_of, _categories(series))]
    cells = Cells.of(name, series, source)
    column, values = read_factor(cells, declared if series.dtype == nw.Enum else ())
    unused = sorted(set(declared).difference(cells.labels))
    return column._replace(unused=tuple(unused)), values


def _categories(series: nw.Series[Any]) -> Iterable[object]:
    """Return a dtype's levels. polars' Categorical has none of its own."""
    dtype, native = series.dtype, series.to_native()
    if isinstance(dtype, nw.Enum):
        return dtype.categories
    if dtype == nw.Categorical and series.implementation.is_pyarrow():
        return [level for c in native.chunks for level in c.dictionary.to_pylist()]
    return getattr(getattr(native, "dtype", None), "categories", ())


def _read_numbers(cells: Cells) -> tuple[Values, str]:
    """Return a column's values and its one unit, or name a cell that does not fit."""
    numerals = []
    for index, label in enumerate(cells.labels):
        if (numeral := parse_numeral(label)) is None:
            raise cells.error(index, "is not a number", "cell")
        numerals.append(numeral)
    units = Counter(numeral.unit for numeral in numerals)
    unit = max(units, key=units.__getitem__, default="")
    mark = _decimal_mark(cells, numerals)
    for index, numeral in enumerate(numerals):
        if numeral.unit != unit:
            others = f"are in {unit!r}" if unit else "have no unit"
            raise cells.error(index, f"is among numbers that {others}", "cell")
        if mark not in numeral.values:
            fault = f"is among numbers whose decimal mark is {mark!r}"
            raise cells.error(index, fault, "cell")
    values = cells.spread([numeral.values[mark] for numeral in numerals])
    return cells.source.without_codes(values), unit


def _decimal_mark(cells: Cells, numerals: list[Numeral]) -> str:
    """Take the mark that most cells demand, if that settles the likes of 1,234."""
    if cells.source.decimal and any(len(set(n.values.values())) > 1 for n in numerals):
        return cells.source.decimal
    by_label = dict(zip(cells.labels, numerals, strict=True))
    marks, doubts = decimal_marks(by_label, cells.source.trusts_point)
    for label in doubts:
        low, high = sorted(by_label[label].values.values(), key=abs)
        fault = f"could be {low:g} or {high:g}"
        raise cells.error(cells.labels.index(label), fault, "decimal")
    return marks[0] if marks else "."
