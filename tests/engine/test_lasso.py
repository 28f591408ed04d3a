"""`lasso`: each goal, option and kind of input, against the path and other solvers."""

import pickle
import signal
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import nnls
from threadpoolctl import threadpool_limits

import lassopath as lp
from lassopath._kernel import tolerances
from lassopath.engine.progress import Progress
from tests import judge
from tests.engine.checks import random_bounds, random_options
from tests.families import FAMILIES

SMALL = [name for name in FAMILIES if not name.startswith("large")]


def problem(n=12, p=5, m=4, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, p)), rng.normal(size=(n, m))


def assert_same(model, expected):
    for name in "coef", "intercept", "lam":
        assert np.shape(getattr(model, name)) == np.shape(getattr(expected, name))
        assert_allclose(getattr(model, name), getattr(expected, name), atol=1e-10)


def worst_violation(X, Y, model, **options):
    return max(
        judge.backward_error(X, y, np.array([lam]), coef[:, None], **options)
        for y, lam, coef in zip(Y.T, model.lam, model.coef.T, strict=True)
    )


@pytest.mark.parametrize("shape", [(20, 6), (8, 25)])
@pytest.mark.parametrize("seed", range(15))
def test_each_goal_is_a_point_of_the_path(shape, seed):
    (X, Y), rng = problem(*shape, m=3, seed=seed), np.random.default_rng(seed)
    options = random_options(rng, *shape)
    if seed % 3 == 0:
        options |= random_bounds(rng, X, Y[:, 0]) | {"positive": False}
    paths = [lp.lasso_path(X, y, **options) for y in Y.T]
    lam = rng.uniform(0.2, 0.9, 3) * [path.lambdas[0] for path in paths]
    models = [path.model(each) for path, each in zip(paths, lam, strict=True)]
    fitted = np.column_stack([model.predict(X) for model in models])
    weight = options.get("sample_weight", np.ones(len(X)))
    prices = np.nan_to_num(options.get("penalty_weights", 1), posinf=0)
    goals = {
        "lam": lam,
        "l1_norm": np.array([prices * paths[0].scales @ abs(m.coef) for m in models]),
        "residual_norm": np.sqrt(weight @ (Y - fitted) ** 2),
    }
    kept = weight > 0
    for name, values in goals.items():
        for form in np.asarray, sparse.csr_array:
            many = lp.lasso(form(X), Y, **{name: values}, **options)
            assert_allclose(many.predict(X)[kept], fitted[kept], atol=1e-7)
            one = lp.lasso(form(X), Y[:, 0], **{name: values[0]}, **options)
            assert_allclose(one.predict(X)[kept], fitted[kept, 0], atol=1e-7)


@pytest.mark.parametrize("name", SMALL)
def test_hard_families(name):
    X, y = FAMILIES[name](np.random.default_rng(0))
    Y = np.column_stack([y, 0 * y, X[:, 0], -y, np.ones(len(y))])
    for share in 1, 0.3, 1e-3, 1e-9, 0:
        model = lp.lasso(X, Y, share * abs(X.T @ Y).max(axis=0))
        assert max(worst_violation(X, Y, model), model.backward_error) <= 1e-12


def test_coherent_dictionary_against_nonnegative_least_squares():
    rng, lam = np.random.default_rng(0), 1e-3
    D = np.exp(-np.linspace(0, 1, 32)[:, None] / np.geomspace(0.01, 2, 40))
    D /= np.linalg.norm(D, axis=0)
    Y = D @ (rng.random((40, 200)) * (rng.random((40, 200)) < 0.08))
    Y += 0.01 * rng.normal(size=Y.shape)
    # One more row, with a small weight and a far target, adds λ·Σb + 5e-11·(Σb)².
    extra = np.vstack([D, np.full(40, 1e-5)])
    other = np.column_stack(
        [nnls(extra, np.append(y, -lam / 1e-5), maxiter=5000)[0] for y in Y.T]
    )

    def objective(B):
        return ((Y - D @ B) ** 2).sum(axis=0) / 2 + lam * B.sum(axis=0)

    model = lp.lasso(D, Y, lam, positive=True)
    assert model.coef.min() == 0
    assert (objective(model.coef) <= objective(other) * (1 + 1e-10)).all()
    assert_allclose(objective(model.coef), objective(other), rtol=1e-6)
    assert worst_violation(D, Y, model, positive=True) <= 1e-12


