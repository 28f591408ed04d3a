from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from lassopath._kernel.data.design import Design

def trace(
    design: Design, with_rows: Callable[[], Design] | None, limits: tuple[Any, ...]
) -> tuple[tuple[NDArray[Any], ...], str, float, list[int]]: ...
