"""Which variables a plot singles out, and the scale on which it compares them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from lassopath.inputs.arrays import Floats, as_count, check_choice
from lassopath.path.lasso_path import LassoPath
from lassopath.plot.style import PALETTE, column_names

CUT_NOTE = "(cut: some blow up at the end)"
_OF_MANY = 8  # how many variables are named when there are more than colours
_LAST_GAIN = 0.01  # a share of the fall in the loss that is as good as none
_BLOW_UP = 2.5  # a growth by this factor, for so little gain, is a blow-up


def coefficient_scale(path: LassoPath, scale: str | None) -> tuple[Floats, str]:
    """Return the factor of each coefficient, and the axis title that states it."""
    plain = not (path.options.fit_intercept or path.options.normalize)
    if scale == "original" or (scale is None and plain):
        return np.ones(path.n_features), "coefficient, in original units"
    if scale is not None:
        check_choice(scale, "scale", ("comparable", "original"))
    if path.options.fit_intercept and path.n_samples is not None:
        deviations = path.column_norms / np.sqrt(path.total_weight)
        return deviations, "coefficient per standard deviation"
    return path.column_norms, "coefficient × column norm"


def norm_title(path: LassoPath, symbol: str) -> str:
    """Say on which scale the path's ℓ1 norm is."""
    weighted = "weighted " if path.options.penalty_weights is not None else ""
    scale = "normalised" if path.options.normalize else "original"
    return f"{weighted}{symbol} norm of the {scale} coefficients"


def allowed_signs(path: LassoPath) -> list[int]:
    """Return the signs that the bounds leave to at least one coefficient."""
    lower, upper = path.options.bounds(path.n_features)
    return [sign for sign, bounds in ((1, upper), (-1, lower)) if bounds.any()]


def scaled_coefs(path: LassoPath, factors: Floats) -> Any:
    """Return the coefficients times their factors, as a CSR array (p, knots)."""
    coefs = path.sparse_coefs.tocsr()
    coefs.data = coefs.data * np.repeat(factors, np.diff(coefs.indptr))
    return coefs


def _before_blow_up(path: LassoPath) -> int:
    """Return the last knot, or the last before coefficients grow large for no gain.

    Nearly dependent columns do that as λ nears 0.
    """
    lambdas, last = path.lambdas, len(path.lambdas) - 1
    if not last:
        return last
    # The loss falls by λ for each unit that the ℓ1 norm rises.
    rates = (lambdas[:-1] + lambdas[1:]) / lambdas[0]
    gains = np.cumsum(rates * np.diff(path.l1_norms))
    knot = 1 + int(np.argmax(gains >= (1 - _LAST_GAIN) * gains[-1]))
    sizes = abs(scaled_coefs(path, path.column_norms))
    early = sizes.data[sizes.indices <= knot].max(initial=0)
    return knot if sizes.data.max(initial=0) > _BLOW_UP * early else last


def cut_limits(
    path: LassoPath, factors: Floats, lam: float | None = None
) -> tuple[float, float] | None:
    """Return vertical limits that leave out a blow-up after `lam`, if there is one."""
    knot = _before_blow_up(path)
    if knot == len(path.lambdas) - 1:
        return None
    coefs = scaled_coefs(path, factors)
    shown = coefs.data[coefs.indices <= knot]
    if lam is not None:
        shown = np.append(shown, path.coef(lam) * factors)
    low, high = shown.min(initial=0), shown.max(initial=0)
    margin = 0.15 * (high - low)
    fits = low - margin <= coefs.data.min() and coefs.data.max() <= high + margin
    return None if fits else (float(low - margin), float(high + margin))


def leading(path: LassoPath) -> list[int]:
    """Return the variables that enter, by how much they matter whatever their units.

    After the first to enter, they come in turn from two rankings: by the area under
    the curve, which favours those that come early, and by the size at the end, or
    before a blow-up.
    """
    sizes = abs(scaled_coefs(path, path.column_norms))
    entered = np.flatnonzero(np.diff(sizes.indptr))
    sizes = sizes[entered]
    edges = np.pad(path.lambdas, 1, mode="edge") / (path.lambdas[0] or 1.0)
    areas = sizes @ (edges[:-2] - edges[2:])
    final = sizes[:, [_before_blow_up(path)]].toarray()[:, 0]
    first = np.lexsort((-areas, sizes.indices[sizes.indptr[:-1]]))[:1]
    by_area, by_size = np.lexsort((-final, -areas)), np.lexsort((-areas, -final))
    turns = np.column_stack([by_area, by_size])
    return list(dict.fromkeys(entered[np.append(first, turns)].tolist()))


def largest_effects(path: LassoPath, lam: float) -> list[int]:
    """Return the variables of the model at `lam`, the largest effect first."""
    support = path.support(lam)
    effects = abs(path.coef(lam) * path.column_norms)[support]
    return list(support[np.argsort(-effects, kind="stable")].tolist())


def highlighted(
    path: LassoPath,
    highlight: Any = None,
    lam: float | None = None,
    also: Sequence[int] = (),
) -> list[int]:
    """Resolve `highlight`: a list of names and indices, a count, or None.

    The last two draw on the model at `lam`, or else on the leading variables. None
    adds any of `also` that fit.
    """
    if np.iterable(highlight):
        wanted = [highlight] if isinstance(highlight, str) else highlight
        return list(dict.fromkeys(_column(path, each) for each in wanted))
    ranked = leading(path) if lam is None else largest_effects(path, lam)
    if highlight is not None:
        return ranked[: as_count(highlight, "highlight")]
    ranked = list(dict.fromkeys([*ranked, *also]))
    return ranked if len(ranked) <= len(PALETTE) else ranked[:_OF_MANY]


def by_colour(path: LassoPath, named: Sequence[int]) -> list[int]:
    """Return the owner of each colour, so that a variable keeps its own at any λ.

    One of `named` that has none takes that of the least variable that is not named.
    """
    owners = highlighted(path)
    spare = [k for k, j in enumerate(owners) if j not in named]
    for j in named:
        if j not in owners:
            k = spare.pop() if spare else len(owners)
            owners[k : k + 1] = [j]
    return owners


def colours_of(
    path: LassoPath, named: Sequence[int], highlight: Any
) -> list[int] | None:
    """Return each variable's colour, or None if the user's order decides."""
    if highlight is not None:
        return None
    return list(map(by_colour(path, named).index, named))


def _column(path: LassoPath, key: Any) -> int:
    if isinstance(key, str):
        names = column_names(range(path.n_features), path.names)
        if key not in names:
            raise ValueError(f"highlight names no column of X: {key!r}")
        return names.index(key)
    if as_count(key, "highlight") >= path.n_features:
        raise ValueError(f"highlight has column {key}, but X has {path.n_features}")
    return int(key)
