"""What must not change a path: units, and the order, sign or copies of columns."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lassopath as lp
from tests.families import FAMILIES

# Fits and norms are determined to many digits in these.
NAMES = sorted(FAMILIES.keys() - {"near_duplicates", "vandermonde", "column_scales"})
NAMES = [name for name in NAMES if not name.endswith("_scale")]
names, seeds = st.sampled_from(NAMES), st.integers(0, 2**32)
units = st.sampled_from([1e-100, 1e-7, 1.0, 3.0, 1e100])


def assert_same_fit(X, y, other_X, x_unit=1.0, y_unit=1.0):
    path, other = lp.lasso_path(X, y), lp.lasso_path(other_X * x_unit, y * y_unit)
    lam = np.append(path.lambdas, other.lambdas / x_unit / y_unit)
    coefs = other.coef(lam * x_unit * y_unit) * x_unit / y_unit
    assert_allclose(other_X @ coefs, path.predict(X, lam), atol=1e-8 * abs(y).max())
    assert_allclose(abs(coefs).sum(axis=0), path.l1_norm(lam), rtol=1e-7, atol=1e-9)
    return path, other


@given(names, seeds, units, units)
def test_units(name, seed, x_unit, y_unit):
    X, y = FAMILIES[name](np.random.default_rng(seed))
    path, other = assert_same_fit(X, y, X, x_unit, y_unit)
    if np.linalg.matrix_rank(X) == X.shape[1] and name != "near_ties":
        assert_allclose(other.lambdas / x_unit / y_unit, path.lambdas, rtol=1e-8)


@given(names, seeds)
def test_permuted_columns(name, seed):
    rng = np.random.default_rng(seed)
    X, y = FAMILIES[name](rng)
    assert_same_fit(X, y, rng.permutation(X, axis=1))


@given(names, seeds)
def test_negated_columns(name, seed):
    rng = np.random.default_rng(seed)
    X, y = FAMILIES[name](rng)
    assert_same_fit(X, y, X * rng.choice([-1, 1], X.shape[1]))


@given(names, seeds, st.sampled_from([1, 5, 400]))
def test_duplicated_columns(name, seed, copies):
    rng = np.random.default_rng(seed)
    X, y = FAMILIES[name](rng)
    assert_same_fit(X, y, np.hstack([X[:, rng.integers(X.shape[1], size=copies)], X]))
