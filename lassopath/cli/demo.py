"""``lassopath demo``: the path of the bundled diabetes data."""

from __future__ import annotations

from argparse import Namespace

import lassopath as lp
from lassopath.cli import report
from lassopath.cli.output import write_figure


def run(args: Namespace) -> None:
    """Print the path, and draw it if asked."""
    X, y, names = lp.load_diabetes()
    path = lp.lasso_path(X, y, fit_intercept=True, normalize=True, feature_names=names)
    data = report.section(
        f"Diabetes data: {len(X)} patients, {len(names)} measurements",
        "From Efron, Hastie, Johnstone and Tibshirani, Least Angle Regression (2004).",
    )
    parts = [
        data,
        report.convention(path),
        report.events(path),
        report.certificate(path),
    ]
    if args.plot:
        from lassopath.cli.figures import path_figure

        write_figure(path_figure(path), args.plot)
        parts.append(report.written([args.plot]))
    print(*parts, sep="\n\n")
