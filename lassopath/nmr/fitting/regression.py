"""Weighted least squares on sparse spectra, with a free baseline."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import fft, linalg, optimize, sparse

from lassopath.inference.active_set.null import Flags
from lassopath.inputs.arrays import Floats

# Keeps the normal equations solvable when two shifted spectra coincide.
_RIDGE = 1e-12
_DENSE_SHARE = 0.1


class Fit(NamedTuple):
    """A spectrum taken apart: it is signal + baseline + residual."""

    coef: Floats
    signal: Floats
    baseline: Floats
    residual: Floats


class Regression:
    """The normal equations of a design once the baseline is eliminated.

    `gram` is for columns scaled by `norms` to unit weighted length.
    """

    def __init__(
        self, design: sparse.csc_array, basis: sparse.csc_array, weights: Floats
    ) -> None:
        self.design, self.basis, self.weights = design, basis, weights
        self.whitened = sparse.hstack([design, basis], format="csc")
        self.whitened.data *= np.sqrt(weights)[self.whitened.indices]
        p = design.shape[1]
        products = _gram(self.whitened)
        self.smoother = _pseudo_inverse(products[p:, p:])
        self.absorbed = self.smoother @ products[p:, :p]
        self.norms = np.sqrt(np.diag(products)[:p])
        self.norms[self.norms == 0] = 1.0
        gram = products[:p, :p] - products[:p, p:] @ self.absorbed
        self.gram = gram / np.outer(self.norms, self.norms) + _RIDGE * np.eye(p)

    def least_squares(self, y: Floats) -> Fit:
        """Fit with coefficients of either sign."""
        factor = linalg.cho_factor(self.gram)
        return self._fit(y, linalg.cho_solve(factor, self._products(y)))

    def non_negative(self, y: Floats, among: Flags | None = None) -> Fit:
        """Fit with non-negative coefficients, using only the columns in `among`."""
        scaled = np.zeros(len(self.gram))
        kept = np.ones(len(scaled), dtype=bool) if among is None else among
        if kept.any():
            root = linalg.cholesky(self.gram[np.ix_(kept, kept)])
            target = linalg.solve_triangular(root, self._products(y)[kept], trans=1)
            scaled[kept] = optimize.nnls(root, target, maxiter=30 * len(root))[0]
        return self._fit(y, scaled)

    def significant(self, y: Floats, among: Flags, least_gains: Floats) -> Flags:
        """Drop columns, weakest first, until each lowers the misfit by enough."""
        columns = np.flatnonzero(among)
        inverse = np.linalg.inv(self.gram[np.ix_(columns, columns)])
        coef = inverse @ self._products(y)[columns]
        kept = np.ones(len(columns), dtype=bool)
        while kept.any():
            needed = least_gains[columns[kept]] * np.diag(inverse)[kept]
            strength = coef[kept] * np.abs(coef[kept]) / needed
            if strength.min() >= 1:
                break
            weakest = np.flatnonzero(kept)[strength.argmin()]
            direction = inverse[weakest] / inverse[weakest, weakest]
            coef -= direction * coef[weakest]
            inverse -= np.outer(direction, inverse[weakest])
            kept[weakest] = False
        return np.isin(np.arange(len(among)), columns[kept])

    def covariance(self, density: Floats | float) -> Floats:
        """Return that of `least_squares`, given the weighted noise's spectrum."""
        p = len(self.gram)
        inverse = np.linalg.inv(self.gram) / np.outer(self.norms, self.norms)
        if isinstance(density, float):
            return np.asarray(density * inverse)
        # Parseval's identity gives AᵀRA without the n × n matrix R.
        length = 2 * (len(density) - 1)
        waves = fft.rfft(self.whitened.T.toarray(), length)
        shares = 2 * density / length
        shares[[0, -1]] /= 2
        waves *= np.sqrt(shares)
        parts = waves.view(float)
        estimator = inverse @ np.hstack([np.eye(p), -self.absorbed.T])
        return np.asarray(estimator @ (parts @ parts.T) @ estimator.T)

    def _products(self, y: Floats) -> Floats:
        weighted = self.weights * (y - self._baseline(y))
        return np.asarray(self.design.T @ weighted / self.norms)

    def _baseline(self, y: Floats) -> Floats:
        products = self.basis.T @ (self.weights * y)
        return np.asarray(self.basis @ (self.smoother @ products))

    def _fit(self, y: Floats, scaled: Floats) -> Fit:
        coef = scaled / self.norms
        signal = self.design @ coef
        baseline = self._baseline(y - signal)
        return Fit(coef, signal, baseline, y - signal - baseline)


def _gram(matrix: sparse.csc_array) -> Floats:
    if matrix.nnz > _DENSE_SHARE * np.prod(matrix.shape):
        dense = matrix.toarray()
        return np.asarray(dense.T @ dense)
    return np.asarray((matrix.T @ matrix).toarray())


def _pseudo_inverse(gram: Floats) -> Floats:
    """Invert on the splines that a mask leaves something of."""
    norms = np.sqrt(np.diag(gram))
    scales = np.outer(*[np.where(norms > 0, norms, np.inf)] * 2)
    return np.asarray(np.linalg.pinv(gram / scales, 1e-8, hermitian=True) / scales)
