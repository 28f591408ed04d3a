"""A problem given as XᵀX and Xᵀy, with no rows to fall back on."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.linalg import blas, eigvalsh, lapack, solve_triangular

from lassopath._kernel import tolerances
from lassopath._kernel.data.columns import Response
from lassopath._kernel.data.dense import DenseColumns
from lassopath._kernel.data.dense_matrix import DenseMatrix
from lassopath._kernel.data.design import Design
from lassopath._kernel.data.gram import GramColumns
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.designs.plan import Plan, check_columns
from lassopath.engine.designs.response import CentredY, out_of_range
from lassopath.inputs.arrays import Floats, as_matrix, as_vector, first_place
from lassopath.inputs.options import Options


def as_gram(XtX: Any, Xty: Any) -> tuple[Floats, Floats]:
    """Return a symmetric copy of XtX, in column order, and Xty."""
    given = as_matrix(XtX, "XtX")
    if given.shape[0] != given.shape[1]:
        raise ValueError(f"XtX must be square, got shape {given.shape}")
    xty = as_vector(Xty, "Xty", len(given), "column of XtX")
    if (negative := given.diagonal() < 0).any():
        raise _indefinite(f"its diagonal is negative{first_place(negative)}")
    lengths = np.sqrt(given.diagonal())
    gram = np.asfortranarray(given / 2 + given.T / 2)
    uneven = abs(given - gram) > tolerances.ASYMMETRY * np.outer(lengths, lengths)
    if uneven.any():
        raise ValueError(f"XtX is not symmetric{first_place(uneven)}")
    for j in np.flatnonzero(lengths == 0):
        if gram[j].any():
            raise _indefinite(f"column {j} is not zero, but its diagonal entry is")
        if xty[j]:
            raise ValueError(f"Xty is not zero at position {j}, where XtX is")
    return gram, xty


def plan_gram(
    gram: Floats, xty: Floats, yty: float | None, options: Options, pulse: Pulse
) -> Plan:
    """Plan the path of a Gram matrix, once it is shown to make a convex problem."""
    lengths = np.sqrt(gram.diagonal())
    scales = np.where(options.normalize & (lengths > 0), lengths, 1)
    # The lengths of the columns, each with the extra row that stands for the ridge.
    whole = np.hypot(lengths, options.l2**0.5 * scales)
    units = np.where(whole > 0, whole, 1)
    unit_gram, unit_xty = gram / units / units[:, None], xty / units

    def not_convex(reason: str) -> ValueError:
        scaled = unit_gram * (units / scales) * (units / scales)[:, None]
        lowest = eigvalsh(scaled, subset_by_index=(0, 0))[0]
        ridge = 2 * max(-lowest, _shift(len(xty)) * scaled.diagonal().max())
        return _indefinite(
            f"{reason}. If it was rounded, or formed from pairs of columns, pass X "
            f"itself, or make the problem convex with a ridge of l2={ridge:.2g} or more"
        )

    factor, failed = _cholesky(unit_gram, _shift(len(xty)))
    if failed:
        raise not_convex(f"its leading {failed} × {failed} block is not")
    y_norm = _fitted_norm(factor, unit_xty, yty)
    if y_norm and not tolerances.SMALLEST_NORM <= y_norm <= tolerances.LARGEST_NORM:
        raise out_of_range("Xty", "large" if y_norm > 1 else "small")

    def with_gram() -> Design:
        columns = GramColumns(gram, None, len(xty), options.penalty, pulse)
        check_columns(columns.lengths, lambda some: some[lengths[some] > 0])
        return columns.design(Response(None, y_norm, xty), pulse)

    def with_rows() -> Design:
        # The factor holds the ridge, so its columns have not the lengths of X's.
        weights = options.penalty_weights
        weights = scales if weights is None else scales * weights
        plain = options._replace(penalty_weights=weights, normalize=False, l2=0.0)
        for shift in tolerances.GRAM_SHIFTS:
            factor, failed = _cholesky(unit_gram, shift)
            if not failed:
                y = solve_triangular(factor, unit_xty, trans="T")
                matrix = DenseMatrix(factor * whole, None, None, pulse)
                columns = DenseColumns(matrix, len(y), plain.penalty, pulse)
                columns.is_squared = True
                return columns.design(Response(y, y_norm), pulse)
        raise not_convex("it is too far from one for a certified path")

    return Plan(with_gram, with_rows, with_rows, CentredY(None, y_norm))


def _shift(p: int) -> float:
    return tolerances.INDEFINITE * p


def _cholesky(unit_gram: Floats, shift: float) -> tuple[Floats, int]:
    shifted = unit_gram.copy(order="F")
    np.fill_diagonal(shifted, 1 + shift)
    factor, failed = lapack.dpotrf(shifted, overwrite_a=True)
    return factor, failed


def _fitted_norm(factor: Floats, unit_xty: Floats, yty: float | None) -> float:
    """Return ‖y‖ or, failing that, the norm of its fit, which is no larger."""
    fit = solve_triangular(factor, unit_xty, trans="T")
    fitted_norm = float(blas.dnrm2(fit))
    if yty is not None:
        if fitted_norm > yty**0.5 * (1 + tolerances.INCONSISTENT):
            raise ValueError("no X and y give this XtX, Xty and yty: yty is too small")
        return float(yty**0.5)
    outside = _shift(len(fit)) * blas.dnrm2(solve_triangular(factor, fit))
    if outside > tolerances.INCONSISTENT * blas.dnrm2(unit_xty):
        raise ValueError("Xty is outside the range of XtX, so no y gives it")
    return fitted_norm


def _indefinite(reason: str) -> ValueError:
    return ValueError(f"XtX is not a positive semidefinite matrix: {reason}")
