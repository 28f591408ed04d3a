"""The fit at one λ."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import lassopath as lp
from benchmarks.problems import synthetic

X, y, NAMES = lp.load_diabetes()
PATH = lp.lasso_path(X, y, fit_intercept=True, normalize=True, feature_names=NAMES)


def test_it_is_the_path_at_that_lambda():
    model = PATH.model(100)
    assert_array_equal(model.coef, PATH.coef(100))
    assert_array_equal(model.sparse_coef.toarray()[:, 0], model.coef)
    assert_array_equal(model.support, PATH.support(100))
    assert model.names == ("sex", "bmi", "bp", "s3", "s5")
    assert (model.lam, model.intercept) == (100, pytest.approx(PATH.intercept(100)))
    for rows in X, sparse.csr_array(X), pd.DataFrame(X, columns=NAMES).iloc[:, ::-1]:
        assert_allclose(model.predict(rows), X @ model.coef + model.intercept)


def test_several_columns():
    lams = [2000, 100, PATH.lambdas[3], 0]
    model = PATH.model(lams)
    assert_allclose(model.coef, PATH.coef(lams))
    assert_allclose(model.intercept, PATH.intercept(lams))
    assert_allclose(model.predict(X), X @ model.coef + model.intercept)
    assert model.to_frame()["response"].tolist() == [1] * 5 + [2] * 3 + [3] * 10
    assert str(model).startswith("Lasso, 4 fits: 10 of 10 variables, each with")


def test_effects_are_per_weighted_deviation_and_largest_first():
    weight = np.arange(len(y)) % 3
    path = lp.lasso_path(X, y, fit_intercept=True, sample_weight=weight)
    effects = path.coef(0) * X.repeat(weight, axis=0).std(axis=0)
    order, frame = np.argsort(-abs(effects)), path.model(0).to_frame()
    assert frame["name"].tolist() == [f"x{j}" for j in order]
    assert_allclose(frame["coefficient"], path.coef(0)[order])
    assert_allclose(frame["effect"], effects[order])


def test_printing():
    plain = lp.lasso_path(
        np.eye(40), np.arange(1.0, 41), feature_names=["<b>", *range(39)]
    )
    assert str(plain.model(50)) == "Lasso at λ = 50: 0 of 40 variables, no intercept"
    assert repr(plain.model(0)).endswith("... and 10 more")
    assert str(plain.model(0)).splitlines()[-1].split() == ["<b>", "1", "0.1581"]
    page = lp.lasso_path([[1]], [1], feature_names=["<b>"]).model(0)._repr_html_()
    assert "&lt;b&gt;" in page
    assert "effect" not in str(lp.lasso_path_gram([[1]], [1]).model(0))


def test_it_is_read_only_and_pickles():
    model = pickle.loads(pickle.dumps(PATH.model([100, 10])))
    assert_allclose(model.coef, PATH.coef([100, 10]))
    for array in model.coef, model.lam, model.intercept, model.support:
        assert not array.flags.writeable


def test_the_best_model_of_each_size():
    for k in range(11):
        model = PATH.model(n_active=k)
        assert len(model.support) == k
        assert (abs(model.coef[model.support]) > 1e-3).all()
        assert (PATH.df[PATH.lambdas < model.lam] > k).all()
    with pytest.raises(ValueError, match="from 0 to 10 variables"):
        PATH.model(n_active=11)
    with pytest.raises(TypeError, match="exactly one"):
        PATH.model(1, n_active=1)


def test_new_levels_and_gaps_matter_only_in_the_model():
    train = pd.DataFrame({"town": list("aabbcc"), "noise": [1e-3, 0, 0, 0, 0, 0]})
    path = lp.lasso_path(train, [1, 1, 2, 2, 6, 6], fit_intercept=True)
    new = pd.DataFrame({"town": ["z"], "noise": [np.nan]})
    for predict in path.model(0.1).predict, lambda X, **k: path.predict(X, 0.1, **k):
        assert_allclose(predict(new, unseen="average"), [3])
        with pytest.raises(ValueError, match="unseen"):
            predict(new)
    assert_allclose(path.predict(new, 100), [3])
    with pytest.raises(ValueError, match="unseen must be"):
        PATH.predict(X, 1, unseen="mean")


@pytest.mark.parametrize("shape", [(40, 8), (15, 40)])
@pytest.mark.parametrize(
    "options",
    [{}, {"l2": 3.0}, {"l2": 0.2, "normalize": True, "positive": True}],
)
def test_lambda_at_a_residual_norm(shape, options):
    X, y = synthetic(*shape)
    path = lp.lasso_path(X, y, fit_intercept=True, **options)
    grid = np.linspace(path.lambdas[0], 0, 400)
    norms = np.linalg.norm(y[:, None] - path.predict(X, grid), axis=0)
    for norm in [*norms[1::21], *path.rss**0.5]:
        lam = path.lambda_at(residual_norm=norm)
        assert np.linalg.norm(y - path.predict(X, lam)) == pytest.approx(norm, abs=1e-6)
        assert (norms[grid > lam] > norm - 1e-9).all()
    assert path.lambda_at(residual_norm=2 * norms[0]) == path.lambdas[0]


def test_the_ends_of_the_residual_norm():
    assert lp.lasso_path(*synthetic(15, 40)).lambda_at(residual_norm=0) == 0
    with pytest.raises(ValueError, match="beyond the path, whose least is 1124"):
        PATH.lambda_at(residual_norm=1000)


def in_form(form, rows):
    if form == "dask":
        return pytest.importorskip("dask.array").from_array(rows, chunks=(5, 1500))
    return {"dense": np.array, "sparse": sparse.csr_array, "frame": pd.DataFrame}[form](
        rows
    )


@pytest.mark.parametrize("form", ["dense", "sparse", "frame", "dask"])
def test_many_models_predict_from_their_nonzeros(form):
    rng = np.random.default_rng(0)
    atoms = rng.normal(size=(16, 4000))
    atoms /= np.linalg.norm(atoms, axis=0)
    codes = lp.lasso(atoms, rng.normal(size=(16, 5000)), 2.5, fit_intercept=True)
    rows = in_form(form, atoms)
    np.asarray(codes.predict(rows))  # so that imports are not counted
    tracemalloc.start()
    fitted = np.asarray(codes.predict(rows))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6 < 8 * len(codes.support) * 5000 / 10
    assert_allclose(fitted, atoms @ codes.sparse_coef + codes.intercept, atol=1e-12)


@pytest.mark.parametrize("form", ["dense", "frame", "dask"])
def test_many_models_keep_their_digits_beside_large_means(form):
    rng = np.random.default_rng(0)
    rows = 1e12 + rng.normal(size=(16, 300))
    codes = lp.lasso(rows, rng.normal(size=(16, 200)), 8, fit_intercept=True)
    assert 0 < codes.sparse_coef.nnz < 0.05 * 200 * len(codes.support)
    expected = (rows - codes.column_means) @ codes.coef + codes.y_mean
    assert_allclose(codes.predict(in_form(form, rows)), expected, atol=1e-12)
