from typing import Any

import numpy as np
from numpy.typing import NDArray

from lassopath._kernel.pulse import Pulse

KINDS: dict[np.dtype[Any], int]

class Matrix:
    n: int
    p: int
    def __init__(
        self,
        X: NDArray[Any],
        root_weight: NDArray[np.float64] | None,
        reference: int | None,
        pulse: Pulse,
    ) -> None: ...
    def means(self) -> NDArray[np.float64]: ...
    def block(
        self, top: int, height: int, columns: NDArray[np.intp]
    ) -> NDArray[np.float64]: ...
    def cross_products(
        self, y: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
