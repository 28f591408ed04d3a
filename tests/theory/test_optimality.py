import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from tests.engine.checks import random_options
from tests.families import FAMILIES
from tests.more_families import LARGE, SMALL


def test_the_report_names_the_fault():
    report = lp.check_optimality(
        np.eye(2), [1, 1], [1.9, 0.9], 0.1, feature_names=["a", "b"]
    )
    assert not report and report.names == ("a",)
    assert report.objective == pytest.approx(0.69)
    assert report.duality_gap >= 0.5
    assert "Not optimal" in repr(report) and "at fault" in repr(report)


def test_a_small_report_that_passes_shows_the_correlations():
    report = lp.check_optimality([[1, 1, 2], [1, -1, 0]], [0.6, 1.2], [0.4, 0, 0], 1)
    rows = [line.split() for line in repr(report).splitlines()[-3:]]
    assert [row[2] for row in rows] == ["1", "-0.6", "0.4"]
    assert "x0" not in repr(lp.check_optimality(np.eye(13), np.ones(13), [0] * 13, 1))


def powers_of_the_year(rng, degree=None):
    year = np.arange(1990, 2021.0).repeat(4)
    y = np.sin(0.4 * (year - 1990)) + 0.1 * rng.standard_normal(len(year))
    return year[:, None] ** np.arange(1, 1 + (degree or rng.integers(2, 8))), y


def assert_every_knot_is_accepted(family, seed):
    rng = np.random.default_rng(seed)
    X, y = family(rng)
    usual = {"fit_intercept": True, "normalize": True}
    for options in {}, usual, random_options(rng, *X.shape):
        path = lp.lasso_path(X, y, **options)
        for lam, coef in zip(path.lambdas, path.coefs.T, strict=True):
            assert lp.check_optimality(X, y, coef, lam, **options), (seed, lam)


@pytest.mark.slow
def test_every_knot_on_powers_of_the_year_is_accepted():
    for seed in range(14):
        assert_every_knot_is_accepted(powers_of_the_year, seed)


