from lassopath.inputs.options import Limits
from lassopath.path.lasso_path import LassoPath

def small_path(
    X: object, y: object, limits: Limits, *options: object
) -> LassoPath | None: ...
