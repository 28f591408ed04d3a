"""`lasso_path` and `lasso_path_gram`: the only callers of the kernel's driver."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath._core import trace
from lassopath._kernel import tolerances
from lassopath._kernel.pulse import Pulse
from lassopath.designs.dense import plan_dense
from lassopath.designs.gram import as_gram, plan_gram
from lassopath.designs.lazy import plan_dask
from lassopath.designs.plan import Plan
from lassopath.designs.response import prepare_response
from lassopath.designs.sparse import plan_sparse
from lassopath.errors import CertificationError, PathTooLargeError
from lassopath.inputs.arrays import as_count, as_flag, as_number, is_sparse
from lassopath.inputs.frames import is_frame
from lassopath.inputs.options import MEMORY_LIMIT, Limits, as_limits, as_options
from lassopath.inputs.problem import Problem, as_names, as_problem
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath
from lassopath.progress import Progress


def lasso_path(
    X: Any,
    y: ArrayLike,
    *,
    lambda_min: float = 0.0,
    max_active: int | None = None,
    max_knots: int | None = None,
    fit_intercept: bool = False,
    normalize: bool = False,
    penalty_weights: Any = None,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
    l2: float = 0.0,
    feature_names: Sequence[str] | None = None,
    memory_limit: float | None = MEMORY_LIMIT,
    progress: bool | None = None,
) -> LassoPath:
    """Compute the exact Lasso path, certified optimal for every λ.

    The problem is ``min ½‖y − b₀ − Xb‖² + λ Σ wⱼ|bⱼ| + ½·l2·‖b‖²``, as written:
    nothing is centred or scaled unless asked.

    Parameters
    ----------
    X : array, sparse array, data frame or Dask collection of shape (n, p)
        A frame's text and categorical columns become indicators. A tall
        memory-mapped array is read in blocks.
    y : array of shape (n,) or (n, 1)
    lambda_min : float, default 0
        Stop at this λ.
    max_active : int, optional
        Stop at the knot below which more coefficients than this are nonzero.
    max_knots : int, optional
        Stop at this many knots.
    fit_intercept : bool, default False
        Fit an unpenalised b₀.
    normalize : bool, default False
        Penalise as if each column had unit Euclidean norm, after centring and
        sample weights. Coefficients still come back in the units of X.
    penalty_weights : array of shape (p,), or dict by name, optional
        The wⱼ, by default 1. Zero leaves a column unpenalised; infinity excludes it.
    sample_weight : array of shape (n,), optional
        Multiplies each squared residual, so an integer equals repeating the row.
    positive : bool, default False
        Keep every coefficient at or above zero.
    l2 : float, default 0
        A fixed ridge term, which makes this the elastic net.
    feature_names : list of str, optional
        By default a frame's column names, or x0, x1 and so on.
    memory_limit : float or None, default 4 GiB
        The most bytes that the stored path may take; None for no limit.
    progress : bool, optional
        By default a bar appears after two seconds, in a terminal or a notebook.

    Returns
    -------
    LassoPath

    Raises
    ------
    CertificationError
        If optimality cannot be proved in double precision.
    PathTooLargeError
        If the path outgrows `memory_limit`. Both carry the certified part as `path`.

    Examples
    --------
    >>> import lassopath as lp
    >>> path = lp.lasso_path([[1, 1, 2], [1, -1, 0]], [0.6, 1.2])
    >>> path.lambdas
    array([1.8, 0.6, 0. ])
    >>> path.coef(1.0)
    array([0.4, 0. , 0. ])
    """
    problem = as_problem(
        X,
        y,
        feature_names,
        fit_intercept=fit_intercept,
        normalize=normalize,
        penalty_weights=penalty_weights,
        sample_weight=sample_weight,
        positive=positive,
        l2=l2,
    )
    limits = as_limits(lambda_min, max_active, max_knots, memory_limit)
    return solve(problem, limits, progress)


def lasso_path_gram(
    XtX: Any,
    Xty: ArrayLike,
    *,
    yty: float | None = None,
    n_samples: int | None = None,
    lambda_min: float = 0.0,
    max_active: int | None = None,
    max_knots: int | None = None,
    normalize: bool = False,
    penalty_weights: ArrayLike | None = None,
    positive: bool = False,
    l2: float = 0.0,
    feature_names: Sequence[str] | None = None,
    memory_limit: float | None = MEMORY_LIMIT,
    progress: bool | None = None,
) -> LassoPath:
    """Compute the exact Lasso path from XᵀX and Xᵀy.

    The certificate covers the problem that these numbers define. It cannot see
    what forming them has already rounded away, which matters for nearly dependent
    columns. For an intercept or sample weights, centre and weight X and y first.

    Parameters
    ----------
    XtX : array of shape (p, p)
        Symmetric and positive semidefinite.
    Xty : array of shape (p,)
    yty : float, optional
        ‖y‖², which `rss` and R² need.
    n_samples : int, optional
        The number of rows, which `alphas` needs.
    lambda_min, max_active, max_knots, normalize, penalty_weights, positive, l2
        As for `lasso_path`.
    feature_names, memory_limit, progress
        As for `lasso_path`.

    Returns
    -------
    LassoPath

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.lasso_path_gram([[1, 0], [0, 1]], [3, -1]).coef(0.5)
    array([ 2.5, -0.5])
    """
    if feature_names is None and is_frame(XtX):
        feature_names = getattr(XtX, "column_names", None) or XtX.columns
    gram, xty = as_gram(XtX, Xty)
    p = len(xty)
    options = as_options(0, p, False, normalize, penalty_weights, None, positive, l2)
    limits = as_limits(lambda_min, max_active, max_knots, memory_limit)
    facts = {
        "options": options,
        "n_samples": None if n_samples is None else as_count(n_samples, "n_samples", 1),
        "total_ss": None if yty is None else as_number(yty, "yty"),
        "names": None if feature_names is None else as_names(feature_names, p),
    }
    bar = _progress(progress, min(p, limits.max_active))
    try:
        plan = plan_gram(gram, xty, facts["total_ss"], options, Pulse(bar))  # type: ignore[arg-type]
        return follow(plan, limits, **facts)
    finally:
        if bar:
            bar.close()


def solve(problem: Problem, limits: Limits, progress: bool | None = None) -> LassoPath:
    """Compute the path of a validated problem."""
    X, y, options, names, encoding = problem
    n, p = X.shape
    response = prepare_response(y, options)
    planner = plan_dense
    if not isinstance(X, np.ndarray):
        planner = plan_sparse if is_sparse(X) else plan_dask
    bar = _progress(progress, min(p if options.l2 else n, p, limits.max_active))
    try:
        return follow(
            planner(X, response, options, limits, Pulse(bar)),
            limits,
            options=options,
            n_samples=n,
            y_mean=response.mean,
            total_ss=response.norm**2,
            names=names,
            encoding=encoding,
        )
    finally:
        if bar:
            bar.close()


def follow(plan: Plan, limits: Limits, **facts: Any) -> LassoPath:
    """Run the kernel on a plan. `facts` are the other fields of the `LassoPath`."""
    uses_gram = plan.with_gram is not None and not plan.expects_few_active
    design = plan.with_gram() if plan.with_gram and uses_gram else plan.with_rows()
    trial = limits
    if plan.expects_few_active:  # a wrong guess then wastes little
        trial = limits._replace(max_active=min(limits.max_active, design.p // 6))
    arrays, reason, error, stage = trace(design, plan.with_rows, trial)
    if reason == "max_active" and trial.max_active < limits.max_active:
        del design, arrays
        return follow(plan._replace(expects_few_active=False), limits, **facts)
    knots = Knots(*arrays)
    path = LassoPath(knots, reason, error, stage, design.lengths, plan.means, **facts)
    if reason == "uncertified":
        raise _uncertified(path)
    if uses_gram and plan.exact_rss and stage in ("tableau", "rebuilt"):
        if knots.rss[-1] < tolerances.RSS_CANCELLED * facts["total_ss"]:
            path = _with_last_rss(path, plan.exact_rss(path.coef(knots.lambdas[-1])))
    if reason == "memory_limit":
        raise PathTooLargeError(
            f"the path outgrew memory_limit = {limits.memory_limit:,.0f} bytes after "
            f"{len(knots.lambdas):,} knots, at λ = {knots.lambdas[-1]:.6g}. Pass a larger "
            "memory_limit, or stop sooner with lambda_min, max_active or max_knots. "
            "The part computed is this error's .path",
            path,
        )
    return path


def _with_last_rss(path: LassoPath, last: float) -> LassoPath:
    """Rebuild the RSS upward from the last knot's, by sums that do not cancel."""
    # On a segment, the RSS plus l2·‖b‖² falls by 2λ times the rise in the penalty.
    falls = (path.lambdas[:-1] + path.lambdas[1:]) * np.diff(path.l1_norms)
    if path.options.l2:
        squares = path.knots.sums(lambda j, b: (b * path.scales[j]) ** 2)
        falls += path.options.l2 * np.diff(squares)
    rss = np.cumsum([last, *np.maximum(falls[::-1], 0)])[::-1]
    rss = np.where(path.rss < tolerances.RSS_CANCELLED * path.rss[0], rss, path.rss)
    rss[-1] = last
    return replace(path, knots=path.knots._replace(rss=rss).frozen())


def _uncertified(path: LassoPath) -> CertificationError:
    cause = "the columns are too nearly dependent for double precision"
    if not len(path.lambdas):
        return CertificationError(f"could not certify the first knot: {cause}")
    return CertificationError(
        f"could not certify the path below λ = {path.lambdas[-1]:.6g}: {cause}. Centre "
        "or drop columns, or add l2. The certified part is this error's .path",
        path,
    )


def _progress(progress: bool | None, most_active: int) -> Progress | None:
    if progress is None or as_flag(progress, "progress"):
        return Progress(bool(progress), most_active)
    return None
