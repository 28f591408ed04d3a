import numpy as np
import pytest

import lassopath as lp


def test_figures(path):
    frame = pytest.importorskip("pandas") and path.table().to_frame()
    assert frame["name"].tolist()[:3] == ["bmi", "s5", "bp"]
    assert frame["df"].tolist() == [*range(10), 9, 9, 10]
    assert frame["r2"].iloc[-1] == pytest.approx(0.5177484222)
    assert frame["l1_norm"].iloc[-1] == pytest.approx(3459.977632)


def test_names_stay_text():
    names = ["<b>&", r"_$\x%", "a\nb\x1b"]
    table = lp.lasso_path(np.eye(3), [3, 2, 1], feature_names=names).table()
    assert "&lt;b&gt;&amp;" in table.to_html()
    assert r"\_\$\textbackslash{}x\%" in table.to_latex()
    assert r"a\nb\x1b" in str(table)
    assert len(str(table).splitlines()) == 5


def test_greek_letters_become_mathematics_in_latex():
    table = lp.lasso_path([[1]], [1], feature_names=["β₁ ≥ 2"]).table()
    assert r"$\beta$$_1$ $\ge$ 2" in table.to_latex()


def test_a_long_table_previews_briefly_and_prints_whole():
    table = lp.lasso_path(np.eye(100), np.arange(1, 101)).table()
    assert repr(table).splitlines()[-16] == "... and 41 more"
    assert "... and 41 more" in table._repr_html_().splitlines()[-18]
    assert table._repr_latex_().splitlines()[-17].endswith(r"{l}{... and 41 more} \\")
    assert len(str(table).splitlines()) == 102


@pytest.mark.parametrize("padding", [0, 400])
def test_a_tied_column_left_out_is_marked(padding):
    X = np.hstack([[[1, 0, 0], [0, 1, 1]], np.full((2, padding), 0.01)])
    path = lp.lasso_path(X, [2, 1])
    assert path.may_not_be_unique.tolist() == [False, True]
    assert "may not be unique" in str(path.table())
    assert "unique" not in str(lp.lasso_path(X[:, :2], [2, 1]).table())


@pytest.mark.parametrize("most", [0, 1, 2, 5])
def test_max_rows_is_the_number_of_rows_shown(path, most):
    rows = path.table().to_text(most).splitlines()
    assert sum(row.split()[0].isdigit() for row in rows) == most
    assert f"... and {13 - most} more" in rows


def test_max_rows_cannot_be_negative(path):
    for result in path.table(), path.model(1):
        with pytest.raises(ValueError, match="max_rows must be at least 0"):
            result.to_text(-1)
