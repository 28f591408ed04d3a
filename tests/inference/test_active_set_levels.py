"""The rule's thresholds are the best ones, and its promises hold."""

import numpy as np
import pytest
from scipy import optimize, stats

from tests.inference.block_designs import BLOCKS, Block, plain_rule

RUNS = 10_000
# Three standard errors of a rate near 0.05: the rule's sample, then the test's too.
RULE_ERROR = 3 * np.sqrt(0.05 * 0.95 / 50_000)
TOTAL_ERROR = 3 * np.sqrt(0.05 * 0.95 * (1 / 50_000 + 1 / RUNS))
SMALL = Block(12, 8, 0.9)


def simulate(rule, X, coef, step_down=False, sigma=1.0):
    noise = sigma * np.random.default_rng(5).normal(size=(len(X), RUNS))
    return rule.select(noise + (X @ coef)[:, None], step_down).selected


def power(rule):
    s = rule.thresholds[::10]
    return np.mean(stats.norm.sf(s - 3) + stats.norm.cdf(-s - 3))


@pytest.mark.parametrize(
    ("block", "powers"),
    [
        (BLOCKS[0], (0.254, 0.255, 0.255)),
        (BLOCKS[1], None),
        (BLOCKS[2], (0.254, 0.308, 0.393)),
        (BLOCKS[3], (0.254, 0.477, 0.714)),
        pytest.param(BLOCKS[4], (0.146, 0.185, 0.316), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_thresholds_level_and_power_match_quadrature(block, powers):
    X = block.design()
    methods = "bonferroni", "maxt", "lasso"
    _, maxt, best = rules = [plain_rule(X, 1.0, method=m) for m in methods]
    exact = block.exact_thresholds()
    assert abs(np.log(best.thresholds / exact).mean()) < 0.01
    assert best.thresholds == pytest.approx(exact, abs=0.05)
    assert maxt.thresholds == pytest.approx(block.maxt, rel=0.01)
    assert block.error_rate(best.thresholds) == pytest.approx(0.05, abs=RULE_ERROR)
    if powers:
        assert [power(rule) for rule in rules] == pytest.approx(powers, abs=0.015)


@pytest.mark.parametrize(
    ("block", "objective", "alternative"),
    [
        (SMALL, "l1", "two-sided"),
        (SMALL, "l1", "greater"),
        (SMALL, "volume", "greater"),
        (Block(12, 8, 0.0), "l1", "two-sided"),
        pytest.param(
            Block(30, 30, 0.999), "volume", "two-sided", marks=pytest.mark.slow
        ),
    ],
    ids=str,
)
def test_objective_is_within_one_percent_of_a_direct_search(
    block, objective, alternative
):
    counts, two_sided = (block.inside, block.outside), alternative == "two-sided"
    errors = np.repeat([1.0, 30.0], counts)

    def cost(s):
        return errors @ s if objective == "l1" else np.exp(np.log(s).mean())

    def cost_of_ratio(ratio):
        shape = np.repeat([ratio, 1.0], counts)
        scale = optimize.brentq(
            lambda c: block.error_rate(c * shape, two_sided) - 0.05, 1, 8, xtol=1e-4
        )
        return cost(scale * shape)

    least = optimize.minimize_scalar(
        cost_of_ratio, bounds=(0.4, 2), options={"xatol": 0.02}
    )
    rule = plain_rule(
        block.design() / errors, 1.0, objective=objective, alternative=alternative
    )
    s = rule.thresholds / errors
    assert cost(s) == pytest.approx(least.fun, rel=0.01)
    assert block.error_rate(s, two_sided) == pytest.approx(0.05, abs=RULE_ERROR)


@pytest.mark.parametrize(("alternative", "tails"), [("two-sided", 2), ("greater", 1)])
def test_independent_components_give_exactly_sidak(alternative, tails):
    Q, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(40, 9)))
    scales = np.geomspace(1e-3, 1e3, 9)
    rule = plain_rule(Q * scales, 4.0, alternative=alternative, rng=None)
    sidak = stats.norm.isf((1 - 0.95 ** (1 / 9)) / tails)
    assert rule.thresholds == pytest.approx(2 * sidak / scales, rel=1e-12)


def test_classical_bounds_use_student_quantiles():
    X = SMALL.design(df=7)
    for method, tail in ("bonferroni", 0.05 / 20), ("sidak", 1 - 0.95 ** (1 / 20)):
        rule = plain_rule(X, method=method, errors="equal")
        assert rule.thresholds == pytest.approx(stats.t.isf(tail / 2, 7))


@pytest.mark.parametrize("alpha", [1e-9, 1e-3, 0.01, 0.4])
@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
def test_level_holds_at_other_alphas(alpha, alternative):
    block = Block(3, 2, 0.9)
    rule = plain_rule(block.design(), 1.0, alpha=alpha, alternative=alternative)
    rate = block.error_rate(rule.thresholds, alternative == "two-sided")
    assert (0.9 if alpha >= 1e-3 else 0.5) * alpha < rate < 1.1 * alpha


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
@pytest.mark.parametrize("df", [0, pytest.param(20, marks=pytest.mark.slow)])
def test_error_rates_and_joint_detection(df, alternative):
    X, sigma = SMALL.design(df), 3.0
    rule = plain_rule(
        X, None if df else sigma**2, alternative=alternative, errors="equal"
    )
    relevant = np.arange(20) % 2 == 0
    null = simulate(rule, X, np.zeros(20), sigma=sigma)
    assert null.any(axis=0).mean() == pytest.approx(0.05, abs=TOTAL_ERROR)
    once = simulate(rule, X, 60.0 * relevant, sigma=sigma)
    stepped = simulate(rule, X, 60.0 * relevant, True, sigma)
    assert once[~relevant].any(axis=0).mean() < 0.05
    assert stepped[~relevant].any(axis=0).mean() == pytest.approx(0.05, abs=TOTAL_ERROR)
    assert (stepped >= once).all()
    barely = rule.detection_thresholds(0.1) * (sigma if df else 1)
    assert simulate(rule, X, barely, sigma=sigma).all(axis=0).mean() >= 0.9


def test_detection_margin_uses_the_correlation():
    block = Block(50, 0, 0.99)
    rule = plain_rule(block.design(), 1.0)
    margin = rule.detection_thresholds(0.05) - rule.thresholds
    assert block.error_rate(margin) == pytest.approx(0.05, abs=RULE_ERROR)


def test_step_down_of_bonferroni_is_holm():
    z = np.random.default_rng(0).normal(2.0, 1.2, size=(6, 200))
    found = plain_rule(np.eye(6), 1.0, method="bonferroni").select(z, True)
    p_values = np.sort(2 * stats.norm.sf(np.abs(z)), axis=0)
    passes = np.cumprod(p_values < 0.05 / np.arange(6, 0, -1)[:, None], axis=0)
    assert (found.selected.sum(axis=0) == passes.sum(axis=0)).all()


def test_step_down_keeps_the_shape_and_recalibrates_on_the_rest():
    X = SMALL.design()
    rule = plain_rule(X, 1.0)
    found = rule.select(X @ (50.0 * (np.arange(20) >= 12)), step_down=True)
    assert np.ptp(found.thresholds / rule.thresholds) < 1e-12
    left = Block(12, 0, 0.9).error_rate(found.thresholds[:12])
    assert left == pytest.approx(0.05, abs=RULE_ERROR)


@pytest.mark.parametrize(("alpha", "draws"), [(0.2, 50_000), (0.002, 500_000)])
def test_the_level_has_the_simulation_error_that_the_manual_gives(alpha, draws):
    block = Block(2, 0, 0.5)
    rules = (
        plain_rule(block.design(), 1.0, alpha=alpha, method="maxt", rng=seed)
        for seed in range(20)
    )
    errors = [block.error_rate(rule.thresholds) - alpha for rule in rules]
    ratio = np.sqrt(np.mean(np.square(errors)) * draws / (alpha * (1 - alpha)))
    assert 0.6 < ratio < 1.6


@pytest.mark.parametrize(
    ("rho", "alpha", "simulated"),
    [(3e-10, 0.05, False), (3e-9, 0.05, True), (0.9, 5e-4, False), (0.9, 2e-3, True)],
)
def test_sidak_serves_for_rounding_errors_and_tiny_levels(rho, alpha, simulated):
    rule = plain_rule(Block(2, 0, rho).design(), 1.0, alpha=alpha, method="maxt")
    sidak = stats.norm.isf((1 - np.sqrt(1 - alpha)) / 2)
    assert (rule.thresholds != pytest.approx(sidak, rel=1e-9)) == simulated
