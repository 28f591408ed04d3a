"""Finding a λ among the knots, and finding the λ that gives a value."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from lassopath.inputs.arrays import Floats, Indices, as_nonnegative
from lassopath.path.knots import Knots, sparse_columns

_ROUNDING = 1e-12  # of a residual's norm, relative to the first

GO_FURTHER = "For the whole path, give lambda_min=0 and no other limit"


def locate(lambdas: Floats, lam: Any) -> tuple[Indices, Indices, Floats, Floats]:
    """Return the knots above and below each λ, and the weight of each."""
    lam = as_nonnegative(lam, "lam")
    if lam.ndim > 1:
        raise ValueError(f"lam must be a number or a vector, got shape {lam.shape}")
    if (lam < lambdas[-1]).any():
        raise ValueError(
            f"lam = {float(lam.min())!r} is below the computed range, which ends at "
            f"{float(lambdas[-1])!r}. {GO_FURTHER}"
        )
    lam = np.minimum(lam, lambdas[0])
    below = len(lambdas) - lambdas[::-1].searchsorted(lam, side="right")
    above = np.maximum(below - 1, 0)
    # Each weight comes from its own difference, so neither is lost near a knot.
    width = lambdas[above] - lambdas[below]
    first = width == 0
    lower = (lambdas[above] - lam + first) / (width + first)
    return above, below, (lam - lambdas[below]) / (width + first), lower


def snap_to_knot(lam: float, knots: Floats, tolerance: float) -> float:
    """Return the nearest knot if it is within a relative `tolerance`, or else `lam`."""
    gaps = abs(knots - lam)
    return float(knots[gaps.argmin()]) if (gaps <= tolerance * lam).any() else lam


def interpolate(lambdas: Floats, values: Floats, lam: Any) -> Any:
    """Evaluate at λ a piecewise-affine function, given its values at the knots."""
    above, below, upper, lower = locate(lambdas, lam)
    return upper * values[above] + lower * values[below]


def interpolation_matrix(lambdas: Floats, lam: Any) -> Any:
    """Return the sparse (knots, m) matrix that takes knots' values to m other λ."""
    above, below, upper, lower = map(np.atleast_1d, locate(lambdas, lam))
    rows = np.column_stack([above, below]).ravel().astype(np.int32)
    weights = np.column_stack([upper, lower]).ravel()
    starts = np.arange(0, len(rows) + 1, 2, dtype=np.int32)
    return sparse.csc_array((weights, rows, starts), shape=(len(lambdas), len(above)))


def lambda_of_size(knots: Knots, p: int, count: int) -> float:
    """Return the largest λ with at least `count` nonzero coefficients."""
    sizes, most = np.diff(knots.starts), 0
    if sizes[0] >= count:
        return float(knots.lambdas[0])
    is_active = np.zeros(p, dtype=bool)
    for k in range(1, len(sizes)):  # a segment has the nonzeros of both its ends
        upper, lower = knots.at(k - 1)[0], knots.at(k)[0]
        is_active[upper] = True
        most = max(most, len(upper) + int(np.count_nonzero(~is_active[lower])))
        is_active[upper] = False
        if most >= count:
            return float(np.nextafter(knots.lambdas[k - 1], 0))
    most = max(most, sizes[0])
    raise ValueError(f"n_active = {count} is beyond the path, which has at most {most}")


def last_of_size(knots: Knots, count: int) -> float:
    """Return the last knot with at most `count` nonzero coefficients."""
    sizes = np.diff(knots.starts)
    if not sizes.min() <= count <= sizes.max():
        raise ValueError(
            f"n_active = {count} is beyond the path, whose knots have from "
            f"{sizes.min()} to {sizes.max()} variables"
        )
    return float(knots.lambdas[sizes <= count][-1])


def crossings(knots: Knots, prices: Floats, k: int) -> tuple[Floats, Floats]:
    """Return each λ below knot k at which a coefficient changes sign, and the norm."""
    ends = knots.at(k), knots.at(k + 1)
    used = np.union1d(ends[0][0], ends[1][0])
    upper, lower = terms = np.zeros((2, len(used)))
    for row, (columns, values) in zip(terms, ends, strict=True):
        row[used.searchsorted(columns)] = prices[columns] * values
    crosses = np.sign(upper) * np.sign(lower) < 0
    shares = lower[crosses] / (lower - upper)[crosses]
    norms = abs(lower + shares[:, None] * (upper - lower)).sum(axis=1)
    top, bottom = knots.lambdas[k : k + 2]
    return np.minimum(bottom + shares * (top - bottom), top), norms


def lambda_of_norm(lambdas: Floats, norms: Floats, value: float) -> float:
    """Return the largest λ whose penalty is `value`."""
    if value > norms.max():
        raise ValueError(
            f"l1_norm = {value} is beyond the path, which reaches {norms.max()}"
        )
    k = int((norms >= value).argmax())
    if k == 0:
        return float(lambdas[0])
    share = (norms[k] - value) / (norms[k] - norms[k - 1])
    return float(lambdas[k] + share * (lambdas[k - 1] - lambdas[k]))


def lambda_of_residual(knots: Knots, l2: float, scales: Floats, norm: float) -> float:
    """Return the largest λ, up to λmax, whose residual has at most this norm."""
    first, lambdas = knots.rss[0], knots.lambdas
    if norm >= first**0.5:
        return float(lambdas[0])
    # A share s of the way up a segment, the RSS is lower + slope·s + bend·s².
    rss, ridge, cross, step = knots.rss / first, 0 * lambdas, 0.0, 0.0
    if l2:
        factors = (l2 / first) ** 0.5 * scales
        b = sparse_columns(knots.starts, knots.features, knots.values, len(scales))
        b = b.multiply(factors[:, None]).tocsc()
        rise, ridge = b[:, :-1] - b[:, 1:], b.power(2).sum(axis=0)
        cross, step = (b[:, 1:] * rise).sum(axis=0), rise.power(2).sum(axis=0)
    # With the ridge term added, it is affine in λ².
    fall, ratio = -np.diff(rss + ridge), lambdas[1:] / lambdas[:-1]
    slope = fall * 2 * ratio / (1 + ratio) - 2 * cross
    bend = fall * (1 - ratio) / (1 + ratio) - step
    room = (norm / first**0.5) ** 2 - rss[1:]
    with np.errstate(all="ignore"):  # NaN where a segment stays above the norm
        root = np.sqrt(slope**2 + 4 * bend * room)
        shares = np.where(
            slope > 0, 2 * room / (slope + root), (root - slope) / bend / 2
        )
    # Under a ridge the RSS need not be monotone, and can dip inside a segment.
    for k in np.flatnonzero((room >= 0) | ((shares >= 0) & (shares <= 1)))[:1]:
        share = np.nan_to_num(shares[k]).clip(0, 1)
        return float(lambdas[k + 1] + share * (lambdas[k] - lambdas[k + 1]))
    least = knots.rss.min() ** 0.5
    if norm < least - _ROUNDING * first**0.5:
        raise ValueError(
            f"residual_norm = {norm} is beyond the path, whose least is {least}"
        )
    return float(lambdas[knots.rss.argmin()])
