import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LassoLarsIC

import lassopath as lp
from tests.tuning.problems import regression

CRITERIA = "cp", "aic", "bic", "ebic"
LARS = {"fit_intercept": True, "normalize": True}


@pytest.mark.parametrize(
    ("data", "reference", "step"),
    [
        ("diabetes_lars", "diabetes", 7),
        ("diabetes_quadratic", "diabetes_quadratic", 15),
        ("prostate", "prostate_train", 7),
    ],
)
def test_cp_matches_r_lars(data_dir, data, reference, step):
    data = np.load(data_dir / f"{data}.npz")
    rows = data["train"].astype(bool) if "train" in data else slice(None)
    path = lp.lasso_path(data["X"][rows], data["y"][rows], **LARS)
    file = data_dir / "reference" / f"lars_{reference}.csv"
    r = np.genfromtxt(file, delimiter=",", names=True)
    result = lp.information_criterion(path, "cp")
    # At the knot where a variable leaves, R still counts it.
    assert_array_equal(result.df + (r["action"] < 0), r["df"])
    assert_allclose(result.values + 2 * (r["action"] < 0), r["cp"], rtol=1e-9)
    assert result.lambda_best == path.lambdas[step] and r["cp"].argmin() == step


def test_table_3_3_of_the_elements_of_statistical_learning(data_dir):
    data = np.load(data_dir / "prostate.npz")
    X, y, train = data["X"], data["y"], data["train"].astype(bool)
    X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    path = lp.lasso_path(X[train], y[train], **LARS)
    lam = path.lambda_at(fraction=0.375)
    assert round(path.intercept(lam), 3) == 2.468
    assert path.coef(lam).round(3).tolist() == [0.533, 0.169, 0, 0.002, 0.094, 0, 0, 0]
    assert round(np.mean((path.predict(X[~train], lam) - y[~train]) ** 2), 3) == 0.479


@pytest.mark.parametrize("criterion", CRITERIA)
def test_formulas_with_dependent_columns(criterion):
    X, y = regression(50, 6)
    X = np.column_stack([X, X[:, 0], X[:, 1] - X[:, 2]])
    path = lp.lasso_path(X, y, fit_intercept=True)
    with_ones = np.column_stack([np.ones(50), X])
    variance = np.sum((y - with_ones @ np.linalg.lstsq(with_ones, y)[0]) ** 2) / (
        50 - 9
    )
    expected = []
    for lam in path.lambdas:
        support = path.support(lam)
        df = np.linalg.matrix_rank(with_ones[:, [0, *support + 1]])
        misfit = np.sum((y - path.predict(X, lam)) ** 2) / variance
        deviance = misfit + 50 * math.log(2 * math.pi * variance)
        bic = deviance + math.log(50) * df
        ebic = bic + 2 * math.log(math.comb(8, len(support)))
        values = misfit - 50 + 2 * df, deviance + 2 * df, bic, ebic
        expected.append(values[CRITERIA.index(criterion)])
    result = lp.information_criterion(path, criterion)
    assert_allclose(result.values, expected, rtol=1e-10)
    assert result.lambda_best == path.lambdas[np.argmin(expected)]


@pytest.mark.parametrize("shape", [(100, 99), (100, 100), (100, 500), (50, 2000)])
@pytest.mark.parametrize("normalize", [False, True])
def test_wide_data_does_not_choose_the_end(shape, normalize):
    for seed in range(5):
        X, y = regression(*shape, seed)
        path = lp.lasso_path(X, y, fit_intercept=True, normalize=normalize)
        for criterion in CRITERIA:
            result = lp.information_criterion(path, criterion)
            assert result.noise_source == "scaled Lasso"
            assert np.isfinite(result.values[:-1]).all() and np.isnan(result.values[-1])
            assert result.lambda_best == path.lambdas[np.nanargmin(result.values)]
            assert len(path.support(result.lambda_best)) < 0.8 * shape[0]


@pytest.mark.parametrize("shape", [(100, 99), (100, 500), (50, 2000)])
def test_wide_data_with_a_clear_signal_gets_its_variance_and_columns(shape):
    rng, variances = np.random.default_rng(0), []
    for _ in range(5):
        X = rng.standard_normal(shape)
        y = 3 * X[:, :3].sum(axis=1) + rng.standard_normal(len(X))
        path = lp.lasso_path(X, y, fit_intercept=True)
        result = lp.information_criterion(path, "ebic")
        assert {0, 1, 2} <= set(path.support(result.lambda_best))
        variances.append(result.noise_variance)
    assert 0.5 < np.median(variances) < 2


