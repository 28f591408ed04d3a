"""The options that define a problem, and those that end its path early."""

from __future__ import annotations

import sys
from math import inf
from typing import Any, NamedTuple

import numpy as np

from lassopath.inputs.arrays import (
    Floats,
    as_count,
    as_flag,
    as_nonnegative,
    as_number,
    as_vector,
    check_choice,
    first_place,
    read_only,
)
from lassopath.inputs.bounds import as_bounds
from lassopath.inputs.names import by_name

MEMORY_LIMIT = 2**32
UNLIMITED = sys.maxsize
# Weights multiply squared norms, and must leave those far inside the range of floats.
_WEIGHT_RANGE = 1e100
_ROUNDING = 4 * sys.float_info.epsilon  # of a blend of two equal numbers


class Options(NamedTuple):
    """The arguments of `lasso_path` that define the problem, validated.

    `lower` and `upper` are both None, or both have one bound for each column.
    `positive` says that every lower bound is 0, however that was asked for.
    """

    fit_intercept: bool = False
    normalize: bool = False
    penalty_weights: Floats | None = None
    sample_weight: Floats | None = None
    positive: bool = False
    l2: float = 0.0
    lower: Floats | None = None
    upper: Floats | None = None
    method: str = "lasso"

    @property
    def penalty(self) -> tuple[Any, ...]:
        """The part that the kernel takes."""
        least_angle = self.method == "lar"
        weights, bounds = self.penalty_weights, (self.lower, self.upper)
        return weights, self.normalize, self.l2, *bounds, least_angle

    @property
    def can_hold(self) -> bool:
        """Whether some bound is neither 0 nor infinite."""
        if self.lower is None or self.upper is None:
            return False
        sizes = np.append(-self.lower, self.upper)
        return bool(((sizes > 0) & (sizes < inf)).any())

    @property
    def rests_at_zero(self) -> bool:
        """Whether this is the Lasso, with no bounds except on signs."""
        return self.method == "lasso" and not self.can_hold

    def bounds(self, p: int) -> tuple[Floats, Floats]:
        """Return `lower` and `upper` for p columns, infinite if none were given."""
        if self.lower is None or self.upper is None:
            return np.broadcast_to(-inf, p), np.broadcast_to(inf, p)
        return self.lower, self.upper

    def total_weight(self, n: int) -> float:
        """Return the number of rows, n, or the sum of their weights."""
        return float(n if self.sample_weight is None else self.sample_weight.sum())

    def holds(self, columns: Any, values: Floats) -> Any:
        """Mark those of some coefficients that are at a bound."""
        if self.lower is None or self.upper is None:
            return np.zeros(len(values), dtype=bool)
        return (values == self.lower[columns]) | (values == self.upper[columns])

    def snapped(self, columns: Any, values: Floats) -> Floats:
        """Put on its bound each coefficient that is within rounding of it."""
        if self.lower is None or self.upper is None:
            return values
        bound = np.where(values > 0, self.upper[columns], self.lower[columns])
        return np.where(abs(values - bound) <= _ROUNDING * abs(values), bound, values)

    def for_columns(self, columns: Any) -> Options:
        """Return the options of the problem that has only some of the columns."""
        names = "penalty_weights", "lower", "upper"
        given = {name: getattr(self, name) for name in names}
        return self._replace(
            **{name: each[columns] for name, each in given.items() if each is not None}
        )


class Limits(NamedTuple):
    """Where a path stops. `until` is a measure of the fit, with the value to reach."""

    lambda_min: float = 0.0
    max_active: int = UNLIMITED
    max_knots: int = UNLIMITED
    memory_limit: float = MEMORY_LIMIT
    until: tuple[Any, ...] | None = None
    keeps_path: bool = True  # or else only its last knot may be read
    after: Any = None  # a certified knot to go on from; the run may yet begin at λmax

    @property
    def goal(self) -> tuple[Any, ...]:
        """The arguments of the kernel's `Goal`."""
        return self.until or ("lam", self.lambda_min)

    @property
    def runs_to_the_end(self) -> bool:
        """Whether the path is wanted all the way to λ = 0."""
        return self[:3] == (0, UNLIMITED, UNLIMITED) and not (self.until or self.after)


def as_options(
    n: int,
    p: int,
    fit_intercept: Any = False,
    normalize: Any = False,
    penalty_weights: Any = None,
    sample_weight: Any = None,
    positive: Any = False,
    l2: Any = 0.0,
    lower: Any = -inf,
    upper: Any = inf,
    method: Any = "lasso",
    names: Any = None,
) -> Options:
    """Validate the options of an n × p problem whose columns have these `names`."""
    if penalty_weights is not None:
        weights = by_name(penalty_weights, "penalty_weights", names, 1.0)
        weights = as_vector(weights, "penalty_weights", p, "column of X", False)
        penalty_weights = _as_weights(weights, "penalty_weights")
        _check_range(penalty_weights < 1 / _WEIGHT_RANGE, penalty_weights)
    if sample_weight is not None:
        weights = as_vector(sample_weight, "sample_weight", n)
        sample_weight = _as_weights(weights, "sample_weight")
        if sample_weight.max() < 1 / _WEIGHT_RANGE:
            raise ValueError("sample_weight is zero for every row, or would underflow")
    l2 = as_number(l2, "l2")
    if l2 > _WEIGHT_RANGE**2:
        raise ValueError(f"l2 would overflow: it must be below {_WEIGHT_RANGE**2:g}")
    bounds = as_bounds(lower, upper, as_flag(positive, "positive"), p, names)
    if method != "lasso":
        check_choice(method, "method", ("lasso", "lar"))
        if bounds[0] is not None:
            raise ValueError(
                'method="lar" takes neither positive nor bounds, since its '
                'coefficients never stop moving; use method="lasso"'
            )
    return Options(
        as_flag(fit_intercept, "fit_intercept"),
        as_flag(normalize, "normalize"),
        penalty_weights,
        sample_weight,
        bounds[0] is not None and not bounds[0].any(),
        l2,
        bounds[0],
        bounds[1],
        method,
    )


def as_limits(
    lambda_min: Any = 0.0,
    max_active: Any = None,
    max_knots: Any = None,
    memory_limit: Any = MEMORY_LIMIT,
) -> Limits:
    """Validate the arguments that end a path."""
    active = knots = UNLIMITED
    if max_active is not None:
        active = min(as_count(max_active, "max_active"), active)
    if max_knots is not None:
        knots = min(as_count(max_knots, "max_knots", 1), knots)
    if memory_limit is None:
        memory_limit = np.inf
    elif memory_limit is not MEMORY_LIMIT:
        memory_limit = as_number(memory_limit, "memory_limit", finite=False)
    return Limits(as_number(lambda_min, "lambda_min"), active, knots, memory_limit)


def _as_weights(vector: Floats, name: str) -> Floats:
    weights = read_only(as_nonnegative(vector, name))
    _check_range(weights > _WEIGHT_RANGE, weights, name)
    return weights


def _check_range(outside: Any, weights: Floats, name: str = "penalty_weights") -> None:
    outside &= (weights > 0) & (weights < np.inf)
    if outside.any():
        raise ValueError(
            f"{name} has {weights[outside][0]:g}{first_place(outside)}, which would "
            f"overflow; keep weights in [{1 / _WEIGHT_RANGE:g}, {_WEIGHT_RANGE:g}]"
        )
