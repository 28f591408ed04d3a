"""Reading a command's table files."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lassopath.tables.table import MISSING_WORDS, FileOptions


def file_options(args: Namespace) -> FileOptions:
    """Collect the options that every reading command has."""
    return FileOptions(
        separator=args.separator,
        decimal=args.decimal,
        encoding=args.encoding,
        sheet=args.sheet,
        day_first=None if args.dates is None else args.dates == "day-first",
        missing=MISSING_WORDS if args.na is None else args.na,
    )


@contextmanager
def blaming(file: Path) -> Iterator[None]:
    """Put a file's name in front of any complaint about its contents."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise ValueError(f"{file}: {error}") from error
