"""`lasso_path` and `lasso_path_gram`: from arguments to a plan for the kernel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.designs.dask import plan_dask
from lassopath.engine.designs.dense import plan_dense
from lassopath.engine.designs.gram import as_gram, plan_gram
from lassopath.engine.designs.moments import Summed, plan_summed
from lassopath.engine.designs.operator import plan_operator
from lassopath.engine.designs.plan import Plan
from lassopath.engine.designs.response import prepare_response
from lassopath.engine.designs.sparse import plan_sparse
from lassopath.engine.follow import follow
from lassopath.engine.problem import Problem, as_problem
from lassopath.engine.progress import Progress
from lassopath.engine.rounded import is_centred_in_single, without_intercept
from lassopath.engine.small import small_path
from lassopath.engine.strategy import choose_start
from lassopath.engine.streaming.rounds import solve_streamed
from lassopath.engine.threads import use_one_blas_thread, with_borrowed_threads
from lassopath.frames import check_aligned, column_keys, is_frame
from lassopath.inputs.arrays import as_count, as_number, is_sparse
from lassopath.inputs.implicit import is_operator, is_streamed
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.names import as_names
from lassopath.inputs.options import (
    MEMORY_LIMIT,
    Limits,
    as_limits,
    as_options,
)
from lassopath.inputs.replicates import find_replicates
from lassopath.path.lasso_path import LassoPath
from lassopath.path.rss import rss_from_optimality


@lists_options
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
    lower: Any = -inf,
    upper: Any = inf,
    l2: float = 0.0,
    method: str = "lasso",
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
    memory_limit: float | None = MEMORY_LIMIT,
    progress: bool | None = None,
) -> LassoPath:
    """Compute the exact Lasso path, certified optimal for every λ.

    The problem is ``min ½‖y − b₀ − Xb‖² + λ Σ wⱼ|bⱼ| + ½·l2·‖b‖²``, as written:
    nothing is centred or scaled unless asked.

    Parameters
    ----------
    X : array, sparse array, data frame, Dask collection or LinearOperator
        Of shape (n, p). A frame's text and categorical columns become indicators. A
        memory-mapped or Dask array may be larger than memory.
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
        Keep every coefficient at or above zero: the same as ``lower=0``.
    lower, upper : float, array of shape (p,) or dict by name, default -inf and inf
        Bounds on the coefficients, in the units of X. Each interval must contain 0.
    l2 : float, default 0
        A fixed ridge term, which makes this the elastic net.
    method : {"lasso", "lar"}
        "lar" is least angle regression, in which no variable leaves.
    feature_names : list of str, optional
        By default a frame's column names, or x0, x1 and so on.
    missing : {"error", "impute"}
        "impute" fills a frame's gaps, in new rows too: a number with its mean, and a
        factor with the level "(missing)".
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
    limits = as_limits(lambda_min, max_active, max_knots, memory_limit)
    options = fit_intercept, normalize, penalty_weights, sample_weight, positive
    rest = lower, upper, l2, method, feature_names, missing, progress
    if path := small_path(X, y, limits, *options, *rest):
        return path
    return solve(as_problem(X, y, **given_options(locals())), limits, progress)


@lists_options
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
    lower: Any = -inf,
    upper: Any = inf,
    l2: float = 0.0,
    method: str = "lasso",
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
        Symmetric, and positive semidefinite once `l2` is added to its diagonal.
    Xty : array of shape (p,)
    yty : float, optional
        ‖y‖², which `rss` and R² need.
    n_samples : int, optional
        The number of rows, which `alphas` needs.
    lambda_min, max_active, max_knots, normalize, penalty_weights, positive, l2
        As for `lasso_path`.
    lower, upper, method, feature_names, memory_limit, progress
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
    labels = None
    if is_frame(XtX):
        check_aligned(XtX=XtX, Xty=Xty)
        labels = column_keys(XtX)
    feature_names = labels if feature_names is None else feature_names
    gram, xty = as_gram(XtX, Xty)
    p = len(xty)
    options = as_options(
        0,
        p,
        normalize=normalize,
        penalty_weights=penalty_weights,
        positive=positive,
        l2=l2,
        lower=lower,
        upper=upper,
        method=method,
        names=feature_names if labels is None else labels,
    )
    limits = as_limits(lambda_min, max_active, max_knots, memory_limit)
    if n_samples is not None:
        n_samples = as_count(n_samples, "n_samples", 1)
    yty = None if yty is None else as_number(yty, "yty")
    names = None if feature_names is None else as_names(feature_names, p)

    def work(pulse: Pulse) -> LassoPath:
        plan = plan_gram(gram, xty, yty, options, pulse)
        facts = {"n_samples": n_samples, "total_ss": yty, "names": names}
        return follow(plan, "gram", limits, options=options, **facts)

    path = _with_pulse(work, p * p, min(p, limits.max_active), progress)
    if path.stage in ("qr", "refined"):  # `gram` has been scaled in place
        return rss_from_optimality(path, *as_gram(XtX, Xty))
    return path


