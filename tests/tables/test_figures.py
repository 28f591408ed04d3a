"""The command's picture."""

import pytest

import lassopath as lp
from lassopath.cli.figures import path_figure


@pytest.mark.parametrize("by_folds", [True, False])
def test_the_curve_lines_up_with_the_path(by_folds):
    X, y, _ = lp.load_diabetes()
    cv = lp.cross_validate(X, y, fit_intercept=True, normalize=True)
    curve = cv if by_folds else lp.information_criterion(cv.path)
    above, below = path_figure(cv.path, curve.lambda_best, curve).axes[:2]
    assert below.get_xlim() == above.get_xlim()
