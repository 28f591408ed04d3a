"""Running the kernel's driver on a plan, and turning its outcome into a result."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lassopath._core import trace
from lassopath._kernel import tolerances
from lassopath._kernel.audit import audit
from lassopath._kernel.design import Design
from lassopath._kernel.record import ENTRY_BYTES
from lassopath.engine.designs.plan import Plan
from lassopath.errors import CertificationError, PathTooLargeError
from lassopath.inputs.arrays import Floats
from lassopath.inputs.options import Limits, Options
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath
from lassopath.path.rss import mend_small_rss

_SAMPLE_KNOTS = 256


class Run(NamedTuple):
    """One run of the driver, in the order of `LassoPath`'s first fields."""

    knots: Knots
    stop_reason: str
    backward_error: float
    stage: str
    column_norms: Floats


def follow(plan: Plan, limits: Limits, **facts: Any) -> LassoPath:
    """Return the certified path. `facts` are the other fields of the `LassoPath`."""
    run = None
    if facts["options"].l2 and not plan.with_gram:
        run = _run_ridge(plan, limits, facts["options"])
    elif plan.expects_few_active:
        run = _try_few_active(plan, limits)
    uses_gram = run is None and plan.with_gram is not None
    run = run or _run((plan.with_gram or plan.with_rows)(), plan, limits)
    path = LassoPath(*run, plan.means, **facts)
    if run.stop_reason == "uncertified":
        raise _uncertified(path)
    if uses_gram and plan.exact_rss and run.stage in ("tableau", "rebuilt"):
        path = mend_small_rss(path, plan.exact_rss)
    if run.stop_reason == "memory_limit":
        raise _too_large(path, limits.memory_limit)
    return path


def _run(design: Design, plan: Plan, limits: Limits, careful: bool = False) -> Run:
    arrays, reason, error, stage, doubtful = trace(
        design, plan.with_rows, limits, careful
    )
    knots = Knots(*arrays)
    if doubtful:
        second = _run(plan.with_rows(), plan, limits, careful=True)
        if second.stop_reason not in ("uncertified", "memory_limit"):
            return second._replace(column_norms=design.lengths)
    if design.is_squared and stage in ("qr", "refined"):  # QR saw only a factor
        passed, error = audit(design, knots, tolerances.AUDITED)
        if passed < len(knots.lambdas):
            knots, reason = knots.head(passed), "uncertified"
    return Run(knots, reason, error, stage, design.lengths)


def _try_few_active(plan: Plan, limits: Limits) -> Run | None:
    """Run on a working set, but give up soon, so that a wrong guess wastes little."""
    design = plan.with_rows()
    most = min(limits.max_active, design.p // 6)
    run = _run(design, plan, limits._replace(max_active=most))
    return None if run.stop_reason == "max_active" and most < limits.max_active else run


def _run_ridge(plan: Plan, limits: Limits, options: Options) -> Run | None:
    """Run a whole ridge path, or only its start if it is bound to outgrow its memory.

    It ends with every column active, so reaching the limit could take hours.
    """
    if options.positive or not limits.runs_to_the_end:
        return None
    design = plan.with_rows()
    weights = 1 if options.penalty_weights is None else options.penalty_weights
    columns = np.count_nonzero((design.lengths > 0) & np.isfinite(weights))
    size = ENTRY_BYTES * float(columns) ** 2 / 2  # if they enter one by one
    if size > 2 * limits.memory_limit:
        run = _run(design, plan, limits._replace(max_knots=_SAMPLE_KNOTS))
        if run.stop_reason != "max_knots":
            return run
        per_knot = len(run.knots.at(_SAMPLE_KNOTS - 1)[0]) / _SAMPLE_KNOTS
        if size > 2 * limits.memory_limit * per_knot:
            return run._replace(stop_reason="memory_limit")
    return _run(design, plan, limits)


def _uncertified(path: LassoPath) -> CertificationError:
    cause = "the columns are too nearly dependent, or the scales too extreme"
    if not len(path.lambdas):
        return CertificationError(f"could not certify the first knot: {cause}")
    return CertificationError(
        f"could not certify the path below λ = {path.lambdas[-1]:.6g}: {cause}. Centre "
        "or drop columns, or add l2. The certified part is this error's .path",
        path,
    )


def _too_large(path: LassoPath, limit: float) -> PathTooLargeError:
    return PathTooLargeError(
        f"the path needs more than memory_limit = {limit:,.0f} bytes; it stopped after "
        f"{len(path.lambdas):,} knots, at λ = {path.lambdas[-1]:.6g}. Pass a larger "
        "memory_limit, or stop sooner with lambda_min, max_active or max_knots. "
        "The part computed is this error's .path",
        path,
    )
