"""The linear programs, for HiGHS. Callers scale them to entries of about 1."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from lassopath.errors import CertificationError
from lassopath.inputs.arrays import Floats
from lassopath.theory.dependence import relate
from lassopath.theory.tolerances import SOLVED

_TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
_UNBOUNDED = 3


def maximise(
    objective: Floats, rows: Any, slack: Floats, bounds: Any = (None, None)
) -> Floats | None:
    """Maximise over ``slack + rows·t ≥ 0``, which 0 meets. None means unbounded."""
    from scipy.optimize import linprog

    # Presolve cannot tell an unbounded program from an infeasible one.
    options = {**_TIGHT, "presolve": False}
    answer = linprog(-objective, -rows, slack, bounds=bounds, options=options)
    if answer.status not in (0, _UNBOUNDED):
        raise CertificationError(f"a linear program failed: {answer.message}")
    return None if answer.status == _UNBOUNDED else np.asarray(answer.x)


def span_of_cone(rows: Floats) -> Floats:
    """Return a basis of the span of the cone ``rows·t ≥ 0``, as columns."""
    rows = rows[rows.any(axis=1)]
    rows = rows / abs(rows).max(axis=1, keepdims=True)
    count, size = rows.shape
    # A cone can be stretched, so one point lifts to 1 every row that can leave 0.
    lifted = maximise(
        np.repeat([0.0, 1.0], [size, count]),
        sparse.hstack([sparse.csr_array(rows), -sparse.eye_array(count)]),
        np.zeros(count),
        [(None, None)] * size + [(0, 1)] * count,
    )
    assert lifted is not None
    pinned = rows[lifted[size:] < 0.5]
    lengths = np.linalg.norm(pinned, axis=0)
    lengths[lengths == 0] = 1
    kernel = relate(pinned / lengths, tolerance=SOLVED).kernel()
    return np.asarray(kernel / lengths[:, None])
