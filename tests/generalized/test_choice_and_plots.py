"""Choosing a generalised path's λ, and drawing its fit."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy.special import comb

import lassopath as lp
from tests.generalized.judge import grid

RNG = np.random.default_rng(0)
STEPS = np.repeat([0.0, 30, 10], 100) + 2 * RNG.standard_normal(300)
IMAGE = np.kron([[0, 9], [9, 0]], np.ones((6, 7))) + 0.5 * RNG.standard_normal((12, 14))
X = RNG.standard_normal((60, 6))
Y = X @ [1, 1, 1, 3, 3, 3] + RNG.standard_normal(60)


@pytest.mark.parametrize(
    ("path", "variance"),
    [
        (lambda: lp.fused_lasso(STEPS), 4),
        (lambda: lp.fused_lasso(STEPS.round(), max_active=20), 4),
        (lambda: lp.trend_filter(STEPS, 2, np.arange(300) ** 1.5, max_active=5), 4),
        (lambda: lp.fused_lasso(IMAGE), 0.25),
    ],
)
def test_differences_give_the_noise_despite_jumps(path, variance):
    choice = lp.information_criterion(path())
    assert choice.noise_source == "differences"
    assert choice.noise_variance == pytest.approx(variance, rel=0.25)


def test_criteria_follow_their_formulas():
    path = lp.fused_lasso(STEPS)
    cp, bic, ebic = (
        lp.information_criterion(path, c, 4) for c in ("cp", "bic", "ebic")
    )
    assert_allclose(cp.values, path.rss / 4 - 300 + 2 * path.df, atol=1e-9)
    assert_allclose(
        ebic.values - bic.values, 2 * np.log(comb(299, path.df - 1)), 0, 1e-8
    )
    assert {100, 200} <= set(path.change_points(bic.lambda_best))


@pytest.mark.parametrize("y", [[1, 1, 1, 5, 5, 5], [0, 0, 0]])
def test_a_clean_signal_is_left_as_it_is(y):
    choice = lp.information_criterion(lp.fused_lasso(y))
    assert choice.lambda_best == 0
    choice.plot().figure.canvas.draw()


def test_a_design_takes_its_noise_from_least_squares():
    choice = lp.information_criterion(lp.generalized_lasso_path(X, Y, grid(2, 3)))
    assert choice.noise_variance == pytest.approx(np.linalg.lstsq(X, Y)[1][0] / 54)
    wide = lp.generalized_lasso_path(X[:5], Y[:5], grid(1, 6))
    with pytest.raises(ValueError, match="pass noise_variance"):
        lp.information_criterion(wide)
    assert lp.information_criterion(wide, noise_variance=1).lambda_best in wide.lambdas


def test_the_criterion_plot_counts_change_points():
    choice = lp.information_criterion(lp.fused_lasso([0, 0.1, 0, 5, 5.1, 5]), "bic", 1)
    assert choice.plot().get_legend().texts[0].get_text().endswith(", 1 change point")


def test_a_signal_is_drawn_along_its_dates():
    series = pd.Series(STEPS, pd.date_range("2020", periods=300))[::-1]
    path = lp.trend_filter(series, 0)
    data, fit, changes = path.plot(lam=300).lines
    assert_array_equal(data.get_ydata(), STEPS)
    assert_array_equal(fit.get_ydata(), path.coef(300)[::-1])
    assert_array_equal(changes.get_xdata(), path.change_points(300))


def test_an_image_is_drawn_on_the_scale_of_its_data():
    path = lp.fused_lasso(IMAGE)
    (shown,) = path.plot(lam=2).images
    assert_array_equal(shown.get_array(), path.coef(2).reshape(12, 14))
    assert shown.get_clim() == (IMAGE.min(), IMAGE.max())


def test_coefficients_are_drawn_without_data():
    path = lp.generalized_lasso_path(X, Y, grid(1, 6))
    (fit,) = path.plot(lam=9).lines
    assert_array_equal(fit.get_ydata(), path.coef(9))


@pytest.mark.parametrize("y", [STEPS, IMAGE])
def test_a_film_has_a_frame_for_each_lambda(tmp_path, y):
    file = tmp_path / "film.gif"
    lp.plot.animate(lp.fused_lasso(y).plot, [20, 5, 1], file, dpi=40)
    with Image.open(file) as film:
        assert film.n_frames == 3