@pytest.mark.parametrize("shape", [(40, 5), (30, 80)])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_weights_repeat_rows_and_units_change_nothing(shape, criterion):
    X, y = regression(*shape)
    counts = np.arange(len(y)) % 3
    weights = 0.1 + np.random.default_rng(0).random(len(y))

    def best(X, y, **options):
        path = lp.lasso_path(X, y, fit_intercept=True, **options)
        return lp.information_criterion(path, criterion).lambda_best

    repeated = best(X.repeat(counts, axis=0), y.repeat(counts))
    assert best(X, y, sample_weight=counts) == pytest.approx(repeated)
    assert best(X * 1e-30, y * 1e70) == pytest.approx(1e40 * best(X, y))
    scaled = best(X, y, sample_weight=weights / 99)
    assert best(X, y, sample_weight=weights) == pytest.approx(99 * scaled)


@pytest.mark.parametrize(("shape", "variance"), [((40, 8), None), ((40, 200), 1e-6)])
def test_noiseless_response_gets_its_support(shape, variance):
    path = lp.lasso_path(*regression(*shape, noise=0))
    result = lp.information_criterion(path, "bic", variance)
    assert path.support(result.lambda_best).tolist() == [0, 1, 2]


@pytest.mark.parametrize("shape", [(10, 3), (2, 30), (10, 30)])
def test_constant_response(shape):
    X, y = regression(*shape)
    result = lp.information_criterion(lp.lasso_path(X, 0 * y, fit_intercept=True))
    assert result.lambda_best == 0 and np.isfinite(result.values).all()


def test_a_stopped_path_needs_the_variance():
    X, y = regression(40, 8)
    part = lp.lasso_path(X, y, max_knots=4)
    with pytest.raises(ValueError, match=r"max_knots.*noise_variance"):
        lp.information_criterion(part, "cp")
    whole = lp.information_criterion(lp.lasso_path(X, y), "cp", 2.0)
    assert_allclose(lp.information_criterion(part, "cp", 2.0).values, whole.values[:4])


def test_bad_arguments():
    X, y = regression(20, 3)
    path = lp.lasso_path(X, y)
    for arguments, message in [
        ((X,), "path must be"),
        ((path, "gcv"), "criterion must be"),
        ((path, "cp", 0), "noise_variance must be positive"),
        ((path, "cp", np.nan), "noise_variance is NaN"),
        ((lp.lasso_path(X, y, l2=1),), "l2.*cross_validate"),
        ((lp.lasso_path_gram(X.T @ X, X.T @ y, yty=y @ y),), "n_samples"),
        ((lp.lasso_path(X[:1], y[:1], fit_intercept=True),), "pass noise_variance"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            lp.information_criterion(*arguments)


def test_result_is_read_only_and_pickles():
    result = lp.information_criterion(lp.lasso_path(*regression(20, 3)))
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result)
    assert not (result.values.flags.writeable or copy.values.flags.writeable)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_outliers_do_not_keep_a_criterion_from_its_least_value(criterion):
    rng = np.random.default_rng(0)
    X, y = np.exp(1.5 * rng.normal(size=(100, 200))), np.exp(1.5 * rng.normal(size=100))
    path = lp.lasso_path(X, y, **LARS)
    result = lp.information_criterion(path, criterion)
    assert result.lambda_best == path.lambdas[np.nanargmin(result.values)]
    assert np.isnan(result.values).sum() == 1
    given = lp.information_criterion(path, criterion, 1e-12)
    assert given.lambda_best == 0 and np.isfinite(given.values).all()


def test_bic_halves_the_error_on_subsamples_of_eyedata(data_dir):
    data, ratios = np.load(data_dir / "eyedata.npz"), []
    X, y = data["X"], data["y"]
    for seed in range(30):
        train, test = np.split(np.random.default_rng(seed).permutation(120), [80])
        path = lp.lasso_path(X[train], y[train], **LARS)
        lams = lp.information_criterion(path).lambda_best, path.lambdas[0]
        assert len(path.support(lams[0]))
        chosen, empty = np.mean((path.predict(X[test], lams).T - y[test]) ** 2, axis=1)
        ratios.append(chosen / empty)
    assert np.median(ratios) < 0.6


@pytest.mark.parametrize("criterion", ["aic", "bic"])
@pytest.mark.parametrize("shape", [(16, 4), (60, 26), (200, 166)])
@pytest.mark.parametrize("extra", ["independent", "constant", "dependent"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_scikit_learn_agrees_where_least_squares_suffices(criterion, shape, extra):
    (n, p), (X, y) = shape, regression(shape[0], shape[1] + 3)
    if extra != "independent":
        X[:, p:] = 0 if extra == "constant" else X[:, :3] / 4 + X[:, 1:4] / 3
    theirs = LassoLarsIC(criterion).fit(X, y)
    ours = lp.information_criterion(lp.lasso_path(X, y, fit_intercept=True), criterion)
    assert ours.noise_source == "least squares"
    assert ours.noise_variance == pytest.approx(theirs.noise_variance_, rel=1e-8)
    assert ours.lambda_best / n == pytest.approx(theirs.alpha_, rel=1e-8, abs=1e-12)
    # scikit-learn does not charge for the intercept.
    least = ours.values.min() - (2 if criterion == "aic" else math.log(n))
    assert least == pytest.approx(theirs.criterion_.min(), rel=1e-8)
