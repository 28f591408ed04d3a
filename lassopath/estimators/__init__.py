"""scikit-learn's LARS estimators, on the exact path. Only the import changes.

They need the ``sklearn`` extra. docs/migrating.md lists the differences.
"""

from lassopath.errors import import_extra

import_extra("sklearn", "sklearn")

from lassopath.estimators.coding import sparse_encode  # noqa: E402
from lassopath.estimators.functions import lars_path, lars_path_gram  # noqa: E402
from lassopath.estimators.lars import Lars, LassoLars  # noqa: E402
from lassopath.estimators.lars_cv import LarsCV, LassoLarsCV  # noqa: E402
from lassopath.estimators.lars_ic import LassoLarsIC  # noqa: E402

__all__ = [
    "Lars",
    "LarsCV",
    "LassoLars",
    "LassoLarsCV",
    "LassoLarsIC",
    "lars_path",
    "lars_path_gram",
    "sparse_encode",
]
