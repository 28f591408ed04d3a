from typing import Any

from lassopath._kernel.data.columns import Columns

class OperatorColumns(Columns):
    def __init__(self, view: Any, squares: Any, rows: int, penalty: Any) -> None: ...
