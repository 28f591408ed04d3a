"""Selective intervals invert the truncated law, on the event that the Lasso defines."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import lassopath as lp
from lassopath.inference import truncated
from tests.inference.designs import (
    NOISES,
    autoregressive,
    rare_levels,
    rare_words,
    responses,
)

RNG = np.random.default_rng(0)
X = autoregressive(30, 40, 0.5) * RNG.uniform(0.5, 2, 40) + 1
Y = X[:, :3] @ [1.5, -1, 1] + RNG.normal(size=30)


def edge(still_selected):
    """Find by bisection the step at which the selection changes."""
    near, far = 0.0, 60.0
    if still_selected(far):
        return np.inf
    for _ in range(32):
        middle = (near + far) / 2
        near, far = (middle, far) if still_selected(middle) else (near, middle)
    return near


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"fit_intercept": False, "positive": True},
        {"normalize": True, "sample_weight": RNG.uniform(0.5, 2, 30)},
        {"penalty_weights": np.r_[0, np.inf, RNG.uniform(0.5, 2, 38)]},
        {"lower": -0.3, "upper": 0.5},
        {"lower": -0.3, "upper": 0.5, "l2": 20.0},
        {"l2": 20.0},
        {"l2": 20.0, "positive": True},
    ],
    ids=lambda options: "-".join(options),
)
def test_limits_invert_the_law_on_the_event_that_a_search_finds(options):
    options = {"fit_intercept": True, **options}
    lam = 2.0 if options.get("normalize") else 14.0
    found = lp.selective_inference(X, Y, lam, 0.9, 4.0, **options)
    unsigned = options.get("penalty_weights", np.ones(40)) == 0

    def signs(y):
        coef = lp.lasso_path(X, y, lambda_min=lam, **options).coef(lam)
        held = (coef == options.get("lower")) | (coef == options.get("upper"))
        return np.where(unsigned, 1, np.sign(coef) * (1 + held))

    chosen = signs(Y)
    assert found.features.tolist() == np.flatnonzero(abs(chosen) == 1).tolist()
    known = np.select([chosen == -2, chosen == 2], [-0.3, 0.5])
    assert known.any() == ("lower" in options)
    root = np.sqrt(options.get("sample_weight", np.ones(30)))
    design = np.c_[X[:, found.features], np.ones((30, int(options["fit_intercept"])))]
    rows = np.linalg.pinv(design * root[:, None])
    for i in 0, len(found.features) - 1:
        estimate, error = (
            rows[i] @ (root * (Y - X @ known)),
            2 * np.linalg.norm(rows[i]),
        )
        step = 4 * rows[i] / error / root
        below, above = (
            edge(lambda t, d=d: (signs(Y + t * d) == chosen).all())
            for d in (-step, step)
        )
        t = (estimate - np.array([found.lower[i], found.upper[i], 0])) / error
        low, high, null = stats.truncnorm.cdf(t, t - below, t + above)
        assert found.estimates[i] == pytest.approx(estimate)
        assert (low, high) == pytest.approx((0.95, 0.05), abs=1e-5)
        assert found.pvalues[i] == pytest.approx(2 * min(null, 1 - null), abs=1e-5)


@pytest.mark.parametrize("gap", [1e-4, 1e-8, 1e-14])
def test_next_to_an_edge_the_law_is_exponential(gap):
    ends = truncated.limits(0.0, gap, np.inf, 0.9)
    assert ends == pytest.approx(np.log([0.05, 0.95]) / gap, rel=1e-4)
    assert truncated.limits(0.0, np.inf, gap, 0.9) == pytest.approx(
        [-ends[1], -ends[0]]
    )


def test_far_tails_keep_their_digits():
    tail = np.exp(stats.norm.logsf(60) - stats.norm.logsf(50))
    assert truncated.pvalue(60, 10, np.inf) == pytest.approx(2 * tail, rel=1e-9, abs=0)
    assert truncated.pvalue(0.5, 1e-13, 3e-13) == pytest.approx(0.5)
    z = stats.norm.isf(0.025)
    assert truncated.limits(1e6, np.inf, np.inf, 0.95) == pytest.approx(
        (1e6 - z, 1e6 + z), abs=1e-8
    )


@pytest.mark.parametrize(("relevant", "runs"), [(0, 1000), (3, 200)])
def test_default_intervals_cover_where_ordinary_ones_do_not(relevant, runs):
    design, covered = autoregressive(60, 120, 0.5), []
    for y, coef in responses(design, relevant, NOISES["Gaussian"], runs):
        found = lp.selective_inference(design, y, level=0.9)
        chosen = np.c_[design[:, found.features], np.ones(60)]
        target = np.linalg.lstsq(chosen, design @ coef)[0][:-1]
        sigma = np.sqrt(np.linalg.lstsq(chosen, y)[1][0] / (59 - len(target)))
        errors = sigma * np.linalg.norm(np.linalg.pinv(chosen)[:-1], axis=1)
        ordinary = abs(found.estimates - target) < 1.645 * errors
        covered += zip(
            (found.lower < target) & (target < found.upper), ordinary, strict=True
        )
    selective, ordinary = np.mean(covered, axis=0)
    assert ordinary < 0.7 and 0.85 < selective < 0.95


def test_a_dozen_rows_of_noise_keep_the_level():
    design = np.random.default_rng(0).normal(size=(12, 50))
    cases = responses(design, 0, NOISES["Gaussian"], 300)
    pvalues = np.hstack([lp.selective_inference(design, y).pvalues for y, _ in cases])
    assert np.mean(pvalues < 0.05) < 0.07
    cases = responses(design, 0, NOISES["Gaussian"], 20)
    runs = [lp.selective_inference(design, y + 10 * design[:, 0]) for y, _ in cases]
    assert np.mean([0 in run.features[run.pvalues < 0.05] for run in runs]) > 0.5


def test_default_lambda_is_the_largest_correlation_with_noise():
    noise = np.random.default_rng(1).normal(size=(30, 4000))
    centred = X - X.mean(axis=0)
    expected = 3 * abs(centred.T @ noise).max(axis=0).mean()
    options = {"noise_variance": 9.0, "normalize": False}
    found = lp.selective_inference(X, Y, **options)
    assert found.lam == pytest.approx(expected, rel=0.04)
    spread = np.std(
        [lp.selective_inference(X, Y, rng=k, **options).lam for k in range(20)]
    )
    assert 0.01 < spread / expected < 0.03
    # A covariate takes with it the part of each column that it explains.
    design, free = X + 30 * X[:, :1], np.arange(40) > 0
    found = lp.selective_inference(design, Y, penalty_weights=free, **options)
    assert found.lam == pytest.approx(expected, rel=0.08)


@pytest.mark.parametrize("rows", [8, 30])
def test_with_nothing_to_select_the_interval_is_students(rows):
    design, y = X[:rows, :1], Y[:rows]
    found = lp.selective_inference(design, y, penalty_weights=[0])
    assert found.upper == pytest.approx(lp.debiased(design, y).upper)


def test_equal_errors_take_the_estimated_deviation_as_known():
    found = lp.selective_inference(
        X[:8, :1], Y[:8], errors="equal", penalty_weights=[0]
    )
    line = stats.linregress(X[:8, 0], Y[:8])
    margin = stats.norm.isf(0.025) * line.stderr
    assert found.upper == pytest.approx([line.slope + margin])


def test_a_rare_level_gets_students_interval_for_all_the_candidates():
    design = rare_levels(60, [4, 20])
    y = design @ [6, 0, 2, 0] + np.random.default_rng(1).normal(size=60)
    found = lp.selective_inference(design, y)
    assert found.features[0] == 0 and found.df[0] < 5
    law = stats.t(found.df[0], scale=found.standard_errors[0])
    assert found.upper[0] == pytest.approx(found.estimates[0] + law.isf(0.025 / 4))
    assert found.pvalues[0] == pytest.approx(4 * 2 * law.sf(found.estimates[0]))


def test_outliers_on_rare_columns_are_covered_and_hide_no_other_column():
    rng, rare = np.random.default_rng(1), rare_words(80, 150)
    design, covered, pvalues, seen = np.c_[rng.normal(size=80), rare], [], [], []
    for _ in range(30):
        y = design[:, 0] + NOISES["lognormal"](rng, 80)
        found = lp.selective_inference(design, y, level=0.9, normalize=True)
        false = found.features > 0
        covered += list((found.lower * found.upper < 0)[false])
        pvalues += list(found.pvalues[false])
        seen.append((found.pvalues[~false] < 0.05).any())
    assert np.mean(covered) > 0.87 and np.mean(seen) > 0.7
    assert np.sum(np.less(pvalues, 0.05)) <= 3


def test_sparse_input_changes_nothing():
    found = lp.selective_inference(sparse.csr_array(X), Y)
    assert found.names and found.lower == pytest.approx(
        lp.selective_inference(X, Y).lower
    )


def test_copied_rows_add_no_information():
    found = lp.selective_inference(X, Y, 14.0)
    copied = lp.selective_inference(np.r_[X, X], np.r_[Y, Y], 28.0)
    assert copied.names == found.names and copied.sigma == pytest.approx(found.sigma)
    assert copied.estimates == pytest.approx(found.estimates)
    assert copied.df == pytest.approx(found.df)


def test_an_empty_selection_is_an_answer():
    found = lp.selective_inference(X, Y, 1e9)
    assert found.names == [] and found.lower.shape == found.pvalues.shape == (0,)
    assert "selects no variable" in repr(found) and found.to_frame().empty
    found.plot().figure.canvas.draw()


def test_dependent_selected_columns_are_refused():
    with pytest.raises(ValueError, match="linearly dependent"):
        lp.selective_inference(np.c_[X, X[:, 0]], Y, 14.0, l2=1.0)


def test_diabetes_reference(data_dir):
    data = np.load(data_dir / "diabetes_lars.npz")
    expected = pd.read_csv(data_dir / "reference" / "selective_diabetes.csv")
    found = lp.selective_inference(data["X"], data["y"], 100, 0.9, 54.154183**2)
    assert found.features.tolist() == expected["feature"].tolist()
    columns = ["estimate", "pvalue", "lower", "upper"]
    np.testing.assert_allclose(found.to_frame()[columns], expected[columns], rtol=1e-6)
