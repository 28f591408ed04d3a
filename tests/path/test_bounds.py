"""Paths whose coefficients have bounds, and what is read off them."""

from math import inf

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from scipy import sparse
from scipy.optimize import lsq_linear

import lassopath as lp
from tests.engine.checks import random_bounds
from tests.families import FAMILIES
from tests.path.problems import bounded_problem

# What glmnet 4.1.6 printed for the diabetes data at λ = 10, 2 and 0.3, with these
# limits and thresh = 1e-24; with `standardize` and without.
LIMITS = {
    "lower": [0, -10, -inf, -inf, -0.3, 0, -0.7, -inf, 0, -inf],
    "upper": [inf, inf, 5, 1, inf, inf, 0, 3, 45, inf],
}
GLMNET = {
    True: """
        0 0 5 0.5021570166 0 0 -0.2481028419 0 37.80015198 0
        0 -10 5 0.9708501974 -0.07508626602 0 -0.7 0 45 0.1861899446
        0 -10 5 1 -0.1964839447 0 -0.6365933872 2.550867126 45 0.3396351297""",
    False: """
        0 0 5 1 0.1193839418 0 -0.7 0 0 0.9398538906
        0 -10 5 1 -0.1491481286 0 -0.7 1.271704987 39.94406766 0.4513128563
        0 -10 5 1 -0.2106140197 0 -0.6397739025 2.669041639 45 0.3708261432""",
}


def story(path):
    return [(round(e.lam, 9), e.feature, e.kind, e.sign) for e in path.events]


