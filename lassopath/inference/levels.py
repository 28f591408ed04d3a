"""The level of each factor that the others are compared with."""

from __future__ import annotations

from typing import Any

from lassopath.frames import Encoding


def reference_levels(X: Any, encoding: Encoding | None) -> list[int]:
    """Return the column of the commonest level of each fully coded factor.

    The indicators of all the levels add up to the intercept, so only their
    differences have estimates. Leaving one out makes them differences from it.
    """
    references, start = [], 0
    for column in encoding.columns if encoding else ():
        stop = start + len(column.names)
        if stop - start == len(column.levels) > 1:
            references.append(start + int(X[:, start:stop].sum(axis=0).argmax()))
        start = stop
    return references
