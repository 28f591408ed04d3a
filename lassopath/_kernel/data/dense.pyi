from typing import Any

from lassopath._kernel.data.columns import Columns
from lassopath._kernel.data.dense_matrix import DenseMatrix
from lassopath._kernel.support.pulse import Pulse

class DenseColumns(Columns):
    def __init__(
        self, matrix: DenseMatrix, rows: int, penalty: tuple[Any, ...], pulse: Pulse
    ) -> None: ...
