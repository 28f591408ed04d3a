"""``lassopath predict``: a saved path applied to new rows."""

from __future__ import annotations

from argparse import Namespace
from itertools import chain

import numpy as np

import lassopath as lp
from lassopath.cli import tell
from lassopath.cli.inputs import blaming, file_options
from lassopath.cli.output import check_outputs, write_csv
from lassopath.cli.report import counted
from lassopath.frames.columns import read_column
from lassopath.frames.encoder import check_present
from lassopath.frames.encoding import Encoding
from lassopath.tables.reading import read_table


def run(args: Namespace) -> None:
    """Write one prediction for each row, beside the row's number in the file."""
    check_outputs([args.output], [args.saved, args.table])
    path = lp.load(args.saved)
    encoding = path.encoding or Encoding.numeric(path.feature_names)
    lam = encoding.lam if args.lam is None else args.lam
    if lam is None:
        raise ValueError(f"{args.saved} holds no chosen λ; give one with --lambda")
    options = file_options(args, encoding)
    columns = encoding.used
    names = [column.name for column in columns]
    factors = [column.name for column in columns if column.kind == "factor"]
    with blaming(args.table):
        table = read_table(args.table, names, options, factors + args.keep)
        kept = table.find_all(args.keep)
        check_present(names, table.spelling)
        source = table.source
        values = [
            read_column(c, table.series(table.find(c.name)), source) for c in columns
        ]
        X = encoding.assemble(values, len(table.rows), source)

    header = ["row", *kept, f"predicted {encoding.target or 'y'}"]
    copied = [table.data[name].to_pylist() for name in kept]
    rows = zip(table.rows.tolist(), *copied, path.predict(X, lam).tolist(), strict=True)
    write_csv(chain([header], rows), args.output)
    for note in table.notes:
        tell(f"left out: {note}")
    for name, read in zip(names, values, strict=True):
        if gaps := int(np.isnan(read).sum()):
            tell(f"filled {counted(gaps, 'missing value')} of {name!r}, as in the fit")
