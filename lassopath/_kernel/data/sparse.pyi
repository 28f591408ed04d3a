from typing import Any

from numpy.typing import NDArray

from lassopath._kernel.data.columns import Columns
from lassopath._kernel.data.matrix import Matrix

class SparseMatrix(Matrix):
    def __init__(self, *arrays: NDArray[Any]) -> None: ...

class SparseColumns(Columns):
    def __init__(
        self,
        matrix: SparseMatrix,
        squares: NDArray[Any],
        rows: int,
        penalty: tuple[Any, ...],
    ) -> None: ...
