"""Stability selection counts the first variables on halves, whatever their order."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import lassopath as lp
from lassopath.inference import stability
from tests.inference.designs import NOISES, autoregressive, printed, responses

X = autoregressive(60, 100, 0.5)
Y = 4 + 2 * X[:, 3] - 2 * X[:, 20] + np.random.default_rng(1).normal(size=60)
FEW = {"n_pairs": 20}


@pytest.fixture
def halves(monkeypatch):
    """Record the rows of each half."""
    seen, original = [], stability.first_entries

    def recording(scaled, count, rows, *rest):
        seen.append(rows)
        return original(scaled, count, rows, *rest)

    monkeypatch.setattr(stability, "first_entries", recording)
    return seen


def test_frequencies_count_the_first_distinct_entries(halves):
    design = autoregressive(61, 100, 0.95)
    y = design[:, 3] - design[:, 6] + 0.1 * np.random.default_rng(1).normal(size=61)
    found = lp.stability_selection(design, y, 12, 2.0, **FEW)
    counts, departures = np.zeros(100), 0
    for rows in halves:
        path = lp.lasso_path(design[rows], y[rows], fit_intercept=True, normalize=True)
        counts[list(dict.fromkeys(event.feature for event in path.events))[:12]] += 1
        departures += any(event.kind == "leave" for event in path.events[:12])
    assert departures and found.frequencies == pytest.approx(counts / 40)
    assert len(halves[0]) == len(halves[1]) == 30 and not set(halves[0]) & set(
        halves[1]
    )
    assert 12**2 / ((2 * found.threshold - 1) * 100) == pytest.approx(2.0)
    assert (found.selected == (found.frequencies >= found.threshold)).all()


@pytest.mark.parametrize("copies", [1, 4])
def test_false_selections_are_within_the_bound_even_with_copied_rows(copies):
    design = np.tile(X, (copies, 1))
    cases = responses(X, 0, NOISES["t5"], 15)
    found = [
        lp.stability_selection(design, np.tile(y, copies), **FEW) for y, _ in cases
    ]
    assert np.mean([each.selected.sum() for each in found]) <= 1
    strong = lp.stability_selection(design, np.tile(Y, copies), **FEW)
    assert {"x3", "x20"} <= set(strong.names)
    assert ("60 groups of rows" in printed(strong)) == (copies > 1)
    assert "no worse than guessing" in printed(strong)


@pytest.mark.parametrize(("bound", "threshold"), [(1, 0.65), (3, 0.55), (0.1, 0.75)])
def test_few_rows_do_not_bring_the_default_threshold_down_to_a_half(bound, threshold):
    wide = np.random.default_rng(0).normal(size=(20, 2000))
    found = lp.stability_selection(wide, wide[:, 0], expected_false=bound, n_pairs=1)
    assert found.threshold == pytest.approx(threshold)


def test_units_format_and_workers_change_nothing():
    found = lp.stability_selection(X, Y, **FEW)
    assert found.names == ["x3", "x20"]
    for design in (X + 9) * np.geomspace(1e-9, 1e9, 100), sparse.csc_array(X):
        other = lp.stability_selection(design, Y, n_jobs=2, **FEW)
        assert (other.frequencies == found.frequencies).all()


def test_duplicates_are_selected_together():
    found = lp.stability_selection(np.c_[1 - 3 * X[:, 3], X], Y, **FEW)
    assert found.names == ["x0", "x4", "x21"] and found.duplicates == (("x0", "x4"),)
    alone = lp.stability_selection(X, Y, **FEW)
    assert found.frequencies[1:] == pytest.approx(alone.frequencies)
    assert "x0 = x4" in printed(found)


def test_order_decides_nothing_when_columns_agree_on_a_half():
    rng = np.random.default_rng(0)
    design = np.repeat(X[:, :40], 2, axis=1)
    design[rng.integers(60, size=40), np.arange(0, 80, 2)] += 1
    found = lp.stability_selection(design, Y, **FEW)
    turned = lp.stability_selection(design[:, ::-1], Y, **FEW)
    assert turned.frequencies[::-1] == pytest.approx(found.frequencies)
    assert found.frequencies.sum() == pytest.approx(found.n_variables)


def test_groups_stay_together(halves):
    groups = np.repeat(list("abcdefghij"), 6)
    lp.stability_selection(X, Y, groups=groups, n_pairs=3)
    for first, second in zip(halves[::2], halves[1::2], strict=True):
        assert len(first) == 30 and not set(groups[first]) & set(groups[second])


def test_a_covariate_is_in_every_model_and_is_no_candidate():
    frame = pd.DataFrame(X).add_prefix("v").assign(proxy=X[:, 3] + 0.1 * X[:, 90])
    weights = {"v3": 0, "v20": np.inf}
    found = lp.stability_selection(frame, Y, penalty_weights=weights, **FEW)
    assert found.frequencies[[3, 20]].tolist() == [1, 0]
    assert not {"v3", "proxy"} & set(found.names)
    assert found.frequencies.sum() == pytest.approx(found.n_variables + 1)


def test_the_plot_follows_the_frequencies_as_the_model_grows():
    found, smaller = (lp.stability_selection(X, Y, q, **FEW) for q in (8, 2))
    line = next(line for line in found.plot().lines if line.get_label() == "x20")
    expected = 0, smaller.frequencies[20], found.frequencies[20]
    assert line.get_ydata()[[0, 2, 8]] == pytest.approx(expected)


def test_an_empty_selection_is_an_answer():
    found = lp.stability_selection(
        X, np.random.default_rng(5).normal(size=60), 10, **FEW
    )
    assert found.names == [] and "keeps 0 of 100" in repr(found)


def test_riboflavin_leaders(data_dir):
    data = np.load(data_dir / "riboflavin.npz")
    found = lp.stability_selection(
        data["X"], data["y"], 20, feature_names=data["feature_names"]
    )
    leaders = found.to_frame().set_index("name")["frequency"]
    names = ["YXLD_at", "YCKE_at", "YOAB_at", "XHLA_at", "LYSC_at"]
    assert list(leaders[names]) == pytest.approx(
        [0.75, 0.62, 0.6, 0.59, 0.56], abs=0.04
    )


@pytest.mark.parametrize(("gap", "same"), [(3e-10, True), (3e-9, False)])
def test_duplicates_agree_to_nine_digits(gap, same):
    design = np.c_[X[:, :30], X[:, :30] + gap * X[:, 60:90]]
    found = lp.stability_selection(design, Y, n_pairs=1)
    assert (len(found.duplicates) > 15) == same


def test_a_limit_that_binds_is_named_and_a_threshold_lifts_it():
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(200, 9)), rng.normal(size=200)
    y = X[:, :5].sum(axis=1) + noise
    found = lp.stability_selection(X, y, n_pairs=20)
    assert found.limit_binds
    assert "n_variables and threshold" in " ".join(repr(found).split())
    found = lp.stability_selection(X, y, 5, threshold=0.9, n_pairs=20)
    assert (len(found.names), found.threshold, found.limit_binds) == (5, 0.9, False)
    assert found.expected_false == pytest.approx(25 / (9 * 0.8))
    for y in noise, X[:, 0] + X[:, 1] + noise:
        assert not lp.stability_selection(X, y, n_pairs=20).limit_binds
    for threshold in 0.5, 1.1:
        with pytest.raises(ValueError, match=r"above 0\.5"):
            lp.stability_selection(X, y, threshold=threshold)
