"""Planning and following a path as separate steps."""

from __future__ import annotations

import numpy as np

from lassopath._kernel.pulse import Pulse
from lassopath.designs.dense import plan_dense
from lassopath.designs.lazy import plan_dask
from lassopath.designs.plan import Plan
from lassopath.designs.response import prepare_response
from lassopath.designs.sparse import plan_sparse
from lassopath.follow import follow
from lassopath.inputs.arrays import is_sparse
from lassopath.inputs.options import Limits, Options
from lassopath.inputs.problem import Problem
from lassopath.path.lasso_path import LassoPath


def plan_problem(problem: Problem, limits: Limits, pulse: Pulse) -> Plan:
    """Plan a path as `solve` does, but with a pulse of our own."""
    X, y, options = problem[:3]
    planner = plan_dense
    if not isinstance(X, np.ndarray):
        planner = plan_sparse if is_sparse(X) else plan_dask
    return planner(X, prepare_response(y, options), options, limits, pulse)


def follow_knots(plan: Plan, limits: Limits, options: Options) -> LassoPath:
    """Follow a plan, to a path that knows nothing of y."""
    plan = plan._replace(exact_rss=None)
    return follow(plan, limits, options=options, n_samples=None, total_ss=None)
