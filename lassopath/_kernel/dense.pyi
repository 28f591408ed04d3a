import numpy as np
from numpy.typing import NDArray

from lassopath._kernel.design import RowDesign
from lassopath._kernel.matrix import Matrix
from lassopath._kernel.pulse import Pulse
from lassopath.inputs.options import Penalty

class DenseDesign(RowDesign):
    def __init__(
        self,
        matrix: Matrix,
        y: NDArray[np.float64],
        y_norm: float,
        rank: int,
        penalty: Penalty,
        pulse: Pulse,
    ) -> None: ...
