"""The options that define a problem, and those that end its path early."""

from __future__ import annotations

import sys
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lassopath.inputs.arrays import (
    Floats,
    as_count,
    as_flag,
    as_nonnegative,
    as_number,
    as_vector,
    first_place,
    read_only,
)

MEMORY_LIMIT = 2**32
UNLIMITED = sys.maxsize
# Weights multiply squared norms, and must leave those far inside the range of floats.
_WEIGHT_RANGE = 1e100

Penalty: TypeAlias = tuple[Floats | None, bool, float, bool]


class Options(NamedTuple):
    """The arguments of `lasso_path` that define the problem, validated."""

    fit_intercept: bool = False
    normalize: bool = False
    penalty_weights: Floats | None = None
    sample_weight: Floats | None = None
    positive: bool = False
    l2: float = 0.0

    @property
    def penalty(self) -> Penalty:
        """The part that the kernel takes."""
        return self.penalty_weights, self.normalize, self.l2, self.positive


class Limits(NamedTuple):
    """Where a path stops."""

    lambda_min: float = 0.0
    max_active: int = UNLIMITED
    max_knots: int = UNLIMITED
    memory_limit: float = MEMORY_LIMIT

    @property
    def runs_to_the_end(self) -> bool:
        """Whether the path is wanted all the way to λ = 0."""
        return self[:3] == (0, UNLIMITED, UNLIMITED)


def as_options(
    n: int,
    p: int,
    fit_intercept: Any = False,
    normalize: Any = False,
    penalty_weights: Any = None,
    sample_weight: Any = None,
    positive: Any = False,
    l2: Any = 0.0,
) -> Options:
    """Validate the options of an n × p problem, and copy its weights."""
    if penalty_weights is not None:
        weights = as_vector(penalty_weights, "penalty_weights", p, "column of X", False)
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
    return Options(
        as_flag(fit_intercept, "fit_intercept"),
        as_flag(normalize, "normalize"),
        penalty_weights,
        sample_weight,
        as_flag(positive, "positive"),
        l2,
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
