"""`lasso` meets each of its goals, for one response or many, and keeps no path."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import lassopath as lp
from tests.engine.checks import random_bounds
from tests.engine.test_families import ALL, problems
from tests.more_families import nearly_polynomial


def measures(X, y, coef):
    """Return the ℓ1 norm, the residual norm, and the rounding that the last has."""
    residual = y - X.astype(np.longdouble) @ coef
    scale = np.linalg.norm(y) + np.linalg.norm(X.astype(float), axis=0) @ abs(coef)
    return abs(coef).sum(), float(np.linalg.norm(residual)), 1e-13 * scale


@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("name", ALL)
def test_each_goal_is_met_on_a_family(name, dtype, bounded, seeds):
    for seed, rng, X, y in problems(name, seeds // 4):
        with np.errstate(over="ignore"):
            X = X.astype(dtype)
        if not np.isfinite(X).all():
            continue  # its units are beyond single precision
        options = random_bounds(rng, X.astype(float), y) if bounded else {}
        path = lp.lasso_path(X, y, **options, max_knots=150)
        # A point inside a segment, of which the steepest are the hardest.
        k, share = rng.integers(len(path.lambdas)), rng.random()
        inside = path.coefs[:, [max(k - 1, 0), k]] @ [share, 1 - share]
        l1, residual, _ = measures(X, y, inside)
        lam = path.lambdas[[max(k - 1, 0), k]] @ [share, 1 - share]
        for Y in y, np.c_[y, y]:
            found = {
                goal: lp.lasso(X, Y, **{goal: value}, **options).coef.T.flat[: len(X.T)]
                for goal, value in [
                    ("l1_norm", l1),
                    ("residual_norm", residual),
                    ("lam", lam),
                ]
            }
            assert abs(found["l1_norm"]).sum() == pytest.approx(l1, 1e-9, 0), seed
            _, reached, rounding = measures(X, y, found["residual_norm"])
            assert reached == pytest.approx(residual, 1e-9, rounding), seed
            norm, reached, rounding = measures(X, y, found["lam"])
            least = residual**2 / 2 + lam * l1
            slack = 1e-9 * least + 1e13 * rounding**2
            assert reached**2 / 2 + lam * norm <= least + slack, seed


@pytest.mark.parametrize("seed", range(30))
def test_the_norm_is_met_between_knots_that_nearly_coincide(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(50, 4))
    X[:, 3] = X[:, :3].sum(1)
    X, y = X.astype("f4"), rng.normal(size=50)
    for norm in lp.lasso_path(X, y).l1_norms[-1] * np.array([1e-9, 1e-6, 1e-3, 0.5]):
        assert abs(lp.lasso(X, y, l1_norm=norm).coef).sum() == pytest.approx(norm, 1e-9)


def test_rounding_cannot_lead_the_walk_in_circles():
    for seed in range(300):
        X, y = nearly_polynomial(np.random.default_rng(seed))
        # Without the count of laps, some take millions of knots.
        lp.lasso_path(X, y, fit_intercept=True, memory_limit=2e5)
        both, one = (lp.lasso(X, Y, 1.0, fit_intercept=True) for Y in (np.c_[y, y], y))
        assert_allclose(both.predict(X)[:, 0], one.predict(X), atol=1e-9 * abs(y).max())


@pytest.mark.parametrize("copies", [(), (2,)])
def test_one_solution_does_not_store_the_path(copies):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 1200)), 10 * rng.normal(size=30)
    options = {"lower": -1e-3, "upper": 1e-3, "memory_limit": 2e6}
    with pytest.raises(lp.PathTooLargeError):
        lp.lasso_path(X, y, lambda_min=1.0, **options)
    model = lp.lasso(X, np.tile(y, (*copies, 1)).T, 1.0, **options)
    path = lp.lasso_path(X, y, lambda_min=1.0, **options | {"memory_limit": None})
    assert_allclose(model.coef.T.flat[:1200], path.coef(1.0), atol=1e-12)


def test_labelled_goals_go_by_name():
    rng = np.random.default_rng(0)
    X, Y = (
        rng.normal(size=(30, 4)),
        pd.DataFrame(rng.normal(size=(30, 2)), None, [*"st"]),
    )
    for lam in {"t": 1, "s": 5}, pd.Series({"t": 1, "s": 5}), pd.Series([5, 1]):
        assert list(lp.lasso(X, Y, lam).lam) == [5, 1]
    with pytest.raises(ValueError, match=r"lam is labelled \['t', 'u'\], but y has"):
        lp.lasso(X, Y, pd.Series({"t": 1, "u": 5}))


def test_sparse_responses_on_a_dask_design():
    X, Y = np.split(np.random.default_rng(0).normal(size=(30, 6)), [4], axis=1)
    model = lp.lasso(da.from_array(X), sparse.csr_array(Y), 1.0)
    assert_allclose(model.coef, lp.lasso(X, Y, 1.0).coef)
