"""Generalised paths are optimal, on every kind of X and D."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import lassopath as lp
from lassopath.generalized import matrices
from tests.generalized.judge import (
    check,
    edge_matrix,
    grid,
    knots_and_midpoints,
    small_problem,
)

LINE = np.diff(np.eye(12), axis=0)
CYCLE = edge_matrix(np.array([[0, 1], [1, 2], [2, 0]]), 3)


@pytest.mark.parametrize(
    "seeds",
    # The three have ties that X's QR rounds, and a null space that alone fits y.
    [
        [*range(100), 691, 3301, 4768],
        pytest.param(range(1000, 2000), marks=pytest.mark.slow),
    ],
)
def test_small_problems_are_optimal_at_every_knot_and_midpoint(seeds):
    for seed in seeds:
        X, y, D = small_problem(seed)
        path = lp.generalized_lasso_path(X, y, D)
        assert path.stop_reason == "complete"
        check(path, X, y, D)


@pytest.mark.parametrize(
    "name", ["fused1d_int", "fusedX_gauss", "grid5x5_int", "trend1_gauss"]
)
def test_agrees_with_genlasso(data_dir, name):
    given, theirs = (
        np.loadtxt(file, delimiter=",", skiprows=1, ndmin=2)
        for part in ("input", "path")
        for file in [data_dir / "reference" / "generalized" / f"{name}_{part}.csv"]
    )
    y, X = given[:, 0], given[:, 1:]
    path = {
        "fused1d_int": lambda: lp.fused_lasso(y),
        "fusedX_gauss": lambda: lp.generalized_lasso_path(X, y, LINE),
        "grid5x5_int": lambda: lp.fused_lasso(y.reshape(5, 5)),
        "trend1_gauss": lambda: lp.trend_filter(y),
    }[name]()
    assert_allclose(path.coef(theirs[:, 0].clip(0)).T, theirs[:, 1:], 0, 1e-8)


def test_limits_cut_the_whole_path():
    for seed in range(60):
        X, y, D = small_problem(seed)
        whole = lp.generalized_lasso_path(X, y, D)
        knots = whole.lambdas
        for lam in np.array([0.37, 2]) * (knots[0] or 1):
            part = lp.generalized_lasso_path(X, y, D, lambda_min=lam)
            expected = [*knots[knots > lam], min(lam, knots[0])]
            assert_allclose(part.lambdas, expected, 1e-9)
            assert part.stop_reason == ("lambda_min" if knots[0] else "complete")
            check(part, X, y, D)
        sizes = [len(whole.support(lam)) for lam in (knots[1:] + knots[:-1]) / 2]
        for most in 0, 2:
            part = lp.generalized_lasso_path(X, y, D, max_active=most)
            count = np.append(np.greater(sizes, most), True).argmax() + 1
            assert_allclose(part.lambdas, knots[:count], 1e-9)
            assert (part.stop_reason == "max_active") == (count < len(knots))


def test_an_image_is_a_grid_in_c_order():
    image = np.asfortranarray(np.random.default_rng(0).integers(4, size=(4, 6)))
    check(lp.fused_lasso(image), None, image.ravel(), grid(4, 6))


@pytest.mark.parametrize(
    "edges", [[], [[1, 1]], [[0, 1], [3, 2]], [[0, 1], [1, 0], [0, 1], [2, 2], [2, 4]]]
)
def test_loops_repeats_and_separate_parts_are_ordinary(edges):
    y = np.array([1.0, 4, 2, 2, 7])
    D = edge_matrix(np.array(edges, dtype=int).reshape(-1, 2), 5)
    check(lp.fused_lasso(y, edges), None, y, D)


@pytest.mark.parametrize("y", [[0, 0, 0], [0.1] * 7, [3], np.ones((3, 3))])
def test_a_constant_has_one_knot(y):
    path = lp.fused_lasso(y)
    assert (path.lambdas.tolist(), path.df.tolist()) == ([0], [1])
    assert_allclose(path.coef(1), np.ravel(y))


def test_the_identity_as_d_is_the_lasso():
    X, y, _ = lp.load_diabetes()
    path = lp.generalized_lasso_path(sparse.csr_array(X), y, sparse.eye_array(10))
    lasso = lp.lasso_path(X, y)
    assert_allclose(path.coef(lasso.lambdas), lasso.coefs, 1e-7, 1e-9)


def test_rows_of_x_that_sum_to_zero_leave_the_level_alone():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 12)), rng.normal(size=30)
    X -= X.mean(axis=1, keepdims=True)
    check(lp.generalized_lasso_path(X, y, LINE), X, y, LINE)


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_units_only_scale_the_path(unit):
    for seed in range(20):
        X, y, D = small_problem(seed)
        path = lp.generalized_lasso_path(X, y, D)
        scaled = lp.generalized_lasso_path(X, unit * y, D * 1e-5)
        lams = knots_and_midpoints(path)
        assert_allclose(scaled.coef(lams * unit * 1e5) / unit, path.coef(lams), 0, 1e-8)


@pytest.mark.parametrize("D", [LINE, grid(3, 4), np.vstack([LINE[1:] - LINE[:-1]] * 2)])
def test_a_wrong_knot_is_refused_with_the_good_part(monkeypatch, D):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(20, 12)), rng.normal(size=20)
    whole = lp.generalized_lasso_path(X, y, D)

    def spoiled(form):
        def run(*args, **options):
            lambdas, *rest = form(*args, **options)
            return lambdas * np.where(lambdas < whole.lambdas[2], 1 - 1e-5, 1), *rest

        return run

    monkeypatch.setattr(matrices, "follow", spoiled(matrices.follow))
    monkeypatch.setattr(matrices, "dual", spoiled(matrices.dual))
    with pytest.raises(lp.CertificationError, match="ill-conditioned") as caught:
        lp.generalized_lasso_path(X, y, D)
    assert caught.value.path.stop_reason == "uncertified"
    assert_array_equal(caught.value.path.lambdas, whole.lambdas[:3])


def test_a_small_error_in_the_reduced_problem_is_not_enough():
    """The engine certifies this cubic trend, which is not spelled as np.diff's."""
    y = np.random.default_rng(0).normal(size=600)
    D = 2 * np.diff(np.eye(600), 4, axis=0)
    with pytest.raises(lp.CertificationError):
        lp.generalized_lasso_path(None, y, D, max_active=5)
    assert lp.generalized_lasso_path(None, y, D / 2, max_active=5).df[-1] > 4


