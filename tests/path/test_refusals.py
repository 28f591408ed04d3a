"""What a path's methods say of arguments that they cannot take."""

import numpy as np
import pytest

import lassopath as lp


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda path: path.coef([[1, 2]]), "lam must be a number or a vector"),
        (lambda path: path.predict(np.ones((2, 9)), 1), "X has 9 columns, but"),
        (lambda path: path.save("none/path.npz"), "no folder"),
        (lambda path: path.save("."), "not a regular file"),
        (lambda path: lp.information_criterion(path.model(1)), "not Model"),
    ],
)
def test_the_cause_is_named(path, call, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((OSError, TypeError, ValueError), match=message):
        call(path)


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [(442, 9, "path has 10 columns, but X has 9"), (400, 10, "X has 400 rows, but")],
)
def test_data_of_another_shape_is_not_the_paths(rows, columns, message):
    X, y, _ = lp.load_diabetes()
    path = lp.lasso_path(X, y)
    with pytest.raises(ValueError, match=message):
        lp.uniqueness(X[:rows, :columns], y[:rows], path=path)
