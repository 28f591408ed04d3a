"""``lassopath nmr``: a library's compounds in a table of spectra."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import lassopath as lp
from lassopath.cli import report
from lassopath.cli.inputs import blaming, file_options
from lassopath.cli.output import check_outputs, write_csv, write_figure
from lassopath.tables.reading import read_table
from lassopath.tables.spectra import Spectra, read_protons, read_spectra

_PASSED_ON = "alpha", "eta", "max_shift", "mask", "baseline", "rng"
_PLOTTED = 6
_COLUMNS = "sample compound present concentration detection_limit shift guaranteed"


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
    given = {name: getattr(args, name) for name in _PASSED_ON}
    result = lp.nmr.quantify(
        spectra.ppm,
        spectra.values,
        library.values,
        library.names,
        protons,
        library_ppm=None if library.has_axis(spectra.ppm) else library.ppm,
        **{name: value for name, value in given.items() if value is not None},
    )
    result = replace(result, samples=spectra.names)
    if args.plot:
        from lassopath.cli.figures import spectra_figure

        write_figure(spectra_figure(result, min(len(result), _PLOTTED)), args.plot)
    if args.output:
        write_csv([_COLUMNS.split(), *_every_compound(result)], args.output)
    if args.json:
        print(json.dumps({"alpha": result.alpha, "samples": [*map(_summary, result)]}))
        return
    shares = (
        "" if args.protons else "Without --protons, concentrations are shares of area."
    )
    parts = [
        _reading(args.spectra, spectra, "spectra"),
        _reading(args.library, library, "compounds", shares),
        *(report.section(one.samples[0], repr(one)) for one in result),
        report.written(outputs),
    ]
    print(*filter(None, parts), sep="\n\n")


def _read(file: Path, args: Namespace) -> Spectra:
    with blaming(file):
        return read_spectra(read_table(file, [args.ppm], file_options(args)), args.ppm)


def _reading(file: Path, read: Spectra, kind: str, *more: str) -> str:
    axis = f"{len(read.ppm):,} points from {read.ppm[0]:g} to {read.ppm[-1]:g} ppm"
    left_out = report.paragraph(f"Left out: {', '.join(read.left_out)}")
    facts = f"{kind.capitalize()}: {len(read.names):,}, on {axis}."
    return report.section(f"Read {file}", facts, left_out * bool(read.left_out), *more)


def _every_compound(result: Any) -> Iterator[list[object]]:
    for one in result:
        arrays = one.present, one.concentrations, one.detection_limits, one.shifts
        for row in zip(one.names, *(array.tolist() for array in arrays), strict=True):
            yield [one.samples[0], *row, one.guaranteed]


def _summary(one: Any) -> dict[str, Any]:
    return {
        "sample": one.samples[0],
        "guaranteed": one.guaranteed,
        "verdict": one.verdict,
        "r2": one.r2,
        "concentrations": {row.name: row.concentration for row in one.table()},
    }
