"""What the three methods for wide designs share: results, errors and the command."""

import json
import pickle
import tracemalloc
from functools import partial

import dask.array as da
import numpy as np
import pandas as pd
import pytest

import lassopath as lp
from lassopath.cli import main
from tests.inference.designs import autoregressive

X = autoregressive(40, 50, 0.3)
Y = 4 + 3 * X[:, 3] + np.random.default_rng(1).normal(size=40)
STABILITY = partial(lp.stability_selection, n_pairs=10)
each_method = pytest.mark.parametrize(
    "method",
    [STABILITY, lp.debiased, lp.selective_inference],
    ids=["stability", "debiased", "selective"],
)


@each_method
def test_results_repeat_pickle_and_show_names_as_typed(method):
    frame = pd.DataFrame(X).add_prefix("v").rename(columns={"v3": r"$\bad{$"})
    found = method(frame, pd.Series(Y))
    copy = pickle.loads(pickle.dumps(method(frame, Y)))
    assert repr(copy) == repr(found) and r"$\bad{$" in repr(found)
    assert copy.to_frame().equals(found.to_frame()) and r"$\bad{$" in found.names
    assert not any(
        a.flags.writeable for a in vars(copy).values() if isinstance(a, np.ndarray)
    )
    ax = found.plot()
    ax.figure.canvas.draw()
    assert r"$\bad{$" in [
        text.get_text() for text in (*ax.texts, *ax.get_yticklabels())
    ]


def test_the_plot_puts_intervals_on_the_scale_of_a_standard_deviation():
    found = lp.debiased(X * 1e3, Y, columns=[0, 3])
    drawn = found.plot().collections[0].get_segments()[0][:, 0]
    ends = np.array([found.lower[1], found.upper[1]])
    assert drawn == pytest.approx(ends * 1e3 * X[:, 3].std())


@each_method
def test_a_wide_design_needs_no_square_matrix(method):
    wide = np.random.default_rng(0).normal(size=(12, 4000))
    some = {"columns": range(70)} if method is lp.debiased else {}
    tracemalloc.start()
    method(wide, Y[:12], **some)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 4000**2


@each_method
@pytest.mark.parametrize(
    ("design", "y", "message"),
    [
        (X[:1], Y[:1], "only one row"),
        (X[:5], Y[:5], "5 (independent )?rows are too few"),
        (X, np.full(40, 0.1), "y is constant"),
        (np.ones((40, 3)), Y, "every column of X is constant"),
        (X, np.r_[Y[1:], np.nan], "y has NaN"),
        (np.where(X[2, 7] == X, np.inf, X), Y, "infinity at row 2, column 7"),
        (da.from_array(X), Y, "must be in memory"),
    ],
)
def test_bad_data_is_named(method, design, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        method(design, y)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        (lp.debiased, {"level": 95}, "level must lie"),
        (lp.debiased, {"noise_variance": 0}, "noise_variance must be positive"),
        (lp.debiased, {"columns": [50]}, "no column of X"),
        (lp.debiased, {"columns": ["age"]}, "no column of X"),
        (lp.debiased, {"columns": [1, "x1"]}, "none twice"),
        (lp.debiased, {"columns": []}, "at least one column"),
        (lp.debiased, {"errors": "HC2"}, "errors must be one of"),
        (lp.debiased, {"groups": [1, 2]}, "one label per row"),
        (lp.debiased, {"groups": range(40), "noise_variance": 1}, "has no effect"),
        (lp.selective_inference, {"level": 0}, "level must lie"),
        (lp.selective_inference, {"lam": -1}, "lam is negative"),
        (STABILITY, {"n_variables": 0}, "n_variables must be at least 1"),
        (STABILITY, {"n_variables": 8}, "n_variables must be at most 7"),
        (STABILITY, {"n_variables": 20, "expected_false": 30}, "at most 19"),
        (STABILITY, {"expected_false": 0}, "expected_false must be positive"),
        (STABILITY, {"expected_false": 0.01}, "at least 1/50"),
        (STABILITY, {"groups": np.arange(40) % 3}, "3 groups are too few"),
        (STABILITY, {"groups": [1, 2]}, "one label per row"),
        (STABILITY, {"penalty_weights": np.zeros(50)}, "no column to select"),
        (STABILITY, {"penalty_weights": np.arange(50) > 25}, "too few for the unpen"),
        (STABILITY, {"penalty_weights": np.r_[1, [np.inf] * 49]}, "only one distinct"),
    ],
)
def test_bad_options_are_named(method, options, message):
    with pytest.raises(ValueError, match=message):
        method(X, Y, **options)


