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
        (X[:5], Y[:5], "5 rows are too few"),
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


@pytest.mark.parametrize("claim", ["--select", "--intervals"])
def test_claims_for_independent_rows_refuse_groups(tmp_path, capsys, claim):
    pd.DataFrame({"v0": X[:, 0], "g": [*"abcd"] * 10, "y": Y}).to_csv(
        tmp_path / "t.csv"
    )
    assert main(["fit", str(tmp_path / "t.csv"), "--target=y", claim, "--groups=g"])
    assert f"{claim} cannot be used with --groups" in capsys.readouterr().err
