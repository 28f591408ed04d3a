"""How far a path goes before it only fits the outliers of a skewed response.

A *spiky* column rests on a few rows, as a rare word or a lognormal measurement does.
Where they abound, some column matches each outlier by chance. So the k-th of them must
explain more than the k-th largest square of y.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lassopath.inputs.arrays import Floats, Indices, is_dask, is_sparse, row_blocks
from lassopath.inputs.centred import Centred
from lassopath.inputs.sparse import as_csc
from lassopath.path.lasso_path import LassoPath

ENOUGH_DF = 30  # for a variance: 1 estimate in 100 is then under half the truth
_FEW_ROWS = 0.1  # Σx⁴ of a unit vector that rests on ten rows; a Gaussian one has 3/n
_KURTOSIS = 5  # a Gaussian y has 3
_ROWS_TO_MATCH = 10  # for each spiky column, at most


def rest_on_few_rows(directions: Floats) -> NDArray[np.bool_]:
    """Tell which unit rows sum too few values of the noise to be nearly Gaussian."""
    least = max(_FEW_ROWS, 6 / directions.shape[1])
    return np.asarray(np.square(directions**2).sum(axis=1) > least)


def has_outliers(y: Floats, p: int) -> bool:
    """Tell whether a centred y has heavy tails, and p columns could match them."""
    if max(len(y), 100) > _ROWS_TO_MATCH * p or not y.any():
        return False
    squares = np.square(y / abs(y).max())
    return bool(len(y) * (squares @ squares) > _KURTOSIS * squares.sum() ** 2)


def count_trusted(path: LassoPath, X: Any, y: Floats) -> int | None:
    """Count the leading knots of a complete path that outliers do not explain.

    `y` is centred and weighted. The answer is None if spiky columns are too few.
    """
    entered = np.unique(path.knots.features).astype(np.intp)
    spiky = np.zeros(path.n_features)
    spiky[entered] = _are_spiky(path, X, entered)
    spiky[path.prices == 0] = 0
    weight = path.options.sample_weight
    rows = len(y) if weight is None else int(np.count_nonzero(weight))
    if _ROWS_TO_MATCH * spiky.sum() < rows:
        return None
    counts = path.knots.sums(lambda j, _: spiky[j]).astype(np.intp)
    left = rows - path.df[-1] - path.options.fit_intercept
    variance = path.rss[-1] / left if left >= ENOUGH_DF else path.rss[0] / rows
    squares = np.sort(np.square(y / np.linalg.norm(y)))[::-1] * path.rss[0]
    # Every column pays Cp's price, and a spiky one any excess of its outlier.
    excess = np.append(0, (squares - 2 * variance).clip(0).cumsum())
    sure = np.argmin(path.rss + 2 * variance * path.df + excess[counts.clip(max=rows)])
    # The Lasso takes in false columns while it undoes its shrinkage, so leave it room.
    room = counts[sure] + path.df[sure] - path.df[0]
    beyond = np.flatnonzero(counts[sure:] > room)
    return int(sure + beyond[0]) if len(beyond) else None


def _are_spiky(path: LassoPath, X: Any, columns: Indices) -> NDArray[np.bool_]:
    weight = path.options.sample_weight
    root = None if weight is None else np.sqrt(weight)
    reference = 0 if weight is None else int(weight.argmax())
    X = X.compute() if is_dask(X) else as_csc(X) if is_sparse(X) else X
    spiky = np.zeros(len(columns), dtype=bool)
    for some in row_blocks(len(columns), X.shape[0]):
        block = X[:, columns[some]]
        block = block.toarray() if is_sparse(block) else block
        view = Centred(block, root, reference if path.options.fit_intercept else None)
        unit = view.matrix / path.column_norms[columns[some]]
        spiky[some] = rest_on_few_rows(unit.T)
    return spiky
