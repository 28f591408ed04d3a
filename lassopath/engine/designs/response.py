"""The response and the row weights, as every kind of design needs them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.blas import ddot, dnrm2

from lassopath._kernel.tolerances import LARGEST_NORM, SMALLEST_NORM
from lassopath.inputs.arrays import Floats, check_finite
from lassopath.inputs.options import Options


class CentredY(NamedTuple):
    """y, centred and weighted.

    Centring starts from the `reference` row, which is None without an intercept.
    `rank` bounds the rank of X once it is treated alike.
    """

    y: Any  # None if only its products are known
    norm: float
    mean: float = 0.0
    root_weight: Floats | None = None
    reference: int | None = None
    rank: int = 0


def prepare_response(y: Floats, options: Options) -> CentredY:
    """Centre and weight y, and refuse values that are not finite or would overflow."""
    weight, mean, reference = options.sample_weight, 0.0, None
    norm = dnrm2(y)
    if not norm <= LARGEST_NORM:
        check_finite(y, "y")
        raise out_of_range("y", "large")
    if options.fit_intercept:
        reference = 0 if weight is None else int(weight.argmax())
        origin = y[reference]
        y = y - origin
        mean = y.sum() / len(y) if weight is None else ddot(y, weight) / weight.sum()
        y -= mean
        mean += origin
    root = None if weight is None else np.sqrt(weight)
    if root is not None:
        y = y * root
    if options.fit_intercept or root is not None:
        norm = dnrm2(y)
    if norm and not SMALLEST_NORM <= norm <= LARGEST_NORM:
        raise out_of_range("y", "large" if norm > 1 else "small")
    rows = len(y) if weight is None else int(np.count_nonzero(weight))
    return CentredY(y, norm, float(mean), root, reference, rows - options.fit_intercept)


def out_of_range(what: str, size: str) -> ValueError:
    """Build the error for a vector that is too "large" or too "small"."""
    return ValueError(
        f"{what} is so {size} that λ or a coefficient could overflow or underflow; "
        f"rescale it to a norm between {SMALLEST_NORM:g} and {LARGEST_NORM:g}"
    )
