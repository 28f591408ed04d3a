"""Planning and following a path as separate steps."""

from __future__ import annotations

from lassopath._kernel.pulse import Pulse
from lassopath.engine.designs.plan import Plan
from lassopath.engine.designs.response import prepare_response
from lassopath.engine.follow import follow
from lassopath.engine.problem import Problem
from lassopath.engine.solve import plan_data
from lassopath.inputs.options import Limits, Options
from lassopath.path.lasso_path import LassoPath


def plan_problem(problem: Problem, limits: Limits, pulse: Pulse) -> Plan:
    """Plan a path as `solve` does, but with a pulse of our own."""
    X, y, options = problem[:3]
    return plan_data(X, prepare_response(y, options), options, limits, pulse)


def follow_knots(plan: Plan, limits: Limits, options: Options) -> LassoPath:
    """Follow a plan, to a path that knows nothing of y."""
    plan = plan._replace(exact_rss=None)
    return follow(plan, limits, options=options, n_samples=None, total_ss=None)