def test_the_command_reports_what_the_functions_find(tmp_path, capsys):
    frame = pd.DataFrame(X).add_prefix("v").assign(twin=X[:, 9], town=[*"aabc"] * 10)
    frame.assign(y=Y).to_csv(tmp_path / "wide.csv", index=False)
    fit = ["fit", str(tmp_path / "wide.csv"), "--target", "y", "--lambda", "5"]
    main([*fit, "--stability", "--intervals", "0.9", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert "v3" in printed["stability"]["selected"]
    assert printed["stability"]["duplicates"] == [["v9", "twin"]]
    rows, expected = printed["intervals"]["variables"], lp.debiased(frame, Y, 0.9)
    assert [row["name"] for row in rows] == expected.names and rows[9]["lower"] is None
    assert rows[3]["lower"] == pytest.approx(expected.lower[3])
    main([*fit, "--intervals", "--plot", str(tmp_path / "path.svg")])
    assert "compared with the commonest: town=a" in capsys.readouterr().out
    assert "95% interval" in (tmp_path / "path.svg").read_text(encoding="utf-8")
    assert main([*fit, "--select"]) and "--stability" in capsys.readouterr().err
    assert main([*fit, "--stability", "--groups", "town"])
    assert "--stability: 3 groups are too few" in capsys.readouterr().err


@pytest.mark.parametrize("claim", ["--select", "--stability", "--intervals"])
@pytest.mark.parametrize(
    "option",
    ["--method lar", "--upper 1", "--lower -1", "--lower v0=0", "--lower 0 v0=-inf"],
)
def test_the_command_refuses_what_a_claim_would_ignore(tmp_path, capsys, claim, option):
    pd.DataFrame({"v0": X[:, 0], "v1": X[:, 1], "y": Y}).to_csv(tmp_path / "t.csv")
    fit = ["fit", str(tmp_path / "t.csv"), "--target", "y", claim]
    assert main([*fit, *option.split()])
    assert f"{claim} cannot be used with {option.split()[0]}" in capsys.readouterr().err
    assert bool(main([*fit, "--lambda", "1", "--positive"])) == (claim != "--select")


SITES = np.arange(40) // 2
WEIGHTS = 1.0 + np.arange(40) % 3


@pytest.fixture
def command(tmp_path, capsys):
    """Run `fit` on five columns and some more; return its output, or else its error."""

    def run(options, **more):
        table = pd.DataFrame(X[:, :5]).add_prefix("x").assign(y=Y, **more)
        table.to_csv(file := tmp_path / "t.csv", index=False)
        failed = main(["fit", str(file), "--target=y", "--lambda=1", *options.split()])
        out, err = capsys.readouterr()
        assert bool(failed) == bool(err)
        return " ".join((err or out).split())

    return run


@pytest.mark.parametrize(
    ("flags", "more", "options"),
    [
        ("", {}, {}),
        ("--errors robust", {}, {}),
        ("--errors equal", {}, {"errors": "equal"}),
        ("--groups site", {"site": SITES}, {"groups": SITES}),
        ("--sample-weight w", {"w": WEIGHTS}, {"sample_weight": WEIGHTS}),
    ],
)
def test_the_command_passes_on_what_it_is_told_of_the_noise(
    command, flags, more, options
):
    found = json.loads(command(f"--intervals --json {flags}", **more))
    table = pd.DataFrame(found["intervals"]["variables"])
    expected = lp.debiased(X[:, :5], Y, **options)
    assert table["upper"].tolist() == pytest.approx(expected.upper)
    assert table["df"].tolist() == pytest.approx(expected.df)
    answer = command(f"--select --json {flags}", **more)
    if "sample_weight" in options:
        assert "--select cannot be used with --sample-weight" in answer
    else:
        table = pd.DataFrame(json.loads(answer)["selection"]["selected"])
        chosen = lp.active_set_rule(X[:, :5], **options).select(Y, step_down=True)
        assert table["name"].tolist() == chosen.names and "x3" in chosen.names
        thresholds = chosen.thresholds[chosen.selected]
        assert table["threshold"].tolist() == pytest.approx(thresholds)


@pytest.mark.parametrize("claim", ["--select", "--intervals"])
def test_the_report_names_groups_and_what_cannot_be_tested(command, claim):
    assert "20 groups of rows" in command(f"{claim} --groups site", site=SITES)
    report = command(claim, once=np.eye(40)[0])
    assert "Too few rows to be tested: once" in report and "--errors equal" in report
    refusal = command(f"{claim} --groups site --errors equal", site=SITES)
    assert "groups has no effect with --errors equal" in refusal


def test_an_untested_estimate_has_null_limits_in_json(command):
    found = json.loads(command("--intervals --json", once=np.eye(40)[0]))
    row = found["intervals"]["variables"][-1]
    assert np.isfinite(row["estimate"])
    assert row["lower"] is row["upper"] is row["pvalue"] is row["df"] is None


@pytest.mark.parametrize("claim", ["--select", "--stability", "--intervals"])
def test_the_command_makes_no_claim_on_filled_gaps(command, claim):
    gappy = np.r_[np.nan, X[1:, 9]]
    assert "cannot be imputed" in command(f"{claim} --missing impute", gappy=gappy)
    assert "Rows: 39 used" in command(f"{claim} --missing drop", gappy=gappy)


def test_errors_alone_is_refused(command):
    assert "--errors has no effect without" in command("--errors equal")
