"""Processed spectra from Bruker folders and JCAMP-DX files, through nmrglue."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from lassopath.errors import import_extra
from lassopath.inputs.arrays import Floats, check_finite
from lassopath.nmr.arguments import as_mhz
from lassopath.path.result import Result

JCAMP_SUFFIXES = ".dx", ".jdx", ".jcamp", ".jcm"
_SAME_FIELD = 0.01
_TABLES = "XYDATA", "XYPOINTS", "DATATABLE"
_PROTON_RANGE = 0.0, 10.0  # ppm
# What a spectrum must have of the fullest one's range and resolution.
_LEAST_RANGE, _LEAST_RESOLUTION = 0.95, 0.2
_PLAIN = {"FIRST": "FIRSTX", "LAST": "LASTX", "UNITS": "XUNITS", "VARDIM": "NPOINTS"}


@dataclass(frozen=True, eq=False, repr=False)
class Spectra(Result):
    """Spectra on one axis, as `read_spectra` returns them.

    Attributes
    ----------
    ppm : ndarray of shape (n,)
    values : ndarray of shape (n, m)
    names : tuple of str
        Those of the files or folders.
    mhz : float or None
        The proton frequency, if the files give it.
    left_out : tuple of str
        Each experiment that is no comparable proton spectrum, with the reason.
    """

    ppm: Floats
    values: Floats
    names: tuple[str, ...]
    mhz: float | None
    left_out: tuple[str, ...] = ()

    def __repr__(self) -> str:
        field = f" at {self.mhz:.0f} MHz" if self.mhz else ""
        notes = "".join(f"\nLeft out: {note}" for note in self.left_out)
        return f"Spectra({len(self.names)} of {len(self.ppm)} points{field}){notes}"


class _Spectrum(NamedTuple):
    ppm: Floats
    values: Floats
    mhz: float | None


class _Unsuitable(ValueError):
    """A sound file that holds no proton spectrum."""


def read_spectra(paths: str | os.PathLike[str] | Iterable[Any]) -> Spectra:
    r"""Read processed one-dimensional spectra. This needs the ``nmr`` extra.

    Spectra on different axes are interpolated onto the first one's, over the range
    that all of them cover. An experiment on another nucleus is left out, and so is
    one that is much narrower or coarser than the others, such as a calibration.

    Parameters
    ----------
    paths : path, or list of paths
        JCAMP-DX files, or folders. A folder is searched at any depth for Bruker's
        ``1r`` files, the lowest processing number of each experiment; if it has none,
        for JCAMP-DX files.

    Returns
    -------
    Spectra

    Examples
    --------
    >>> from pathlib import Path
    >>> from lassopath import nmr
    >>> records = ["TITLE=", "DATA TYPE=NMR SPECTRUM", ".OBSERVE FREQUENCY=600"]
    >>> records += ["XUNITS=PPM", "FIRSTX=3", "LASTX=1", "XYDATA=(X++(Y..Y))\n3 0 5 0"]
    >>> _ = Path("a.jdx").write_text("".join(f"##{r}\n" for r in [*records, "END="]))
    >>> nmr.read_spectra("a.jdx")
    Spectra(1 of 3 points at 600 MHz)
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    files = [file for path in given for file in _files_in(Path(path))]
    if not files:
        raise ValueError("paths is empty")
    read, reasons = {}, {}
    for name, file in zip(_names(files), files, strict=True):
        try:
            read[name] = _read(file)
        except _Unsuitable as error:
            reasons[name] = str(error)
    if not read:
        raise ValueError(f"{files[0]}: {next(iter(reasons.values()))}")
    reasons |= _incomparable(read)
    names = tuple(name for name in read if name not in reasons)
    spectra = [read[name] for name in names]
    fields = [one.mhz for one in spectra if one.mhz]
    if fields and np.ptp(fields) > _SAME_FIELD * max(fields):
        raise ValueError(
            f"the spectra are from different fields, {min(fields):.0f} to "
            f"{max(fields):.0f} MHz; read and quantify those of each field apart"
        )
    ppm = spectra[0].ppm
    for one in spectra:
        ppm = ppm[(one.ppm.min() <= ppm) & (ppm <= one.ppm.max())]
    values = np.column_stack([_on_axis(one, ppm) for one in spectra])
    notes = tuple(f"{name} ({reason})" for name, reason in reasons.items())
    return Spectra(ppm, values, names, fields[0] if fields else None, notes)


