"""The numbers that the page holds. Each is affine between knots."""

from __future__ import annotations

from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath.path.lasso_path import LassoPath, as_path
from lassopath.plot.abscissa import Abscissa, natural_kind
from lassopath.plot.along import envelope
from lassopath.plot.along.variables import (
    CUT_NOTE,
    allowed_signs,
    by_colour,
    coefficient_scale,
    cut_limits,
    highlighted,
    norm_title,
)
from lassopath.plot.explorer.plane import can_be_dragged, describe_plane, is_planar
from lassopath.plot.labels import shortened
from lassopath.plot.style import PALETTE
from lassopath.text import printable
from lassopath.theory.paths import problem_of

MOST_NONZEROS = 5_000_000
_LEGEND_CHARACTERS = 18
_TICKS = 40  # of more variables than this, none is named on an axis
_CORRELATIONS = 160_000  # over all columns and knots: under 1 MB of the page


def describe(
    path: LassoPath, X: Any, y: ArrayLike, lam: float | None = None
) -> dict[str, Any]:
    """Return what the page's script needs, ready for JSON."""
    if (size := len(as_path(path).knots.values)) > MOST_NONZEROS:
        raise ValueError(
            f"path has {size:,} nonzero coefficients over its knots, and a page takes "
            f"at most {MOST_NONZEROS:,}; shorten it with max_active or lambda_min"
        )
    problem = problem_of(X, y, path, {})
    most = np.clip(_CORRELATIONS // len(path.lambdas), 10, envelope.MOST_COLUMNS)
    watched = envelope.columns_to_show(problem, path, int(most))
    planar = is_planar(problem)
    # In order of entry, then those that never enter; the script adds any left over.
    others = np.arange(problem.p if planar else 0)
    entered = np.array([event.feature for event in path.events], dtype=np.intp)
    ordered = np.concatenate([path.knots.features, entered, watched, others])
    columns = list(dict.fromkeys(ordered.tolist()))
    place = {j: k for k, j in enumerate(columns)}
    factors, title = coefficient_scale(path, None)
    unit = path.lambdas[0] or 1.0  # keeps single precision in range
    log = Abscissa(path, "log", lam)
    leading = [place[j] for j in by_colour(path, highlighted(path, lam=lam))]
    if planar and can_be_dragged(path):  # any variable may enter
        leading = list(dict.fromkeys([*leading, *place.values()]))[: len(PALETTE)]
    written = {
        k: printable(path.name_of(columns[k]))
        for k in [*leading, *range(len(columns))[:_TICKS]]
    }
    return {
        "lambdas": _pack(path.lambdas),
        "chosen": log.lam,
        "stopNote": _stop_note(path),
        "abscissa": natural_kind(path),
        "crossings": np.setdiff1d(path._norm_curve[0], path.lambdas).tolist(),
        "logEnd": float(log.lambdas[-1]),
        "events": _events(path, place),
        "penalties": _pack(path.prices[columns]),
        "normTitle": norm_title(path, "ℓ1"),
        "intercepts": _pack(path.intercepts) if path.options.fit_intercept else None,
        "p": path.n_features,
        "columns": columns,
        "names": path.names and list(map(printable, path.names)),
        "shortNames": {
            k: shortened(name, [*written.values()], _LEGEND_CHARACTERS)
            for k, name in written.items()
        },
        "factors": _pack(factors[columns]),
        "coefficientTitle": title,
        "cut": cut_limits(path, factors, lam),
        "cutNote": CUT_NOTE,
        "leading": leading,
        "palette": PALETTE,
        "runs": _runs(path.sparse_coefs.tocsr()[np.array(columns, dtype=np.intp)]),
        "watched": [place[j] for j in watched],
        "correlations": _pack(envelope.at_knots(problem, path, watched) / unit, "<f4"),
        "correlationTitle": envelope.correlation_title(problem, len(watched)),
        "envelopeRule": envelope.envelope_rule(path),
        "signs": allowed_signs(path),
        "plane": describe_plane(problem, path, place) if planar else None,
    }


def _events(path: LassoPath, place: dict[int, int]) -> list[tuple[int, int, str]]:
    """Return each event's knot, variable and kind."""
    knots = {lam: k for k, lam in enumerate(path.lambdas.tolist())}
    return [(knots[each.lam], place[each.feature], each.kind) for each in path.events]


def _stop_note(path: LassoPath) -> str:
    if path.stop_reason == "complete":
        return ""
    causes = {"uncertified": "rounding", "minimum": "cross-validation"}
    cause = causes.get(path.stop_reason, path.stop_reason)
    return f"The path was stopped early, at λ = {path.lambdas[-1]:.6g}, by {cause}."


def _runs(coefs: Any) -> dict[str, Any]:
    """Store each stretch of consecutive nonzeros by its row and first knot alone."""
    rows = np.repeat(np.arange(coefs.shape[0]), np.diff(coefs.indptr))
    skips = np.diff(coefs.indices, prepend=-2) != 1
    starts = np.flatnonzero(skips | (np.diff(rows, prepend=-1) != 0))
    return {
        "rows": rows[starts].tolist(),
        "knots": coefs.indices[starts].tolist(),
        "starts": [*starts.tolist(), coefs.nnz],
        "values": _pack(coefs.data),
    }


def _pack(values: Any, dtype: str = "<f8") -> str:
    return b64encode(np.ascontiguousarray(values, dtype=dtype).tobytes()).decode()
