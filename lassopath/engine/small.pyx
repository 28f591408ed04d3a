"""The short way to the driver, for a small array of floats with the default options.

The general way spends as long on checks and choices as such a path takes. This one
returns None at anything out of the ordinary, and leaves that to the general way.
"""

from libc.math cimport INFINITY

from numpy import dtype, ndarray

from lassopath._core import trace
from lassopath._kernel.data.columns import Response
from lassopath._kernel.data.dense_matrix import DenseMatrix
from lassopath._kernel.data.gram import GramColumns
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.designs.response import prepare_response
from lassopath.engine.strategy import FEW_COLUMNS
from lassopath.engine.threads import TINY
from lassopath.inputs.options import Options
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath

cdef object FLOAT = dtype(float)
cdef list OPTIONS = [Options(bool(k // 2), bool(k % 2)) for k in range(4)]
cdef list PENALTIES = [options.penalty for options in OPTIONS]


def small_path(
    X, y, limits, fit_intercept, normalize, penalty_weights, sample_weight, positive,
    lower, upper, l2, method, feature_names, missing, progress,
):
    """Return the `LassoPath`, or None. The arguments are those of `lasso_path`."""
    if not (
        type(X) is type(y) is ndarray and X.dtype is y.dtype is FLOAT
        and X.ndim == 2 and 0 < X.size < TINY and y.flags.carray
        and type(fit_intercept) is type(normalize) is bool and positive is False
        and penalty_weights is sample_weight is feature_names is None
        and type(lower) is type(upper) is type(l2) is float
        and -<double>lower == <double>upper == INFINITY and l2 == 0
        and type(method) is type(missing) is str
        and method == "lasso" and missing == "error"
        and (progress is None or progress is False)
    ):
        return None
    n, p = X.shape
    if p > FEW_COLUMNS or y.shape != (n,):
        return None
    cdef int kind = 2 * fit_intercept + normalize
    pulse, (y, norm, mean, _, row, rank) = Pulse(), prepare_response(y, OPTIONS[kind])
    matrix = DenseMatrix(X, None, row, pulse)
    gram, xty = matrix.cross_products(y, pulse)
    columns = GramColumns(gram, matrix, rank, PENALTIES[kind], pulse)
    if columns.has_extreme_column or not (limits[0] or matrix.rows_differ()):
        return None
    try:
        arrays, reason, error, visits = trace(
            columns.design(Response(y, norm, xty), pulse), refuse_qr, limits)
    except NotImplementedError:
        return None
    if reason in ("memory_limit", "uncertified") or visits[1]:
        return None
    means = matrix.means() if fit_intercept else None
    path = object.__new__(LassoPath)  # a frozen dataclass sets its fields slowly
    path.__dict__.update(
        knots=tuple.__new__(Knots, arrays), stop_reason=reason, backward_error=error,
        stage="tableau", column_norms=columns.lengths, column_means=means,
        options=OPTIONS[kind], n_samples=n, total_ss=norm * norm, y_mean=mean)
    path.__post_init__()
    return path


def refuse_qr():
    raise NotImplementedError