def _incomparable(read: dict[str, _Spectrum]) -> dict[str, str]:
    """Describe the spectra that would cost the fullest one its range or detail."""

    def fullness(ppm: Floats, ends: Any) -> tuple[float, int]:
        inside = ppm[(min(ends) <= ppm) & (ppm <= max(ends))]
        return (np.ptp(inside) if len(inside) else 0.0), len(inside)

    axes = {name: one.ppm for name, one in read.items()}
    best = max(axes.values(), key=lambda ppm: np.prod(fullness(ppm, _PROTON_RANGE)))
    ends = best[[0, -1]].clip(*_PROTON_RANGE)
    least = np.multiply(fullness(best, ends), (_LEAST_RANGE, _LEAST_RESOLUTION))
    return {
        name: f"it has only {len(ppm):,} points, from {ppm[0]:.3g} to {ppm[-1]:.3g} ppm"
        for name, ppm in axes.items()
        if (fullness(ppm, ends) < least).any()
    }


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        path.stat()  # says so if there is no such file
        return [path]
    # In numerical order, since experiments are numbered without leading zeros.
    files = sorted(path.rglob("*"), key=lambda file: [*map(_padded, file.parts)])
    experiments: dict[Path, Path] = {}
    for file in files:
        if file.name == "1r":
            experiments.setdefault(_sample(file), file)
    found = [*experiments.values()] or [
        file
        for file in files
        if file.suffix.lower() in JCAMP_SUFFIXES and not file.name.startswith(".")
    ]
    if not found:
        raise ValueError(
            f"{path} holds no processed spectrum: no Bruker file 1r, and no JCAMP-DX "
            "file. A raw fid must first be transformed and phased"
        )
    return found


def _padded(name: str) -> str:
    return name.zfill(12) if name.isdecimal() else name


def _sample(file: Path) -> Path:
    """Return the experiment's folder, or a JCAMP-DX file without its suffix."""
    file = file.absolute()
    if file.name != "1r":
        return file.with_suffix("")
    return file.parents[2] if file.parent.parent.name == "pdata" else file.parent


def _names(files: list[Path]) -> tuple[str, ...]:
    """Name each spectrum by as much of its path as tells them all apart."""
    samples = [_sample(file).parts for file in files]
    for depth in range(1, max(map(len, samples)) + 1):
        names = tuple("/".join(parts[-depth:]) for parts in samples)
        if len(set(names)) == len(names):
            return names
    twice = next(name for name in names if names.count(name) > 1)
    raise ValueError(f"paths has the sample {Path(twice).name!r} twice")


def _read(file: Path) -> _Spectrum:
    nmrglue = import_extra("nmrglue", "nmr")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # what matters is checked here
            one = (_bruker if file.name == "1r" else _jcamp)(nmrglue, file)
        check_finite(one.values, "the spectrum")
        if not 0 < np.ptp(one.ppm) < np.inf:
            raise ValueError(f"its axis runs from {one.ppm[0]:g} to {one.ppm[-1]:g}")
    except _Unsuitable:
        raise
    except KeyError as error:
        raise ValueError(f"{file}: the parameter {error} is missing") from error
    except (ValueError, IndexError, TypeError, AttributeError) as error:
        raise ValueError(f"{file}: {error}") from error
    return one


def _bruker(nmrglue: Any, file: Path) -> _Spectrum:
    if not file.with_name("procs").is_file():
        raise ValueError("there is no file procs beside it, to give the axis")
    parameters, values = nmrglue.bruker.read_pdata(str(file.parent), read_acqus=False)
    procs = parameters["procs"]
    nucleus, acqus = procs.get("AXNUC"), _sample(file) / "acqus"
    if nucleus in (None, "", "off") and acqus.is_file():  # older software
        nucleus = nmrglue.bruker.read_jcamp(str(acqus), encoding="latin-1").get("NUC1")
    _check_nucleus(nucleus)
    _check_length(values, procs["SI"])
    mhz = as_mhz(procs["SF"], "SF")
    ppm = procs["OFFSET"] - procs["SW_p"] / mhz / len(values) * np.arange(len(values))
    return _Spectrum(ppm, np.asarray(values, dtype=float), mhz)


