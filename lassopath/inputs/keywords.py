"""The error for a misspelt keyword argument."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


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