def test_one_hard_response_among_easy_ones():
    X, Y = problem(30, 8, 70)
    X[:, 1] = X[:, 0] + 1e-9 * X[:, 1]
    Y[:, 66] = (X[:, 1] - X[:, 0]) * 1e9
    lam = np.where(np.arange(70) == 66, 0, 1.0)
    model = lp.lasso(X, Y, lam)
    assert_allclose(model.predict(X)[:, 66], Y[:, 66], atol=1e-5)
    assert worst_violation(X, Y, model) <= 1e-12
    assert_allclose(model.predict(X)[:, 67:], lp.lasso(X, Y[:, 67:], 1).predict(X))


def test_zero_constant_and_repeated_responses():
    X, Y = problem()
    Y = np.column_stack([Y[:, 0], 0 * Y[:, 0], np.full(12, 0.1), Y[:, 0]])
    for goal in (
        {"lam": 0},
        {"l1_norm": 0.3},
        {"residual_norm": 0.95 * Y[:, 0].std() * 12**0.5},
    ):
        model = lp.lasso(np.c_[X, X], Y, fit_intercept=True, **goal)
        assert not model.coef[:, 1:3].any() and model.coef[:, 0].any()
        assert_array_equal(model.intercept[1:3], [0, 0.1])
        assert_allclose(
            model.predict(np.c_[X, X])[:, 0], model.predict(np.c_[X, X])[:, 3]
        )


def test_goals_at_the_ends_of_the_path():
    X, Y = problem()
    for goal in {"lam": 1e308}, {"l1_norm": 0}, {"residual_norm": 1e300}:
        assert not lp.lasso(X, Y, **goal).coef.any()
    assert_allclose(lp.lasso(X, Y, l1_norm=0).lam, abs(X.T @ Y).max(axis=0))
    least = np.linalg.lstsq(X, Y, rcond=None)[0]
    assert_allclose(lp.lasso(X, Y, 0).coef, least)
    assert_allclose(lp.lasso(X, Y, l1_norm=1e300).coef, least)
    assert_allclose(lp.lasso(X, X @ least, residual_norm=0).coef, least)
    with pytest.raises(ValueError, match="out of reach for response 2"):
        lp.lasso(X, Y, residual_norm=[9, 9, 0.1, 9])


def spaced(array):
    return np.repeat(array[::-1], 2, axis=1)[::-1, ::2]


def unaligned(array):
    raw = np.frombuffer(b"x" + array.tobytes(), offset=1)
    return raw.reshape(array.shape)


@pytest.mark.parametrize(
    "form",
    [
        *(
            lambda a, t=t: a.astype(t)
            for t in ["?", "u1", "i8", "f2", "f4", ">f8", "g", "O"]
        ),
        *(np.asfortranarray, spaced, unaligned, np.ndarray.tolist, list),
        *(sparse.csr_array, sparse.coo_matrix, np.ma.masked_invalid),
    ],
)
def test_forms_of_array(form):
    X, Y = (1.0 * (each > 0) for each in problem())
    expected = lp.lasso(X, Y, 0.2, fit_intercept=True)
    assert_same(lp.lasso(form(X), form(Y), 0.2, fit_intercept=True), expected)


def test_memory_maps(tmp_path):
    X, Y = problem(3000, 5)
    np.save(tmp_path / "X.npy", X)
    np.save(tmp_path / "Y.npy", np.asfortranarray(Y))
    maps = [np.load(tmp_path / name, mmap_mode="r") for name in ("X.npy", "Y.npy")]
    assert_same(lp.lasso(*maps, 5), lp.lasso(X, Y, 5))


