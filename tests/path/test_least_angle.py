"""Paths of least angle regression, and what is read off them."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp

X, y, _ = lp.load_diabetes()
BOTH = {"fit_intercept": True, "normalize": True}


@pytest.mark.parametrize(
    ("name", "reference"),
    [("diabetes_lars", "diabetes"), ("diabetes_quadratic", "diabetes_quadratic")],
)
def test_r_lars_agrees(data_dir, name, reference):
    file = data_dir / "reference" / f"lar_{reference}.csv"
    table = np.nan_to_num(np.genfromtxt(file, delimiter=",")[1:])
    lambdas, coefs = table[:, 0], table[:, 1:].T
    with np.load(data_dir / f"{name}.npz") as data:
        path = lp.lasso_path(data["X"], data["y"], method="lar", **BOTH)
    assert_allclose(path.lambdas, lambdas, rtol=0, atol=1e-8 * lambdas.max())
    assert_allclose(path.coefs, coefs, rtol=0, atol=1e-8 * abs(coefs).max())


def test_each_variable_enters_once_and_none_leaves():
    path = lp.lasso_path(X, y, method="lar", **BOTH)
    assert [event.feature for event in path.events] == [2, 8, 3, 6, 1, 9, 4, 7, 5, 0]
    assert {event.kind for event in path.events} == {"enter"}
    assert path.df.tolist() == list(range(11))
    assert path.coefs[6, -2] < 0 < path.coefs[6, -1]
    assert "least angle regression" in repr(path)
    assert str(path.model(100)).startswith("LAR at λ = 100")


def test_a_zero_at_a_knot_is_no_event():
    path = lp.lasso_path([[2, 1, 0], [1, 1, 0], [0, 0, 1]], [1, 2, 1], method="lar")
    # x0 crosses zero just where x2 enters. Rounding decides whether it is stored.
    values = path.knots.values
    kept = abs(values) > 1e-12
    knots = path.knots._replace(
        starts=np.append(0, kept.cumsum())[path.knots.starts],
        features=path.knots.features[kept],
        values=values[kept],
    )
    path = replace(path, knots=knots)
    assert path.coefs[0, 1] > path.coefs[0, 2] == 0 > path.coefs[0, 3]
    assert [(e.feature, e.kind) for e in path.events] == [
        (j, "enter") for j in range(3)
    ]
    assert path.df.tolist() == [0, 1, 2, 3]


def test_a_tied_column_enters_when_it_begins_to_move():
    path = lp.lasso_path([[1, 1, 0], [0, 1, 1], [0, 0, 1]], [4, 0, 1], method="lar")
    assert [(e.lam, e.feature) for e in path.events] == [(4, 0), (1, 1), (1, 2)]
    assert_allclose(path.coef(0), [5, -1, 1])
    assert "lassopath.uniqueness" not in str(path.table())


def test_the_norm_is_exact_where_coefficients_cross_zero(seeds):
    crossings = 0
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(12, 10)) + rng.normal(size=(12, 1)), rng.normal(size=12)
        weights = rng.choice([0, 1, 2, np.inf], 10, p=[0.1, 0.4, 0.4, 0.1])
        path = lp.lasso_path(
            X, y, method="lar", normalize=True, penalty_weights=weights
        )
        crossings += np.sum(path.coefs[:, 1:] * path.coefs[:, :-1] < 0)
        lams = path.lambdas[0] * np.geomspace(1, 1e-4, 300)
        prices = np.nan_to_num(weights, posinf=0) * np.linalg.norm(X, axis=0)
        norms = prices @ abs(path.coef(lams))
        assert_allclose(path.l1_norm(lams), norms, rtol=1e-10)
        for norm in norms[5::40]:
            lam = path.lambda_at(l1_norm=norm)
            assert path.l1_norm(lam) == pytest.approx(norm)
            assert (norms[lams > lam] <= norm * (1 + 1e-12)).all()
        residual = np.linalg.norm(y - path.predict(X, lams[99]))
        assert path.lambda_at(residual_norm=residual) == pytest.approx(lams[99])
    assert crossings
