"""The efficient linear estimate b = V·XᵀΓ⁻¹·y, from one QR factorisation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import linalg
from scipy.linalg.lapack import dpotrf, dtrtri

from lassopath.inputs.arrays import Floats
from lassopath.text import first_few

_EPS = float(np.finfo(float).eps)
_MOST_NAMES, _MOST_REMOVALS = 12, 200
_ELSEWHERE = (
    "stability_selection, debiased and selective_inference (--stability and "
    "--intervals on the command line) do without full rank"
)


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

    def noise(self, responses: Floats) -> tuple[Floats, Floats]:
        """Return each column's σ, and its residuals in units of σ.

        When `errors` already includes σ, it is 1 and there are no residuals.
        """
        if self.basis is None or self.df is None:
            return np.ones(responses.shape[1]), responses[:0]
        residuals = responses - self.basis @ (self.basis.T @ responses)
        # When y is fitted exactly, rounding errors must not pass for discoveries.
        rounding = 8 * _EPS * column_norms(responses)
        sigma = np.maximum(column_norms(residuals) / np.sqrt(self.df), rounding)
        return sigma, residuals / np.where(sigma > 0, sigma, 1.0)


def efficient_estimator(
    X: Floats, noise_cov: Floats | None, fit_intercept: bool, names: Sequence[str]
) -> Estimator:
    """Whiten and factorise the design, which must have full column rank."""
    first = int(fit_intercept)
    design = np.column_stack([np.ones(len(X)), X]) if first else X
    root = np.ones(()) if noise_cov is None else _square_root(noise_cov)
    whitened = _divide(root, design)
    norms = column_norms(whitened)
    norms[norms == 0] = 1.0
    basis, triangle = linalg.qr(whitened / norms, mode="economic", overwrite_a=True)
    labels = ["the intercept"] * first + [repr(name) for name in names]
    tolerance = _EPS * max(len(X), 1000)
    inverse = invert(triangle, tolerance, labels, "X", _ELSEWHERE)[first:, first:]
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
            f"X must have full column rank, but has {rows} rows for {what}; "
            + _ELSEWHERE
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
    triangle: Floats,
    tolerance: float,
    labels: Sequence[str],
    name: str,
    advice: str = "",
) -> Floats:
    """Invert R, or name the unit-norm columns that depend on each other."""
    inverse, singular = dtrtri(triangle)
    if not singular and np.abs(inverse).max() < 1 / tolerance:
        return np.asarray(inverse)
    _, values, directions = linalg.svd(triangle)
    null_space = directions[values <= max(tolerance, values[-1])]
    involved = compress(labels, column_norms(null_space) > np.sqrt(tolerance))
    # Without the pivots no direction is null. Among equals, blame the later column.
    preference = np.linspace(0.5, 1, len(labels))
    preference[0] = 1e-8  # which may be the intercept
    pivots = linalg.qr(null_space * preference, mode="r", pivoting=True)[1]
    surplus = first_few(
        (labels[j] for j in sorted(pivots[: len(null_space)])), _MOST_REMOVALS
    )
    raise ValueError(
        f"{name} must have full column rank, and removing {surplus} is enough"
        f"{advice and '; ' + advice}. These columns are zero or linearly dependent: "
        f"{first_few(involved, _MOST_NAMES)}"
    )