def test_frames():
    pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")
    X, Y = problem()
    frame = pd.DataFrame(X, columns=list("abcde")).assign(kind=list("uvw") * 4)
    frame.loc[3, "b"] = np.nan
    options = {"missing": "impute", "upper": {"a": 0}, "fit_intercept": True}
    path = lp.lasso_path(frame, Y[:, 1], **options)
    for y in pd.DataFrame(Y), pd.DataFrame(Y).astype("Float64"), pl.DataFrame(Y):
        model = pickle.loads(pickle.dumps(lp.lasso(frame, y, 0.5, **options)))
        assert model.feature_names == path.feature_names
        assert_allclose(
            model.predict(frame.iloc[:, ::-1])[:, 1], path.predict(frame, 0.5)
        )
    with pytest.raises(ValueError, match="different pandas indexes"):
        lp.lasso(frame, pd.DataFrame(Y)[::-1], 0.5, **options)


def test_shapes_and_the_goals_own_copy():
    X, Y = problem()
    assert lp.lasso(X, Y[:, :1], 1).coef.shape == (5, 1)
    assert lp.lasso(X, Y[:, 0], 1).coef.shape == (5,)
    lam = np.arange(8.0)
    model = lp.lasso(X, Y, lam[::2])
    lam[:] = 9
    assert_same(model, lp.lasso(X, Y, [0, 2, 4, 6]))


@pytest.mark.parametrize(
    ("value", "message"),
    [(np.nan, "NaN"), (np.inf, "infinity"), (1e300, "large"), (1e-300, "small")],
)
@pytest.mark.parametrize("options", [{}, {"fit_intercept": True}])
def test_a_bad_response_is_named(value, message, options):
    X, Y = problem(40, 30, 900)
    Y[:, 777] = 0
    Y[3, 777] = value
    with pytest.raises(ValueError, match=f"response 777: .*{message}"):
        lp.lasso(X, Y, 50, **options)


def test_the_response_that_cannot_be_certified_is_named(monkeypatch):
    monkeypatch.setattr(tolerances, "CERTIFIED", (1e-25,) * 4)
    X, Y = problem(40, 30, 900)
    with pytest.raises(lp.CertificationError, match="response 777"):
        lp.lasso(X, Y * (np.arange(900) == 777), 1)


def test_the_response_that_outgrows_the_limit_is_named():
    X, Y = problem(40, 30)
    with pytest.raises(lp.PathTooLargeError, match="response 2"):
        lp.lasso(X, Y, [99, 99, 0, 99], memory_limit=1000)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"lam": None}, "exactly one"),
        ({"l1_norm": 1}, "exactly one"),
        ({"lam": [1, 2]}, "each of the 4 responses"),
        ({"lam": [1, 2, -1, 1]}, "negative.*position 2"),
        ({"lam": [1, 2, np.inf, 1]}, "finite"),
        ({"lam": [[1], [1, 2]]}, "lam has rows of different lengths"),
        ({"y": np.ones((4, 12))}, "one column per response"),
        ({"y": np.ones((12, 4, 1))}, "y must be 2-dimensional"),
        ({"y": np.ones((12, 0))}, "y is empty"),
        ({"X": np.full((12, 5), np.nan)}, "X has NaN"),
        ({"alpha": 1}, "no option 'alpha'"),
    ],
)
def test_bad_arguments(given, message):
    X, Y = problem()
    with pytest.raises((TypeError, ValueError), match=message):
        lp.lasso(**({"X": X, "y": Y, "lam": 1} | given))


