import pytest

import lassopath as lp


@pytest.fixture(scope="module")
def path():
    X, y, names = lp.load_diabetes()
    return lp.lasso_path(X, y, fit_intercept=True, normalize=True, feature_names=names)
