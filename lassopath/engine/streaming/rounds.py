"""Paths on a streamed X, in rounds that they share: read a pool, follow it, check."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lassopath._kernel.proof.record import ENTRY_BYTES
from lassopath._kernel.tolerances import EPS
from lassopath.engine.designs.plan import check_columns
from lassopath.engine.designs.response import prepare_response
from lassopath.engine.follow import finished
from lassopath.engine.problem import Problem
from lassopath.engine.progress import Progress
from lassopath.engine.streaming.margins import (
    OFFSET_SHARE,
    Anchors,
    choose_anchors,
    urgencies,
)
from lassopath.engine.streaming.passes import one_pass
from lassopath.errors import IncompletePathError, PathTooLargeError
from lassopath.inputs.arrays import Floats, Indices, check_finite
from lassopath.inputs.centred import Centred
from lassopath.inputs.implicit import read_columns
from lassopath.inputs.options import Limits
from lassopath.path.knots import joined
from lassopath.path.lasso_path import LassoPath

POOL = 10_000  # columns at first, or fewer if they would take more than POOL_BYTES
POOL_BYTES = 2**29
_STRIDE = 1024  # knots beyond those certified, that a round tries for


def solve_streamed(
    problems: Sequence[Problem],
    limits: Sequence[Limits],
    solve: Callable[..., LassoPath],
    progress: bool | None,
) -> list[LassoPath]:
    """Return the paths of problems that differ only in their weights and ridge."""
    X, options = problems[0].X, problems[0].options
    (n, p), runs = X.shape, list(map(_Run, problems, limits))
    with Progress(
        progress, "Lasso path", min(n, limits[0].max_active), "active"
    ) as bar:
        bar.show(0, "reading X, ")
        urgency, going = _measure(X, runs), runs
        lower, upper = options.bounds(p)
        side, each = 1.0 * (upper > 0) - (lower < 0), n * (X.dtype.itemsize + 2)
        size = min(POOL * min(len(runs), 2), POOL_BYTES // each + 1)
        while going:
            supports = [run.support() for run in going]
            urgency[held := np.unique(np.concatenate(supports))] = np.inf
            size = min(max(size, 2 * len(held)), p)
            if size * each > max(limits[0].memory_limit, 2 * POOL_BYTES):
                raise going[0].out_of_room(size)
            pool = np.sort(np.argpartition(-urgency, size - 1)[:size])
            columns = read_columns(X, pool)
            anchors = [run.follow(columns, pool, solve) for run in going]
            del columns
            found = np.zeros((p, len(going)), np.float32)
            if size < p:
                vectors = [
                    a.vectors * r.root for a, r in zip(anchors, going, strict=True)
                ]
                summary = partial(urgencies, [each.margins for each in anchors])
                facts = np.column_stack([side, *(run.facts for run in going)])
                found = one_pass(X, np.vstack(vectors).T, 0, summary, facts)
            doubts = np.delete(found, pool, axis=0).max(axis=0, initial=0)
            if not all(list(map(_Run.accept, going, anchors, doubts))):
                size *= 2  # which ends, at worst, with every column
            urgency, going = found.max(axis=1), [run for run in going if not run.done]
            bar.show(max(len(run.support()) for run in runs))
    return [finished(run.path, run.limits) for run in runs]


def _measure(X: Any, runs: list[_Run]) -> Any:
    """Give each run its columns' norms and means; return their correlations with y."""
    origin = X[0].astype(float) if runs[0].problem.options.fit_intercept else None
    weights = [run.root**2 for run in runs]
    vectors = [*(run.root * run.response.y for run in runs), *weights, *weights]
    sums = one_pass(X, np.column_stack(vectors), len(runs), origin=origin)
    for j in np.flatnonzero(~np.isfinite(sums).all(axis=1))[:1]:
        check_finite(read_columns(X, j[None]), "X", left=j)
    origin = None if origin is None else np.asarray(origin)
    scores = [
        run.measure(origin, *sums.T[k :: len(runs)]) for k, run in enumerate(runs)
    ]
    return np.max(scores, axis=0)


