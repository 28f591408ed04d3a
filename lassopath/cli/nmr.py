"""``lassopath nmr``: a library's compounds in NMR spectra."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import lassopath as lp
from lassopath.cli import report
from lassopath.cli.inputs import blaming, file_options, in_flags
from lassopath.cli.output import check_outputs, write_csv, write_figure
from lassopath.nmr.reading import JCAMP_SUFFIXES
from lassopath.tables.reading import read_table
from lassopath.tables.spectra import Spectra, read_protons, read_spectra

_PASSED_ON = "fdr pool alpha eta max_shift multiplet_shift mask baseline rng n_jobs"
_PLOTTED = 6
_SAME_FIELD = (
    "Its field is taken to be that of the spectra; if it is not, give --library-mhz "
    "and --spectrum-mhz."
)
_COLUMNS = (
    "sample compound present concentration detection_limit shift guaranteed "
    "tentative qvalue"
)


def run(args: Namespace) -> None:
    """Quantify each spectrum, write the files asked for, and print the report."""
    outputs = [args.plot, args.output]
    check_outputs(outputs, [args.spectra, args.library, args.protons])
    spectra, library = _read(args.spectra, args), _read(args.library, args)
    protons = None
    if args.protons:
        with blaming(args.protons):
            table = read_table(args.protons, ["protons"], file_options(args))
            protons = read_protons(table, library.names)
    fields = _fields(library, spectra, args)
    given = {name: getattr(args, name) for name in _PASSED_ON.split()}
    given |= fields
    try:
        result = lp.nmr.quantify(
            spectra.ppm,
            spectra.values,
            library.values,
            library.names,
            protons,
            samples=spectra.names,
            library_ppm=None if library.has_axis(spectra.ppm) else library.ppm,
            **{name: value for name, value in given.items() if value is not None},
        )
    except ValueError as error:
        raise ValueError(in_flags(str(error))) from error
    if args.plot:
        from lassopath.cli.figures import spectra_figure

        count = min(len(result), _PLOTTED)
        write_figure(spectra_figure(result, count), args.plot)
    if args.output:
        write_csv([_COLUMNS.split(), *_every_compound(result)], args.output)
    if args.json:
        print(
            json.dumps(
                {
                    "alpha": result.alpha,
                    "fdr": result.fdr,
                    "samples": [*map(_summary, result)],
                }
            )
        )
        return
    shares = (
        "" if args.protons else "Without --protons, concentrations are shares of area."
    )
    parts = [
        _reading(args.spectra, spectra, "spectra"),
        _reading(
            args.library, library, "compounds", shares, "" if fields else _SAME_FIELD
        ),
        *(report.section(one.samples[0], repr(one)) for one in result),
        report.written(outputs),
    ]
    print(*filter(None, parts), sep="\n\n")


def _fields(library: Spectra, spectra: Spectra, args: Namespace) -> dict[str, float]:
    """Return both frequencies, or neither. One that the user gave must be used."""
    stated = {"library_mhz": library.mhz, "spectrum_mhz": spectra.mhz}
    typed = {name: mhz for name in stated if (mhz := getattr(args, name)) is not None}
    known = {name: mhz for name, mhz in stated.items() if mhz} | typed
    if not (missing := stated.keys() - known):
        return known
    if typed:
        raise ValueError(
            in_flags(f"give {missing.pop()} too, since the file does not say")
        )
    return {}


def _read(file: Path, args: Namespace) -> Spectra:
    if file.is_dir() or file.name == "1r" or file.suffix.lower() in JCAMP_SUFFIXES:
        read = lp.nmr.read_spectra(file)
        return Spectra(read.ppm, read.values, read.names, (), read.mhz)
    with blaming(file):
        return read_spectra(read_table(file, [args.ppm], file_options(args)), args.ppm)


def _reading(file: Path, read: Spectra, kind: str, *more: str) -> str:
    axis = f"{len(read.ppm):,} points from {read.ppm[0]:g} to {read.ppm[-1]:g} ppm"
    axis += f", at {read.mhz:.0f} MHz" if read.mhz else ""
    left_out = report.paragraph(f"Left out: {', '.join(read.left_out)}")
    facts = f"{kind.capitalize()}: {len(read.names):,}, on {axis}."
    return report.section(f"Read {file}", facts, left_out * bool(read.left_out), *more)


def _every_compound(result: Any) -> Iterator[list[object]]:
    for one in result:
        arrays = one.present, one.concentrations, one.detection_limits, one.shifts
        more = np.full(len(one.names), one.guaranteed), one.tentative, one.qvalues
        columns = (array.tolist() for array in (*arrays, *more))
        for row in zip(one.names, *columns, strict=True):
            yield [one.samples[0], *row]


def _summary(one: Any) -> dict[str, Any]:
    doubtful = one.table(tentative=True)
    return {
        "sample": one.samples[0],
        "guaranteed": one.guaranteed,
        "verdict": one.verdict,
        "r2": one.r2,
        "concentrations": {row.name: row.concentration for row in one.table()},
        "tentative": {row.name: row.concentration for row in doubtful},
        "qvalues": {row.name: row.qvalue for row in one.table() + doubtful},
    }