@pytest.mark.slow
@pytest.mark.parametrize("name", FAMILIES | SMALL | LARGE)
def test_every_knot_of_the_hard_families_is_accepted(name, seeds):
    for seed in range(max(seeds // (20 if name in LARGE else 4), 1)):
        assert_every_knot_is_accepted((FAMILIES | SMALL | LARGE)[name], seed)


@pytest.mark.parametrize("size, lam", [(1e3, 1e-3), (2.5e5, 2e-7), (1e13, 1)])
def test_a_penalty_that_buys_no_fit_is_not_excused(size, lam):
    assert not lp.check_optimality([[1, 1]], [1], [size + 1 - lam, -size], lam)


@pytest.mark.parametrize("unit", [1e-100, 1e-8, 1, 1e100])
def test_the_violation_has_no_unit(unit):
    X, y = FAMILIES["gaussian_tall"](np.random.default_rng(0))
    b = lp.lasso_path(X, y).coef(1.0)
    assert lp.check_optimality(X * unit, y, b / unit, unit)
    wrong = lp.check_optimality(X, y * unit, 1.001 * b * unit, unit)
    assert not wrong
    assert wrong.violation == pytest.approx(
        lp.check_optimality(X, y, 1.001 * b, 1).violation
    )


def test_huge_coefficients_that_cancel_are_not_optimal():
    report = lp.check_optimality([[1, 1]], [2], [1e13 + 1, -1e13], 1)
    assert not report and report.names == ("x1",)


def test_a_coefficient_at_rounding_level_counts_as_zero():
    assert lp.check_optimality(np.eye(2), [3, 0.5], [2, 1e-15], 1)
    assert not lp.check_optimality(np.eye(2), [3, 0.5], [2, 1e-6], 1)
    assert not lp.check_optimality([[1, 0]], [3], [2, 1e-15 + 1], 1)
    assert not lp.check_optimality([[1]], [0], [1e-200], 1)


@pytest.mark.parametrize(
    "options", [{"positive": True}, {"penalty_weights": [1, np.inf]}]
)
def test_a_forbidden_coefficient_is_at_fault(options):
    report = lp.check_optimality(np.eye(2), [3, -2], [2, -1], 1, **options)
    assert (report.names, report.duality_gap) == (("x1",), np.inf)
    assert lp.check_optimality(np.eye(2), [3, -2], [2, 0], 1, **options)


@pytest.mark.parametrize("lam", [0, 0.7])
@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize("l2", [0, 0.5])
def test_the_gap_bounds_the_excess_and_shrinks_with_it(lam, positive, l2):
    rng = np.random.default_rng(1)
    X, y = rng.standard_normal((15, 5)), rng.standard_normal(15)
    options = {"penalty_weights": [0, 1, 2, 1, 0], "positive": positive, "l2": l2}
    b = lp.lasso_path(X, y, **options).coef(lam)
    best = lp.check_optimality(X, y, b, lam, **options)
    assert best and best.duality_gap < 1e-12
    for step in 1, 1e-2, 1e-5:
        near = lp.check_optimality(X, y, b + step * rng.random(5), lam, **options)
        assert not near
        assert near.objective - best.objective - 1e-13 <= near.duality_gap < 100 * step


def test_soft_threshold():
    assert lp.soft_threshold(-3, 1) == -2
    assert_allclose(lp.soft_threshold([[3, -3, 3]], [0, 1, np.inf]), [[3, -2, 0]])
    with pytest.raises(ValueError, match="lam is negative"):
        lp.soft_threshold([1], -1)
    with pytest.raises(ValueError, match="lam has shape"):
        lp.soft_threshold([1, 2, 3], [1, 2])
    with pytest.raises(ValueError, match="z has NaN at position 1"):
        lp.soft_threshold([1, np.nan], 1)


@pytest.mark.parametrize("size", [1e9, 1e10, 1e11])
def test_coefficients_that_cancel_do_not_excuse_a_bad_fit(size):
    assert not lp.check_optimality([[1, 1]], [1], [size, -size], 0)
    assert lp.check_optimality([[1, 1]], [1], [size + 1, -size], 0)


def test_a_large_gap_is_pointed_out_when_the_conditions_hold():
    X, y = [[1, 1], [0, 1e-13]], [1, 1]
    report = lp.check_optimality(X, y, [1, 0], 0)
    assert report.optimal and report.duality_gap == pytest.approx(0.5, rel=1e-3)
    assert not report.gap_is_small and "nearly dependent" in repr(report)
    report = lp.check_optimality(X, y, [0.5, 0], 0.5)
    assert report.gap_is_small and "nearly dependent" not in repr(report)


def test_a_fit_well_short_of_least_squares_is_not_optimal():
    report = lp.check_optimality([[1, 1], [0, 1e-10]], [1, 1], [1, 0], 0)
    assert not report and report.violation < report.tol and "better" in repr(report)
    assert_allclose(report.better, [1 - 1e10, 1e10], rtol=1e-5)


def test_leaving_out_a_power_of_the_year_is_not_optimal():
    X, y = powers_of_the_year(np.random.default_rng(0), 5)
    usual = {"fit_intercept": True, "normalize": True}
    coef = np.append(lp.lasso_path(X[:, :4], y, **usual).coef(0), 0)
    assert lp.check_optimality(X[:, :4], y, coef[:4], 0, **usual)
    for lam in 0, 1e-20:
        report = lp.check_optimality(X, y, coef, lam, **usual)
        assert not report
        assert report.duality_gap == pytest.approx((40.555 - 7.304) / 2, rel=1e-2)


def test_a_missing_response_is_not_taken_for_zero():
    with pytest.raises((TypeError, ValueError), match=r"^y "):
        lp.check_optimality([[1]], None, [0], 1)
