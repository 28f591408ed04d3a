import numpy as np
from numpy.typing import NDArray

from lassopath._kernel.design import Design
from lassopath._kernel.pulse import Pulse
from lassopath.inputs.options import Penalty

class GramDesign(Design):
    def __init__(
        self,
        gram: NDArray[np.float64],
        xty: NDArray[np.float64],
        y_norm: float,
        rank: int,
        penalty: Penalty,
        pulse: Pulse,
    ) -> None: ...
