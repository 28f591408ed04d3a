"""Every hard family passes the judge, alone and under random options."""

import numpy as np
import pytest
from scipy import sparse

import lassopath as lp
from tests.engine.checks import fault, random_options
from tests.families import FAMILIES
from tests.more_families import LARGE, SMALL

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
        assert path.stop_reason == "complete"
        assert path.backward_error < 1e-12


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("name", ALL)
def test_family_with_random_options(name, storage, seeds):
    for seed, rng, X, y in problems(name, seeds // 2):
        path = lp.lasso_path(storage(X), y, **random_options(rng, *X.shape))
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
        ("large_kernel", 2),
    ],
)
def test_coefficients_do_not_inflate_once_the_bounds_are_below_rounding(name, seed):
    X, y = ALL[name](np.random.default_rng(seed))
    assert fault(lp.lasso_path(X, y), X, y) is None


def test_raw_offsets_end_at_least_squares():
    # A backward error alone would accept stopping after the first two columns.
    rng = np.random.default_rng(0)
    X, y = 1e9 + rng.standard_normal((30, 8)), 1e6 + rng.standard_normal(30)
    path = lp.lasso_path(X, y)
    np.testing.assert_allclose(path.coef(0), np.linalg.lstsq(X, y)[0], rtol=1e-4)
