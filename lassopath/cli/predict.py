"""``lassopath predict``: a saved path applied to new rows."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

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
    path = lp.load(args.saved)
    encoding = path.encoding or Encoding.numeric(path.feature_names)
    lam = encoding.lam if args.lam is None else args.lam
    if lam is None:
        raise ValueError(f"{args.saved} holds no chosen λ; give one with --lambda")
    notes: list[str] = []
    with blaming(args.table):
        if is_libsvm(args.table) and not args.no_header:
            if args.keep:
                raise ValueError("a LIBSVM file has no column to --keep")
            X = read_libsvm_rows(args.table, encoding.names)
            copied = [["row", *range(1, X.shape[0] + 1)]]
        else:
            X, copied, notes = _read(args, encoding, path.support(lam))
    predicted = [f"predicted {encoding.target or 'y'}", *path.predict(X, lam).tolist()]
    write_csv(zip(*copied, predicted, strict=True), args.output)
    for note in notes:
        tell(note)


def _read(
    args: Namespace, encoding: Encoding, needed: Any
) -> tuple[Any, list[list[Any]], list[str]]:
    """Return X, the columns to copy under their names, and what to tell the user."""
    names = [column.name for column in encoding.used]
    text = [column.name for column in encoding.used if column.kind == "factor"]
    table = read_table(
        args.table, names, file_options(args, encoding), text + args.keep
    )
    copied = [
        [name, *table.data[name].to_pylist()] for name in table.find_all(args.keep)
    ]
    columns = encoding.behind(needed, table.spelling)
    values, filled, averaged = read_new_rows(
        columns, lambda name: table.series(table.find(name)), table.source, args.unseen
    )
    X = encoding.assemble(values, len(table.rows), table.source)
    notes = [f"left out: {note}" for note in table.notes]
    for name, count in filled.items():
        notes += [
            f"filled {counted(count, 'missing value')} of {name!r}, as in the fit"
        ]
    for name, count in averaged.items():
        notes += [f"averaged {name!r} in {counted(count, 'row')} with a new level"]
    return X, [["row", *table.rows.tolist()], *copied], notes
