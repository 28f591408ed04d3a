"""`generalized_lasso_path`, `fused_lasso` and `trend_filter`."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lassopath.frames import check_aligned
from lassopath.generalized import signals
from lassopath.generalized.forms import MOST_ROWS
from lassopath.generalized.matrices import matrix_knots
from lassopath.generalized.result import Data, GeneralizedPath, gather
from lassopath.generalized.splines import differences
from lassopath.generalized.trend import Trend
from lassopath.inputs.arrays import as_count, as_matrix, as_real, as_vector, is_sparse
from lassopath.inputs.options import Limits, as_limits
from lassopath.inputs.sparse import as_csc

MOST_ORDER = 3


def generalized_lasso_path(
    X: Any,
    y: ArrayLike,
    D: Any,
    *,
    lambda_min: float = 0.0,
    max_active: int | None = None,
) -> GeneralizedPath:
    """Compute the exact path of ``min ½‖y − Xb‖² + λ‖Db‖₁``, with no intercept.

    Parameters
    ----------
    X : array of shape (n, p), or None for the identity
        It must have full column rank if the nonzero rows of D are dependent.
    y : array of shape (n,)
    D : array or sparse array of shape (m, p)
        At most 5,000 each way.
    lambda_min : float, default 0
        Stop at this λ.
    max_active : int, optional
        Stop at the knot below which more entries of Db than this are nonzero.

    Returns
    -------
    GeneralizedPath

    Raises
    ------
    CertificationError
        If b cannot be shown to be accurate. It carries the good part as `path`.

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.generalized_lasso_path([[1, 0], [0, 2]], [3, 1], [[1, -1]]).coef(1)
    array([2.  , 0.75])
    """
    limits = as_limits(lambda_min, max_active)
    check_aligned(X=X, y=y)
    if X is not None:
        X = as_csc(X).toarray() if is_sparse(X) else as_matrix(X)
    n, p = (len(signals.as_signal(y)),) * 2 if X is None else X.shape
    values = as_vector(y, "y", n).copy()
    if (shape := np.shape(D if is_sparse(D) else as_real(D, "D")))[1:] != (p,):
        per = "value of y" if X is None else "column of X"
        raise ValueError(f"D must have {p} columns, one per {per}, got shape {shape}")
    if shape[0]:
        D = as_csc(D, "D") if is_sparse(D) else as_matrix(D, "D")
    data = Data(values, sparse.csr_array(D, dtype=float), X is None)
    order, x = p - shape[0] - 1, np.arange(p, dtype=float)
    is_like = X is None and 0 <= order <= MOST_ORDER
    if is_like and not (differences(x, order) != data.D).nnz:
        return _solve_signal(x, data._replace(order=order, x=np.arange(p)), limits)
    return _solve(X, data, limits)


def fused_lasso(
    y: ArrayLike,
    edges: ArrayLike | None = None,
    *,
    lambda_min: float = 0.0,
    max_active: int | None = None,
) -> GeneralizedPath:
    """Compute the exact path of piecewise-constant fits to a signal, image or graph.

    The problem is ``min ½‖y − b‖² + λ Σ |bᵢ − bⱼ|``, with a term for each edge.

    Parameters
    ----------
    y : array or pandas series of shape (n,), or array of shape (rows, columns)
    edges : array of shape (m, 2), optional
        Pairs of positions in y, from 0 and in C order. By default they join neighbours.
    lambda_min, max_active
        As for `generalized_lasso_path`. A line of over 5,001 points needs one of them.

    Returns
    -------
    GeneralizedPath

    Examples
    --------
    >>> import lassopath as lp
    >>> path = lp.fused_lasso([1, 2, 6, 7])
    >>> path.coef(2), path.change_points(2)
    (array([2.5, 2.5, 5.5, 5.5]), array([2]))
    """
    limits, values = as_limits(lambda_min, max_active), signals.as_signal(y)
    n = values.size
    if edges is None and len(values) == n:
        x = np.arange(n, dtype=float)
        data = Data(values.ravel(), differences(x, 0), order=0, x=signals.labels_of(y))
        return _solve_signal(x, data, limits)
    D = signals.incidence(
        signals.grid_edges(*values.shape) if edges is None else edges, n
    )
    image = values.shape if values.ndim == 2 else None
    return _solve(None, Data(values.ravel(), D, image=image), limits)


def trend_filter(
    y: ArrayLike,
    order: int = 1,
    x: ArrayLike | None = None,
    *,
    lambda_min: float = 0.0,
    max_active: int | None = None,
) -> GeneralizedPath:
    """Compute the exact path of piecewise-polynomial fits to a signal.

    The problem is ``min ½‖y − b‖² + λ‖Db‖₁``, where Db has the jumps in the derivative
    of that order. On the default spacing, it is ``np.diff(b, order + 1)``.

    Parameters
    ----------
    y : array or pandas series of shape (n,)
    order : {0, 1, 2, 3}, default 1
        The degree of the pieces.
    x : array of shape (n,), optional
        Distinct numbers or dates, in any order; dates count in days. By default it is
        a series' index, or else 0, 1, 2 and so on.
    lambda_min, max_active
        As for `generalized_lasso_path`. Over about 5,000 points need one of them.

    Returns
    -------
    GeneralizedPath

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.trend_filter([0, 1, 2, 1, 0], x=[10, 11, 12, 13, 14]).change_points(0.5)
    array([12])
    """
    limits, n = as_limits(lambda_min, max_active), len(signals.as_signal(y))
    values = as_vector(y, "y", n, "point")
    if (order := as_count(order, "order")) > MOST_ORDER:
        raise ValueError(f"order must be at most {MOST_ORDER}, got {order}")
    check_aligned(y=y, x=x)
    labels = signals.labels_of(y) if x is None else np.asanyarray(x)
    positions = signals.as_positions(labels, "y's index" if x is None else "x", n)
    along = positions.argsort()
    D = differences(positions[along], min(order, n - 1))
    data = Data(values[along], D, True, order, labels[along], along.argsort())
    return _solve_signal(positions[along], data, limits)


def _solve_signal(x: Any, data: Data, limits: Limits) -> GeneralizedPath:
    m = data.D.shape[0]
    if m > MOST_ROWS and not limits.lambda_min and limits.max_active > MOST_ROWS:
        raise ValueError(
            f"a whole path may have at most {MOST_ROWS:,} differences, and y has "
            f"{m:,}; stop sooner, with max_active or lambda_min"
        )
    if not m or (data.order == 0 and limits.runs_to_the_end):
        return _solve(None, data, limits)
    trend = Trend(x, data.y, len(x) - m - 1)
    return gather(trend.knots(limits), None, data, limits, trend.fit)


def _solve(X: Any, data: Data, limits: Limits) -> GeneralizedPath:
    if max(data.D.shape) > MOST_ROWS + 1:
        raise ValueError(
            f"D may have at most {MOST_ROWS:,} rows (edges) and columns (nodes), but "
            f"has shape {data.D.shape}"
        )
    data.D.eliminate_zeros()
    used = np.diff(data.D.indptr) > 0
    knots = matrix_knots(X, data.y, data.D[used], limits)
    if not used.all():
        place = np.where(used, used.cumsum(), 0)
        knots = (k._replace(signs=np.insert(k.signs, 0, 0)[place]) for k in knots)
    return gather(knots, X, data, limits)
