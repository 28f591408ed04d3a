"""``lassopath predict``: a saved path applied to new rows."""

from __future__ import annotations

from argparse import Namespace
from itertools import chain

import lassopath as lp
from lassopath.cli import tell
from lassopath.cli.inputs import blaming, file_options
from lassopath.cli.output import check_outputs, write_csv
from lassopath.cli.report import counted
from lassopath.frames.encoding import Encoding
from lassopath.frames.new_rows import check_present, encode_new_rows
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
        X, filled, averaged = encode_new_rows(
            encoding,
            lambda name: table.series(table.find(name)),
            len(table.rows),
            table.source,
            args.unseen,
            path.support(lam),
        )

    header = ["row", *kept, f"predicted {encoding.target or 'y'}"]
    copied = [table.data[name].to_pylist() for name in kept]
    rows = zip(table.rows.tolist(), *copied, path.predict(X, lam).tolist(), strict=True)
    write_csv(chain([header], rows), args.output)
    for note in table.notes:
        tell(f"left out: {note}")
    for name, count in filled.items():
        tell(f"filled {counted(count, 'missing value')} of {name!r}, as in the fit")
    for name, count in averaged.items():
        tell(f"took the average of {name!r} for {counted(count, 'row')} of a new level")
