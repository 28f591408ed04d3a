"""The table of conversions in docs/migrating.md, read from that file."""

import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso
from sklearn.preprocessing import StandardScaler

import lassopath as lp

X, y, _ = lp.load_diabetes()
BOTH = {"fit_intercept": True, "normalize": True}

# What R printed for the diabetes data: lars 1.3, and glmnet 5.0 with thresh = 1e-24.
FROM_R = [
    (100, "0 -5.203572308 5.494783807 .7660907771 0 0 -.5692656163 0 40.80887686 0"),
    (
        1000,
        "0 -11.25933952 6.119648739 1.080114303 1.242010394 -1.346690368 "
        "-2.237725679 0 0 .3565115112",
    ),
    (5, "0 -4.319490234 5.487192717 .7478122216 0 0 -.5439189616 0 40.68471416 0"),
    (
        5,
        "-.0117732703 0 6.186648572 1.004474727 1.240794588 -1.345531312 "
        "-2.072939001 0 0 .3145361039",
    ),
]


def their_answers():
    """Yield a penalty and its coefficients for each row of the table."""
    model, scaler = Lasso(2, tol=1e-15, max_iter=10**5), StandardScaler()
    yield 2, model.fit(X, y).coef_.copy()
    yield 2, model.fit(scaler.fit_transform(X), y).coef_ / scaler.scale_
    for s, printed in FROM_R:
        yield s, np.array(printed.split(), float)


def test_every_row_of_the_table():
    page = (Path(__file__).parents[1] / "docs/migrating.md").read_text("utf-8")
    section = page.split("## Converting λ")[1].split("\n## ")[0]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("| ")]
    for row, (value, expected) in zip(rows[1:], their_answers(), strict=True):
        names = {"alpha": value, "s": value, "n": len(y), "sqrt": math.sqrt}
        normalize, lam = (eval(cell.strip(" `"), names) for cell in row[3:5])
        path = lp.lasso_path(X, y, fit_intercept=True, normalize=normalize)
        assert_allclose(path.coef(lam), expected, rtol=1e-7, err_msg=row[2])


def test_glmnet_with_weights_and_penalty_factors():
    weights, factors = np.tile([1, 2], 221), np.array([0, *[1] * 8, 3])
    given = {"sample_weight": weights, "penalty_weights": factors / factors.mean()}
    coef = lp.lasso_path(X, y, **given, **BOTH).coef(5 * weights.sum() ** 0.5)
    printed = ".07388387115 -9.26981578 5.358149379 .7093580422 0 0 -.5578615738 0"
    assert_allclose(
        coef, np.array([*printed.split(), 40.98051753, 0], float), rtol=1e-7
    )


def test_cv_glmnet_on_equal_folds():
    cv = lp.cross_validate(X, y, "loo", groups=np.arange(442) % 13, **BOTH)
    lams = np.array([5, 1]) * 442**0.5
    assert cv.error(lams) == pytest.approx([3122.392295, 3002.365376], rel=1e-8)
    assert cv.standard_error(lams) == pytest.approx(
        [156.7865263, 162.6109244], rel=1e-8
    )


def test_cv_glmnet_on_unequal_folds_with_weights():
    weights, folds = 1 + np.arange(442) % 3, np.sqrt(np.arange(442)) // 4
    cv = lp.cross_validate(X, y, "loo", groups=folds, sample_weight=weights, **BOTH)
    lams = np.array([5, 1]) * weights.sum() ** 0.5
    assert_allclose(cv.error(lams), [3114.0175087, 3069.3346415], rtol=1e-8)
    assert_allclose(cv.standard_error(lams), [171.8415487, 214.3609263], rtol=1e-8)
