"""Memory maps, Dask arrays and operators give the path that an array does."""

import os
import signal
import tracemalloc

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import fft
from scipy.sparse.linalg import LinearOperator, aslinearoperator

import lassopath as lp
from lassopath.engine.streaming import passes, rounds
from lassopath.inputs import implicit
from tests.engine.checks import fault, random_bounds, random_options
from tests.engine.test_families import ALL, problems

KINDS = "map in C order", "map in F order", "dask", "operator"


@pytest.fixture
def store(tmp_path, monkeypatch):
    """Return what stores an array in some way, with blocks small enough to matter."""
    monkeypatch.setattr(implicit, "LARGE", 0)
    monkeypatch.setattr(rounds, "POOL", 6)
    monkeypatch.setattr(rounds, "_STRIDE", 9)
    monkeypatch.setattr(passes, "_BAND", 300)

    def stored(X, kind):
        if kind == "operator":
            return aslinearoperator(X)
        if kind == "dask":
            return da.from_array(X, (len(X) // 2 + 1, X.shape[1] // 2 + 1))
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.npy"
        np.save(file, np.array(X, order=kind[7]))
        return np.load(file, mmap_mode="r")

    return stored


def genotypes(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.binomial(2, rng.uniform(0.05, 0.5, p), (n, p)).astype(np.int8)
    return X, X[:, :: p // 5] @ rng.normal(size=5) + rng.normal(size=n)


def widened(X):
    """Add zero columns to a tall X, so that it is streamed too."""
    return np.pad(X, [(0, 0), (0, max(len(X) + 1 - X.shape[1], 0))])


@pytest.mark.parametrize("kind", KINDS[1:])
@pytest.mark.parametrize("name", ALL)
def test_family(store, monkeypatch, name, kind, seeds):
    monkeypatch.setattr(rounds, "_STRIDE", 500 if name.startswith("large") else 9)
    for seed, rng, X, y in problems(name, seeds // (20 if kind == "dask" else 5)):
        X = X if kind == "operator" else widened(X)
        options = random_options(rng, *X.shape) if seed % 4 > 1 else {}
        options |= random_bounds(rng, X, y) if seed % 4 == 3 else {}
        options |= {"method": "lar"} if seed % 4 == 1 else {}
        options.pop("positive", None) if seed % 4 == 3 else None
        path = lp.lasso_path(store(X, kind), y, **options)
        assert fault(path, X, y) is None, seed
        assert path.stop_reason == "complete" and path.backward_error < 1e-12


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "options",
    [
        {"fit_intercept": True, "normalize": True},
        {"fit_intercept": True, "sample_weight": np.arange(20) % 3, "max_active": 9},
        {
            "penalty_weights": np.r_[0, np.inf, np.linspace(0.5, 2, 118)],
            "max_knots": 14,
        },
        {"lower": 0, "upper": 0.2, "lambda_min": 0.5},
        {"l2": 3.0, "normalize": True, "max_active": 30},
    ],
    ids=lambda options: "-".join(options),
)
def test_the_path_is_that_in_memory(store, kind, options):
    rng = np.random.default_rng(0)
    X, y = 3 + rng.normal(size=(20, 120)), rng.normal(size=20)
    X[:, 5], X[:, 7] = 0.1, X[:, 7] + 1e6 * options.get("fit_intercept", 0)
    path, plain = (lp.lasso_path(each, y, **options) for each in (store(X, kind), X))
    assert path.stop_reason == plain.stop_reason
    for name in "lambdas", "coefs", "rss", "column_norms":
        assert_allclose(getattr(path, name), getattr(plain, name), 1e-9, 1e-9)
    lam = 1.001 * path.lambdas[-1]
    assert_allclose(
        path.predict(store(X, kind), lam), plain.predict(X, lam), 1e-8, 1e-8
    )


@pytest.mark.parametrize("kind", KINDS[1:])
@pytest.mark.parametrize(
    "goal", [{"lam": 3.0}, {"l1_norm": 2.0}, {"residual_norm": 2.0}]
)
def test_one_solution(store, kind, goal):
    X, y = genotypes(30, 200)
    model, plain = (lp.lasso(each, y, **goal) for each in (store(X, kind), X))
    assert_allclose(model.predict(X), plain.predict(X), atol=1e-9)


@pytest.mark.parametrize("kind", KINDS[1:])
@pytest.mark.parametrize("options", [{"max_active": 12}, {"l2": 100.0}])
def test_cross_validation(store, monkeypatch, kind, options):
    monkeypatch.setattr(rounds, "POOL", 40)
    monkeypatch.setattr(rounds, "_STRIDE", 100)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 400))
    y = X.sum(axis=1)
    cv = lp.cross_validate(store(X, kind), y, 3, **options)
    plain = lp.cross_validate(X, y, 3, lambda_min=0, **options)
    lams = cv.lambdas.clip(plain.lambdas[-1])
    assert_allclose(cv.fold_errors(lams), plain.fold_errors(lams), rtol=1e-8)


def test_folds_share_their_passes(monkeypatch):
    monkeypatch.setattr(rounds, "POOL", 600)
    (X, y), reads = genotypes(200, 12_000), []
    lazy = da.from_array(X, (100, 4000))
    lazy = lazy.map_blocks(lambda block: reads.append(1) or block, meta=X[:0, :0])
    lp.lasso_path(lazy, y, fit_intercept=True, max_active=50)
    alone = len(reads)
    lp.cross_validate(lazy, y, max_active=50)
    assert alone <= 8 * lazy.npartitions and len(reads) - alone <= 3 * alone


def test_a_memory_map_is_not_copied(store, monkeypatch):
    monkeypatch.setattr(rounds, "POOL", 500)
    X, y = genotypes(400, 50_000)
    X = store(X, "map in F order")
    tracemalloc.start()
    lp.lasso_path(X, y, fit_intercept=True, max_active=20).predict(X, 1e9)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("width", [9, 40])
def test_nan_is_located(store, kind, width):
    X = np.random.default_rng(0).normal(size=(12, width))
    X[11, 8] = np.nan
    # An operator spreads it along its column, as 0·NaN is NaN.
    place = "or an infinity, as its" if kind == "operator" else "at row 11,"
    with pytest.raises(ValueError, match=f"X has NaN {place} column 8"):
        lp.lasso_path(store(X, kind), np.arange(12))


@pytest.mark.parametrize("kind", KINDS)
def test_replicates_stay_in_one_fold(store, kind):
    X = np.random.default_rng(0).normal(size=(12, 200))
    X, y = np.r_[X, X], 3 * np.r_[X[:, 3], X[:, 3]] + np.sin(np.r_[:12, :12])
    found, expected = (lp.cross_validate(Z, y, 4) for Z in (store(X, kind), X))
    assert found.lambda_best == pytest.approx(expected.lambda_best)


@pytest.mark.parametrize("kind", KINDS)
def test_refit_takes_a_path_of_the_same_data_only(store, kind):
    X, y = genotypes(12, 200)
    path = lp.lasso_path(X, y, fit_intercept=True)
    lam = path.lambdas[0] / 3
    found, expected = (lp.refit(Z, y, lam, path=path) for Z in (store(X, kind), X))
    assert_allclose(found.coef, expected.coef)
    with pytest.raises(ValueError, match="not computed from this X"):
        lp.refit(store(X[::-1], kind), y, lam, path=path)


@pytest.mark.parametrize("kind", KINDS)
def test_a_column_too_small_to_square_is_refused(store, kind):
    X, y = genotypes(12, 200)
    X = np.c_[X, 1e-170 * y]
    with pytest.raises(ValueError, match=r"column 200 of X.*small"):
        lp.lasso_path(store(X, kind), y, normalize=True)


def test_an_operator_needs_its_transpose():
    with pytest.raises(TypeError, match="rmatvec"):
        lp.lasso_path(LinearOperator((3, 3), lambda b: b), [1, 2, 3])


def test_rows_that_come_in_a_new_order_each_time_are_refused():
    X, y = genotypes(20, 50)
    shuffle = np.random.default_rng(0).permutation
    with pytest.raises(ValueError, match="another order"):
        lp.lasso_path(da.from_array(X).map_blocks(lambda b: shuffle(b), dtype="i1"), y)


def test_predict_reads_only_the_models_columns(store):
    X, y = genotypes(20, 50)
    model, X = lp.lasso_path(X, y).model(n_active=2), X.astype(float)
    gappy = np.where(model.coef != 0, X, np.nan)
    assert_allclose(model.predict(store(gappy, KINDS[0])), model.predict(X))
    gappy[3, model.support[1]] = np.nan
    with pytest.raises(ValueError, match=f"row 3, column {model.support[1]}"):
        model.predict(store(gappy, KINDS[0]))


def test_a_path_that_outgrows_its_memory_keeps_its_certified_part(store, monkeypatch):
    X, y = genotypes(60, 400)
    with pytest.raises(lp.PathTooLargeError, match="memory_limit") as error:
        lp.lasso_path(store(X, KINDS[0]), y, memory_limit=5000)
    assert fault(error.value.path, X, y, error.value.path.lambdas[-1]) is None
    monkeypatch.setattr(rounds, "POOL_BYTES", 5000)
    with pytest.raises(lp.PathTooLargeError, match="columns of X in memory"):
        free = np.arange(400) > 200  # each unpenalised column must be in the pool
        lp.lasso_path(store(X, KINDS[0]), y, penalty_weights=free, memory_limit=15_000)


@pytest.mark.parametrize("kind", ["map in C order", "operator"])
@pytest.mark.parametrize(
    "call", [lp.basis_pursuit, lp.debiased, lp.stability_selection]
)
def test_what_would_load_x_refuses(store, kind, call):
    X, y = genotypes(20, 50)
    with pytest.raises(TypeError, match="would have to load all of X"):
        call(store(X, kind), y)


def test_a_cosine_dictionary_is_soft_thresholding():
    n, y = 4096, np.random.default_rng(0).normal(size=4096)
    X = LinearOperator(
        (n, n),
        lambda b: fft.idct(b, norm="ortho", axis=0),
        lambda r: fft.dct(r, norm="ortho", axis=0),
    )
    c = X.H @ y
    assert_allclose(lp.lasso(X, y, 2.5).coef, c - c.clip(-2.5, 2.5), atol=1e-12)


def test_a_long_call_shows_progress(store, capsys):
    X, y = genotypes(20, 50)
    lp.lasso_path(store(X, KINDS[0]), y, progress=True)
    assert "/20 active" in capsys.readouterr().err


@pytest.mark.slow
def test_a_lost_worker_changes_nothing(monkeypatch):
    from distributed import Client

    monkeypatch.setattr(rounds, "POOL", 100)
    X, y = genotypes(100, 6000)
    plain, calls, accept = lp.lasso_path(X, y, max_active=60), [], rounds._Run.accept
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with Client(n_workers=2, threads_per_worker=1, **settings) as client:

        def kill_one(*arguments):
            if not calls:
                os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
            calls.append(1)
            return accept(*arguments)

        monkeypatch.setattr(rounds._Run, "accept", kill_one)
        path = lp.lasso_path(da.from_array(X, (50, 500)).persist(), y, max_active=60)
    assert len(calls) > 1
    assert_allclose(
        path.predict(X, path.lambdas), plain.predict(X, path.lambdas), 0, 1e-9
    )
