"""Running the kernel's driver on a plan, and turning its outcome into a result."""

from __future__ import annotations

from typing import Any

from lassopath._core import trace
from lassopath._kernel import tolerances
from lassopath._kernel.audit import audit
from lassopath.designs.plan import Plan
from lassopath.errors import CertificationError, PathTooLargeError
from lassopath.inputs.options import Limits
from lassopath.path.knots import Knots
from lassopath.path.lasso_path import LassoPath
from lassopath.path.rss import mend_small_rss


def follow(plan: Plan, limits: Limits, **facts: Any) -> LassoPath:
    """Return the certified path. `facts` are the other fields of the `LassoPath`."""
    with_gram = None if plan.expects_few_active else plan.with_gram
    design = with_gram() if with_gram else plan.with_rows()
    trial = limits
    if plan.expects_few_active:  # a wrong guess then wastes little
        trial = limits._replace(max_active=min(limits.max_active, design.p // 6))
    arrays, reason, error, stage = trace(design, plan.with_rows, trial)
    if reason == "max_active" and trial.max_active < limits.max_active:
        del design, arrays
        return follow(plan._replace(expects_few_active=False), limits, **facts)
    knots, used_qr = Knots(*arrays), stage in ("qr", "refined")
    if used_qr and design.is_squared:  # QR saw only a factor of the user's matrix
        passed, error = audit(design, knots, tolerances.AUDITED)
        if passed < len(knots.lambdas):
            knots, reason = knots.head(passed), "uncertified"
    path = LassoPath(knots, reason, error, stage, design.lengths, plan.means, **facts)
    if reason == "uncertified":
        raise _uncertified(path)
    if with_gram and plan.exact_rss and not used_qr:
        path = mend_small_rss(path, plan.exact_rss)
    if reason == "memory_limit":
        raise _too_large(path, limits.memory_limit)
    return path


def _uncertified(path: LassoPath) -> CertificationError:
    cause = "the columns are too nearly dependent for double precision"
    if not len(path.lambdas):
        return CertificationError(f"could not certify the first knot: {cause}")
    return CertificationError(
        f"could not certify the path below λ = {path.lambdas[-1]:.6g}: {cause}. Centre "
        "or drop columns, or add l2. The certified part is this error's .path",
        path,
    )


def _too_large(path: LassoPath, limit: float) -> PathTooLargeError:
    return PathTooLargeError(
        f"the path outgrew memory_limit = {limit:,.0f} bytes after "
        f"{len(path.lambdas):,} knots, at λ = {path.lambdas[-1]:.6g}. Pass a larger "
        "memory_limit, or stop sooner with lambda_min, max_active or max_knots. "
        "The part computed is this error's .path",
        path,
    )
