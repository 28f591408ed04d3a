"""Splitting UTF-8 text into rows and fields. pyarrow is the one parser."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any

import pyarrow as pa
from pyarrow import csv

_BYTES_PER_COLUMN, _LARGEST_BLOCK = 2**12, 2**30


def without_padding(content: bytes, separator: str) -> bytes:
    """Remove the blanks that pyarrow would misread: runs, or those before a quote."""
    if separator == " ":
        pieces = content.removeprefix(BOM_UTF8).split(b'"')
        lines = b'"'.join(pieces[::2]).splitlines()  # what is outside the quotes
        pieces[::2] = b"\n".join(b" ".join(line.split()) for line in lines).split(b'"')
        return b'"'.join(pieces)
    mark = separator.encode()
    if b" " in content and mark + b' "' in content:
        quoted = rb'(^|[\r\n%s]) *((?:"[^"]*+")++)' % re.escape(mark)
        return re.sub(quoted, rb"\1\2", content)
    return content


def parse(
    content: bytes,
    separator: str,
    width: int,
    skipped: int,
    floats: Collection[int] = (),
    gaps: Sequence[str] = (),
    on_uneven: Callable[[Any], str] | None = None,
) -> pa.Table:
    """Parse rows of one length as text, but for some columns of `floats`.

    Without `on_uneven` it runs on all cores, and raises `pyarrow.ArrowInvalid` at
    anything irregular, even a long cell. With it, the content is one block.
    """
    quick = on_uneven is None
    size = max(2**20, _BYTES_PER_COLUMN * width) if quick else len(content) + 1
    # Every type is given: pyarrow's own guesses would take 0x1F for 31, and 007 for 7.
    types = {str(j): pa.float64() if j in floats else pa.string() for j in range(width)}
    reading = csv.ReadOptions(
        column_names=list(types),
        skip_rows=skipped,
        block_size=min(size, _LARGEST_BLOCK),
        # Threads do not number the rows. In pyarrow 16 they can also deadlock, rarely,
        # as a reader is freed, so they are kept for where they gain something.
        use_threads=quick and len(content) > size and pa.cpu_count() > 1,
    )
    parsing = csv.ParseOptions(
        delimiter=separator,
        newlines_in_values=not quick,
        ignore_empty_lines=False,  # so that rows keep their numbers
        invalid_row_handler=on_uneven,
    )
    typing = csv.ConvertOptions(column_types=types, null_values=gaps, check_utf8=False)
    return csv.read_csv(pa.BufferReader(content), reading, parsing, typing)


def parse_uneven(
    content: bytes, separator: str, width: int, skipped: int = 0
) -> tuple[pa.Table, dict[int, Sequence[str]]]:
    """Return the rows of one length, and by position the fields of all the others."""
    lines: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: Any) -> str:
        lines[row.actual_columns][row.number - 1 - skipped] = row.text
        return "skip"

    content += b"\n" * (not content.endswith((b"\n", b"\r")))
    data = parse(content, separator, width, skipped, on_uneven=set_aside)
    others: dict[int, Sequence[str]] = {}
    for length, texts in lines.items():
        alike = parse_uneven("\n".join(texts.values()).encode(), separator, length)[0]
        rows = zip(*alike.to_pydict().values(), strict=True)
        others.update(zip(texts, rows, strict=True))
    return data, dict(sorted(others.items()))


def split_rows(content: bytes, separator: str) -> list[Sequence[str]]:
    """Return each row's fields."""
    single, others = parse_uneven(without_padding(content, separator), separator, 1)
    cells = iter(single[0].to_pylist())
    return [others.get(k) or [next(cells)] for k in range(len(single) + len(others))]
