"""SciPy's linear algebra, with the cases that fail before SciPy 1.15."""

from __future__ import annotations

import numpy as np
from scipy import linalg

from lassopath.inputs.arrays import Floats, Indices


def solve_upper(triangle: Floats, sides: Floats) -> Floats:
    """Solve an upper triangular system."""
    return linalg.solve_triangular(triangle, sides) if sides.size else sides


def pivoted_qr(matrix: Floats) -> tuple[Floats, Floats, Indices]:
    """Return a thin Q, R, and the order of the columns."""
    if not matrix.size:
        return matrix[:, :0], matrix[:0], np.arange(matrix.shape[1])
    basis, triangle, order = linalg.qr(matrix, mode="economic", pivoting=True)
    return basis, triangle, order


def nonnegative_fit(columns: Floats, target: Floats) -> Floats:
    """Return the coefficients of non-negative least squares."""
    from scipy.optimize import lsq_linear, nnls

    try:
        return np.asarray(nnls(columns, target)[0])
    except (RuntimeError, linalg.LinAlgError):  # before 1.15, it squares the condition
        return np.asarray(lsq_linear(columns, target, (0, np.inf), method="bvls").x)