def _jcamp(nmrglue: Any, file: Path) -> _Spectrum:
    header, table = _jcamp_block(file.read_text("utf-8-sig", errors="replace"))
    _check_nucleus(header.get(".OBSERVENUCLEUS"))
    if "SYMBOL" in header:  # NTUPLES: a list in each record, with an entry for X
        x = header["SYMBOL"].replace(" ", "").split(",").index("X")
        header |= {new: header[old].split(",")[x] for old, new in _PLAIN.items()}
        factors = header.get("FACTOR", "1,1,1").split(",")
        header["XFACTOR"], header["YFACTOR"] = factors[x : x + 2]
    form, _, numbers = table.partition("\n")
    if "++" in form:
        values = nmrglue.jcampdx.getdataarray({"XYDATA": [table]})
        if values is None:
            raise ValueError("its table of numbers is damaged")
        axis = np.linspace(float(header["FIRSTX"]), float(header["LASTX"]), len(values))
    else:  # pairs of a position and a height
        pairs = np.array(re.findall(r"[^\s,;]+", numbers), dtype=float).reshape(-1, 2)
        axis, values = pairs[:, 0] * float(header.get("XFACTOR", 1)), pairs[:, 1]
    _check_length(values, float(header.get("NPOINTS", len(values))))
    stated = float(header.get(".OBSERVEFREQUENCY", header.get("$SF", 0)))
    mhz = as_mhz(stated, ".OBSERVE FREQUENCY") if stated else None
    values = values * float(header.get("YFACTOR", 1))
    return _Spectrum(_in_ppm(axis, header, mhz), values, mhz)


def _jcamp_block(text: str) -> tuple[dict[str, str], str]:
    """Return the records of a file's one spectrum, and the table of its real part."""
    found, header = [], dict[str, str]()
    for record in re.sub(r"\$\$.*", "", "\n" + text).split("##")[1:]:
        label, _, value = record.partition("=")
        label = re.sub(r"[\s/_-]", "", label).upper()
        header = {} if label == "TITLE" else header
        header.setdefault(label, value.strip())
        is_real = label in _TABLES and "I..I" not in value
        if is_real and "SPECTRUM" in header.get("DATATYPE", "SPECTRUM").upper():
            found.append((header, re.sub(r"\n\s*", "\n", value.strip())))
    if len(found) > 1:
        raise ValueError("it holds several spectra; export each to a file of its own")
    if found:
        return found[0]
    if re.search(r"(?i)##DATA.?TYPE=.*FID", text):
        raise _Unsuitable("it is a raw FID, which must be transformed and phased")
    if re.search(r"(?i)##PEAK.?(TABLE|ASSIGNMENTS)", text):
        raise _Unsuitable("it is a peak table, and not the whole spectrum")
    raise ValueError("this is no JCAMP-DX file of an NMR spectrum")


def _in_ppm(axis: Floats, header: dict[str, str], mhz: float | None) -> Floats:
    units = header["XUNITS"].strip().upper()
    if units == "PPM":
        return axis
    if units not in ("HZ", "HERTZ"):
        raise ValueError(f"its axis is in {units}, not in PPM or HZ")
    if mhz is None:
        raise KeyError(".OBSERVE FREQUENCY")
    axis /= mhz
    # An axis in Hz may start anywhere, so one point's chemical shift is given.
    reference = header.get(".SHIFTREFERENCE", "").strip("()").split(",")
    if len(reference) > 3 and reference[-1].strip():
        point, shift = map(float, reference[-2:])
        axis += shift - axis[max(int(point) - 1, 0)]
    elif "$OFFSET" in header:
        axis += float(header["$OFFSET"]) - axis.max()
    return axis


def _check_length(values: Floats, declared: float) -> None:
    if declared - len(values) not in (0, 1):  # Varian's software counts one too many
        raise ValueError(f"it has {len(values)} points, but declares {declared:.0f}")


def _check_nucleus(nucleus: str | None) -> None:
    if nucleus and nucleus.strip("^<>").upper() not in ("1H", "H1", "H", "OFF"):
        raise _Unsuitable(f"its nucleus is {nucleus.strip('^<>')}, not 1H")


def _on_axis(one: _Spectrum, ppm: Floats) -> Floats:
    order = np.argsort(one.ppm)  # cubic, since a linear rule would broaden the lines
    return np.asarray(CubicSpline(one.ppm[order], one.values[order])(ppm))
