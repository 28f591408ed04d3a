"""One contract for every kind of design and every option."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import nnls

import lassopath as lp
from tests import judge
from tests.engine.checks import fault


def mapped(X, folder):
    np.save(folder / "X.npy", X)
    return np.load(folder / "X.npy", mmap_mode="r")


def untidy_csr(X, _):
    """Each entry split in two, in reversed order, with 64-bit indices."""
    n, p = X.shape
    halves = np.hstack([X, X])[:, ::-1].ravel() / 2
    matrix = sparse.csr_matrix((n, p))
    matrix.data, matrix.indices = halves, np.tile(np.arange(p)[::-1], 2 * n)
    matrix.indptr = np.arange(n + 1) * 2 * p
    return matrix


KINDS = {
    "c_order": lambda X, _: np.ascontiguousarray(X),
    "fortran": lambda X, _: np.asfortranarray(X),
    "strided": lambda X, _: np.repeat(X[::-1], 2, axis=1)[::-1, ::2],
    "float32": lambda X, _: X.astype(np.float32),
    "int8": lambda X, _: np.asfortranarray(X, np.int8),
    "big_endian": lambda X, _: X.astype(">f8"),
    "list": lambda X, _: X.tolist(),
    "mapped": mapped,
    "csc": lambda X, _: sparse.csc_array(X),
    "coo_int": lambda X, _: sparse.coo_matrix(X.astype(int)),
    "lil": lambda X, _: sparse.lil_array(X),
    "untidy_csr": untidy_csr,
    "pandas": lambda X, _: pytest.importorskip("pandas").DataFrame(X),
    "polars": lambda X, _: pytest.importorskip("polars").DataFrame(X, orient="row"),
    "dask": lambda X, _: pytest.importorskip("dask.array").from_array(X, (17, 200)),
}


def problem(n, p):
    rng = np.random.default_rng(n)
    X = rng.integers(-9, 30, (n, p)) * (rng.random((n, p)) < 0.4)
    X[:, 1], X[:, 2], X[:, 3] = 0, 7, 100 + X[:, 3] % 3
    return X.astype(float), 3 + rng.standard_normal(n)


def option_sets(n, p):
    each = {
        "fit_intercept": True,
        "normalize": True,
        "penalty_weights": np.append(0, np.resize([1, 2, 0.5, 1, np.inf], p - 1)),
        "sample_weight": np.resize([0, 1, 2.5], n),
        "positive": True,
        "l2": 3.0,
    }
    return [{}, *({name: value} for name, value in each.items()), each]


@pytest.mark.parametrize("shape", [(40, 12), (24, 290)])
@pytest.mark.parametrize("kind", KINDS)
def test_contract(kind, shape, tmp_path):
    X, y = problem(*shape)
    given = KINDS[kind](X, tmp_path)
    for options in option_sets(*shape):
        path, dense = lp.lasso_path(given, y, **options), lp.lasso_path(X, y, **options)
        assert fault(path, X, y) is None, options
        fitted = np.asarray(path.predict(given, path.lambdas))
        assert_allclose(fitted, X @ path.coefs + path.intercepts, atol=1e-9)
        weight = options.get("sample_weight", np.ones(len(y)))
        assert_allclose(path.rss, weight @ (y[:, None] - fitted) ** 2, atol=1e-9)
        assert_allclose(path.l1_norm(dense.lambdas), dense.l1_norms, atol=1e-9)
        if options.get("fit_intercept"):
            assert_allclose(weight @ (y[:, None] - fitted), 0, atol=1e-9)
    assert_array_equal(X, problem(*shape)[0])


@pytest.mark.parametrize("shape", [(40, 12), (24, 290)])
def test_contract_for_a_gram_matrix(shape):
    X, y = problem(*shape)
    for options in option_sets(*shape):
        options = options.copy()
        options.pop("fit_intercept", None)
        options.pop("sample_weight", None)
        path = lp.lasso_path_gram(X.T @ X, X.T @ y, yty=y @ y, **options)
        assert fault(path, X, y) is None, options
        assert_allclose(
            path.rss, ((y[:, None] - X @ path.coefs) ** 2).sum(0), atol=1e-8
        )


@pytest.fixture(params=[(50, 12), (20, 300)])
def data(request):
    rng = np.random.default_rng(0)
    return rng.standard_normal(request.param), rng.standard_normal(request.param[0])


def test_integer_weights_repeat_rows(data):
    X, y = data
    times = np.arange(len(y)) % 4
    options = {"fit_intercept": True, "normalize": True}
    weighted = lp.lasso_path(X, y, sample_weight=times, **options)
    repeated = lp.lasso_path(X.repeat(times, axis=0), y.repeat(times), **options)
    for name in "lambdas", "alphas", "coefs", "intercepts", "rss":
        assert_allclose(getattr(weighted, name), getattr(repeated, name), atol=1e-9)


def test_positive_ends_at_nnls(data):
    X, y = data
    end = lp.lasso_path(X, y, positive=True).coef(0)
    assert_allclose(X @ end, X @ nnls(X, y)[0], atol=1e-10)


def test_l2_ends_at_ridge_and_agrees_with_coordinate_descent(data):
    X, y = data
    n, p = X.shape
    path = lp.lasso_path(X, y, l2=2.0)
    ridge = np.linalg.solve(X.T @ X + 2 * np.eye(p), X.T @ y)
    assert_allclose(path.coef(0), ridge, atol=1e-11)
    net = pytest.importorskip("sklearn.linear_model").ElasticNet(
        alpha=3 / n, l1_ratio=1 / 3, fit_intercept=False, tol=1e-14, max_iter=10**5
    )
    assert_allclose(path.coef(1), net.fit(X, y).coef_, atol=1e-9)


def test_penalty_weights_rescale_columns(data):
    X, y = data
    weights = np.geomspace(0.1, 10, X.shape[1])
    path, scaled = (
        lp.lasso_path(X, y, penalty_weights=weights),
        lp.lasso_path(X / weights, y),
    )
    assert_allclose(path.coefs * weights[:, None], scaled.coefs, atol=1e-9)
    assert_allclose(path.l1_norms, scaled.l1_norms)


def test_dependent_unpenalised_columns_act_as_an_intercept(data):
    X, y = data
    levels = np.eye(3)[np.arange(len(y)) % 3]
    wider = np.column_stack([levels, np.ones(len(y)), X])
    weights = np.append(np.zeros(4), np.ones(X.shape[1]))
    path = lp.lasso_path(wider, y, penalty_weights=weights)
    rest = np.eye(len(y)) - levels @ np.linalg.pinv(levels)
    assert_allclose(path.coefs[4:], lp.lasso_path(rest @ X, rest @ y).coefs, atol=1e-9)


@pytest.mark.parametrize("weight", [0, np.inf])
def test_equal_extreme_weights_leave_one_knot(data, weight):
    X, y = data
    path = lp.lasso_path(X, y, penalty_weights=np.full(X.shape[1], weight))
    assert path.lambdas.tolist() == [0]
    fit = X @ np.linalg.lstsq(X, y)[0] * (weight == 0)
    assert_allclose(path.predict(X, 1), fit, atol=1e-8)


def test_penalty_weights_by_name():
    path = lp.lasso_path(
        np.eye(2), [3, 1], feature_names=["a", "b"], penalty_weights={"b": 0}
    )
    assert path.coef(5).tolist() == [0, 1]
    with pytest.raises(ValueError, match=r"names no column.*'c'"):
        lp.lasso_path(
            np.eye(2), [3, 1], feature_names=["a", "b"], penalty_weights={"c": 0}
        )


@pytest.mark.parametrize("kind", ["c_order", "fortran", "csc", "dask"])
def test_huge_means_cost_no_accuracy(data, kind):
    X, y = data
    X = np.round(X * 2**20) / 2**20  # so that adding the offset rounds nothing
    X[:, 0] = 0
    raw = X + 1e9
    raw[:, 0] = 1e9 + 0.1
    options = {"fit_intercept": True, "normalize": True}
    options["sample_weight"] = np.linspace(0, 1, len(y))
    path = lp.lasso_path(KINDS[kind](raw, None), y, **options)
    expected = lp.lasso_path(X, y, **options)
    assert_allclose(path.coefs, expected.coefs, atol=1e-10)
    assert_allclose(path.predict(raw, 0.1), expected.predict(X, 0.1), atol=1e-5)
    assert not path.coefs[0].any()


def test_a_tiny_rss_keeps_its_digits():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 8))
    y = X @ np.repeat([1.0, 0], 4) + 1e-9 * rng.standard_normal(200)
    path = lp.lasso_path(X, y)
    assert_allclose(path.rss, ((y[:, None] - X @ path.coefs) ** 2).sum(0), rtol=1e-4)


def test_a_tiny_rss_may_rise_under_l2():
    X = np.random.default_rng(0).standard_normal((50, 200))
    y = X[:, 0] + X[:, 1]
    path = lp.lasso_path(X, y, l2=0.01)
    assert_allclose(path.rss, ((y[:, None] - X @ path.coefs) ** 2).sum(0), rtol=1e-6)


def test_a_constant_response_has_no_rss():
    assert lp.lasso_path(np.eye(3), [5, 5, 5], fit_intercept=True).rss.tolist() == [0]


def test_a_nearly_singular_gram_matrix_is_certified_against_itself():
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((30, 6)), rng.standard_normal(30)
    X[:, 1] = X[:, 0] + 1e-7 * X[:, 1]
    path = lp.lasso_path_gram(X.T @ X, X.T @ y)
    assert path.stage == "qr"
    assert judge.backward_error(X, y, path.lambdas, path.coefs) < 1e-12
