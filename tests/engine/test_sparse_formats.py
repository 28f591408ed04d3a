"""Malformed sparse arrays are refused before SciPy reads past their ends."""

import numpy as np
import pytest
from scipy import sparse

import lassopath as lp
from lassopath.estimators import LassoLars

y = [1.0, 2.0, 3.0]


def spoiled(form, name, change):
    X = sparse.eye_array(3).asformat(form)
    setattr(X, name, change(getattr(X, name)))
    return X


def longer_row(rows):
    rows[2] = [0, 1, 2]
    return rows


def row_from_one(rows):
    rows[2] = [3]
    return rows


MALFORMED = [
    *(
        (form, name, change)
        for form in ("csc", "csr", "bsr")
        for name, change in [
            ("indices", lambda indices: indices + 1),
            ("indices", lambda indices: indices - 1),
            ("indptr", lambda starts: starts + 1),
            ("indptr", lambda starts: starts[:-1]),
            ("indptr", lambda starts: starts * [1, 99, 1, 0]),
            ("data", lambda data: data[:2]),
        ]
    ),
    ("coo", "row", lambda rows: rows + 1),
    ("coo", "col", lambda columns: columns - 1),
    ("coo", "data", lambda data: data[:2]),
    ("lil", "rows", longer_row),
    ("lil", "rows", row_from_one),
    ("dia", "offsets", lambda offsets: np.arange(3)),
]
CALLS = [
    lambda X: lp.lasso_path(X, y),
    lambda X: lp.lasso_path(np.eye(3), y).predict(X, 0.5),
    lambda X: lp.cross_validate(X, y, 3),
    lambda X: lp.refit(X, y, 0.5),
    lambda X: lp.check_optimality(X, y, y, 0.5),
    lambda X: lp.rational_path(X, y),
    lambda X: lp.active_set_rule(X, noise_cov=1.0, fit_intercept=False),
    lambda X: LassoLars().fit(X, y),
    lambda X: LassoLars().fit(np.eye(3), y).predict(X),
]


@pytest.mark.parametrize("fault", MALFORMED)
def test_it_is_refused_wherever_sparse_input_is_taken(fault):
    for call in CALLS:
        with pytest.raises(ValueError, match=f"not a valid {fault[0].upper()} array"):
            call(spoiled(*fault))
