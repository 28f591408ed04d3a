import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from tests.tuning.problems import regression


def line(ax, gid):
    return next(each for each in ax.lines if each.get_gid() == gid).get_xydata().T


def test_cross_validation_plot_shows_the_curve_and_both_choices():
    result = lp.cross_validate(*regression(40, 36))
    before, (_, ax) = mpl.rcParams.copy(), plt.subplots()
    assert result.plot(ax) is ax and mpl.rcParams == before
    lams, errors = line(ax, "error")
    assert_allclose(errors, result.error(lams))
    assert line(ax, "least error")[0] == result.lambda_best
    assert line(ax, "one standard error")[0] == result.lambda_1se
    assert ax.get_ylim()[0] < errors.min() < result.error(np.inf) < ax.get_ylim()[1]


def test_criterion_plot_follows_the_users_colours():
    result = lp.information_criterion(lp.lasso_path(*regression(40, 8)), "aic")
    with mpl.rc_context({"axes.prop_cycle": mpl.cycler(color=["#123456"])}):
        ax = result.plot()
    assert_allclose(line(ax, "criterion")[1], result.values)
    assert_allclose(
        line(ax, "least AIC").flat, [result.lambda_best, result.values.min()]
    )
    assert ax.lines[0].get_color() == "#123456"


def test_criterion_plot_leaves_out_an_interpolating_end():
    result = lp.information_criterion(lp.lasso_path(*regression(20, 50)))
    ax, least = result.plot(), np.nanmin(result.values)
    assert np.isnan(line(ax, "criterion")[1][-1])
    assert_allclose(line(ax, "least BIC").flat, [result.lambda_best, least])
    assert ax.get_ylim()[0] < least < ax.get_ylim()[1]


@pytest.mark.parametrize("scale", [0, 1])
@pytest.mark.parametrize("cv", [3, [(range(10), range(10, 20))]])
@pytest.mark.parametrize("limit", [{}, {"max_knots": 1}, {"lambda_min": 1e6}])
def test_degenerate_results_keep_their_choice_in_view(scale, cv, limit):
    X, y = regression(20, 3, noise=0)
    result = lp.cross_validate(X, scale * y, cv, **limit)
    cp = lp.information_criterion(result.path, "cp", 1.0)
    for ax, gid in (result.plot(), "least error"), (cp.plot(), "least Cp"):
        assert min(ax.get_xlim()) <= line(ax, gid)[0] <= max(ax.get_xlim())


@pytest.mark.parametrize("shape", [(40, 38), (50, 200), (200, 20)])
def test_the_overfitted_tail_takes_little_of_the_width(shape):
    result = lp.cross_validate(*regression(*shape), fit_intercept=True)
    left, right = np.log(result.plot().get_xlim())
    assert 0.5 < (left - np.log(result.lambda_best)) / (left - right) < 0.9


def test_each_ridge_term_has_a_curve_with_its_minimum_in_view():
    result = lp.cross_validate(*regression(40, 60), 4, l2=[0, 1, 30, 1e4])
    ax = result.plot()
    curves = {each.get_label().split(",")[0]: each for each in ax.lines}
    for l2, each in result.by_l2.items():
        least = curves[f"l2 = {l2:g}"].get_ydata().min()
        assert least == pytest.approx(each.error(each.lambda_best))
        assert ax.get_ylim()[0] < least < ax.get_ylim()[1]