def solve(
    problem: Problem,
    limits: Limits,
    progress: bool | None = None,
    check: Callable[..., None] | None = None,
    planned_for: Limits | None = None,
) -> LassoPath:
    """Compute the path of a validated problem.

    A worker passes `check`, which is called now and then; it gets no bar and no more
    threads. A path `planned_for` other limits is rounded as that one would be.
    """
    X, y, options, names, encoding = problem[:5]
    n, p = X.shape
    if is_streamed(X):
        path = solve_streamed([problem], [limits], solve, progress)[0]
        return _with_replicates(path, problem, limits)
    if limits.max_active > n - 2 and not limits.until and is_centred_in_single(problem):
        # Until nearly every row is fitted, the exact path is as quick as any.
        path = solve(problem, limits._replace(max_active=n - 2), progress, check)
        if path.stop_reason != "max_active":
            return path
        centred = problem._replace(options=options._replace(fit_intercept=True))
        return without_intercept(solve(centred, limits, progress, check), problem)

    def work(pulse: Pulse) -> LassoPath:
        plan = plan_problem(problem, pulse)
        path = follow(
            plan,
            choose_start(plan, options, planned_for or limits),
            limits,
            options=options,
            n_samples=n,
            y_mean=plan.response.mean,
            total_ss=plan.response.norm**2,
            names=names,
            encoding=encoding,
        )
        return path if check else _with_replicates(path, problem, limits)

    if check is not None:
        return work(Pulse(check))
    most_active = min(p if options.l2 or options.can_hold else n, p, limits.max_active)
    return _with_pulse(work, n * p, most_active, progress)


def _with_replicates(path: LassoPath, problem: Problem, limits: Limits) -> LassoPath:
    """Note what a criterion needs, since it will have the path but no data."""
    if path.options.l2 or not (limits.runs_to_the_end and limits.keeps_path):
        return path
    replicates = find_replicates(problem.X, problem.y, path.options.sample_weight)
    return replace(path, replicates=replicates) if replicates[0] else path


def _with_pulse(
    work: Callable[[Pulse], LassoPath],
    entries: int,
    most_active: int,
    progress: bool | None,
) -> LassoPath:
    """Lend `work` the BLAS's threads, and a bar that fills as variables enter."""

    def report(knots: int, active: int, lam: float, seconds: float) -> None:
        bar.show(active, f"{knots:,} knots, λ = {lam:.3g}, ")

    def run(threads: int) -> LassoPath:
        with Pulse(report, threads, use_one_blas_thread) as pulse:
            return work(pulse)

    with Progress(progress, "Lasso path", most_active, "active") as bar:
        return with_borrowed_threads(run, entries)


def plan_problem(problem: Problem, pulse: Pulse) -> Plan:
    """Plan a path in the way that suits the kind of X."""
    X, options = problem.X, problem.options
    if isinstance(X, Summed):
        return plan_summed(problem, pulse)
    response = prepare_response(problem.y, options)
    if isinstance(X, np.ndarray):
        return plan_dense(X, response, options, pulse)
    if is_operator(X):
        return plan_operator(X, response, options, pulse)
    planner = plan_sparse if is_sparse(X) else plan_dask
    return planner(X, response, options, pulse)
