"""The predictors of a formula: products of numbers and of factors' indicators."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, cached_property, reduce
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from lassopath.frames.column import Column, Values
from lassopath.frames.formula import Formula, Variable
from lassopath.frames.source import Source
from lassopath.text import quote_names


class Piece(NamedTuple):
    """A variable or one of its levels. A `spare` level follows from other terms."""

    name: str
    variable: Variable
    level: int | None = None
    spare: bool = False


class Products:
    """A formula's terms, by order of interaction, on columns of known kinds."""

    def __init__(self, text: str, columns: Iterable[Column]) -> None:
        self._columns = {column.name: column for column in columns}
        formula = Formula(text, self._columns)
        if absent := quote_names(sorted(formula.used - self._columns.keys())):
            raise ValueError(
                f"the formula needs {absent}, left out as dropped, empty or "
                "incomplete, or as identifying rows"
            )
        if not formula.terms:
            raise ValueError("the formula leaves no predictor")
        pieces = cache(lambda k, margin: self._pieces(formula.variables[k], margin))
        known = {(), *formula.terms}
        self.terms = [
            [pieces(k, tuple(sorted({*term} - {k})) in known) for k in term]
            for term in sorted(formula.terms.values(), key=len)
        ]
        self.width = sum(prod(map(len, term)) for term in self.terms)

    def _pieces(self, variable: Variable, has_margin: bool) -> list[Piece]:
        """Code a variable. Unless its term is there without it, all levels count."""
        factors = [n for n in variable.columns if self._columns[n].kind == "factor"]
        if not factors:
            return [Piece(variable.name, variable)]
        if variable.expression:
            raise ValueError(
                f"{variable.name} needs numbers; {factors[0]!r} is a factor"
            )
        column = self._columns[variable.name]
        levels = column.coded_levels if has_margin else range(len(column.levels))
        spare = np.argmax(column.shares or 0) if has_margin and len(levels) > 2 else -1
        return [
            Piece(f"{column.name}={column.levels[k]}", variable, k, bool(k == spare))
            for k in levels
        ]

    @cached_property
    def predictors(self) -> list[tuple[Piece, ...]]:
        """The pieces that each column of X is the product of."""
        return [pieces for term in self.terms for pieces in product(*term)]

    def fill(
        self, X: Values, blocks: Mapping[str, Values], needed: Any, source: Source
    ) -> None:
        """Write some predictors, or all, from each column's own block of them."""

        @cache
        def values(piece: Piece) -> Any:
            if piece.level is None:
                return piece.variable.values(lambda name: blocks[name][:, 0])
            name = piece.variable.name
            place = piece.level - self._columns[name].coded_levels.start
            return blocks[name][:, place] if place >= 0 else 1 - blocks[name][:, 0]

        for j in range(self.width) if needed is None else needed:
            with np.errstate(all="ignore"):
                X[:, j] = reduce(np.multiply, map(values, self.predictors[j]))
            if not (finite := np.isfinite(X[:, j])).all():
                fault = "the formula has no finite value there"
                raise source.error(
                    label(self.predictors[j]), int(finite.argmin()), fault
                )


def label(pieces: Iterable[Piece | Variable]) -> str:
    """Name a product."""
    return ":".join(piece.name for piece in pieces)
