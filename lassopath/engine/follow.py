"""Running the kernel's driver on a plan, and turning its outcome into a result."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lassopath._core import trace
from lassopath._kernel import tolerances
from lassopath._kernel.data.design import Design, NoRoomForQR
from lassopath._kernel.proof.audit import audit
from lassopath._kernel.proof.record import ENTRY_BYTES
from lassopath.engine.designs.plan import Plan
from lassopath.engine.strategy import few_active, is_nearly_there
from lassopath.errors import CertificationError, PathTooLargeError
from lassopath.inputs.arrays import Floats
from lassopath.inputs.options import Limits, Options
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath

_SAMPLE_KNOTS = 256
_STAGES = "tableau", "rebuilt", "qr", "refined"


class Run(NamedTuple):
    """One run of the driver, in the order of `LassoPath`'s first fields."""

    knots: Knots
    stop_reason: str
    backward_error: float
    stage: str
    column_norms: Floats


def follow(plan: Plan, start: str, limits: Limits, **facts: Any) -> LassoPath:
    """Return the certified path. `facts` are the other fields of the `LassoPath`."""
    run = None
    if start == "rows":
        run = _run_on_rows(plan, limits, facts["options"])
    elif start == "rows while few":
        run = _try_few_active(plan, limits)
    run = run or _run(plan.with_gram(), plan, limits)
    return finished(LassoPath(*run, plan.means, **facts), limits)


def finished(path: LassoPath, limits: Limits) -> LassoPath:
    """Return a path, unless it ended for a reason that is an error."""
    if path.stop_reason == "uncertified":
        raise _uncertified(path)
    if path.stop_reason == "memory_limit":
        raise _too_large(path, limits.memory_limit)
    return path


def _run(design: Design, plan: Plan, limits: Limits) -> Run:
    try:
        traced = trace(design, plan.for_qr, limits)
    except NoRoomForQR:
        traced = None  # out here, the traceback has let go of its memory
    arrays, reason, error, visits = traced or trace(plan.for_qr(), None, limits)
    stage = _STAGES[3 if visits[3] else 2 if visits[2] else 1 if visits[1] else 0]
    knots = Knots(*arrays)
    if design.columns.is_squared and stage in ("qr", "refined"):  # QR saw only a factor
        passed, error = audit(design, knots, tolerances.AUDITED)
        if passed < len(knots.lambdas):
            knots, reason = knots.head(passed), "uncertified"
    return Run(knots, reason, error, stage, design.columns.lengths)


def _try_few_active(plan: Plan, limits: Limits) -> Run | None:
    """Run on a working set, but give up soon, so that a wrong guess wastes little."""
    design = plan.with_rows()
    most = min(limits.max_active, few_active(design.columns.p))
    run = _run(design, plan, limits._replace(max_active=most))
    if run.stop_reason != "max_active" or most == limits.max_active:
        return run
    nearly_there = is_nearly_there(run.knots.lambdas[-1], limits)
    return _run(design, plan, limits) if nearly_there else None


def _run_on_rows(plan: Plan, limits: Limits, options: Options) -> Run:
    """Run a path, or only the start of one that is bound to outgrow its memory.

    A ridge path ends with every column active, so reaching the limit could take hours.
    """
    design = plan.with_rows()
    if not (options.l2 and limits.keeps_path and limits.runs_to_the_end):
        return _run(design, plan, limits)
    enters = design.columns.lengths > 0
    if options.penalty_weights is not None:
        enters &= np.isfinite(options.penalty_weights)
    if options.lower is not None:
        enters &= (options.lower != 0) & (options.upper != 0)
    columns = np.count_nonzero(enters)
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
