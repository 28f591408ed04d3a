"""Where pyarrow's choice of a column's type is not the one that is wanted."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from lassopath.frames.cells import PLACEHOLDERS
from lassopath.tables.layout import Layout
from lassopath.tables.table import FileOptions

_TRIAL_ROWS = 100


def gap_words(options: FileOptions) -> list[str]:
    """List the cells that are a gap in a column of numbers."""
    cased = (
        case(w) for w in PLACEHOLDERS for case in (str.lower, str.upper, str.title)
    )
    return ["", "NaN", *cased, *options.missing]


def respelled(data: pa.Table, layout: Layout) -> list[int]:
    """Find the columns whose type may have lost leading zeros, or a spelling."""
    found = []
    for index, column in enumerate(data.itercolumns()):
        if pa.types.is_time(column.type):
            found.append(index)
        elif pa.types.is_integer(column.type):
            cells = (row[index] for row in layout.sample if index < len(row))
            widths = {len(cell) for cell in cells if cell.isdigit()}
            # Codes have one width, so a smaller number further down was padded.
            if len(widths) <= 1:
                least, most = pc.min_max(column).as_py().values()
                width = max(widths, default=len(str(most)))
                if least >= 0 and len(str(least)) < width >= len(str(most)):
                    found.append(index)
    return found


def ungrouped(column: pa.ChunkedArray, options: FileOptions) -> pa.ChunkedArray:
    """Convert a column of the likes of 1,234.5 at once; any other is left as it is."""
    if column.type != pa.string() or options.decimal is None:
        return column
    group = r"[ '’\xa0\x{202f}" + ("," if options.decimal == "." else ".") + "]"
    whole = rf"0|[1-9]\d*|[1-9]\d{{0,2}}({group}\d{{3}})+"
    pattern = rf"^-?({whole})([{options.decimal}]\d+)?$"
    for part in column[:_TRIAL_ROWS], column:
        cells = pc.if_else(pc.is_in(part, pa.array(gap_words(options))), None, part)
        if not pc.all(pc.match_substring_regex(cells, pattern)).as_py():
            return column
    digits = pc.replace_substring_regex(cells, group, "")
    return pc.replace_substring(digits, ",", ".").cast(pa.float64())
