from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from lassopath._kernel.data.columns import Response
from lassopath._kernel.data.dense_matrix import DenseMatrix
from lassopath._kernel.data.design import Design

class Solver:
    def __init__(
        self,
        design: Design,
        response: Response,
        with_rows: Callable[[], Design],
        limits: tuple[Any, ...],
    ) -> None: ...
    def solve(
        self,
        Y: DenseMatrix,
        values: NDArray[Any],
        excluded: NDArray[Any] | None = None,
    ) -> tuple[tuple[NDArray[Any], ...], float, str | None]: ...
