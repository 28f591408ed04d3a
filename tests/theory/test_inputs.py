"""What every function shares: the reduction, the options and the results."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import lassopath as lp
from lassopath.theory.scaled import ScaledProblem
from tests import judge
from tests.families import FAMILIES

CALLS = {
    "check_optimality": lambda X, y, **o: lp.check_optimality(X, y, [1, 0], 1, **o),
    "solution_set": lambda X, y, **o: lp.solution_set(X, y, 1, **o),
    "uniqueness": lp.uniqueness,
    "always_unique": lambda X, y, **o: lp.always_unique(X, **o),
    "basis_pursuit": lp.basis_pursuit,
    "is_identifiable": lambda X, y, **o: lp.is_identifiable(X, [1, 0], **o),
    "projection": lambda X, y, **o: lp.project_null_polytope(X, y, 1, **o),
}


def as_dask(X):
    return pytest.importorskip("dask.array").from_array(X, chunks=(7, 4))


@pytest.mark.parametrize("form", [np.asarray, sparse.coo_array, as_dask])
@pytest.mark.parametrize("seed", range(4))
def test_the_reduction_matches_the_plain_problem(form, seed):
    rng = np.random.default_rng(seed)
    X, y = FAMILIES["one_hot"](rng)
    X = np.column_stack([X, 1e6 + rng.random(len(y)), np.full(len(y), 0.1)])
    weight = np.arange(len(y)) % 3 if seed > 1 else None
    options = {"fit_intercept": True, "normalize": seed % 2, "sample_weight": weight}
    coef = rng.standard_normal((X.shape[1], 2))
    Z, response, b = judge.reduce(X, y, coef, **options)
    problem, every = ScaledProblem.of(form(X), y, **options), np.arange(X.shape[1])
    assert_allclose(problem.columns(every), Z, atol=1e-12)
    assert_allclose(
        problem.correlations(b), Z.T @ (response[:, None] - Z @ b), atol=1e-10
    )
    assert_allclose(
        (R := problem.factor(every) * problem.units).T @ R, Z.T @ Z, atol=1e-12
    )
    found, plain = (
        lp.solution_set(form(X), y, 0.1, **options),
        lp.solution_set(Z, response, 0.1),
    )
    assert_allclose(found.upper * problem.scales, plain.upper, atol=1e-9)
    assert_allclose(
        found.fitted, lp.lasso_path(X, y, **options).predict(X, 0.1), atol=1e-8
    )
    residual = lp.project_null_polytope(form(X), y, 0.1, **options)
    assert_allclose(residual, y - found.fitted, atol=1e-8)


def test_a_sparse_design_stays_sparse():
    X = sparse.random_array(
        (20_000, 5_000),
        density=2e-4,
        random_state=np.random.default_rng(0),
        format="csc",
    )
    X = sparse.hstack([X, X[:, [0]]])
    y = X @ np.eye(1, 5_001)[0]
    tracemalloc.start()
    found = lp.solution_set(X, y, 0.5, fit_intercept=True, normalize=True)
    assert lp.check_optimality(
        X, y, found.other, 0.5, fit_intercept=True, normalize=True
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.names == ("x0", "x5000") and peak < 20_000 * 5_000


@pytest.mark.parametrize("name", CALLS)
def test_bad_input_is_named(name):
    for form in np.asarray, sparse.csr_array:
        with pytest.raises(ValueError, match="X has NaN at row 1, column 0"):
            CALLS[name](
                form(np.array([[1, 0], [np.nan, 1]])), [1, 2], fit_intercept=True
            )
    with pytest.raises(ValueError, match="2-dimensional"):
        CALLS[name]([1, 2], [1, 2])
    with pytest.raises(ValueError, match="column 0 of X is so small"):
        CALLS[name]([[1e-200, 0], [0, 1]], [1, 2])
    with pytest.raises(TypeError, match=r"no option 'intercept'.*fit_intercept"):
        CALLS[name](np.eye(2), [1, 2], intercept=True)


@pytest.mark.parametrize("name", CALLS)
def test_inputs_are_left_alone_and_results_pickle(name):
    X, y = np.array([[1.0, 1], [2, 2], [4, 4]]), np.array([2.0, 4, 8])
    X.flags.writeable = y.flags.writeable = False
    result = CALLS[name](X, y, fit_intercept=True, normalize=True)
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result)
    for value in getattr(copy, "__dict__", {}).values():
        assert not isinstance(value, np.ndarray) or not value.flags.writeable


@pytest.mark.parametrize("name", CALLS)
def test_a_fraction_can_be_typed_as_text(name):
    typed = CALLS[name]([[1, "2/3"], ["−1/2", 1]], ["1/4", 2])
    assert repr(typed) == repr(CALLS[name]([[1, 2 / 3], [-0.5, 1]], [0.25, 2]))
    with pytest.raises(TypeError, match="'1/0' at row 1, column 1"):
        CALLS[name]([[1, "2/3"], [0, "1/0"]], [1, 2])


def test_frames_keep_their_names():
    pd = pytest.importorskip("pandas")
    X, y = pd.DataFrame({"a": [1, 0], "b": [0, 1], "b2": [0, 1]}), [3, 2]
    assert lp.solution_set(X, y, 1).names == lp.uniqueness(X, y).names == ("b", "b2")
    assert (
        lp.always_unique(X).witness.names == lp.basis_pursuit(X, y).names == ("b", "b2")
    )
    assert lp.check_optimality(X, y, pd.Series({"b2": 0, "b": 1, "a": 2}), 1)
    with pytest.raises(ValueError, match="coef"):
        lp.check_optimality(X, y, pd.Series({"b": 1, "a": 2, "c": 0}), 1)


@pytest.mark.parametrize("name", CALLS)
def test_gaps_in_a_frame_can_be_imputed(name):
    pd = pytest.importorskip("pandas")
    X, y = pd.DataFrame({"a": [1, np.nan, 3], "b": [0, 1, 1]}), [1, 3, 4]
    found = CALLS[name](X, y, missing="impute")
    assert repr(found) == repr(CALLS[name](X.fillna(2), y))


def test_a_given_path_is_reused_and_checked(monkeypatch):
    X, y = FAMILIES["duplicate_columns"](np.random.default_rng(0))
    path = lp.lasso_path(X, y, fit_intercept=True)
    expected = lp.solution_set(X, y, 0.01, fit_intercept=True)
    short = lp.lasso_path(X, y, fit_intercept=True, max_knots=2)
    assert_allclose(lp.solution_set(X, y, 0.01, path=short).upper, expected.upper)
    for module in "paths", "uniqueness.intervals":
        monkeypatch.delattr(f"lassopath.theory.{module}.solve_as_given")
    assert_allclose(lp.solution_set(X, y, 0.01, path=path).upper, expected.upper)
    assert lp.uniqueness(X, y, path=path).at(0.01).names == expected.names
    for other in (X, y * 1.001), (X[:, ::-1], y), (X[::-1], y):
        with pytest.raises(ValueError, match="not computed from this X and y"):
            lp.uniqueness(*other, path=path)
    with pytest.raises(ValueError, match="different fit_intercept"):
        lp.uniqueness(X, y, path=path, fit_intercept=False)
