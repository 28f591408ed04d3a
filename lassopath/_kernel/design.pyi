import numpy as np
from numpy.typing import NDArray

class Design:
    p: int
    lengths: NDArray[np.float64]
    is_squared: bool
    has_extreme_column: bool

class RowDesign(Design): ...
