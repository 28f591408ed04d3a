"""The sandwich standard error of aᵀy, with Bell and McCaffrey's degrees of freedom.

It is CR2, which is HC2 when each row is a group. With M = I − H, each group's part of
a is multiplied by its block of M to the power −½. Call the result ã. The variance is
the sum over the groups of (ãᵀe)², for the residuals e.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from lassopath.inputs.arrays import Floats, Indices, row_blocks

# A leverage this near 1 is 1, and so small a share of an estimate's variance is none.
_ROUNDING = 1e-6
_MOST_WORK = 1e10  # rows × rank³, beyond which the degrees of freedom are only bounded


class Sandwich:
    """The errors of estimates whose unit `directions` a, one to a row, are fixed.

    The orthonormal `basis` spans the fitted values. `df` is NaN for an estimate that
    gives weight to a row of leverage 1, since no residual measures that row's noise.
    That is judged from `own`, if the directions are not those of least squares.
    """

    def __init__(
        self,
        directions: Floats,
        basis: Floats,
        groups: Indices,
        own: Floats | None = None,
    ) -> None:
        n = len(groups)
        self.sums = sparse.csr_array((np.ones(n), (groups, np.arange(n))))
        axes, leverages = _leverages(basis, groups)
        seen = leverages < 1 - _ROUNDING
        stretch = seen / np.sqrt(np.where(seen, 1 - leverages, 1))
        blind = axes[:, ~seen]
        self.adjusted, self.df = np.empty_like(directions), np.empty(len(directions))
        for some in row_blocks(len(directions), n):
            a = directions[some]
            self.adjusted[some] = a + ((a @ axes) * (stretch - 1)) @ axes.T
            self.df[some] = self._df(
                a - (a @ blind) @ blind.T, self.adjusted[some], basis
            )
        unseen = np.square((directions if own is None else own) @ blind).sum(axis=1)
        self.df[unseen > _ROUNDING] = np.nan

    def errors(self, residuals: Floats) -> Floats:
        """Return a column of standard errors for each column of residuals."""
        if self.sums.shape[0] == len(residuals):
            squares = self.adjusted**2 @ residuals**2
        else:
            scores = (self.sums @ (self.adjusted * e).T for e in residuals.T)
            squares = np.array([np.square(each).sum(axis=0) for each in scores]).T
        return np.where(np.isnan(self.df)[:, None], np.inf, np.sqrt(squares))

    def _df(self, directions: Floats, adjusted: Floats, basis: Floats) -> Floats:
        """Return tr(B)²/tr(B²), where B = GᵀMG and G holds each group's ã in a column.

        B is diag(‖ã‖²) − PᵀP, for P = basisᵀG, and its diagonal is each group's ‖a‖².
        """
        diagonal, lengths = self.sums @ directions.T**2, self.sums @ adjusted.T**2
        if len(basis) * basis.shape[1] ** 3 > _MOST_WORK:
            squares = (diagonal * lengths).sum(axis=0)  # too large, as PᵀP ⪰ 0
        else:
            parts = (self.sums @ (basis * each[:, None]) for each in adjusted)
            squares = (lengths * (2 * diagonal - lengths)).sum(axis=0)
            squares += [np.square(P.T @ P).sum() for P in parts]
        return np.asarray(
            diagonal.sum(axis=0) ** 2 / np.where(squares > 0, squares, np.nan)
        )


def _leverages(basis: Floats, groups: Indices) -> tuple[Any, Floats]:
    """Return the eigenvectors and eigenvalues of every group's block of H."""
    n, sizes = len(groups), np.bincount(groups)
    if len(sizes) == n:
        return sparse.eye_array(n, format="csc"), np.einsum("ij,ij->i", basis, basis)
    order, axes, values = groups.argsort(), [], []
    for size in np.unique(sizes):
        rows = order[sizes[groups[order]] == size].reshape(-1, size)
        vectors, roots, _ = np.linalg.svd(basis[rows], full_matrices=False)
        entries = vectors.mT.ravel(), rows.repeat(roots.shape[1], axis=0).ravel()
        starts = size * np.arange(roots.size + 1)
        axes.append(sparse.csc_array((*entries, starts), (n, roots.size)))
        values.append(roots.ravel() ** 2)
    return sparse.hstack(axes, format="csc"), np.concatenate(values)
