"""Many responses on one design: blocks of them, for threads or for Dask."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lassopath._kernel.data.columns import Response
from lassopath._kernel.data.dense_matrix import DenseMatrix
from lassopath._kernel.support.pulse import Pulse
from lassopath._many import Solver
from lassopath.engine.designs.plan import Plan
from lassopath.engine.designs.response import prepare_response
from lassopath.engine.problem import Problem, as_responses
from lassopath.engine.progress import Progress
from lassopath.engine.solve import plan_problem
from lassopath.engine.strategy import choose_start
from lassopath.engine.threads import use_one_blas_thread, with_borrowed_threads
from lassopath.engine.workers import Stop, in_threads
from lassopath.errors import CertificationError, PathTooLargeError, import_extra
from lassopath.inputs.arrays import Floats, Indices, is_dask, is_sparse
from lassopath.inputs.implicit import too_large_to_load
from lassopath.inputs.options import MEMORY_LIMIT, Limits
from lassopath.inputs.sparse import as_csc
from lassopath.path.knots import Knots, joined

_BLOCK = 2**20  # entries of y in one task
_TASKS = 16  # for each thread, so that they end together and the bar moves


class Fits(NamedTuple):
    """One solution for each response, stored as a path stores its knots."""

    knots: Knots
    y_means: Floats
    backward_error: float
    column_norms: Floats
    column_means: Floats | None


def solve_many(
    problem: Problem,
    limits: Limits,
    values: Floats,
    progress: bool | None = None,
    own_columns: Indices | None = None,
    first: int = 0,
    workers: int | None = None,
) -> Fits:
    """Solve for each column of y, with its own value of the goal in `limits`.

    With `own_columns`, the responses are those columns of X, and none may use itself.
    Errors count the responses from `first`. `workers` overrides the BLAS's limit.
    """
    if is_dask(problem.X) and problem.X.nbytes > MEMORY_LIMIT:
        raise too_large_to_load(problem.X)
    X = problem.X.compute() if is_dask(problem.X) else problem.X
    problem, Y = problem._replace(X=X), problem.y
    if own_columns is not None:
        Y = as_csc(X) if is_sparse(X) else X
    elif is_dask(Y):
        return _solve_on_dask(problem, limits, values, progress)
    (n, p), m = X.shape, len(values)
    problem = problem._replace(y=np.zeros(n))
    local = threading.local()

    def run(threads: int) -> Fits:
        threads = workers or threads
        with Pulse(None, threads, use_one_blas_thread) as pulse:
            plan = plan_problem(problem, pulse)
            start, rows = choose_start(plan, problem.options, limits, m), plan.response
            new_solver, columns = _solver_factory(plan, start, limits)

        def solve_block(some: slice, stop: Stop) -> Fits:
            if not hasattr(local, "solver"):
                local.pulse = Pulse(stop)
                local.solver = new_solver(local.pulse)
            barred = None if own_columns is None else own_columns[some]
            block = Y[:, some if barred is None else barred]
            block = block.toarray() if is_sparse(block) else block
            matrix = DenseMatrix(block, rows.root_weight, rows.reference, local.pulse)
            arrays, error, fault = local.solver.solve(matrix, values[some], barred)
            if fault:
                k = len(arrays[0])
                name = f"response {first + some.start + k}"
                raise failure(fault, name, block[:, k], problem)
            return Fits(Knots(*arrays), matrix.means(), error, columns, plan.means)

        def track(parts: Iterator[Fits]) -> Iterator[Fits]:
            for some, part in zip(blocks, parts, strict=True):
                bar.show(min(some.stop, m))
                yield part

        least = 2**18 // (n * p) + 1  # responses that are worth a task
        width = min(max(m // (_TASKS * threads), least), max(_BLOCK // n, 1))
        blocks = [slice(k, k + width) for k in range(0, m, width)]
        return _joined(
            in_threads(solve_block, blocks, min(threads, len(blocks)), track)
        )

    with Progress(progress, "Responses", m) as bar:
        return with_borrowed_threads(run, n * p * m)


def _solver_factory(
    plan: Plan, start: str, limits: Limits
) -> tuple[Callable[[Pulse], Solver], Floats]:
    """Prepare the columns; return a maker of solvers on them, and their norms."""
    columns = (plan.with_gram if start == "gram" else plan.with_rows)().columns
    lock, prepare_rows = threading.Lock(), cache(lambda: plan.with_rows().columns)

    def new_solver(pulse: Pulse) -> Solver:
        response = Response()

        def with_rows() -> Any:
            with lock:
                return prepare_rows().design(response, pulse)

        return Solver(columns.design(response, pulse), response, with_rows, limits)

    return new_solver, columns.lengths


def _solve_on_dask(
    problem: Problem, limits: Limits, values: Floats, progress: bool | None
) -> Fits:
    dask = import_extra("dask", "dask")
    Y, tasks, first = problem.y.rechunk({0: -1}), [], 0
    shared = dask.delayed(
        [problem._replace(y=None), limits], traverse=False, pure=False
    )
    for block, width in zip(Y.to_delayed().ravel(), Y.chunks[1], strict=True):
        if width:
            some = values[first : first + width]
            tasks.append(dask.delayed(_solve_chunk)(shared, block, some, first))
        first += width
    keys, done = {task.key for task in tasks}, 0

    def count(key: Any, result: Any, *_: Any) -> None:
        nonlocal done
        done += len(result.y_means) if key in keys else 0
        bar.show(done)

    # Dask's local schedulers make these calls. A cluster shows progress in its own way.
    counting = import_extra("dask.callbacks", "dask").Callback(posttask=count)
    with Progress(progress, "Responses", len(values)) as bar, counting:
        return _joined(list(dask.compute(*tasks)))


def _solve_chunk(shared: Any, Y: Any, values: Floats, first: int) -> Fits:
    problem, limits = shared
    problem = problem._replace(y=as_responses(Y, problem.X.shape[0]))
    return solve_many(problem, limits, values, False, first=first)


def _joined(parts: list[Fits]) -> Fits:
    if len(parts) == 1:
        return parts[0]
    return parts[0]._replace(
        knots=joined([part.knots for part in parts]),
        y_means=np.concatenate([part.y_means for part in parts]),
        backward_error=max(part.backward_error for part in parts),
    )


def failure(fault: str, name: str, y: Any, problem: Problem) -> Exception:
    """Build the error for a response that has no solution."""
    if fault == "memory_limit":
        return PathTooLargeError(
            f"{name} needs more than memory_limit on the way to its solution; "
            "pass a larger memory_limit"
        )
    try:
        prepare_response(np.asarray(y, dtype=np.float64), problem.options)
    except ValueError as error:
        return ValueError(f"{name}: {error}")
    return CertificationError(
        f"could not certify {name}: the columns are too nearly dependent, or the "
        "scales too extreme. Centre or drop columns, or add l2"
    )
