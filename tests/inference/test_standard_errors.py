"""The one standard error, against statsmodels and against its n × n definition."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import linalg, sparse, stats

import lassopath as lp
from lassopath.inference import sandwich
from tests.inference.designs import printed, rare_levels, shared_noise

RNG = np.random.default_rng(0)
SIZES = [1, 1, 2, 3, 3, 4, 5, 6, 8, 9, 12, 16]
GROUPS = RNG.permutation(np.repeat(range(len(SIZES)), SIZES))
N = len(GROUPS)
X = np.c_[RNG.lognormal(size=N), RNG.normal(size=(N, 4))] * [1, 100, 0.01, 1, 1]
Y = 3 + X[:, 0] + X[:, 3] + RNG.normal(size=N) * X[:, 0]
WEIGHTS = RNG.uniform(0.2, 5, N)
CLOSE = {"rel": 1e-8, "abs": 0}
each_weight = pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["OLS", "WLS"])


def reference(weights, intercept=True):
    design = np.c_[X, np.ones((N, int(intercept)))]
    return sm.OLS(Y, design) if weights is None else sm.WLS(Y, design, weights)


def by_definition(design, y, groups, weights=None, count=None):
    """Return the classical and CR2 errors, and Bell and McCaffrey's df."""
    root = np.ones(len(y)) if weights is None else np.sqrt(weights)
    design = np.c_[design, np.ones(len(y))] * root[:, None]
    rows = np.linalg.pinv(design)
    M = np.eye(len(y)) - design @ rows
    residuals, members = M @ (root * y), groups[:, None] == np.unique(groups)
    values, vectors = linalg.eigh(M * (groups[:, None] == groups))
    kept = values > 1e-9
    inverse_root = vectors[:, kept] / np.sqrt(values[kept]) @ vectors[:, kept].T
    sigma, found = np.sqrt(residuals @ residuals / M.trace()), []
    for a in rows[:-1][:count]:
        G = (inverse_root @ a)[:, None] * members
        B = G.T @ M @ G
        df = B.trace() ** 2 / np.square(B).sum()
        found.append((sigma * linalg.norm(a), linalg.norm(residuals @ G), df))
    return np.transpose(found)


@each_weight
@pytest.mark.parametrize("intercept", [False, True])
def test_equal_errors_are_the_textbook(weights, intercept):
    options = {"errors": "equal", "sample_weight": weights, "fit_intercept": intercept}
    fit = reference(weights, intercept).fit()
    found = lp.debiased(X, Y, 0.9, **options)
    assert found.estimates == pytest.approx(fit.params[:5], **CLOSE)
    assert found.standard_errors == pytest.approx(fit.bse[:5], **CLOSE)
    assert found.pvalues == pytest.approx(fit.pvalues[:5], **CLOSE)
    ends = np.c_[found.lower, found.upper]
    assert ends == pytest.approx(fit.conf_int(0.1)[:5], **CLOSE)
    assert found.df.tolist() == [fit.df_resid] * 5
    after = lp.selective_inference(X, Y, 0.0, **options)
    assert after.estimates == pytest.approx(fit.params[:5], **CLOSE)
    assert after.standard_errors == pytest.approx(fit.bse[:5], **CLOSE)


def test_the_rule_with_equal_errors_is_the_textbook():
    fit = reference(None).fit()
    found = lp.active_set_rule(X, method="bonferroni", errors="equal").select(Y)
    assert found.estimates == pytest.approx(fit.params[:5], **CLOSE)
    margins = fit.conf_int(0.05 / 5)[:5, 1] - fit.params[:5]
    assert found.thresholds == pytest.approx(margins, **CLOSE)


@each_weight
def test_the_robust_error_is_the_larger_of_the_classical_and_hc2(weights):
    fit = reference(weights).fit()
    classical, hc2 = fit.bse[:5], fit.HC2_se[:5]
    assert (hc2 > classical).any() and (hc2 < classical).any()
    for found in (
        lp.debiased(X, Y, sample_weight=weights),
        lp.debiased(sparse.csr_array(X), Y, sample_weight=weights),
        lp.selective_inference(X, Y, 0.0, sample_weight=weights),
    ):
        assert found.estimates == pytest.approx(fit.params[:5], **CLOSE)
        larger = np.maximum(classical, hc2)
        assert found.standard_errors == pytest.approx(larger, **CLOSE)


