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
from lassopath.nmr.arguments import WIDEST_AXIS
from lassopath.nmr.grid import spacing
from lassopath.nmr.reading import JCAMP_SUFFIXES
from lassopath.tables.reading import read_table
from lassopath.tables.spectra import (
    Spectra,
    read_peaks,
    read_protons,
    read_spectra,
    read_with_axis,
)

_PASSED_ON = (
    "relative_to fdr pool alpha eta max_shift multiplet_shift mask reference baseline "
    "rng n_jobs"
)
_PLOTTED = 6
_ROOM = 0.2  # ppm beside the outermost multiplets
_SAME_FIELD = (
    "Its field is taken to be that of the spectra; if not, give --library-mhz."
)
_COLUMNS = (
    "sample compound present concentration detection_limit shift guaranteed "
    "tentative qvalue"
)


def run(args: Namespace) -> None:
    """Quantify each spectrum, write the files asked for, and print the report."""
    outputs = [args.plot, args.output]
    check_outputs(outputs, [args.spectra, args.library, args.protons])
    spectra = _read(args.spectra, args)[0]
    spectrum_mhz = spectra.mhz if args.spectrum_mhz is None else args.spectrum_mhz
    library, protons = _read(args.library, args, spectra._replace(mhz=spectrum_mhz))
    if args.protons:
        with blaming(args.protons):
            table = read_table(args.protons, ["protons"], file_options(args))
            protons = read_protons(table, library.names)
    given = {name: getattr(args, name) for name in _PASSED_ON.split()}
    given["library_mhz"] = library.mhz if args.library_mhz is None else args.library_mhz
    given["spectrum_mhz"] = library.mhz if spectrum_mhz is None else spectrum_mhz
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
        found: dict[str, Any] = {"alpha": result.alpha, "fdr": result.fdr}
        found |= {"samples": [*map(_summary, result)], "left_out": spectra.left_out}
        print(json.dumps(found))
        return
    shares = "Without --protons, concentrations are areas, and not molar."
    notes = shares * (protons is None), _SAME_FIELD * (given["library_mhz"] is None)
    parts = [
        _reading(args.spectra, spectra, "spectra"),
        _reading(args.library, library, "compounds", *notes),
        *(report.section(one.samples[0], repr(one)) for one in result),
        report.written(outputs),
    ]
    print(*filter(None, parts), sep="\n\n")


def _read(
    file: Path, args: Namespace, mixtures: Spectra | None = None
) -> tuple[Spectra, Any]:
    """Return spectra, with their proton counts if they come from multiplets."""
    if file.is_dir() or file.name == "1r" or file.suffix.lower() in JCAMP_SUFFIXES:
        read = lp.nmr.read_spectra(file)
        return Spectra(read.ppm, read.values, read.names, read.left_out, read.mhz), None
    with blaming(file):
        table, axis = read_with_axis(file, args.ppm, file_options(args))
        if mixtures is None or not any(map(table.spelling, ("couplings", "protons"))):
            return read_spectra(table, axis), None
        if mixtures.mhz is None or args.library_mhz is not None:
            raise ValueError(
                "multiplets are computed at the frequency of the spectra; give that "
                "as --spectrum-mhz, and no --library-mhz"
            )
        peaks, step = read_peaks(table, axis), spacing(mixtures.ppm)
        # An axis in step with that of the spectra, which may lack some multiplets.
        ends = np.r_[mixtures.ppm, peaks["ppm"] - _ROOM, peaks["ppm"] + _ROOM]
        if np.ptp(ends) > WIDEST_AXIS:
            raise ValueError("the chemical shifts must be in ppm, and not in Hz")
        steps = (ends - mixtures.ppm[0]) // step
        ppm = mixtures.ppm[0] + step * np.arange(steps.min() - 1, steps.max() + 2)
        pure = lp.nmr.library_from_peaks(peaks, ppm, mixtures.mhz)
        return Spectra(ppm, pure.spectra, pure.names, (), pure.mhz), pure.protons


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
    def amounts(rows: list[Any]) -> dict[str, float | None]:
        # JSON has no NaN, which is the ratio to a compound that is not found.
        return {
            row.name: None if np.isnan(row.concentration) else row.concentration
            for row in rows
        }

    doubtful = one.table(tentative=True)
    return {
        "sample": one.samples[0],
        "guaranteed": one.guaranteed,
        "verdict": one.verdict,
        "r2": one.r2,
        "concentrations": amounts(one.table()),
        "tentative": amounts(doubtful),
        "qvalues": {row.name: row.qvalue for row in one.table() + doubtful},
    }
