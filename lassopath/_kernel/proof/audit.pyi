from lassopath._kernel.data.design import Design
from lassopath.path.knots import Knots

def audit(design: Design, knots: Knots, tolerance: float) -> tuple[int, float]: ...
