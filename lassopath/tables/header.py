"""Refusing a header that is absent or doubtful, with the option that would help."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from lassopath.frames.cells import label_of
from lassopath.tables.layout import Layout, Row, Rows, is_number, is_word
from lassopath.tables.table import FileOptions, name_key, no_such_column

_NO_HEADER = "if there is no header, give --no-header and a column's number"
_TRANSPOSE = "if each row is a variable, give --transpose"
_FIRST_YEAR = 1000


def check_header(layout: Layout, anchors: Sequence[str], options: FileOptions) -> None:
    """Refuse a header that looks like data, or has such rows above it."""
    if layout.header is None or options.header_row:
        return
    above, names = layout.above[: layout.header], layout.names
    rows = (layout.sample or above)[:20]
    numeric = [
        j
        for j in range(len(names))
        if any(is_number(c) for r in rows for c in r[j : j + 1])
    ]

    def is_like_data(row: Row) -> bool:
        numbers = sum(is_number(row[j]) for j in numeric if j < len(row))
        filled = sum(map(bool, map(label_of, row)))
        return 2 * numbers > len(numeric) and 2 * filled > sum(map(bool, names))

    keys, over_numbers = set(map(name_key, anchors)), [names[j] for j in numeric]
    words = [name_key(name) for name in over_numbers if is_word(name)]
    is_header = (
        not numeric
        or 2 * len(words) > len(numeric)
        or not keys.isdisjoint(words)  # as with octane beside a spectrum's wavelengths
        or _count_up(over_numbers)
        or (len(keys) > 1 and keys <= set(map(name_key, names)))
    )
    passed = [n for n, row in enumerate(above, 1) if is_like_data(row)]
    if is_header and not passed:
        return
    found = next(name for name in names if name_key(name) in keys)
    advice = _TRANSPOSE if found == names[0] and is_word(found) else _NO_HEADER
    suspect = f"row {passed[0]} above it" if is_header else "that row"
    raise ValueError(
        f"{found!r} is in row {layout.header + 1}, but {suspect} looks like data; "
        + f"{advice}; " * (not is_header or not is_word(found))
        + f"if it is the header, give --header-row {layout.header + 1}"
    )


def no_header(readings: Iterable[Rows], anchors: Sequence[str]) -> ValueError:
    """Build the error for a file in no reading of which a row names an anchor."""
    heads = [[row for row in rows[:20] if len(row) > 1] for rows in readings]
    words = ([label_of(c) for c in row if is_word(c)] for rows in heads for row in rows)
    names = max(words, key=len, default=[])
    message = no_such_column(anchors[0], names)
    if "did you mean" in message:
        return ValueError(message)
    if any(rows and all(any(map(is_number, row)) for row in rows) for rows in heads):
        return ValueError(f"no column is named {anchors[0]!r}; {_NO_HEADER}")
    if any(
        rows and is_word(rows[-1][0]) and not any(map(is_word, rows[-1][1:]))
        for rows in heads
    ):
        message += f"; {_TRANSPOSE}"
    return ValueError(
        message + " (if garbled, give --encoding)" * (not message.isascii())
    )


def _count_up(names: list[str]) -> bool:
    """Recognise years, and the names 0, 1, 2 that pandas gives to an array."""
    numbers = [int(name) if name.isdecimal() else -2 for name in names if name]
    if len(numbers) < 2 or numbers != [*range(numbers[0], numbers[0] + len(numbers))]:
        return False
    return numbers[0] >= _FIRST_YEAR or numbers[:3] == [0, 1, 2]
