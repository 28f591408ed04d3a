import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import sparse

import lassopath as lp


def confounded(seed, unequal=False, n=100, p=200):
    """Column 0 has the effect 0.5. Five correlated controls drive both it and y."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p))
    for j in range(2, p):
        X[:, j] = 0.5 * X[:, j - 1] + 0.75**0.5 * X[:, j]
    size = np.sqrt((1 + X[:, 1] ** 2) / 2) if unequal else 1
    common = X[:, 1:6] @ (1 / np.arange(1, 6))
    X[:, 0] = 2 * common + size * X[:, 0]
    return X, 0.5 * X[:, 0] + common + size * rng.normal(size=n)


def test_the_growth_data_give_the_estimate_of_hdm(data_dir):
    table = pd.read_csv(data_dir / "tables" / "growth.csv")
    found = lp.treatment_effect(table, table.pop("Outcome"), "gdpsh465")
    assert_allclose(found.estimate, -0.0500058545, atol=1e-10)
    assert (
        " ".join(found.controls) == "bmp1l freetar hm65 sf65 lifee065 humanf65 pop6565"
    )


@pytest.mark.slow
@pytest.mark.parametrize("unequal", [False, True])
def test_coverage_under_strong_confounding(unequal):
    runs = [lp.treatment_effect(*confounded(seed, unequal), 0) for seed in range(500)]
    assert np.mean([each.lower < 0.5 < each.upper for each in runs]) >= 0.92


def test_confounders_of_one_size_are_all_found():
    for seed in range(40):
        X = np.random.default_rng(seed).normal(size=(100, 201))
        X[:, [0, 200]] += X[:, 1:6].sum(axis=1, keepdims=True)
        found = lp.treatment_effect(X[:, :200], X[:, 200] + X[:, 0] / 2, 0)
        assert {"x1", "x2", "x3", "x4", "x5"} <= set(found.controls)


def test_it_is_least_squares_on_the_controls_with_the_shared_error():
    X, y = confounded(0, unequal=True)
    found = lp.treatment_effect(X, y, 0, 0.9, errors="equal")
    kept = X[:, [0, *(int(name[1:]) for name in found.controls)]]
    assert {"x1", "x2"} <= set(found.controls)
    right = sm.OLS(y, sm.add_constant(kept)).fit()
    assert_allclose([found.lower, found.upper], right.conf_int(0.1)[1])
    assert_allclose(found.pvalue, right.pvalues[1])
    for options in {}, {"groups": np.arange(100) // 4}, {"noise_variance": 2}:
        found, right = (
            lp.treatment_effect(X, y, 0, **options),
            lp.debiased(kept, y, **options),
        )
        assert_allclose([found.lower, found.upper], [right.lower[0], right.upper[0]])


def test_units_and_storage_do_not_matter():
    X, y = confounded(1)
    right = lp.treatment_effect(X, y, "x0")
    for other in sparse.csr_array(X), (X + 100) * np.logspace(0, 12, 200):
        found = lp.treatment_effect(other, 1e-9 * y + 1e-7, 0)
        assert found.controls == right.controls
        assert_allclose(found.lower, 1e-9 * right.lower)


def test_an_exact_fit_takes_no_needless_control():
    X = np.random.default_rng(0).normal(size=(50, 80))
    X[:, 0] += X[:, 1]
    assert lp.treatment_effect(X, X[:, 2], 0).controls == ["x1", "x2"]


def test_a_frame_and_what_is_refused():
    X, y = confounded(2, p=6)
    frame = pd.DataFrame({"g": list("abcd") * 25, "d": X[:, 0], "x": X[:, 1], "one": 1})
    frame["arm"], frame["rare"] = np.where(X[:, 2] > 0, "t", "c"), np.arange(100) == 0
    assert lp.treatment_effect(frame, y, 1).treatment == "d"
    assert lp.treatment_effect(frame[["arm"]], y, "arm").treatment == "arm=t"
    rare = lp.treatment_effect(frame, y, "rare")
    assert rare.upper == np.inf
    assert "Too few rows" in " ".join(repr(rare).split())
    for treatment, message in [
        ("g", "one predictor"),
        ("g=a", "one predictor"),
        ("z", "no predictor"),
        (6, "6 columns"),
        ("one", "constant"),
    ]:
        with pytest.raises(ValueError, match=message):
            lp.treatment_effect(frame, y, treatment)
    with pytest.raises(ValueError, match=r"nothing to vary.*'copy'"):
        lp.treatment_effect(frame.assign(copy=2 * frame.d), y, "d")
    with pytest.raises(ValueError, match="too few"):
        lp.treatment_effect(X[:6], y[:6], 0)


def test_a_factor_is_controlled_for_whole():
    rng, covered = np.random.default_rng(1), []
    for _ in range(60):
        site = rng.integers(30, size=300)
        common = rng.normal(size=30)[site]
        dose = common + rng.normal(size=300)
        table = pd.DataFrame({"dose": dose, "site": [f"s{k}" for k in site]})
        found = lp.treatment_effect(table, dose + common + rng.normal(size=300), "dose")
        covered.append(found.lower < 1 < found.upper)
    assert np.mean(covered) >= 0.9