@pytest.mark.parametrize("lower", [[0, -inf, -inf], {"a": 0}])
def test_a_sign_constraint_on_one_coefficient(lower):
    path = lp.lasso_path(np.eye(3), [-1, -2, 3], lower=lower, feature_names=[*"abc"])
    assert path.coef(0.5).tolist() == [0, -1.5, 2.5]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_end_is_bounded_least_squares(form, seeds):
    for seed in range(seeds):
        X, y, bounds = bounded_problem(seed)
        lower, upper = bounds.values()
        kept, expected = lower < upper, np.zeros(len(lower))
        box = lower[kept], upper[kept]
        expected[kept] = lsq_linear(X[:, kept], y, box, "bvls", tol=1e-14).x
        path = lp.lasso_path(form(X), y, normalize=seed % 2 == 1, **bounds)
        assert_allclose(path.coef(0), expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("normalize", GLMNET)
def test_glmnet_agrees(normalize):
    X, y, _ = lp.load_diabetes()
    path = lp.lasso_path(X, y, fit_intercept=True, normalize=normalize, **LIMITS)
    lams = np.array([10, 2, 0.3]) * (len(y) ** 0.5 if normalize else len(y))
    expected = np.array(GLMNET[normalize].split(), float).reshape(3, -1)
    assert_allclose(path.coef(lams).T, expected, rtol=1e-8)


def test_a_coefficient_is_held_and_released():
    path = lp.lasso_path([[2, 1], [1, 1]], [1, 2], upper=[0.25, inf])
    assert story(path) == [
        (4, 0, "enter", 1),
        (2.75, 0, "hold", 1),
        (2.25, 1, "enter", 1),
        (1.25, 0, "release", 1),
        (1, 0, "leave", 1),
        (0.2, 0, "enter", -1),
    ]
    assert path.df.tolist() == [0, 0, 0, 1, 1, 1, 2]
    assert [row.cells()[2] for row in path.table().rows[1:4:2]] == [
        "held at upper",
        "released",
    ]


def test_going_straight_from_one_bound_to_the_other():
    options = {"lower": [-0.25, -inf], "upper": [0.25, inf], "penalty_weights": [0, 1]}
    path = lp.lasso_path([[2, 1], [1, 1]], [1, 2], **options)
    assert [event[1:] for event in story(path)] == [
        (1, "enter", 1),
        (0, "release", 1),
        (0, "hold", -1),
    ]
    assert "1 of 2 variables active and 1 held at a bound" in repr(path)


def test_a_hold_ties_with_an_entry_and_with_the_end():
    path = lp.lasso_path(np.eye(2), [-3, 2], lower=-1, upper=2)
    assert story(path)[1:] == [
        (2, 0, "hold", -1),
        (2, 1, "enter", 1),
        (0, 1, "hold", 1),
    ]
    assert path.model(n_active=1).coef.tolist() == [-1, 0]


@pytest.mark.parametrize("name", ["binary_wide", "one_hot", "hadamard", "integer_wide"])
def test_the_events_tell_who_moves_on_each_segment(name, seeds):
    for seed in range(seeds // 4):
        rng = np.random.default_rng(seed)
        X, y = FAMILIES[name](rng)
        bounds = random_bounds(rng, X, y)
        path, moving = lp.lasso_path(X, y, **bounds), set()
        for k, lam in enumerate(path.lambdas[:-1]):
            for event in (event for event in path.events if event.lam == lam):
                assert (event.feature in moving) == (event.kind in ("leave", "hold"))
                moving ^= {event.feature}
            b = path.coef(path.lambdas[k : k + 2].mean())
            inside = (b != 0) & (bounds["lower"] < b) & (b < bounds["upper"])
            assert moving == set(np.flatnonzero(inside))


def test_a_held_coefficient_is_exactly_its_bound_between_knots():
    path = lp.lasso_path(np.eye(2), [9, 1], upper=[0.7, inf])
    lams = np.linspace(0, 8, 999)
    assert_array_equal(path.coef(lams)[0], 0.7)
    assert_array_equal(path.model(lams).coef[0], 0.7)


def test_df_is_the_divergence_of_the_fit():
    (X, y, _), bounds = lp.load_diabetes(), LIMITS
    path = lp.lasso_path(X, y, **bounds)
    assert path.df[-1] < len(path.support(0))
    nudged = lp.lasso(X, y[:, None] + 1e-4 * np.eye(len(y)), 0.0, **bounds)
    change = nudged.predict(X) - path.predict(X, 0)[:, None]
    assert np.trace(change) / 1e-4 == pytest.approx(path.df[-1], abs=1e-4)


@pytest.mark.parametrize("l2", [0, 3])
def test_looking_up_a_norm_or_a_residual(l2, seeds):
    for seed in range(seeds // 2):
        X, y, bounds = bounded_problem(seed)
        path = lp.lasso_path(X, y, l2=l2, **bounds)
        for b in path.coef(path.lambdas[0] * np.array([0.7, 0.1, 0.01])).T:
            for lam in (
                path.lambda_at(l1_norm=abs(b).sum() * (1 - 1e-13)),
                path.lambda_at(residual_norm=np.linalg.norm(y - X @ b) * (1 + 1e-13)),
            ):
                assert_allclose(path.coef(lam), b, atol=1e-6)


@pytest.mark.parametrize("least_angle", [False, True])
def test_rss_from_a_gram_matrix_that_needs_qr(least_angle):
    factored = 0
    for seed in range(12):
        X, y, bounds = bounded_problem(seed)
        X[:, 1] = X[:, 0] + 1e-5 * X[:, 1]
        bounds["lower"][:2], bounds["upper"][:2] = -inf, inf
        options = {"method": "lar"} if least_angle else bounds
        path = lp.lasso_path_gram(X.T @ X, X.T @ y, yty=y @ y, **options)
        factored += path.stage in ("qr", "refined")
        squares = np.sum((y[:, None] - X @ path.coefs) ** 2, axis=0)
        assert_allclose(path.rss, squares, rtol=1e-3)  # XᵀX has lost the rest
    assert factored


def test_positive_is_a_lower_bound_of_zero():
    X, y, _ = lp.load_diabetes()
    flagged, bounded = lp.lasso_path(X, y, positive=True), lp.lasso_path(X, y, lower=0)
    assert_equal(flagged.__getstate__(), bounded.__getstate__())
    assert bounded.options.positive


def test_a_frame_with_gaps_takes_bounds_by_name():
    frame = pd.DataFrame({"dose": [1, np.nan, 3, 4], "site": [*"abab"]})
    options = {"fit_intercept": True, "missing": "impute", "upper": {"dose": 0.5}}
    assert lp.lasso_path(frame, [1, 3, 3, 5], **options).coef(0)[0] == 0.5


@pytest.mark.parametrize(
    ("bounds", "message"),
    [
        ({"lower": {"b": 1}}, r"column 1 \(b\) excludes 0"),
        ({"lower": [0, 2], "upper": 1}, r"column 1 \(b\) is reversed"),
        ({"upper": [np.nan, 1]}, r"column 0 \(a\) has a NaN"),
        ({"upper": {"c": 1}}, "upper names no column of X"),
    ],
)
def test_bad_bounds(bounds, message):
    with pytest.raises(ValueError, match=message):
        lp.lasso_path(np.eye(2), [1, 2], feature_names=["a", "b"], **bounds)


def test_a_misspelt_option_lists_the_others():
    for function in lp.lasso_path, lp.lasso_path_gram:
        with pytest.raises(TypeError, match=r"no option 'lower_limits'.* lower, upper"):
            function(np.eye(2), [1, 2], lower_limits=0)
