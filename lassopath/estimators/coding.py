"""`sparse_encode`: many signals on one dictionary."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.utils import check_array

from lassopath.engine.many import solve_many
from lassopath.engine.problem import as_problem
from lassopath.engine.workers import count_workers
from lassopath.estimators.base import check_indices
from lassopath.inputs.arrays import Floats, as_number
from lassopath.inputs.options import Limits
from lassopath.path.knots import sparse_columns


def sparse_encode(
    X: Any,
    dictionary: Any,
    *,
    gram: Any = None,
    cov: Any = None,
    algorithm: str = "lasso_lars",
    n_nonzero_coefs: int | None = None,
    alpha: float | None = None,
    copy_cov: bool = True,
    init: Any = None,
    max_iter: int = 1000,
    n_jobs: int | None = None,
    check_input: bool = True,
    verbose: int = 0,
    positive: bool = False,
) -> Floats:
    """Minimise ``½‖x − code @ dictionary‖² + alpha·‖code‖₁`` for each row x of X.

    Parameters
    ----------
    X : array or sparse array of shape (signals, n)
    dictionary : array or sparse array of shape (atoms, n)
    algorithm : "lasso_lars"
        The only one offered.
    alpha : float, default 1
        The λ of `lassopath.lasso`: unlike that of `LassoLars`, it is not divided by n.
    verbose : int, default 0
        If nonzero, show a progress bar.
    positive : bool, default False
    n_jobs : int, optional
        The threads to use, as in joblib; by default as many as the BLAS is allowed.
    gram, cov, n_nonzero_coefs, copy_cov, init, max_iter, check_input
        No effect: each code is the certified solution at `alpha`.

    Returns
    -------
    array of shape (signals, atoms)

    Examples
    --------
    >>> from lassopath.estimators import sparse_encode
    >>> sparse_encode([[3, 0.5], [0, -2]], [[1, 0], [0, 1]])
    array([[ 2.,  0.],
           [ 0., -1.]])
    """
    if algorithm != "lasso_lars":
        raise ValueError(
            f"algorithm must be 'lasso_lars', not {algorithm!r}; for the others, use "
            "sklearn.decomposition.sparse_encode"
        )
    lam = 1.0 if alpha is None else as_number(alpha, "alpha")
    X, dictionary = (
        check_array(check_indices(rows), accept_sparse=["csr", "csc"], input_name=name)
        for name, rows in (("X", X), ("dictionary", dictionary))
    )
    if X.shape[1] != dictionary.shape[1]:
        raise ValueError(
            "X and dictionary must have the same number of columns, but have shapes "
            f"{X.shape} and {dictionary.shape}"
        )
    problem = as_problem(dictionary.T, X.T, several=True, positive=positive)
    limits, lams = Limits(lam, keeps_path=False), np.full(X.shape[0], lam)
    workers = None if n_jobs is None else count_workers(n_jobs)
    fits = solve_many(problem, limits, lams, bool(verbose), workers=workers)
    codes: Floats = sparse_columns(*fits.knots[1:4], dictionary.shape[0]).T.toarray()
    return codes
