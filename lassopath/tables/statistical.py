"""The files of SAS, Stata and SPSS, with their value labels and dates."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lassopath.errors import import_extra
from lassopath.frames.cells import label_of
from lassopath.frames.source import Source
from lassopath.tables.conversion import keys_of
from lassopath.tables.table import FileOptions, name_key

FORMS = {".dta": "Stata", ".sas7bdat": "SAS", ".xpt": "SAS"}
FORMS |= {".sav": "SPSS", ".zsav": "SPSS", ".por": "SPSS"}

# A date is a number with one of these formats: so many units since an origin.
# pyreadstat's own list has only the plainest, and not %tdCCYY-NN-DD or MONYY7.
_DATES = {
    "Stata": [
        (r"%-?t?d", "1960", 1, "D"),
        (r"%-?t[cC]", "1960", 1, "ms"),
        (r"%-?tw", "1960", 1, "W"),
        (r"%-?tm", "1960", 1, "M"),
        (r"%-?tq", "1960", 3, "M"),
        (r"%-?th", "1960", 6, "M"),
        (r"%-?ty", "0000", 12, "M"),
    ],
    "SAS": [
        (r"DATETIME|(DATE|MDY)AMPM|DT|NLDATM|(E|B|IS)8601D[NTXZ]", "1960", 1000, "ms"),
        (r"(NL|WEEK|WORD)?DAT[EX]|DDMM|MMDD|MMYY|MONYY|YY|JULIAN", "1960", 1, "D"),
        (r"(E|B|IS)8601DA", "1960", 1, "D"),
    ],
    "SPSS": [(r"[AEJS]?DATE|YMDHMS|(Q|MO|WK)YR", "1582-10-14", 1000, "ms")],
}


def load_statistical(
    file: Path, options: FileOptions, text: Sequence[str], numbers: Sequence[str]
) -> pa.Table:
    """Read the columns. The `numbers` keep their codes, and `text` takes its labels."""
    library, suffix = import_extra("pyreadstat", "tables"), file.suffix.lower()
    settings = {"output_format": "dict", "disable_datetime_conversion": True}
    if suffix == ".xpt":
        _check_transport(file.read_bytes())
    if options.encoding and suffix != ".por":
        settings["encoding"] = options.encoding.replace("_", "-")
    reader = {".xpt": "xport", ".zsav": "sav"}.get(suffix, suffix[1:])
    try:
        cells, meta = getattr(library, f"read_{reader}")(file, **settings)
    except UnicodeDecodeError:
        if suffix == ".xpt" and not options.encoding:  # it records none
            return load_statistical(
                file, replace(options, encoding="latin1"), text, numbers
            )
        raise ValueError("its text is not UTF-8; give --encoding") from None
    except (library.ReadstatError, library.PyreadstatError) as error:
        raise ValueError(error) from None
    columns, worded, coded = {}, keys_of(text), keys_of(numbers)
    for name, values in cells.items():
        column = pa.array(values, from_pandas=True)
        display = meta.original_variable_types.get(name) or ""
        if labels := meta.variable_value_labels.get(name):
            key = name_key(name)
            wanted = False if key in coded else key in worded or None
            column = _labelled(column, labels, options.missing, wanted)
        columns[name] = _dated(column, display, FORMS[suffix])
    return pa.table(columns)


def _check_transport(content: bytes) -> None:
    """The format has no count of rows, so all that follows a header passes for them."""
    if (count := content.count(b"HEADER RECORD*******MEMB")) > 1:
        raise ValueError(f"it holds {count} tables; save the one to fit by itself")
    if re.search(rb"NAM(ESTR|STV8) HEADER RECORD!{7}0{10}", content):
        raise ValueError("it has no columns")
    if len(content) % 80:
        raise ValueError("it ends within a record, and may have been cut short")


def _labelled(
    column: pa.Array, given: dict[Any, str], missing: Sequence[str], wanted: bool | None
) -> pa.Array:
    """Make a factor of the labels if that is `wanted` or, by default, if all have one.

    Either way, a value is a gap if its code or its label is among the `missing`.
    """
    labels = {code: label_of(label) for code, label in given.items() if label.strip()}
    gaps = {*missing, *Source(missing=frozenset(missing)).codes, ""}
    present = column.drop_null().unique().to_pylist()
    codes = [code for code in present if gaps.isdisjoint([code, labels.get(code)])]
    places = pc.index_in(column, pa.array(codes, column.type))
    if not (labels.keys() >= set(codes) if wanted is None else wanted):
        return pc.if_else(places.is_valid(), column, None)
    names = {code: label_of(code) for code in codes} | labels
    uses = Counter(names.values())  # codes that share a label stay apart
    levels = [names[c] + f" ({label_of(c)})" * (uses[names[c]] > 1) for c in codes]
    return pa.DictionaryArray.from_arrays(places, pa.array(levels, pa.string()))


def _dated(column: pa.Array, display: str, form: str) -> pa.Array:
    """Turn numbers into dates, if that is how the file displays them."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        for pattern, origin, size, unit in _DATES[form]:
            if re.match(pattern, display):
                counts = size * column.to_numpy(zero_copy_only=False)
                dates = np.datetime64(origin) + counts.astype(f"timedelta64[{unit}]")
                if unit == "W":  # each of Stata's years starts 52 weeks afresh
                    years, days = (counts // 52).astype("m8[Y]"), counts % 52 * 7
                    dates = np.datetime64(origin) + years + days.astype("m8[D]")
                return pa.array(dates.astype("datetime64[ms]"))
    return column
