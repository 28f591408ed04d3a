"""The efficient linear estimate b = V·XᵀΓ⁻¹·y, from one QR factorisation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import linalg
from scipy.linalg.lapack import dpotrf, dtrtri

from lassopath.frames.source import some
from lassopath.inputs.arrays import Floats

_EPS = float(np.finfo(float).eps)
_MOST_NAMES = 12


@dataclass(frozen=True, eq=False)
class Estimator:
    """Generalised least squares for one design and one noise covariance.

    `matrix` @ y has standard deviations `errors`, and correlations `factor` times
    its transpose. `basis` spans the fitted values, and is kept only when the
    variance must be estimated. With an intercept, `averaging` @ y is the weighted
    mean of y, and `centres` are those of the columns.
    """

    matrix: Floats
    errors: Floats
    factor: Floats
    basis: Floats | None
    averaging: Floats
    centres: Floats

    @property
    def df(self) -> int | None:
        """The residual degrees of freedom, or None if the variance is known."""
        return None if self.basis is None else len(self.basis) - self.basis.shape[1]

    def noise_deviation(self, responses: Floats) -> Floats:
        """Estimate σ for each column, or give 1 when `errors` already includes it."""
        if self.basis is None or self.df is None:
            return np.ones(responses.shape[1])
        residuals = responses - self.basis @ (self.basis.T @ responses)
        # When y is fitted exactly, rounding errors must not pass for discoveries.
        rounding = 8 * _EPS * column_norms(responses)
        sigma = column_norms(residuals) / np.sqrt(self.df)
        return np.asarray(np.maximum(sigma, rounding))


def efficient_estimator(
    X: Floats, noise_cov: Floats | None, fit_intercept: bool, names: Sequence[str]
) -> Estimator:
    """Whiten and factorise the design, which must have full column rank."""
    first = int(fit_intercept)
    check_size(X.shape, fit_intercept, known_variance=noise_cov is not None)
    design = np.column_stack([np.ones(len(X)), X]) if first else X
    root = np.ones(()) if noise_cov is None else _square_root(noise_cov)
    whitened = _divide(root, design)
    norms = column_norms(whitened)
    norms[norms == 0] = 1.0
    basis, triangle = linalg.qr(whitened / norms, mode="economic", overwrite_a=True)
    labels = ["the intercept"] * first + [repr(name) for name in names]
    inverse = invert(triangle, _EPS * max(len(X), 1000), labels, "X")[first:, first:]
    spread = column_norms(inverse.T)
    dual = _divide(root, basis, transpose=True)
    # The first row of R·b = Qᵀy gives the intercept that goes with any slopes.
    weight = first / (triangle[0, 0] * norms[0])
    return Estimator(
        matrix=(inverse / norms[first:, None]) @ dual[:, first:].T,
        errors=spread / norms[first:],
        factor=inverse / spread[:, None],
        basis=basis if noise_cov is None else None,
        averaging=weight * dual[:, 0],
        centres=weight * triangle[0, first:] * norms[first:],
    )


def column_norms(matrix: Floats) -> Floats:
    """Return each column's Euclidean norm, whatever its units."""
    largest = np.abs(matrix).max(axis=0)
    scaled = matrix / np.where(largest > 0, largest, 1.0)
    return np.asarray(largest * np.sqrt(np.einsum("ij,ij->j", scaled, scaled)))


def check_size(shape: tuple[int, ...], intercept: bool, known_variance: bool) -> None:
    """Refuse a design with too few rows."""
    rows, columns = shape[0], shape[1] + intercept
    what = f"{shape[1]} columns" + " and an intercept" * intercept
    if rows < columns:
        raise ValueError(
            f"X must have full column rank, but has {rows} rows for {what}"
        )
    if rows == columns and not known_variance:
        raise ValueError(
            f"X has {rows} rows for {what}, which leaves none to estimate the noise "
            "from: give noise_cov"
        )


def _square_root(noise_cov: Floats) -> Floats:
    """Return the standard deviations, or a matrix's lower Cholesky factor."""
    variances = np.diag(noise_cov) if noise_cov.ndim == 2 else noise_cov
    if (variances <= 0).any():
        row = int(np.argmax(variances <= 0))
        where = f" of row {row}" if variances.ndim else ""
        raise ValueError(
            f"noise_cov must be positive definite, but the variance{where} is "
            f"{variances.flat[row]:g}"
        )
    deviations = np.sqrt(variances)
    if noise_cov.ndim < 2 or np.count_nonzero(noise_cov) == len(noise_cov):
        return deviations
    correlation = noise_cov / deviations / deviations[:, None]
    asymmetry = np.abs(correlation - correlation.T)
    if asymmetry.max() > 1e-6:
        row, column = divmod(int(asymmetry.argmax()), len(asymmetry))
        raise ValueError(
            f"noise_cov must be symmetric, but row {row}, column {column} differs "
            f"from row {column}, column {row}"
        )
    root, failed = dpotrf(correlation, lower=True)
    vanishing = np.diag(root) ** 2 < 8 * _EPS * len(root)
    if failed or vanishing.any():
        row = failed - 1 if failed else vanishing.argmax()
        raise ValueError(
            f"noise_cov must be positive definite, but it leaves row {row} no "
            "positive variance given the rows before it"
        )
    return np.asarray(root * deviations[:, None])


def _divide(root: Floats, matrix: Floats, transpose: bool = False) -> Floats:
    if root.ndim < 2:
        return matrix / root.reshape(-1, 1)
    return np.asarray(
        linalg.solve_triangular(root, matrix, lower=True, trans=int(transpose))
    )


def invert(
    triangle: Floats, tolerance: float, labels: Sequence[str], name: str
) -> Floats:
    """Invert R, or name the unit-norm columns that depend on each other."""
    inverse, singular = dtrtri(triangle)
    if not singular and np.abs(inverse).max() < 1 / tolerance:
        return np.asarray(inverse)
    _, values, directions = linalg.svd(triangle)
    null_space = directions[values <= max(tolerance, values[-1])]
    involved = compress(labels, column_norms(null_space) > np.sqrt(tolerance))
    raise ValueError(
        f"{name} must have full column rank, but these columns are zero or linearly "
        f"dependent: {some(involved, _MOST_NAMES)}"
    )
