"""Writing results: whole or not at all, and never over an input."""

from __future__ import annotations

import csv
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from lassopath.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMULA = re.compile(r"(?!-[0-9.]+\Z)\s*[-=+@]|[\t\r]")  # but not a plain -1.5


def check_outputs(
    outputs: Iterable[Path | None], inputs: Iterable[Path | None]
) -> None:
    """Refuse, before any work, outputs that would clash or cannot be written."""
    taken = [(file, "an input") for file in inputs if file]
    for file in filter(None, outputs):
        if not file.parent.is_dir():
            raise FileNotFoundError(f"cannot write {file}: no folder {file.parent}")
        for other, role in taken:
            linked = file.exists() and other.exists() and file.samefile(other)
            if linked or file.resolve() == other.resolve():
                raise ValueError(f"cannot write {file}: it is also {role}")
        taken.append((file, "another output"))


def write_csv(rows: Iterable[Sequence[object]], file: Path | None) -> None:
    """Write rows to a file, or else to standard output."""
    if file is None:
        _write_rows(rows, sys.stdout)
        return
    with (
        replacing(file) as scratch,
        scratch.open("w", encoding="utf-8", newline="") as stream,
    ):
        _write_rows(rows, stream)


def write_figure(figure: Figure, file: Path) -> None:
    """Write a figure in the format that the file's suffix names, or as PNG."""
    with replacing(file) as scratch:
        figure.savefig(scratch, format=file.suffix[1:].lower() or "png", dpi=150)


def _write_rows(rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    csv.writer(stream, lineterminator="\n").writerows(
        map(_as_text, row) for row in rows
    )


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from running a name as a formula."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell)
    return f"'{cell}" if is_formula else cell