def test_a_path_pickles_and_owns_its_data():
    for fit in lp.fused_lasso, lp.trend_filter:
        y = np.array([1.0, 3, 2, 6, 4])
        path = fit(y)
        y[:] = 0
        copy = pickle.loads(pickle.dumps(path))
        assert_allclose(copy.coef(0), [1, 3, 2, 6, 4])
        assert not copy.lambdas.flags.writeable


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lp.fused_lasso([1, np.nan]), "y has NaN at position 1"),
        (lambda: lp.fused_lasso([0, 1e200]), "rescale"),
        (lambda: lp.fused_lasso([]), "vector or an image"),
        (lambda: lp.fused_lasso(np.ones((2, 2, 3))), "vector or an image"),
        (lambda: lp.fused_lasso([1, 2], [[1, 2]]), "edges has 2 at row 0, column 1"),
        (lambda: lp.fused_lasso([1, 2], [[-1, 0]]), "edges has -1"),
        (lambda: lp.fused_lasso([1, 2], [[0.5, 0]]), "edges has 0.5"),
        (lambda: lp.fused_lasso([1, 2], [0, 1]), r"shape \(m, 2\)"),
        (lambda: lp.fused_lasso(np.ones((60, 60))), "at most 5,000"),
        (lambda: lp.fused_lasso(np.ones(10**5)), "max_active or lambda_min"),
        (lambda: lp.fused_lasso(np.eye(2)).change_points(1), "support"),
        (lambda: lp.fused_lasso([0, 4], lambda_min=1).coef(0), "below the computed"),
        (lambda: lp.trend_filter([1, 2, 3], 4), "order must be at most 3"),
        (lambda: lp.trend_filter([1, 2, 3], x=[0, 1, 0]), "x repeats a value"),
        (lambda: lp.trend_filter([1, 2, 3], x=[0, 1]), "x must have one value"),
        (lambda: lp.trend_filter([1, 2], x=[0, np.nan]), "x has NaN"),
        (lambda: lp.generalized_lasso_path(None, [1, 2], CYCLE), "have 2 columns"),
        (lambda: lp.generalized_lasso_path(None, [1], [[np.inf]]), "D has infinity"),
        (lambda: lp.generalized_lasso_path(np.eye(3), [1], CYCLE), "y must have"),
        (lambda: lp.generalized_lasso_path([[1, 2, 3]], [1], CYCLE), "full column"),
        (
            lambda: lp.generalized_lasso_path(None, np.ones(501), np.ones((2, 501))),
            "at most 500 columns",
        ),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
