"""Every hard family passes the judge, alone and under random options."""

import numpy as np
import pytest
from scipy import sparse

import lassopath as lp
from tests.engine.checks import (
    fault,
    least_squares_fault,
    random_bounds,
    random_options,
)
from tests.families import FAMILIES
from tests.more_families import LARGE, SMALL, hinges

ALL = FAMILIES | SMALL | LARGE


def problems(name, seeds):
    for seed in range(max(seeds // 10, 1) if name in LARGE else seeds):
        rng = np.random.default_rng(seed)
        yield seed, rng, *ALL[name](rng)


@pytest.mark.parametrize("name", ALL)
def test_family(name, seeds):
    for seed, _, X, y in problems(name, seeds):
        path = lp.lasso_path(X, y)
        assert fault(path, X, y) is None, seed
        assert name in LARGE or least_squares_fault(path, X, y) is None, seed
        assert path.stop_reason == "complete"
        assert path.backward_error < 1e-12


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("name", ALL)
def test_family_with_random_options(name, storage, seeds):
    for seed, rng, X, y in problems(name, seeds // 2):
        path = lp.lasso_path(storage(X), y, **random_options(rng, *X.shape))
        assert fault(path, X, y) is None, seed


@pytest.mark.parametrize("name", ALL)
def test_family_with_random_bounds(name, seeds):
    for seed, rng, X, y in problems(name, seeds):
        options = random_options(rng, *X.shape) if seed % 2 else {}
        stored = sparse.csr_array(X) if seed % 4 == 3 else X
        path = lp.lasso_path(stored, y, **options, **random_bounds(rng, X, y))
        assert fault(path, X, y) is None, seed


@pytest.mark.parametrize("name", ALL)
def test_family_by_least_angles(name, seeds):
    for seed, rng, X, y in problems(name, seeds // 2):
        options = random_options(rng, *X.shape) if seed % 2 else {}
        path = lp.lasso_path(X, y, **options | {"positive": False}, method="lar")
        assert fault(path, X, y) is None, seed


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        ("huge_offsets", 274),
        ("huge_offsets", 459),
        ("huge_offsets", 752),
        ("exponentials", 77),
        ("gaussian_kernel", 448),
        ("raw_polynomial", 624),
        ("trend_filter", 338),
        ("large_near_duplicates", 19),
        ("large_near_duplicates", 43),
        ("large_near_duplicates", 46),
        ("large_kernel", 2),
    ],
)
def test_cases_at_the_limit_of_double_precision(name, seed):
    X, y = ALL[name](np.random.default_rng(seed))
    assert fault(lp.lasso_path(X, y), X, y) is None


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("n", [30, 60, 100])
@pytest.mark.parametrize("copies", [1, 10])
def test_dozens_of_nearly_dependent_columns_tie_at_once(n, copies, intercept):
    index = np.arange(n)
    for design in (
        hinges(n),
        hinges(n) + hinges(n).T,
        np.minimum.outer(index, index) + 1,
    ):
        X = np.tile(design, copies)
        for y in index % 2, index > n // 2, design[:, n // 4] + design[:, n // 2]:
            assert fault(lp.lasso_path(X, y, fit_intercept=intercept), X, y) is None


@pytest.mark.parametrize("noise", [1e-10, 1e-11, 1e-12, 1e-13, 1e-14])
def test_noise_at_the_edge_of_rounding(noise, seeds):
    for seed in range(seeds // 4):
        rng = np.random.default_rng(seed)
        X = rng.standard_normal((60, 300))
        y = X[:, :3].sum(axis=1) + noise * rng.standard_normal(60)
        assert fault(lp.lasso_path(X, y), X, y) is None


def test_low_rank_rounded_to_float32(seeds):
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        X = np.float32(rng.standard_normal((60, 5)) @ rng.standard_normal((5, 400)))
        y = rng.standard_normal(60)
        assert fault(lp.lasso_path(X, y), X, y) is None


def test_a_working_set_hides_no_column_where_the_certificate_is_blind():
    X, y = ALL["large_kernel"](np.random.default_rng(2))
    X = X[:, np.random.default_rng(6).permutation(X.shape[1])]
    assert fault(lp.lasso_path(X, y), X, y) is None