@each_weight
@pytest.mark.parametrize("case", ["rows", "groups", "fixed effects"])
def test_cr2_and_its_degrees_of_freedom_follow_the_definition(case, weights):
    groups = np.arange(N) if case == "rows" else GROUPS
    design = np.c_[X, np.eye(12)[GROUPS, 1:]] if case == "fixed effects" else X
    y = Y + 3 * X[:, 3] * np.cos(GROUPS)
    classical, cr2, df = by_definition(design, y, groups, weights, 5)
    assert (cr2 > classical).any()
    found = lp.debiased(design, y, 0.9, groups=groups, sample_weight=weights)
    errors = np.maximum(classical, cr2)
    assert found.standard_errors[:5] == pytest.approx(errors, **CLOSE)
    assert found.df[:5] == pytest.approx(df, **CLOSE)
    margins = (found.upper - found.estimates)[:5]
    assert margins == pytest.approx(stats.t.isf(0.05, df) * errors, **CLOSE)
    assert np.isnan(found.pvalues[5:]).all()  # a group's own effect rests on one group


@pytest.mark.parametrize("groups", [np.arange(N), GROUPS], ids=["rows", "groups"])
def test_the_rule_takes_each_tail_to_the_variables_own_student_law(groups):
    classical, cr2, df = by_definition(X, Y, groups)
    known = lp.active_set_rule(X, 1.0)
    critical = stats.t.isf(stats.norm.sf(known.thresholds / known.standard_errors), df)
    found = lp.active_set_rule(X, groups=groups).select(Y)
    assert found.thresholds == pytest.approx(critical * np.maximum(classical, cr2))


@pytest.mark.parametrize("size", [1, 4])
def test_the_bound_on_the_degrees_of_freedom_is_low_and_near(monkeypatch, size):
    rng, groups = np.random.default_rng(0), np.arange(400) // size
    design, y = rng.normal(size=(400, 10)), rng.normal(size=400)
    exact = lp.debiased(design, y, groups=groups)
    monkeypatch.setattr(sandwich, "_MOST_WORK", 0)
    bounded = lp.debiased(design, y, groups=groups)
    assert (bounded.df < exact.df).all() and (bounded.df > 0.9 * exact.df).all()
    assert bounded.standard_errors == pytest.approx(exact.standard_errors)


@pytest.mark.parametrize(("n", "p", "least"), [(400, 200, 1), (600, 370, 0.3)])
def test_only_hundreds_of_columns_get_the_bound(n, p, least):
    rng = np.random.default_rng(0)
    design, y = rng.normal(size=(n, p)), rng.normal(size=n)
    exact = by_definition(design, y, np.arange(n), count=1)[2, 0]
    share = lp.debiased(design, y, columns=[0]).df[0] / exact
    assert share == pytest.approx(1) if least == 1 else least < share < 0.99


@each_weight
def test_groups_change_no_least_squares_estimate(weights):
    plain = lp.debiased(X, Y, sample_weight=weights)
    grouped = lp.debiased(X, Y, sample_weight=weights, groups=GROUPS)
    assert grouped.estimates == pytest.approx(plain.estimates, rel=1e-12)
    assert (grouped.df < plain.df).all()


@pytest.mark.parametrize(
    "method",
    [
        lp.debiased,
        lambda X, y, **options: lp.selective_inference(X, y, 1.0, **options),
        lambda X, y, **options: lp.active_set_rule(X, **options).select(y),
    ],
    ids=["debiased", "selective", "rule"],
)
def test_a_result_says_that_it_used_groups(method):
    labels = [f"patient {g}" for g in GROUPS]
    plain, grouped = method(X, Y), method(X, Y, groups=labels)
    assert grouped.estimates == pytest.approx(plain.estimates, rel=1e-12)
    assert "12 groups of rows" in printed(grouped) and "groups" not in printed(plain)
    assert f"{N} groups of rows" in printed(method(np.r_[X, X], np.r_[Y, Y]))
    with pytest.raises(ValueError, match='groups has no effect with errors="equal"'):
        method(X, Y, groups=labels, errors="equal")


