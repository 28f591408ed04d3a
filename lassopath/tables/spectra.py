"""Tables for NMR: of spectra, of proton counts, and of multiplets."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lassopath.frames.encoding import Values, check_finite
from lassopath.tables.reading import read_table
from lassopath.tables.regression import read_numeric
from lassopath.tables.table import FileOptions, Table, name_key


class Spectra(NamedTuple):
    """Spectra on one axis."""

    ppm: Values
    values: Values  # shape (points, spectra)
    names: tuple[str, ...]
    left_out: tuple[str, ...]
    mhz: float | None = None  # a table does not say

    def has_axis(self, ppm: Values) -> bool:
        """Tell whether these are the very points of `ppm`."""
        return np.array_equal(self.ppm, ppm)


def read_with_axis(file: Path, axis: str, options: FileOptions) -> tuple[Table, str]:
    """Return a table and its axis: the column so named, or else the row names."""
    try:
        table = read_table(file, [axis], options, text=["name", "couplings"])
        return table, table.find(axis)
    except ValueError:
        with suppress(ValueError, IndexError):
            first = replace(options, header_row=options.header_row or 1)
            table = read_table(file, [], first)
            # Row numbers are no axis.
            if (_complete(table, table.row_names[0]) % 1).any():
                return table, table.row_names[0]
        raise


def read_peaks(table: Table, axis: str) -> dict[str, Any]:
    """Read the columns that `library_from_peaks` takes."""
    names, couplings = (
        ["" if cell is None else str(cell) for cell in table.data[column].to_pylist()]
        for column in map(table.find, ("name", "couplings"))
    )
    if table.options.decimal == ",":
        couplings = [re.sub(r",(?=\d)", ".", cell) for cell in couplings]
    return {
        "name": names,
        "ppm": _complete(table, axis),
        "protons": _complete(table, table.find("protons")),
        "couplings": ["" if c in table.options.missing else c for c in couplings],
    }


def read_spectra(table: Table, axis: str) -> Spectra:
    """Read every column but the axis and the row names as a spectrum."""
    names = [n for n in table.names if n != axis and n not in table.row_names]
    if not names:
        raise ValueError(f"there is no spectrum beside {axis!r}")
    values = np.array([_complete(table, name) for name in names]).T
    left_out = [f"{name} (row names)" for name in table.row_names if name != axis]
    return Spectra(
        _complete(table, axis), values, tuple(names), (*left_out, *table.notes)
    )


def read_protons(table: Table, compounds: Sequence[str]) -> dict[str, float]:
    """Read the column ``protons``, beside whichever column names the compounds."""
    counts = _complete(table, table.find("protons")).tolist()
    spelling = {name_key(name): name for name in compounds}
    spelling |= {name: name for name in compounds}

    def compounds_in(column: str) -> list[str | None]:
        cells = table.data[column].to_pylist()
        return [spelling.get(cell) or spelling.get(name_key(cell)) for cell in cells]

    named = max(map(compounds_in, table.names), key=lambda found: len({*found, None}))
    protons: dict[str, float] = {}
    for row, (name, count) in enumerate(zip(named, counts, strict=True)):
        if name is not None and protons.setdefault(name, count) != count:
            raise table.source.error("protons", row, f"a second count for {name!r}")
    return protons


def _complete(table: Table, name: str) -> Values:
    values = read_numeric(table, name)[1]
    check_finite(name, values, table.source, remedy="")
    return values
