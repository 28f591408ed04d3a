from typing import Any

import numpy as np
from numpy.typing import NDArray

from lassopath._kernel.data.matrix import Matrix
from lassopath._kernel.support.pulse import Pulse

class DenseMatrix(Matrix):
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
    def rows_differ(self) -> bool: ...
    def cross_products(
        self, y: NDArray[np.float64], pulse: Pulse
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