def test_groups_keep_the_level_that_shared_noise_breaks():
    rng, groups = np.random.default_rng(0), np.arange(200) // 5
    design = shared_noise(rng, groups, 0.8, 3)
    y = design[:, :1] + shared_noise(rng, groups, 0.5, 2000)
    grouped = lp.active_set_rule(design, groups=groups).select(y).selected
    plain = lp.active_set_rule(design).select(y).selected
    assert grouped[1:].any(axis=0).mean() < 0.065 < plain[1:].any(axis=0).mean()
    assert grouped[0].mean() > 0.95


class TestALevelWithOneRow:
    X = rare_levels(60, [1, 20])
    y = X @ [9, 3, 2, 0] + np.random.default_rng(1).normal(size=60)
    expected = np.linalg.lstsq(np.c_[X, np.ones(60)], y)[0][:4]

    def check_note(self, found):
        assert "Too few rows to be tested: x0." in printed(found)
        assert 'use errors="equal"' in printed(found)
        found.plot().figure.canvas.draw()

    @pytest.mark.parametrize("lam", [None, 3.0], ids=["debiased", "selective"])
    def test_it_has_an_estimate_and_no_interval(self, lam):
        method = lp.selective_inference if lam else lp.debiased
        arguments = (self.X, self.y, lam)[: 3 if lam else 2]
        found, equal = method(*arguments), method(*arguments, errors="equal")
        model = np.c_[self.X[:, found.features], np.ones(60)]
        assert found.names[:3] == ["x0", "x1", "x2"]
        assert found.estimates == pytest.approx(np.linalg.lstsq(model, self.y)[0][:-1])
        assert (found.lower[0], found.upper[0]) == (-np.inf, np.inf)
        assert np.isnan([found.pvalues[0], found.df[0]]).all()
        assert (found.pvalues[1:3] < 0.001).all() and equal.pvalues[0] < 0.001
        assert "Too few" not in printed(equal)
        self.check_note(found)

    @pytest.mark.parametrize("step_down", [False, True])
    def test_the_rule_never_selects_it(self, step_down):
        rule = lp.active_set_rule(self.X)
        found = rule.select(self.y, step_down)
        assert found.estimates == pytest.approx(self.expected)
        assert found.names == ["x1", "x2"] and found.coef[0] == 0
        for limits in found.thresholds, rule.thresholds, rule.detection_thresholds():
            assert np.isinf(limits).tolist() == [True, False, False, False]
        assert lp.active_set_rule(self.X, errors="equal").select(self.y).selected[0]
        self.check_note(found)

    def test_its_interval_is_drawn_even_if_it_is_alone(self):
        ax = lp.debiased(self.X, self.y, columns=[0]).plot()
        drawn = [line for line in ax.lines if np.isfinite(line.get_xdata()).any()]
        assert {"<", ">"} <= {line.get_marker() for line in drawn}

    def test_the_wide_debiased_lasso_does_not_test_it(self):
        design = np.c_[self.X, np.random.default_rng(2).normal(size=(60, 80))]
        found = lp.debiased(design, self.y, columns=[0, 2])
        assert found.estimates[0] == pytest.approx(9, abs=3)
        assert np.isnan(found.adjusted_pvalues[0]) and found.adjusted_pvalues[1] < 0.001
        self.check_note(found)


@pytest.mark.parametrize(("gap", "tested"), [(3e-7, False), (3e-6, True)])
def test_a_leverage_within_a_millionth_of_one_is_one(gap, tested):
    column = np.r_[np.sqrt(1 - gap), np.full(N - 1, np.sqrt(gap / (N - 1)))]
    found = lp.debiased(column[:, None], Y, fit_intercept=False)
    assert np.isfinite(found.upper[0]) == tested


def test_the_note_names_the_levels_that_have_little_power():
    found = lp.debiased(rare_levels(N, [5, 25]), Y)
    assert "only a large effect can show: x0. If" in printed(found)