@pytest.mark.parametrize("shape", [(20, 40, 1500), (10, 1500, 40)])
def test_one_thread_and_two_agree(shape):
    X, Y = problem(*shape)
    models = []
    for threads in 1, 2:
        with threadpool_limits(threads, "blas"):
            models.append(lp.lasso(X, Y, 2, fit_intercept=True))
    assert_same(*models)
    assert_array_equal(models[0].coef != 0, models[1].coef != 0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c(threads):
    X, Y = problem(100, 200, 1)
    endless, alive = np.broadcast_to(Y, (100, 10**6)), threading.active_count()
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with threadpool_limits(threads, "blas"), pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            lp.lasso(X, endless, 1, progress=False)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert threading.active_count() <= alive


@pytest.mark.parametrize("lazy", [False, True])
def test_progress_counts_the_responses(lazy, monkeypatch):
    X, Y = problem(40, 30, 900)
    if lazy:
        Y = pytest.importorskip("dask.array").from_array(Y, (25, 200))
    shown = []
    monkeypatch.setattr(
        Progress, "show", lambda bar, done: bar.forced and shown.append(done)
    )
    lp.lasso(X, Y, 9, progress=True)
    assert shown == sorted(shown) and shown[-1] == 900 and len(set(shown)) > 2


@pytest.mark.parametrize("shape", [(20, 20000, 700), (100, 20, 50000)])
def test_memory_is_a_bounded_workspace(shape):
    X, Y = problem(*shape)
    tracemalloc.start()
    try:
        with threadpool_limits(1, "blas"):
            model = lp.lasso(X, Y, 3 * len(X) ** 0.5)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert model.sparse_coef.nnz and peak < 20e6


def check_dask():
    da = pytest.importorskip("dask.array")
    X, Y = problem(m=9)
    options = {"l1_norm": np.linspace(0.1, 1, 9), "fit_intercept": True}
    lazy, expected = da.from_array(Y, (5, (4, 0, 5))), lp.lasso(X, Y, **options)
    for design in X, sparse.csr_array(X), da.from_array(X, 5):
        assert_same(lp.lasso(design, lazy, **options), expected)
    Y[3, 7] = np.nan
    with pytest.raises(ValueError, match="response 7: y has NaN"):
        lp.lasso(X, da.from_array(Y, 3), 1)


def test_dask_on_threads():
    check_dask()


@pytest.mark.slow
def test_dask_on_a_cluster():
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    settings["scheduler_kwargs"] = {
        "dashboard_address": "127.0.0.1:0",
        "dashboard": False,
    }
    with (
        distributed.LocalCluster(
            host="127.0.0.1", protocol="tcp", **settings
        ) as cluster,
        distributed.Client(cluster),
    ):
        check_dask()


def test_a_shuffled_dask_frame_keeps_its_responses():
    pd, dd = pytest.importorskip("pandas"), pytest.importorskip("dask.dataframe")
    X, Y = problem(60)
    frame = pd.DataFrame(np.c_[X, Y], columns=list("abcdewxyz"))
    rows = dd.from_pandas(frame, npartitions=3).shuffle("a")
    model = lp.lasso(rows[list("abcde")], rows[list("wxyz")], 1)
    assert_same(model, lp.lasso(X, Y, 1))


@pytest.mark.parametrize("norm", [1e-5, 1e-7, 1e-9])
def test_tiny_residual_norms(norm):
    X, Y = problem(20, 50, 60)
    model = lp.lasso(X, Y, residual_norm=norm)
    assert_allclose(np.linalg.norm(Y - model.predict(X), axis=0), norm, rtol=1e-4)


def test_a_residual_norm_that_is_met_only_inside_a_segment():
    X, y = [[-2, 3], [-2, 2]], [-1, -1]
    options = {"l2": 1, "penalty_weights": [0, 3]}
    assert lp.lasso_path(X, y, **options).rss.min() > 0.15**2
    model = lp.lasso(X, y, residual_norm=0.15, **options)
    assert np.linalg.norm(y - model.predict(X)) == pytest.approx(0.15)
    assert model.lam > 0.1  # the larger of the two
