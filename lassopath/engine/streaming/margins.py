"""Proof that the columns outside the pool stay at zero along a stretch of the path.

As in the kernel's screen, θ = r/λ lies near the chords between a few anchors, and
Cauchy-Schwarz bounds what the distance adds to a correlation. A column that this does
not clear is never judged here: it joins the pool, and the certificate judges it.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from lassopath._kernel.tolerances import EPS, RIDING, TIE
from lassopath.inputs.arrays import Floats, Indices

_SLACK = 0.05  # the share of a typical bound that is given up to the chords
OFFSET_SHARE = 1e-4  # of a column's uncentred norm, which its `tightness` includes


class Anchors(NamedTuple):
    """The `knots` whose `vectors` a pass multiplies, with their `margins`.

    At λ = 0 every bound is zero. The vector is then r over its tolerance, and the
    margin NaN.
    """

    knots: Indices
    vectors: Floats
    margins: Floats


def choose_anchors(
    residuals: Floats, lambdas: Floats, scales: Floats, error: float, tightness: float
) -> Anchors:
    """Cover some knots, whose residuals are in rows, for columns of this `tightness`."""
    count = int(np.count_nonzero(lambdas))
    theta, margins = residuals[:count] / lambdas[:count, None], np.zeros(count)
    knots, chords = {0} if count else set(), [(0, count - 1)] * (count > 1)
    while chords:
        first, last = chords.pop()
        chord, inner = theta[last] - theta[first], theta[first:last] - theta[first]
        inner -= np.outer((inner @ chord / (chord @ chord or 1)).clip(0, 1), chord)
        distance = np.sqrt(np.einsum("ki,ki->k", inner, inner).max())
        if distance * tightness > _SLACK:
            chords += [(first, middle := (first + last) // 2), (middle, last)]
        else:
            knots.add(last)
            ends = [first, last]
            rounding = RIDING * scales[first : last + 1] / lambdas[first : last + 1]
            margins[ends] = np.maximum(margins[ends], distance + rounding.max())
    chosen = np.array(sorted(knots), dtype=np.intp)
    vectors = theta[chosen]
    rounding = theta.shape[1] * EPS / OFFSET_SHARE * np.linalg.norm(vectors, axis=1)
    margins = margins[chosen] + rounding + RIDING * scales[chosen] / lambdas[chosen]
    if count == len(lambdas):
        return Anchors(chosen, vectors, margins)
    end = residuals[-1] / (max(error, TIE) * scales[-1] or 1)
    return Anchors(
        np.append(chosen, count), np.vstack([vectors, end]), np.append(margins, np.nan)
    )


@np.errstate(invalid="ignore")  # 0·∞, for an unpenalised column
def urgencies(margins: list[Floats], products: Floats, facts: Floats) -> Any:
    """Return, for each column and each path, how soon the column may enter.

    That is its largest correlation over its bound if every anchor clears it, and
    otherwise the number of anchors from the first that does not. `facts` has the one
    side that a column may take, then for each path 1/price and norm/price.
    """
    side, found = facts[:, :1], np.empty((len(facts), len(margins)), np.float32)
    parts = np.split(products, np.cumsum([len(each) for each in margins]), axis=1)
    for k, (margin, part) in enumerate(zip(margins, parts, strict=False)):
        inverse, tightness = facts[:, 1 + 2 * k, None], facts[:, 2 + 2 * k, None]
        pull = np.where(side, side * part, abs(part)) * inverse
        reach = np.where(np.isnan(margin), pull / tightness, pull + margin * tightness)
        doubted = ~(reach < 1) & (tightness > 0)
        largest = np.nan_to_num(reach[:, ~np.isnan(margin)]).max(axis=1, initial=0)
        soon = len(margin) - doubted.argmax(axis=1)
        found[:, k] = np.where(doubted.any(axis=1), soon, largest.clip(0, 0.999))
    return found
