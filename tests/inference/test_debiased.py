"""The debiased Lasso covers, and says what it cannot tell apart."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import lassopath as lp
from lassopath.inference.adjusted import adjust
from lassopath.inference.nodewise import nodewise
from lassopath.theory.scaled import ScaledProblem
from tests.inference.designs import (
    NOISES,
    autoregressive,
    debiaser,
    printed,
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
        finite = np.isfinite(found.upper)
        covered += list(inside[finite & (coef != 0)])
        others.append(inside[finite & (coef == 0)].mean())
        false.append((found.adjusted_pvalues[coef == 0] < 0.05).any())
    return np.mean(covered), np.mean(others), np.mean(false)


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
        expected = sizes[k] / seen[k] if lam[k] / seen[k] <= 0.5 else np.inf
        assert gains[j] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("rho", [0.5, 0.995])
def test_intervals_cover_even_if_neighbours_are_nearly_equal(rho):
    relevant, others, false = rates(autoregressive(60, 100, rho), 3, "Gaussian", 150)
    assert relevant > 0.9 and 0.93 < others < 0.99 and false <= 0.06


@pytest.mark.parametrize("noise", ["lognormal", "binary"])
def test_outliers_on_rare_columns_are_no_discoveries(noise):
    rng = np.random.default_rng(0)
    design = np.c_[rng.random((80, 100)) < 0.03, rng.normal(size=80)]
    debias = debiaser(design)
    runs = [debias(1.5 * design[:, -1] + NOISES[noise](rng, 80)) for _ in range(50)]
    discovered = np.array([found.adjusted_pvalues < 0.05 for found in runs])
    assert np.mean([found.pvalues[:-1] < 0.05 for found in runs]) < 0.07
    assert discovered[:, :-1].any(axis=1).mean() <= 0.06
    assert discovered[:, -1].mean() > 0.8


def test_outliers_on_rare_levels_of_a_tall_design_are_no_discoveries():
    design = rare_levels(200, [2, 3] * 8)
    cases = responses(design, 0, NOISES["lognormal"], 80)
    runs = [lp.debiased(design, y + design[:, -1]) for y, _ in cases]
    discovered = np.array([found.adjusted_pvalues < 0.05 for found in runs])
    assert discovered[:, :-1].any(axis=1).mean() < 0.1
    assert discovered[:, -1].mean() > 0.9


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("variance", [None, 2.0])
def test_a_tall_design_gives_least_squares(intercept, variance):
    found = lp.debiased(
        X[:, :25], Y, 0.9, variance, errors="equal", fit_intercept=intercept
    )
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


def test_units_and_format_change_nothing(found):
    units, some = np.geomspace(1e-20, 1e20, 70), {"columns": [20, "x3"]}
    other = lp.debiased((X + 9) * units, 1e9 * Y, **some)
    assert other.names == ["x20", "x3"]
    assert other.upper * units[[20, 3]] / 1e9 == pytest.approx(found.upper[[20, 3]])
    assert lp.debiased(sparse.csr_array(X), Y).upper == pytest.approx(found.upper)


def test_copied_rows_keep_the_estimates_and_the_sandwich(found):
    copied = lp.debiased(np.r_[X, X], np.r_[Y, Y])
    assert copied.estimates == pytest.approx(found.estimates)
    assert copied.df == pytest.approx(found.df)
    classical = lp.debiased(X, Y, errors="equal").standard_errors
    raised = found.standard_errors > 1.001 * classical
    assert raised.any() and copied.upper[raised] == pytest.approx(found.upper[raised])


@pytest.mark.parametrize("width", [10, 70])
def test_columns_that_others_duplicate_get_no_finite_interval(width):
    extra = 5 - 2 * X[:, 3], X[:, 5] + X[:, 7], np.full(50, 0.1)
    found = lp.debiased(np.column_stack([X[:, :width], *extra]), Y)
    # A wide X always has dependent columns, and sparsity then tells x5 from x7.
    lost = [3, *[5, 7] * (width == 10), width, width + 1, width + 2]
    assert np.flatnonzero(~found.identifiable).tolist() == lost
    assert np.isinf([found.lower[lost], found.upper[lost]]).all()
    assert (found.adjusted_pvalues[lost] == 1).all()
    assert "Not identifiable" in printed(found)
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


@pytest.mark.parametrize(("width", "tall"), [(39, True), (40, False)])
def test_least_squares_takes_five_rows_for_four_columns(width, tall):
    assert lp.debiased(X[:, :width], Y, columns=[3]).least_squares == tall


def test_a_wide_estimate_corrects_the_lasso_of_five_fold_cross_validation():
    cv = lp.cross_validate(X, Y, 5, normalize=True, max_active=24)
    coef = cv.path.coef(cv.lambda_best)
    residuals, k = Y - cv.path.predict(X, cv.lambda_best), np.count_nonzero(coef)
    scaled = ScaledProblem.of(X, Y, fit_intercept=True, normalize=True)
    z = nodewise(scaled, np.array([3]), False).directions[0]
    a = 50 / (50 - k) * z / (z @ X[:, 3])
    found = lp.debiased(X, Y, columns=[3], errors="equal")
    assert found.estimates[0] == pytest.approx(coef[3] + a @ residuals)
    error = np.sqrt(a @ a * (residuals @ residuals) / (49 - k))
    assert found.standard_errors[0] == pytest.approx(error)
    sigma = lp.selective_inference(X, Y).sigma
    assert sigma**2 == pytest.approx(cv.error(cv.lambda_best))


def test_ten_rows_are_the_fewest_for_a_wide_design():
    assert lp.debiased(X[:10], Y[:10], columns=[3]).sigma > 0
    with pytest.raises(ValueError, match=r"9 independent rows.*noise_variance"):
        lp.debiased(X[:9], Y[:9])


def test_simulation_adjusts_no_pvalue_to_below_a_thousandth():
    same = np.tile(np.eye(1, 5), (500, 1))  # 500 tests that are all one test
    rng = np.random.default_rng(0)
    pvalues = np.r_[0.2, 3e-5, 1e-8, np.ones(497)]
    assert adjust(pvalues, same, rng)[:3] == pytest.approx([0.2, 1e-3, 5e-6], rel=0.05)


@pytest.mark.parametrize(("share", "seen"), [(1e-13, False), (1e-12, True)])
def test_an_exact_fit_resolves_twelve_digits_of_y(share, seen):
    design = X[:, :2] - X[:, :2].mean(axis=0)
    design /= np.linalg.norm(design, axis=0)
    assert (lp.debiased(design, design @ [1, share]).pvalues[1] < 0.05) == seen


@pytest.mark.parametrize(("gap", "apart"), [(4e-11, False), (4e-10, True)])
def test_least_squares_tells_columns_apart_to_ten_digits(gap, apart):
    design = np.c_[X[:, 0], X[:, 0] + gap * X[:, 40], X[:, 3]]
    assert lp.debiased(design, Y).identifiable.tolist() == [apart, apart, True]


def test_the_printed_table_fits_on_a_screen(found):
    lines = repr(found).splitlines()
    shown = [line.split()[0] for line in lines if line.startswith("x")]
    assert {"x3", "x20"} <= set(shown) and len(lines) <= 24
    assert lines[-1] == f"... and {70 - len(shown)} more"
