"""A Wilkinson formula's terms. It is only parsed: nothing in it is ever run."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lassopath.errors import import_extra

_FUNCTIONS: dict[str, Any] = {"I": np.positive} | {
    name: getattr(np, name) for name in ("log", "log2", "log10", "exp", "sqrt", "abs")
}
_ARITHMETIC: dict[type, Any] = {
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.USub: np.negative},
    **{ast.Mult: np.multiply, ast.Div: np.divide, ast.Pow: np.power},
}
_ALLOWED = (
    f"a formula is a right-hand side, with columns, . + - : * ^ and the functions "
    f"{', '.join(_FUNCTIONS)}; the intercept and the factors are set outside it"
)
_NAME = re.compile(r"`([^`]*)`|(?<![\w.])([^\W\d][\w.]*+)(?!\s*\()")
_TOO_DEEP = RecursionError, MemoryError  # Python's parser raises either
_MOST_PRODUCTS = 1_000_000  # of terms, in one step: more would take long to refuse


class Variable(NamedTuple):
    """A column or, if there is an `expression`, a function of some columns."""

    name: str
    columns: tuple[str, ...]
    expression: ast.expr | None = None

    def values(self, column: Callable[[str], Any]) -> Any:
        """Compute the variable from its columns' values."""
        if self.expression is None:
            return column(self.name)
        return _evaluate(self.expression, column)


# A term is its variables' numbers as written, under the same sorted: a:b is b:a.
Terms = dict[tuple[int, ...], tuple[int, ...]]


class Formula:
    """A parsed formula: `terms` of `variables`, and the columns `named` and `used`."""

    def __init__(self, text: str, columns: Iterable[str]) -> None:
        """Expand `text`, in which a full stop stands for all the `columns`."""
        if not isinstance(text, str):
            raise TypeError(f"formula must be text, not {type(text).__name__}")
        parser = import_extra("formulaic.parser", "formula").DefaultFormulaParser
        errors = import_extra("formulaic.errors", "formula")
        self._numbers: dict[Variable, int] = {}
        self._all = self._alone(Variable(name, (name,)) for name in columns)
        self._calls: dict[str, Variable] = {}
        # The parsers see stand-ins, since Python has its own ideas about names and ^.
        self.named: dict[str, str] = {}
        plain = _NAME.sub(self._stand_in, text).replace("^", "**")
        self._names = {key: name for name, key in self.named.items()}
        try:
            tree = parser(include_intercept=False).get_ast(" ".join(plain.split()))
            self.terms = self._expand(tree) if tree else {}
        except (errors.FormulaicError, SyntaxError, OverflowError, *_TOO_DEEP):
            raise ValueError(f"cannot read {text!r:.200}: {_ALLOWED}") from None
        self.variables, numbers = list(self._numbers), set().union(*self.terms)
        self.used = {name for k in numbers for name in self.variables[k].columns}

    def _alone(self, variables: Iterable[Variable]) -> Terms:
        numbers = (self._numbers.setdefault(v, len(self._numbers)) for v in variables)
        return {(k,): (k,) for k in numbers}

    def _stand_in(self, match: re.Match[str]) -> str:
        key = self.named.setdefault(match[2] or match[1], f"_{len(self.named)}")
        return f" {key} "

    def _expand(self, node: Any) -> Terms:
        steps = []
        while _symbol(node) in ("+", "-") and len(node.args) == 2:  # a sum can be long
            steps.append((_symbol(node), node.args[1]))
            node = node.args[0]
        terms = self._product(node)
        for sign, part in reversed(steps):
            for key, term in self._expand(part).items():
                terms.setdefault(key, term) if sign == "+" else terms.pop(key, None)
        return terms

    def _product(self, node: Any) -> Terms:
        match _symbol(node), getattr(node, "args", ()):
            case None, _:
                return self._alone([self._variable(node.token)])
            case ".", _:
                return dict(self._all)
            case "~", [right]:
                return self._expand(right)
            case ":" | "*" as symbol, [left, right]:
                left, right = self._expand(left), self._expand(right)
                return _crossed(left, right, left | right if symbol == "*" else {})
            case "**", [base, power] if re.fullmatch(r"[1-9]\d*", str(power)):
                if _symbol(base) is None:
                    raise ValueError("^ crosses the terms of a sum; write I(x^2)")
                terms = base = self._expand(base)
                for _ in range(min(int(str(power)), len(base)) - 1):
                    terms = _crossed(terms, base, dict(terms))
                return terms
        raise SyntaxError

    def _variable(self, token: str) -> Variable:
        if token in self._names:
            return Variable(self._names[token], (self._names[token],))
        if token not in self._calls:
            tree, columns = ast.parse(token, mode="eval").body, []
            for node in ast.walk(tree):
                if isinstance(node, ast.Name) and node.id in self._names:
                    node.id = self._names[node.id]
                    columns.append(node.id)
            _evaluate(tree, lambda name: np.nan)  # refuses what is not on the lists
            if not columns:
                raise SyntaxError
            self._calls[token] = Variable(ast.unparse(tree), tuple(columns), tree)
        return self._calls[token]


def respelled(text: str, spelling: Callable[[str], str | None]) -> str:
    """Write a formula's names as a table spells them."""
    return _NAME.sub(
        lambda m: f"`{s}`" if (s := spelling(m[2] or m[1])) else m[0], text
    )


def _symbol(node: Any) -> str | None:
    return node.operator.symbol if hasattr(node, "operator") else None


def _crossed(left: Terms, right: Terms, terms: Terms) -> Terms:
    """Add to `terms` the product of each pair."""
    if (count := len(left) * len(right)) > _MOST_PRODUCTS:
        raise ValueError(
            f"the formula is too large for memory: it crosses {count:,} pairs of "
            f"terms, and the limit is {_MOST_PRODUCTS:,}"
        )
    for a, b in product(left.values(), right.values()):
        if (key := tuple(sorted({*a, *b}))) not in terms:
            terms[key] = tuple(dict.fromkeys(a + b))
    return terms


def _evaluate(node: ast.expr, column: Callable[[str], Any]) -> Any:
    match node:
        case ast.Name(name):
            return column(name)
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
            function, parts = _FUNCTIONS[name], [argument]
        case ast.UnaryOp(sign, argument) if type(sign) in _ARITHMETIC:
            function, parts = _ARITHMETIC[type(sign)], [argument]
        case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
            function, parts = _ARITHMETIC[type(sign)], [left, right]
        case _:
            raise SyntaxError
    with np.errstate(all="ignore"):  # the caller names the row
        return function(*(_evaluate(part, column) for part in parts))
