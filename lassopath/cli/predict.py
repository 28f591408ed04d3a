"""``lassopath predict``: a saved path or model applied to new rows."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from typing import Any

import numpy as np

import lassopath as lp
from lassopath.cli import tell
from lassopath.cli.inputs import blaming, file_options
from lassopath.cli.output import check_outputs, write_csv
from lassopath.frames.encoding import Encoding
from lassopath.frames.new_rows import read_new_rows
from lassopath.tables.libsvm import is_libsvm, read_libsvm_rows
from lassopath.tables.reading import read_table
from lassopath.text import counted


def run(args: Namespace) -> None:
    """Write one prediction for each row, beside the row's number in the file."""
    check_outputs([args.output], [args.saved, args.table])
    model = _model(args)
    encoding = model.encoding or Encoding.numeric(model.feature_names)
    notes: list[str] = []
    with blaming(args.table):
        if is_libsvm(args.table) and not args.no_header:
            if args.keep:
                raise ValueError("a LIBSVM file has no column to --keep")
            X = read_libsvm_rows(args.table, encoding.names)
            copied = [["row", *range(1, X.shape[0] + 1)]]
        else:
            X, copied, notes = _read(args, encoding, model.support)
            model = replace(model, encoding=None)  # X is encoded already
    fitted, name = np.c_[model.predict(X)].T.tolist(), encoding.target or "y"
    predicted = [
        [f"predicted {name}" + f" {k}" * (len(fitted) > 1), *values]
        for k, values in enumerate(fitted)
    ]
    write_csv(zip(*copied, *predicted, strict=True), args.output)
    for note in notes:
        tell(note)


def _model(args: Namespace) -> lp.Model:
    saved, lam = lp.load(args.saved), args.lam
    if isinstance(saved, lp.Model):
        if lam is not None:
            raise ValueError(f"{args.saved} holds one model; --lambda needs a path")
        return saved
    if lam is None and (lam := getattr(saved.encoding, "lam", None)) is None:
        raise ValueError(f"{args.saved} holds no chosen λ; give one with --lambda")
    return saved.model(lam)


def _read(
    args: Namespace, encoding: Encoding, needed: Any
) -> tuple[Any, list[list[Any]], list[str]]:
    """Return X, the columns to copy under their names, and what to tell the user."""
    names = [column.name for column in encoding.used]
    text = [column.name for column in encoding.used if column.kind == "factor"]
    numbers = [column.name for column in encoding.used if column.kind != "factor"]
    options = file_options(args, encoding)
    table = read_table(args.table, names, options, text + args.keep, numbers)
    copied = [
        [name, *table.data[name].to_pylist()] for name in table.find_all(args.keep)
    ]
    columns = encoding.behind(needed, table.spelling)
    values, filled, averaged = read_new_rows(
        columns, lambda name: table.series(table.find(name)), table.source, args.unseen
    )
    X = encoding.assemble(values, len(table.rows), table.source, needed)
    notes = [f"left out: {note}" for note in table.notes]
    for name, count in filled.items():
        notes += [
            f"filled {counted(count, 'missing value')} of {name!r}, as in the fit"
        ]
    for name, count in averaged.items():
        notes += [f"averaged {name!r} in {counted(count, 'row')} with a new level"]
    return X, [["row", *table.rows.tolist()], *copied], notes
