"""Trend filters: their accuracy, their positions, and long signals."""

import datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lassopath as lp
from lassopath.generalized import forms, trend
from lassopath.generalized.splines import Splines
from tests.generalized.judge import (
    check,
    signal,
    trend_matrix,
    worst_error,
)

ORDERS = range(4)


@pytest.mark.parametrize("order", ORDERS)
def test_the_operator_is_the_pseudo_inverse_of_the_differences(order):
    x, _ = signal(25, even=False)
    operator, dense = Splines(x, order), np.linalg.pinv(trend_matrix(x, order))
    close = {"rtol": 0, "atol": 1e-8 * abs(dense).max()}
    assert_allclose(operator.matmat(np.eye(dense.shape[1])), dense, **close)
    assert_allclose(operator.rmatmat(np.eye(25)), dense.T, **close)
    assert_allclose(operator.column_squares, (dense**2).sum(axis=0), 1e-7)


@pytest.mark.parametrize("order", ORDERS)
def test_small_trends_with_ties_are_optimal(order):
    rng = np.random.default_rng(order)
    for n in range(1, 16):
        x, y = np.sort(rng.choice(20, n, False)) * 0.1, rng.integers(3, size=n) * 0.1
        check(lp.trend_filter(y, order, x), None, y, trend_matrix(x, min(order, n - 1)))


@pytest.mark.parametrize("n", [150, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("noise", "even"), [(0.3, True), (1e-3, False)])
@pytest.mark.parametrize("order", ORDERS)
def test_the_whole_path_is_accurate(order, noise, even, n):
    x, y = signal(n, noise, even)
    path = lp.trend_filter(y, order, x)
    assert path.lambdas[-1] == 0
    assert worst_error(path, x, y, order, n // 10) < 1e-8


@pytest.mark.parametrize("order", ORDERS)
def test_knots_that_the_engine_misses_are_found(monkeypatch, order):
    _, y = signal(40)
    whole, proposed = lp.trend_filter(y, order, lambda_min=1e-6), trend._midpoints
    monkeypatch.setattr(trend, "_midpoints", lambda *a: [*proposed(*a)][::-3][::-1])
    assert_allclose(lp.trend_filter(y, order, lambda_min=1e-6).lambdas, whole.lambdas)


def test_gaps_of_very_different_sizes_lose_no_kink():
    x, y = np.geomspace(1e-3, 1e3, 60), signal(60)[1]
    assert worst_error(lp.trend_filter(y, 3, x), x, y, 3, 30) < 1e-8


def test_norms_that_cancel_stay_positive():
    assert (Splines(np.geomspace(1, 1e30, 60), 3).column_squares > 0).all()


def test_the_check_covers_the_fit_that_is_returned(monkeypatch):
    signs_at = trend.Segment.signs_at
    monkeypatch.setattr(
        trend.Segment, "signs_at", lambda *a: signs_at(*a) * (np.arange(38) < 20)
    )
    with pytest.raises(lp.CertificationError):
        lp.trend_filter(signal(40)[1])


def test_a_run_that_begins_again_still_gains(monkeypatch):
    y, solve = signal(40)[1], forms.solve
    whole = lp.trend_filter(y)
    monkeypatch.setattr(trend, "_PIECE", 5)
    monkeypatch.setattr(forms, "solve", lambda p, to: solve(p, to._replace(after=None)))
    assert_allclose(lp.trend_filter(y).lambdas, whole.lambdas)


def test_a_segment_that_cannot_be_settled_ends_the_path(monkeypatch):
    _, y = signal(40)
    whole, settle = lp.trend_filter(y), trend.Trend._settle

    def fail_low(self, lam, guess):
        return settle(self, lam, guess) if lam > whole.lambdas[5] else None

    monkeypatch.setattr(trend.Trend, "_settle", fail_low)
    with pytest.raises(lp.CertificationError) as caught:
        lp.trend_filter(y)
    assert_allclose(caught.value.path.lambdas, whole.lambdas[:6])


@pytest.mark.parametrize("order", ORDERS)
def test_a_polynomial_has_no_kinks(order):
    y = np.polyval([0.3, -0.7, 0.1, 5][-order - 1 :], np.linspace(0, 3, 200))
    path = lp.trend_filter(y, order, max_active=10)
    assert (path.lambdas.tolist(), path.df.tolist()) == ([0], [order + 1])


def test_a_clean_trend_ends_on_its_kinks():
    path = lp.trend_filter(
        np.interp(np.arange(200), [0, 60, 90, 200], [0, 1, 0.2, 0.9])
    )
    assert path.change_points(0).tolist() == [60, 90]


def test_shuffled_points_keep_their_order():
    x, y = signal(30, even=False)
    shuffle = np.random.default_rng(0).permutation(30)
    path, shuffled = (
        lp.trend_filter(y, 2, x),
        lp.trend_filter(y[shuffle], 2, x[shuffle]),
    )
    assert_array_equal(shuffled.coef(1), path.coef(1)[shuffle])
    assert_array_equal(shuffled.change_points(1), path.change_points(1))


DAYS = np.array([0, 1, 2, 5, 6, 9, 10, 14])
DATES = pd.Timestamp("2020-01-01") + pd.to_timedelta(DAYS, "D")


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(DAYS + 1900),
        DATES,
        DATES.as_unit("s"),
        DATES.tz_localize("Asia/Tokyo"),
        DATES.to_period("D"),
        DATES - DATES[0],
        pd.Index(DATES.date),
    ],
)
def test_an_index_gives_the_positions_in_days(index):
    y = -abs(DAYS - 6.0)
    expected = lp.trend_filter(y, x=DAYS)
    for path in (
        lp.trend_filter(pd.Series(y, index)[::-1]),
        lp.trend_filter(y, x=index),
        lp.trend_filter(y, x=pd.Series(index)),
        lp.trend_filter(y, x=list(index)),
    ):
        assert_allclose(path.lambdas, expected.lambdas)
        assert list(path.change_points(0)) == [index[4]]


def test_months_and_dates_of_any_century_are_positions():
    months = np.arange("1500-01", "1500-06", dtype="datetime64[M]")
    dates = [datetime.date(1500, month, 1) for month in range(1, 6)]
    y = [0, 1, 3, 1, 0]
    expected = lp.trend_filter(y, x=[0, 31, 59, 90, 120]).lambdas
    for x in months, dates:
        assert_allclose(lp.trend_filter(y, x=x).lambdas, expected)


def test_large_whole_positions_stay_apart():
    y = [0, 1, 3, 1, 0]
    assert_allclose(
        lp.trend_filter(y, x=2**60 + DAYS[:5]).coef(1),
        lp.trend_filter(y, x=DAYS[:5]).coef(1),
    )


@pytest.mark.parametrize(("order", "n"), [(0, 20_000), (1, 6000)])
def test_the_start_of_a_long_signal_is_accurate(order, n):
    x, y = signal(n)
    path = lp.trend_filter(y, order, max_active=3)
    assert path.stop_reason == "max_active"
    assert len(path.support(path.lambdas[-1])) == 3
    assert worst_error(path, x, y, order, 3) < 1e-8


def test_a_long_signal_stops_at_its_memory_limit(monkeypatch):
    monkeypatch.setattr(trend, "MOST_ENTRIES", 5 * 6000)
    with pytest.raises(lp.PathTooLargeError, match="may have 5 kinks") as caught:
        lp.fused_lasso(signal(6000)[1], lambda_min=1e-3)
    assert caught.value.path.df[-1] == 6
