"""The commands and their options."""

from __future__ import annotations

import argparse
import codecs
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from lassopath import __version__

_EXAMPLES = {
    "demo": ["--plot path.png"],
    "fit": [
        "Hitters.csv --target Salary --plot path.png",
        "houses.xlsx --target price --missing impute --save model.npz",
        "trial.csv --target response --drop site --select 0.05",
    ],
    "predict": ["model.npz new.csv --output predicted.csv"],
    "nmr": ["spectra.csv library.csv --protons protons.csv --output found.csv"],
}
_FILE: dict[str, Any] = {"type": Path, "metavar": "FILE"}
_PICTURES = ["png", "svg", "pdf", "eps", "ps", "jpg", "jpeg", "tif", "tiff", "webp"]
_LIST: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
_COLUMNS: dict[str, Any] = {**_LIST, "metavar": "COLUMN"}
_LAMBDA: dict[str, Any] = {"dest": "lam", "type": float, "metavar": "LAMBDA"}


class _Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        # By default -1e3 and -inf are taken for options.
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf)", re.IGNORECASE)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"lassopath: error: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    """Declare every command."""
    parser = _Parser(
        prog="lassopath",
        description="The exact Lasso path, with every breakpoint, certified optimal.",
        **_examples(*_EXAMPLES),
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, declare, summary in [
        ("demo", _demo, "show the path of the bundled diabetes data"),
        ("fit", _fit, "fit a table, and choose a model on its path"),
        ("predict", _predict, "apply a saved path to new rows"),
        ("nmr", _nmr, "find a library's compounds in NMR spectra"),
    ]:
        description = f"{summary[0].upper()}{summary[1:]}."
        declare(
            commands.add_parser(
                name, help=summary, description=description, **_examples(name)
            )
        )
    return parser


def _examples(*names: str) -> dict[str, Any]:
    lines = [f"  lassopath {name} {rest}" for name in names for rest in _EXAMPLES[name]]
    return {
        "epilog": "\n".join(["examples:", *lines]),
        "formatter_class": argparse.RawDescriptionHelpFormatter,
    }


def _demo(parser: argparse.ArgumentParser) -> None:
    _plot(parser.add_argument, "draw the path (.png, .svg or .pdf)")


def _fit(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TABLE --target COLUMN [options]"
    parser.add_argument(
        "table",
        type=Path,
        metavar="TABLE",
        help="text, xlsx, Parquet, Stata, SAS or LIBSVM",
    )
    add = parser.add_argument_group("columns").add_argument
    add("--target", metavar="COLUMN", help="the column to predict")
    add("--drop", **_COLUMNS, help="leave these out")
    add("--categorical", **_COLUMNS, help="treat these as factors")
    add("--numeric", **_COLUMNS, help="treat these as numbers")
    add(
        "--missing",
        choices=["stop", "drop", "drop-columns", "impute"],
        default="stop",
        help="what to do about missing predictors (default: stop)",
    )
    add(
        "--merge-spellings",
        action="store_true",
        help="count levels such as North and north as one",
    )

    add = parser.add_argument_group("the problem").add_argument
    add(
        "--no-intercept",
        dest="fit_intercept",
        action="store_false",
        help="fit no intercept",
    )
    add(
        "--no-normalize",
        dest="normalize",
        action="store_false",
        help="penalise the columns in their own units",
    )
    add("--positive", action="store_true", help="allow no negative coefficient")
    for side, word in ("lower", "least"), ("upper", "most"):
        add(
            f"--{side}",
            **_LIST,
            metavar="[NAME=]VALUE",
            type=_bound,
            help=f"the {word} that every coefficient, or a named one, may be",
        )
    add(
        "--method",
        choices=["lasso", "lar"],
        type=str.lower,
        default="lasso",
        help="lar is least angle regression (default: lasso)",
    )
    add(
        "--l2",
        type=float,
        nargs="+",
        default=[0.0],
        help="a ridge term, for the elastic net; several are cross-validated",
    )
    add("--sample-weight", metavar="COLUMN", help="the column of the rows' weights")
    add(
        "--penalty-weights",
        **_LIST,
        metavar="NAME=WEIGHT",
        type=_weight,
        help="weights other than 1: 0 is unpenalised, inf is excluded",
    )
    add(
        "--lambda-min",
        type=float,
        metavar="LAMBDA",
        help="stop at this lambda; 0 makes cross-validation follow the whole path",
    )
    add("--max-active", type=int, metavar="N", help="stop at N nonzero coefficients")
    add("--max-knots", type=int, metavar="N", help="stop at N knots")
    add(
        "--memory-limit",
        type=float,
        metavar="BYTES",
        help="the most that the path may take",
    )

    group = parser.add_argument_group(
        "choosing the model", "By default by 10-fold cross-validation."
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--cv", type=int, metavar="FOLDS", help="by cross-validation")
    add(
        "--criterion",
        choices=["cp", "aic", "bic", "ebic"],
        type=str.lower,
        help="by an information criterion",
    )
    add("--lambda", **_LAMBDA, help="at this lambda")
    add = group.add_argument
    add(
        "--one-se",
        action="store_true",
        help="the sparsest model within one standard error of the best",
    )
    add("--groups", metavar="COLUMN", help="rows with one label belong together")
    add("--ordered", action="store_true", help="test each fold on later rows only")
    add(
        "--select",
        type=float,
        nargs="?",
        const=0.05,
        metavar="ALPHA",
        help="also select variables, with this chance of any false one (0.05)",
    )
    add(
        "--stability",
        type=float,
        nargs="?",
        const=1.0,
        metavar="FALSE",
        help="also run stability selection, with this many false ones expected (1)",
    )
    add(
        "--intervals",
        type=float,
        nargs="?",
        const=0.95,
        metavar="LEVEL",
        help="also give every coefficient an interval, at this level (0.95)",
    )
    add(
        "--errors",
        choices=["robust", "equal"],
        help="the standard errors of --select and --intervals (default: robust)",
    )
    add(
        "--noise-variance",
        type=float,
        metavar="VARIANCE",
        help="for --criterion, --select and --intervals, if it is known",
    )
    add("--seed", type=int, default=0, help="for all that is random (default: 0)")

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON object, not the report")
    _plot(add, "draw the path (.png, .svg or .pdf)")
    add("--coefficients", **_FILE, help="write the model and every knot as CSV")
    add("--explore", **_FILE, help="write an interactive HTML page")
    add("--save", **_FILE, help="save the path, for lassopath predict")
    _file_options(parser)


def _predict(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("saved", type=Path, metavar="SAVED", help="a path from lassopath fit --save")
    add("table", type=Path, metavar="TABLE", help="the new rows")
    add("--lambda", **_LAMBDA, help="default: the lambda that the fit chose")
    add(
        "--unseen",
        choices=["error", "average"],
        default="error",
        help="what to do about a level that the fit has not seen (default: error)",
    )
    add("--keep", **_COLUMNS, help="copy these columns beside the predictions")
    add("--output", **_FILE, help="write the CSV here, not to standard output")
    _file_options(parser)


def _nmr(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "spectra",
        type=Path,
        metavar="SPECTRA",
        help="a table with ppm and a column per mixture, a Bruker folder, or JCAMP-DX",
    )
    add("library", type=Path, metavar="LIBRARY", help="the pure compounds, likewise")
    add("--ppm", default="ppm", metavar="COLUMN", help="the axis (default: ppm)")
    add("--protons", **_FILE, help="a table of compounds, with a column named protons")
    add("--library-mhz", type=float, metavar="MHZ", help="the library's frequency")
    add("--spectrum-mhz", type=float, metavar="MHZ", help="that of the spectra")
    add("--fdr", type=float, help="the share of false compounds (default: 0.2)")
    add(
        "--no-pool", dest="pool", action="store_false", help="judge each spectrum alone"
    )
    add(
        "--alpha",
        type=float,
        help="the chance of any false compound, if the model fits",
    )
    add("--eta", type=float, help="the chance of missing any above its limit")
    add("--max-shift", type=float, metavar="PPM", help="0 turns alignment off")
    add("--multiplet-shift", type=float, metavar="PPM", help="0 keeps compounds rigid")
    add("--jobs", dest="n_jobs", type=int, metavar="N", help="spectra to fit at once")
    add(
        "--mask",
        action="append",
        nargs=2,
        type=float,
        metavar=("FROM", "TO"),
        help="ppm to ignore, in place of water and urea; may be repeated",
    )
    add("--no-mask", dest="mask", action="store_const", const=[], help="ignore no ppm")
    add("--no-baseline", dest="baseline", action="store_false", help="fit no baseline")
    add("--seed", dest="rng", type=int, metavar="SEED", help="for the simulations")
    add("--json", action="store_true", help="print one JSON object, not the report")
    _plot(add, "draw the first six spectra with their fits")
    add("--output", **_FILE, help="write every compound in every spectrum as CSV")
    _file_options(parser)


def _plot(add: Callable[..., object], summary: str) -> None:
    add("--plot", type=_picture, metavar="FILE", help=summary)


def _file_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading", "Needed only if a file leaves a doubt."
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--no-header", action="store_true", help="name the columns 1, 2 and so on")
    add("--header-row", type=int, metavar="ROW", help="the row that has the names")
    add = group.add_argument
    add("--transpose", action="store_true", help="the file has a row per variable")
    add("--separator", type=_separator, metavar="CHARACTER", help="a character, or tab")
    add("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    add(
        "--dates",
        choices=["day-first", "month-first"],
        help="for dates like 01/02/2024",
    )
    add("--encoding", type=_encoding, help="such as cp1251 or shift_jis")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add(
        "--na",
        action="extend",
        nargs="+",
        metavar="WORD",
        help="the words for a missing value, in place of NA, NULL and the like",
    )


def _picture(name: str) -> Path:
    if Path(name).suffix[1:].lower() not in ("", *_PICTURES):
        formats = ", ".join(_PICTURES)
        raise argparse.ArgumentTypeError(f"{name!r} must end in one of {formats}")
    return Path(name)


def _weight(text: str) -> tuple[str, float]:
    name, _, weight = text.rpartition("=")
    try:
        return name, float(weight if name else "")
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=WEIGHT") from None


def _bound(text: str) -> tuple[str | None, float]:
    name, equals, value = text.rpartition("=")
    try:
        return name if equals else None, float(value)
    except ValueError:
        message = f"{text!r} is neither a number nor NAME=VALUE"
        raise argparse.ArgumentTypeError(message) from None


def _separator(text: str) -> str:
    character = "\t" if text in ("tab", r"\t") else text
    if len(character) != 1 or not character.isascii() or character in '"\r\n':
        raise argparse.ArgumentTypeError(f"{text!r} is not one separating character")
    return character


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is not a text encoding") from None
    return codecs.lookup(name).name