class _Run:
    """One problem: its `path` as far as it is certified, and a `trial` on the pool."""

    def __init__(self, problem: Problem, limits: Limits) -> None:
        self.problem, self.limits, self.done = problem, limits, False
        self.response = prepare_response(problem.y, problem.options)
        root = self.response.root_weight
        self.root = np.ones(len(problem.y)) if root is None else root
        self.knots: Any = limits.after
        self.path: Any = None
        self.goes_on = False  # whether the trial began at the last knot, not at λmax

    @np.errstate(all="ignore")
    def measure(self, origin: Any, xty: Floats, sums: Floats, squares: Floats) -> Any:
        """Take the sums about an `origin`, and bound what they have lost to rounding."""
        options, total = self.problem.options, self.root @ self.root
        self.means = None if origin is None else origin + sums / total
        spread = squares if origin is None else squares - sums * (sums / total)
        self.norms, lost = np.sqrt(spread.clip(0)), len(self.root) * EPS * squares
        varies = (squares != 0) | (sums != 0) | (xty != 0)
        check_columns(np.sqrt(squares), lambda some: some[varies[some]])
        prices = np.sqrt((spread - lost).clip(0)) if options.normalize else 1.0
        prices *= 1.0 if options.penalty_weights is None else options.penalty_weights
        lower, upper = options.bounds(len(sums))
        inverse = np.where(varies & (lower < upper), 1 / prices, 0)
        offsets = 0 if self.means is None else abs(self.means) * total**0.5
        largest = np.sqrt(spread + lost) + OFFSET_SHARE * offsets
        self.facts = np.column_stack([inverse, inverse * largest])
        self.facts[np.isnan(self.facts)] = np.inf
        return np.nan_to_num(abs(xty) * inverse, nan=np.inf)

    def support(self) -> Indices:
        """Return the columns of the last certified knot."""
        return np.asarray(self.knots.last().features if self.knots else (), np.intp)

    def follow(self, columns: Any, pool: Indices, solve: Any) -> Anchors:
        """Follow the path on the pool alone, and say what a pass must check."""
        options, limits, after = self.problem.options, self.limits, None
        count, stored = 1, 0
        if self.knots:
            count, stored = (
                len(self.knots.lambdas),
                ENTRY_BYTES * len(self.knots.values),
            )
            after = self.knots.last().renumbered(pool.searchsorted)
        limits = limits._replace(
            max_knots=min(limits.max_knots, count * (not self.goes_on) + _STRIDE),
            memory_limit=max(limits.memory_limit - stored, 0),
            keeps_path=True,
            after=after,
        )
        try:
            trial = solve(
                Problem(columns, self.problem.y, options.for_columns(pool)),
                limits,
                False,
            )
        except IncompletePathError as error:
            if (trial := error.path) is None:
                raise
        self.norms[pool] = trial.column_norms
        if self.means is not None:
            self.means[pool] = trial.column_means
        self.trial = replace(trial, knots=trial.knots.renumbered(pool.take))
        self.goes_on = after is not None and trial.lambdas[0] == after.lambdas[0]
        used = np.unique(trial.knots.features)
        view = Centred(columns[:, used], *self.response[3:5])
        coefs = trial.sparse_coefs[used].toarray()
        residuals = self.response.y - coefs.T @ view.matrix.T
        scales = self.response.norm + trial.column_norms[used] @ abs(coefs)
        typical = float(np.median(self.facts[pool, 1].clip(max=1e300)))
        return choose_anchors(
            residuals, trial.lambdas, scales, trial.backward_error, typical
        )

    def accept(self, anchors: Anchors, doubt: float) -> bool:
        """Keep the knots that no outside column puts in doubt; tell whether any is new."""
        trial, cleared = self.trial, len(anchors.knots) - int(doubt)
        if not cleared:
            return False
        knots = trial.knots.head(anchors.knots[cleared - 1] + 1)
        gained = not self.knots or knots.lambdas[-1] < self.knots.lambdas[-1]
        if not gained and (doubt >= 1 or trial.stop_reason == "max_knots"):
            return False
        if self.goes_on:
            knots = joined([self.knots, knots.without_first()])
        reason, most = trial.stop_reason, self.limits.max_knots
        self.done = doubt < 1 and reason != "max_knots"
        if len(knots.lambdas) >= most + self.done:
            self.done, reason, knots = True, "max_knots", knots.head(most)
        self.knots = knots if self.limits.keeps_path else knots.last()
        error = max(trial.backward_error, self.path.backward_error if self.path else 0)
        self.path = replace(
            trial,
            knots=self.knots,
            stop_reason=reason if self.done else "memory_limit",
            backward_error=error,
            column_norms=self.norms.copy(),
            column_means=None if self.means is None else self.means.copy(),
            options=self.problem.options,
            names=self.problem.names,
            encoding=self.problem.encoding,
        )
        return True

    def out_of_room(self, size: int) -> PathTooLargeError:
        """Build the error for a pool that has outgrown the memory limit."""
        return PathTooLargeError(
            f"the path needs {size:,} columns of X in memory, which is more than "
            "memory_limit allows. The part computed is this error's .path",
            self.path,
        )
