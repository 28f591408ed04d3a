"""Each kind of bad input gets an error that names the cause and the place."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import lassopath as lp

X = np.arange(12.0).reshape(4, 3) ** 2
y = np.array([1.0, 0, 2, 5])


def spoil(array, value, index=(2, 1)):
    array = array.astype(np.result_type(array, np.asarray(value)))
    array[index] = value
    return array


@pytest.mark.parametrize("copies", [1, 200])
@pytest.mark.parametrize("storage", [np.asarray, np.asfortranarray, sparse.csr_array])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (spoil(X, np.nan), "X has NaN at row 2, column 1"),
        (spoil(X, -np.inf), "X has infinity at row 2, column 1"),
        (X * [1, 1e200, 1], "column 1 of X is so large"),
        (X * [1, 1e-200, 1], "column 1 of X is so small"),
    ],
)
def test_values_of_x(matrix, message, storage, copies, intercept):
    with pytest.raises(ValueError, match=message):
        lp.lasso_path(storage(np.tile(matrix, copies)), y, fit_intercept=intercept)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": spoil(y, np.nan, 3)}, "y has NaN at position 3"),
        ({"y": spoil(y, np.inf, 0)}, "y has infinity at position 0"),
        ({"y": y * 1e200}, "y is so large"),
        ({"y": y * 1e-200}, "y is so small"),
        ({"y": y[:3]}, r"y must have one value per row.*\(4,\).*\(3,\)"),
        ({"y": X}, r"y must have one value per row"),
        ({"y": np.ma.masked_equal(y, 2)}, "y has a masked value at position 2"),
        (
            {"y": [1, None, 2, 3]},
            "y must hold real numbers, but has None at position 1",
        ),
        ({"X": np.ma.masked_equal(X, 49)}, "X has a masked value at row 2, column 1"),
        ({"X": spoil(X, 1j)}, "complex value at row 2, column 1"),
        ({"X": sparse.csr_array(spoil(X, 1j))}, "X must hold real numbers"),
        ({"X": X.astype(str)}, "X must hold real numbers, but has '0.0' at row 0"),
        ({"X": [[1, 2], [3]]}, "X has rows of different lengths"),
        ({"X": y}, r"X must be 2-dimensional.*X\[:, None\]"),
        ({"X": X[:0]}, r"X is empty.*\(0, 3\)"),
        ({"X": X[:, :0]}, r"X is empty.*\(4, 0\)"),
        ({"lambda_min": -1}, "lambda_min is negative"),
        ({"lambda_min": np.nan}, "lambda_min is NaN"),
        ({"l2": np.inf}, "l2 must be finite"),
        ({"max_active": 1.5}, "max_active must be an integer"),
        ({"max_knots": 0}, "max_knots must be at least 1"),
        ({"memory_limit": -1}, "memory_limit is negative"),
        ({"positive": "no"}, "positive must be True or False"),
        ({"penalty_weights": [1, -1, 1]}, "penalty_weights is negative.*position 1"),
        ({"penalty_weights": [1, np.nan, 1]}, "penalty_weights is NaN at position 1"),
        ({"penalty_weights": [1, 1e-300, 1]}, "position 1, which would overflow"),
        ({"penalty_weights": [1, 1]}, "one value per column"),
        (
            {"sample_weight": [1, 1, np.inf, 1]},
            "sample_weight has infinity at position 2",
        ),
        ({"sample_weight": [0, 0, 0, 0]}, "zero for every row"),
        ({"y": sparse.csr_array(y[:, None])}, "y must be dense"),
        ({"y": y.astype("M8[D]")}, "y must hold numbers, not datetime64"),
        ({"y": [1, 10**400, 2, 3]}, "y overflows a float at position 1"),
        ({"y": [1, "1/0", 2, 3]}, "has '1/0' at position 1"),
        ({"l2": [1, 2]}, "l2 must be one number"),
        ({"l2": 1e201}, "l2 would overflow"),
        ({"feature_names": "abc"}, "feature_names must be a list"),
        ({"feature_names": ["a", "b"]}, "2 names for 3 columns"),
        ({"feature_names": ["a", "b", "a"]}, "repeats 'a'"),
    ],
)
def test_argument(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        lp.lasso_path(**{"X": X, "y": y} | arguments)


@pytest.mark.parametrize(
    ("XtX", "Xty", "yty", "message"),
    [
        ([[1, 0.5], [0, 1]], [1, 1], None, "not symmetric at row 0, column 1"),
        ([[1, 2], [2, 1]], [1, 1], None, "not a positive semidefinite"),
        ([[1e-60, 2], [2, 1e60]], [1, 1], None, "not a positive semidefinite"),
        ([[1, 0], [0, -1]], [1, 1], None, "diagonal is negative at position 1"),
        ([[0, 1], [1, 1]], [0, 1], None, "not a positive semidefinite"),
        ([[1, 1], [1, 1]], [1, 2], None, "outside the range"),
        ([[1, 1], [1, 1]], [1, 2], 9, "no X and y give"),
        ([[1, 0], [0, 1]], [3, 4], 24, "yty is too small"),
        ([[1, 0, 0], [0, 1, 0]], [1, 1], None, "must be square"),
    ],
)
def test_gram(XtX, Xty, yty, message):
    with pytest.raises(ValueError, match=message):
        lp.lasso_path_gram(XtX, Xty, yty=yty)


def test_gram_labels_must_agree():
    frame = pytest.importorskip("pandas").DataFrame(X, columns=["a", "b", "c"])
    with pytest.raises(ValueError, match="different pandas indexes"):
        lp.lasso_path_gram(frame.T @ frame, (frame.T @ y)[::-1])


@pytest.mark.parametrize(("name", "needed"), [("rss", "yty"), ("alphas", "n_samples")])
def test_a_gram_path_names_what_it_lacks(name, needed):
    with pytest.raises(ValueError, match=f"needs {needed}"):
        getattr(lp.lasso_path_gram(X.T @ X, X.T @ y), name)


@pytest.mark.parametrize(
    "dtype", ["?", "u1", "i2", "u2", "i4", "i8", "u8", "f2", "g", "O"]
)
def test_every_real_type_works_and_y_may_be_a_column(dtype):
    bits = np.random.default_rng(0).integers(2, size=(9, 5))
    typed = bits.astype(dtype)
    typed.setflags(write=False)
    expected = lp.lasso_path(bits[:, 1:] * 1.0, bits[:, 0] * 1.0)
    assert_allclose(lp.lasso_path(typed[:, 1:], typed[:, :1]).coefs, expected.coefs)
