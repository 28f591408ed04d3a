"""The ℓ1 norm along the path, which bends at knots and at changes of sign."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lassopath.inputs.arrays import Floats, as_number

if TYPE_CHECKING:
    from lassopath.path.lasso_path import LassoPath


class NormCurve(NamedTuple):
    """The penalty Σ wⱼ|bⱼ|, which is affine between these decreasing `lambdas`."""

    lambdas: Floats
    norms: Floats

    @classmethod
    def of(cls, path: LassoPath) -> NormCurve:
        """Add to the knots the points at which least angle regression crosses zero."""
        if path.options.method != "lar":
            return cls(path.lambdas, path.l1_norms)
        parts = [(path.lambdas, path.l1_norms)]
        parts += [_crossings(path, k) for k in range(len(path.lambdas) - 1)]
        lambdas, norms = np.concatenate(parts, axis=1)
        first = np.unique(lambdas, return_index=True)[1][::-1]
        return cls(lambdas[first], norms[first])

    def lambda_of(self, value: Any) -> float:
        """Return the largest λ whose penalty is `value`."""
        value, (lambdas, norms) = as_number(value, "l1_norm"), self
        if value > norms.max():
            raise ValueError(
                f"l1_norm = {value} is beyond the path, which reaches {norms.max()}"
            )
        k = int((norms >= value).argmax())
        if k == 0:
            return float(lambdas[0])
        share = (norms[k] - value) / (norms[k] - norms[k - 1])
        return float(lambdas[k] + share * (lambdas[k - 1] - lambdas[k]))


def _crossings(path: LassoPath, k: int) -> tuple[Floats, Floats]:
    """Return each λ below knot k at which a coefficient changes sign, and the norm."""
    ends = path.knots.at(k), path.knots.at(k + 1)
    used = np.union1d(ends[0][0], ends[1][0])
    upper, lower = terms = np.zeros((2, len(used)))
    for row, (columns, values) in zip(terms, ends, strict=True):
        row[used.searchsorted(columns)] = path.prices[columns] * values
    crosses = np.sign(upper) * np.sign(lower) < 0
    shares = lower[crosses] / (lower - upper)[crosses]
    norms = abs(lower + shares[:, None] * (upper - lower)).sum(axis=1)
    top, bottom = path.lambdas[k : k + 2]
    return np.minimum(bottom + shares * (top - bottom), top), norms
