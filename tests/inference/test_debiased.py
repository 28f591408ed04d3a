"""The debiased Lasso covers, and says what it cannot tell apart."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import lassopath as lp
from lassopath.inference.projections import nodewise
from lassopath.theory.scaled import ScaledProblem
from tests.inference.designs import (
    NOISES,
    autoregressive,
    debiaser,
    rare_levels,
    responses,
)

RNG = np.random.default_rng(0)
X = autoregressive(50, 70, 0.5)
Y = 4 + 2 * X[:, 3] - 2 * X[:, 20] + RNG.normal(size=50)


@pytest.fixture(scope="module")
def found():
    return lp.debiased(X, Y)


def rates(design, relevant, noise, runs):
    """Return the coverage of relevant and other coefficients, and the error rate."""
    debias, covered, others, false = debiaser(design), [], [], []
    for y, coef in responses(design, relevant, NOISES[noise], runs):
        found = debias(y)
        inside = (found.lower <= coef) & (coef <= found.upper)
        covered += list(inside[coef != 0])
        others.append(inside[coef == 0].mean())
        false.append((found.adjusted_pvalues[coef == 0] < 0.05).any())
    return np.mean(covered or [np.nan]), np.mean(others), np.mean(false)


def test_it_finds_the_relevant_variables(found):
    assert np.flatnonzero(found.adjusted_pvalues < 0.05).tolist() == [3, 20]
    assert (found.pvalues <= found.adjusted_pvalues).all()
    assert (found.adjusted_pvalues <= np.minimum(70 * found.pvalues, 1)).all()
    assert ((found.pvalues < 0.05) == (found.lower * found.upper > 0)).all()
    assert debiaser(X)(Y).adjusted_pvalues == pytest.approx(found.adjusted_pvalues)


@pytest.mark.parametrize("rho", [0.5, 0.99])
def test_each_penalty_is_where_the_rule_stops_on_the_columns_path(rho):
    design = autoregressive(50, 70, rho) * RNG.uniform(0.1, 10, 70)
    scaled = ScaledProblem.of(design, Y, fit_intercept=True, normalize=True)
    unit, gains = (
        scaled.columns(np.arange(70)),
        nodewise(scaled, np.arange(70), False).gains,
    )
    for j in range(0, 70, 5):
        others = np.delete(unit, j, axis=1)
        path = lp.lasso_path(others, unit[:, j])
        lam = np.geomspace(path.lambdas[0], path.lambdas[-2], 2000)
        z = unit[:, [j]] - path.predict(others, lam)
        sizes, seen = np.linalg.norm(z, axis=0), unit[:, j] @ z
        first = np.argmax(lam / sizes <= np.sqrt(2 * np.log(70) / 50))
        crowded = np.count_nonzero(path.coef(lam), axis=0) >= 25
        done = sizes / seen >= 1.25 * (sizes / seen)[first]
        done &= (lam / seen <= 0.5) | crowded
        k = first + done[first:].argmax() if done[first:].any() else -1
        assert gains[j] == pytest.approx(sizes[k] / seen[k], rel=0.01)


@pytest.mark.parametrize("rho", [0.5, 0.995])
def test_intervals_cover_even_if_neighbours_are_nearly_equal(rho):
    relevant, others, false = rates(autoregressive(60, 100, rho), 3, "Gaussian", 150)
    assert relevant > 0.9 and 0.93 < others < 0.99 and false <= 0.06


@pytest.mark.parametrize("noise", ["lognormal", "binary"])
def test_outliers_on_rare_columns_are_no_discoveries(noise):
    design = (np.random.default_rng(0).random((80, 100)) < 0.03) * 1.0
    _, others, false = rates(design, 0, noise, 50)
    assert others > 0.93 and false <= 0.06


def test_outliers_on_rare_levels_of_a_tall_design_are_no_discoveries():
    design = rare_levels(200, [2, 3] * 8)
    cases = responses(design, 0, NOISES["lognormal"], 80)
    least = [lp.debiased(design, y).adjusted_pvalues.min() for y, _ in cases]
    assert np.mean(np.less(least, 0.05)) < 0.1  # 0.3 by the Gaussian law alone


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("variance", [None, 2.0])
def test_a_tall_design_gives_least_squares(intercept, variance):
    found = lp.debiased(X[:, :25], Y, 0.9, variance, fit_intercept=intercept)
    design = np.c_[X[:, :25], np.ones((50, int(intercept)))]
    coef, (rss,), rank, _ = np.linalg.lstsq(design, Y)
    spreads = np.diag(np.linalg.inv(design.T @ design))[:25]
    errors = np.sqrt(spreads * (variance or rss / (50 - rank)))
    law = stats.norm if variance else stats.t(50 - rank)
    assert found.least_squares and found.estimates == pytest.approx(coef[:25])
    assert found.lower == pytest.approx(coef[:25] - law.isf(0.05) * errors)
    assert found.pvalues == pytest.approx(2 * law.sf(abs(coef[:25]) / errors))


def test_independent_estimates_are_adjusted_as_by_sidak():
    found = lp.debiased(
        np.eye(40, 10), RNG.normal(1.5, 1, 40), noise_variance=1.0, fit_intercept=False
    )
    assert found.adjusted_pvalues == pytest.approx(
        1 - (1 - found.pvalues) ** 10, abs=0.015
    )


def test_units_format_and_copied_rows_change_nothing(found):
    units, some = np.geomspace(1e-20, 1e20, 70), {"columns": [20, "x3"]}
    other = lp.debiased((X + 9) * units, 1e9 * Y, **some)
    assert other.names == ["x20", "x3"]
    assert other.upper * units[[20, 3]] / 1e9 == pytest.approx(found.upper[[20, 3]])
    assert lp.debiased(sparse.csr_array(X), Y).upper == pytest.approx(found.upper)
    copied = lp.debiased(np.r_[X, X], np.r_[Y, Y], columns=np.arange(70) < 4)
    assert copied.upper == pytest.approx(found.upper[:4])


@pytest.mark.parametrize("width", [10, 70])
def test_columns_that_others_duplicate_get_no_finite_interval(width):
    extra = 5 - 2 * X[:, 3], X[:, 5] + X[:, 7], np.full(50, 0.1)
    found = lp.debiased(np.column_stack([X[:, :width], *extra]), Y)
    # A wide X always has dependent columns, and sparsity then tells x5 from x7.
    lost = [3, *[5, 7] * (width == 10), width, width + 1, width + 2]
    assert np.flatnonzero(~found.identifiable).tolist() == lost
    assert np.isinf([found.lower[lost], found.upper[lost]]).all()
    assert (found.adjusted_pvalues[lost] == 1).all()
    assert "Not identifiable" in repr(found)
    found.plot(max_names=100).figure.canvas.draw()


def test_two_rows_give_a_slope_if_the_variance_is_known():
    found = lp.debiased([[0], [1]], [0, 0.1], noise_variance=1.0)
    assert (*found.estimates, *found.standard_errors) == pytest.approx((0.1, 2**0.5))


def test_a_duplicate_is_found_with_few_rows_too():
    design = np.c_[autoregressive(10, 300, 0), Y[:10], Y[:10]]
    assert not lp.debiased(design, X[:10, 0], columns=300).identifiable


@pytest.mark.parametrize("width", [10, 70])
def test_an_exact_fit_discovers_no_rounding_error(width):
    found = lp.debiased(X[:, :width], X[:, 3] / 3 - X[:, 5])
    assert np.flatnonzero(found.adjusted_pvalues < 0.05).tolist() == [3, 5]


def test_levels_are_compared_with_the_commonest():
    town = np.repeat(["a", "b", "c"], [10, 25, 15])
    frame = pd.DataFrame(X).add_prefix("v").assign(town=town)
    found = lp.debiased(frame, Y + 5 * (town == "c"))
    assert found.reference_levels == ("town=b",) and found.identifiable.all()
    assert found.names[-2:] == ["town=a", "town=c"]
    coded = lp.debiased(np.c_[X, town == "a", town == "c"], Y + 5 * (town == "c"))
    assert found.lower == pytest.approx(coded.lower)
    with pytest.raises(ValueError, match="compared with"):
        lp.debiased(frame, Y, columns=["town=b"])


def test_too_many_directions_are_refused_at_once():
    design = sparse.eye_array(40_000, format="csc")
    with pytest.raises(ValueError, match="choose fewer with columns="):
        lp.debiased(design, np.arange(40_000), noise_variance=1.0)
