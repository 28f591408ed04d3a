"""A Gram matrix is judged together with its ridge."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from benchmarks.problems import synthetic

t = np.array([0.0, 0.5, 1.2, 2.0])
ROUNDED, XTY = np.cos(t[:, None] - t).round(6), (0.8 * np.cos(t - 0.4)).round(6)


def test_a_ridge_makes_a_rounded_correlation_matrix_usable():
    path = lp.lasso_path_gram(ROUNDED, XTY, l2=0.1)
    assert_allclose(path.coef(0.2), [0.15344343, 0.41940332, 0, 0], atol=1e-7)


@pytest.mark.parametrize("normalize", [False, True])
def test_the_ridge_that_a_refusal_suggests_is_enough(normalize):
    units = np.array([1, 30, 0.2, 5])
    data = ROUNDED * units * units[:, None], XTY * units
    with pytest.raises(ValueError, match="positive semidefinite") as caught:
        lp.lasso_path_gram(*data, normalize=normalize)
    l2 = float(re.search(r"l2=(\S+)", str(caught.value))[1])
    assert lp.lasso_path_gram(*data, normalize=normalize, l2=l2).lambdas[-1] == 0
    with pytest.raises(ValueError, match="positive semidefinite"):
        lp.lasso_path_gram(*data, normalize=normalize, l2=l2 / 3)


@pytest.mark.parametrize("normalize", [False, True])
def test_qr_runs_on_a_matrix_that_only_its_ridge_makes_definite(normalize):
    X, y = synthetic(30, 5)
    X = 3 * X / np.linalg.norm(X, axis=0)
    X[:, 1] = X[:, 0]
    gram, xty = X.T @ X, X.T @ y + [0, 1e-6, 0, 0, 0]
    gram[[0, 1], [1, 0]] += 1e-3
    gram[[0, 1], [0, 1]] = 9
    ridge = 1e-3 + 1e-11
    options = {"normalize": normalize, "l2": ridge / 9 if normalize else ridge}
    path = lp.lasso_path_gram(gram, xty, yty=y @ y, **options)
    assert path.stage in ("qr", "refined")
    b = path.coefs
    assert_allclose((gram + ridge * np.eye(5)) @ b[:, -1], xty, atol=1e-8)
    rss = y @ y - 2 * xty @ b + np.sum(b * (gram @ b), axis=0)
    assert_allclose(path.rss, rss.clip(min=0), atol=1e-3)  # no real X has this Gram
