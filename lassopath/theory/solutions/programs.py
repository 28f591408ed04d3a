"""The linear programs, for HiGHS. Callers scale them to entries of about 1."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lassopath.errors import CertificationError
from lassopath.inputs.arrays import Floats
from lassopath.theory.solutions.dependence import relate
from lassopath.theory.tolerances import SOLVED

_TIGHT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
_UNBOUNDED = 3


def maximise(
    objective: Floats, rows: Any, slack: Floats, bounds: Any = (None, None)
) -> Floats | None:
    """Maximise over ``slack + rows·t ≥ 0``, which 0 meets. None means unbounded."""
    from scipy.optimize import linprog

    def run(slack: Floats, bounds: Any, presolve: bool) -> Any:
        options = {**_TIGHT, "presolve": presolve}
        return linprog(-objective, -rows, slack, bounds=bounds, options=options)

    # Presolve cannot tell an unbounded program from an infeasible one.
    answer = run(slack, bounds, presolve=False)
    if answer.status not in (0, _UNBOUNDED):
        # HiGHS can stall on an unbounded set. Look for a rising ray, in a box.
        ray = run(0 * slack, (-1, 1), presolve=True)
        if bounds == (None, None) and ray.status == 0 and -ray.fun > SOLVED:
            return None
        answer = run(slack, bounds, presolve=True)
    if answer.status not in (0, _UNBOUNDED):
        raise CertificationError(f"a linear program failed: {answer.message}")
    return None if answer.status == _UNBOUNDED else np.asarray(answer.x)


def keep_open(directions: Floats, at_wall: NDArray[np.bool_]) -> Floats:
    """Return a basis of the span of the combinations that lower no entry at a wall."""
    rows = directions[at_wall & directions.any(axis=1)]
    if not (rows < 0).any():
        return directions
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
    return keep_fixed(directions, rows[lifted[size:] < 0.5])


def keep_fixed(directions: Floats, rows: Floats) -> Floats:
    """Return a basis of the combinations of `directions` on which `rows` vanish."""
    lengths = np.linalg.norm(rows, axis=0)
    lengths[lengths == 0] = 1
    basis, others, coordinates, _ = relate(rows / lengths, 0, SOLVED)
    kernel = np.eye(len(lengths))[:, others]
    kernel[basis] = -coordinates
    kernel /= lengths[:, None]
    moved = directions @ kernel
    return np.where(abs(moved) > SOLVED * (abs(directions) @ abs(kernel)), moved, 0)


def nonnegative_fit(columns: Floats, target: Floats) -> Floats:
    """Return the coefficients of non-negative least squares."""
    from scipy.optimize import nnls

    # SciPy raises an error after 3 steps for each column, which is not always enough.
    return np.asarray(nnls(columns, target, maxiter=30 * columns.shape[1])[0])
