"""Keyword arguments: passing a problem's on, and the error for a misspelt one."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from lassopath.inputs.options import Options

P = ParamSpec("P")
T = TypeVar("T")


def given_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """Pick from a function's `locals()` the problem's options that are not None."""
    names = *Options._fields, "formula", "feature_names", "missing"
    return {name: arguments[name] for name in names if arguments.get(name) is not None}


def lists_options(function: Callable[P, T]) -> Callable[P, T]:
    """Make the error for an unknown keyword list the options that `function` has."""
    parameters = inspect.signature(function).parameters
    options = [name for name, p in parameters.items() if p.default is not p.empty]

    @wraps(function)
    def checked(*args: P.args, **keywords: P.kwargs) -> T:
        for name in keywords:
            if name not in parameters:
                raise TypeError(
                    f"{function.__name__} has no option {name!r}; its options are "
                    + ", ".join(options)
                )
        return function(*args, **keywords)

    return checked
