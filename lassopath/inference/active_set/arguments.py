"""Checks on the arguments of a rule."""

from __future__ import annotations

from typing import Any

from lassopath.inputs.arrays import Floats, as_matrix, as_real, check_finite


def as_columns(values: Any, name: str, rows: int, per: str) -> tuple[Floats, bool]:
    """Return a finite matrix, and whether it was given as a single vector."""
    array = as_real(values, name)
    if array.ndim not in (1, 2) or len(array) != rows:
        hint = "; transpose it" if array.shape[1:] == (rows,) else ""
        raise ValueError(
            f"{name} must have one row per {per}, that is shape ({rows},) or "
            f"({rows}, m), but has shape {array.shape}{hint}"
        )
    if array.ndim == 2:
        return as_matrix(array, name), False
    check_finite(array, name)
    return array.astype(float)[:, None], True


def as_covariance(noise_cov: Any, rows: int) -> Floats:
    """Return a variance, a vector of them, or a square matrix."""
    array = as_real(noise_cov, "noise_cov")
    if array.dtype == bool:
        raise TypeError("noise_cov must hold variances, not True or False")
    if array.shape not in ((), (rows,), (rows, rows)):
        raise ValueError(
            f"noise_cov must be a number, or have shape ({rows},) or "
            f"({rows}, {rows}), but has shape {array.shape}"
        )
    check_finite(array, "noise_cov")
    return array.astype(float, copy=False)
