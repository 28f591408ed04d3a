"""scikit-learn's LARS Lasso estimators, on the exact path. Only the import changes.

They need the ``sklearn`` extra. docs/migrating.md lists the differences.
"""

from lassopath.errors import import_extra

import_extra("sklearn", "sklearn")

from lassopath.estimators.function import lars_path  # noqa: E402
from lassopath.estimators.lasso_lars import LassoLars  # noqa: E402
from lassopath.estimators.lasso_lars_cv import LassoLarsCV  # noqa: E402
from lassopath.estimators.lasso_lars_ic import LassoLarsIC  # noqa: E402

__all__ = ["LassoLars", "LassoLarsCV", "LassoLarsIC", "lars_path"]
