"""The one place that chooses between a Gram matrix and a working set of columns.

The choice affects speed and memory only: either way, the path is certified.
"""

from __future__ import annotations

import numpy as np

from lassopath.engine.designs.plan import Plan
from lassopath.inputs.implicit import is_mapped, is_operator
from lassopath.inputs.options import Limits, Options

FEW_COLUMNS = 256  # up to this many, a working set would hold nearly all of them anyway
_MOST_GRAM = 1024  # columns of a wide X that get a Gram matrix, which then takes 8 MB
_QUICK_GRAM = 2**24  # multiplications, too few to be worth avoiding
_SAMPLE_ROWS = 64
# As λ falls by this factor, a sixth of the columns active by chance become a third.
_NEARLY_THERE = 1.4


def choose_start(plan: Plan, options: Options, limits: Limits, count: int = 1) -> str:
    """Return "gram", "rows", or "rows while few" are active, for `count` responses."""
    if plan.source is None:
        return "gram"
    if is_operator(plan.source):
        return "rows"
    (n, p), dense = plan.source.shape, isinstance(plan.source, np.ndarray)
    start = (
        _dense_start(plan, options, limits) if dense else _sparse_start(plan, limits)
    )
    # A run on a working set costs about as much as 32 columns of the Gram matrix.
    shared = count > 1 and p <= min(32 * count, max(_MOST_GRAM, n * (start != "rows")))
    return "gram" if shared else start


def few_active(p: int) -> int:
    """Return how many may be active before "rows while few" gives up."""
    return p // 6


def is_nearly_there(lam: float, limits: Limits) -> bool:
    """Tell whether a run that gave up at λ would still finish sooner on its rows."""
    return lam < _NEARLY_THERE * limits.lambda_min


def gram_pays(p: int, active: int) -> bool:
    """Tell whether a tall path with so many active is quicker on the Gram matrix."""
    return p <= FEW_COLUMNS or active > p // 8


def _dense_start(plan: Plan, options: Options, limits: Limits) -> str:
    n, p = plan.source.shape
    if p <= n:
        quick = n * p * p <= _QUICK_GRAM
        few = not quick and _expects_few_active(plan, options, limits)
        return "rows while few" if few else "gram"
    if p <= FEW_COLUMNS:
        return "gram"
    # A long path on a nearly square X would carry most of the columns anyway.
    nearly_square = p <= min(2 * n + 100, _MOST_GRAM)
    if nearly_square and not _expects_few_active(plan, options, limits):
        return "gram"
    return "rows"


def _sparse_start(plan: Plan, limits: Limits) -> str:
    # A Gram matrix pays if it is no larger than the data and a few residuals, or if the
    # tableau must grow to its size anyway; and then only if sparse arithmetic forms it
    # quickly, or if QR on the rows would need a dense copy of a very tall X.
    X, (n, p), whole = plan.source, plan.source.shape, limits.runs_to_the_end
    pairs = np.square(np.bincount(X.indices), dtype=float).sum()
    small = p * p <= X.nnz + 8 * n or (whole and p <= 4096)
    quick = pairs < 1e8 or (whole and plan.for_qr is not plan.with_rows)
    return "gram" if small and p <= n and quick else "rows"


def _expects_few_active(plan: Plan, options: Options, limits: Limits) -> bool:
    """Guess, from a few rows, whether the path stops before a Gram matrix pays."""
    n, p = plan.source.shape
    if is_mapped(plan.source):  # a working set keeps a rough copy of X in memory
        return False
    if min(limits.max_active, limits.max_knots) <= p // 8:
        return True
    length = 1.0
    if limits.lambda_min and not options.normalize:
        rows = plan.matrix.block(0, _SAMPLE_ROWS, np.arange(p))
        length = np.sort(abs(rows).sum(axis=0))[p // 2] / len(rows) * n**0.5
    # Most columns enter only once λ is down to a chance correlation with the residual.
    # The taller X is, the fewer of them it takes for the Gram matrix to pay.
    chance = length * plan.response.norm / n**0.5
    return bool(limits.lambda_min > chance * (n / p) ** (1 / 3) / 3)
