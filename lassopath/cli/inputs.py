"""Reading a command's table files, and wording the complaints about its input."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lassopath.frames.encoding import Encoding
from lassopath.tables.table import FileOptions

_ARGUMENT = re.compile(
    r"(?<![\w'])(noise_variance|lambda_min|max_active|max_knots|memory_limit|n_jobs"
    r"|fdr|max_shift|multiplet_shift|library_mhz|spectrum_mhz)\b"
)


def conventions(args: Namespace) -> dict[str, Any]:
    """Return what the user said about how cells are written, which a fit keeps."""
    return {
        "decimal": args.decimal,
        "day_first": None if args.dates is None else args.dates == "day-first",
        "missing": None if args.na is None else tuple(args.na),
        "no_header": args.no_header or (False if args.header_row else None),
    }


def file_options(args: Namespace, saved: Encoding | None = None) -> FileOptions:
    """Collect the reading options; those not given are as in a `saved` fit."""
    options = {
        "separator": args.separator,
        "encoding": args.encoding,
        "sheet": args.sheet,
        "header_row": args.header_row,
        "transpose": args.transpose,
    }
    for name, given in conventions(args).items():
        if (
            value := getattr(saved, name, None) if given is None else given
        ) is not None:
            options[name] = value
    return FileOptions(**options)


@contextmanager
def blaming(file: Path) -> Iterator[None]:
    """Put a file's name in front of any complaint about its contents."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise ValueError(f"{file}: {error}") from error


def in_flags(message: str) -> str:
    """Reword a message of the library for someone who typed options."""
    message = message.removesuffix(". The part computed is this error's .path")
    message = re.sub(r'\b(method|errors)="(\w+)"', r"--\1 \2", message)
    return _ARGUMENT.sub(
        lambda name: f"--{name[0].removeprefix('n_').replace('_', '-')}", message
    )
