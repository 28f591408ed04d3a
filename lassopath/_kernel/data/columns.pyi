import numpy as np
from numpy.typing import NDArray

from lassopath._kernel.data.design import Design

class Columns:
    p: int
    lengths: NDArray[np.float64]
    is_squared: bool
    has_extreme_column: bool
    def design(self, response: Response, pulse: object) -> Design: ...

class Response:
    def __init__(
        self,
        y: NDArray[np.float64] | None = None,
        norm: float = 0,
        xty: NDArray[np.float64] | None = None,
    ) -> None: ...
