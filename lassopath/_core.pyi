from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from lassopath._kernel.design import Design, RowDesign

def trace(
    design: Design,
    with_rows: Callable[[], RowDesign] | None,
    limits: tuple[float, int, int, float],
    careful: bool,
) -> tuple[tuple[NDArray[Any], ...], str, float, str, bool]: ...
