from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from lassopath._kernel.data.columns import Columns
from lassopath._kernel.data.matrix import Matrix
from lassopath._kernel.support.pulse import Pulse

class GramColumns(Columns):
    def __init__(
        self,
        gram: NDArray[Any],
        source: Matrix | Callable[[], tuple[Matrix | None, Any]] | None,
        rows: int,
        penalty: tuple[Any, ...],
        pulse: Pulse,
    ) -> None: ...
