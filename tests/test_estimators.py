import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import decomposition, linear_model
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import lassopath as lp
from lassopath import estimators
from lassopath.estimators import (
    Lars,
    LarsCV,
    LassoLars,
    LassoLarsCV,
    LassoLarsIC,
    lars_path,
    lars_path_gram,
    sparse_encode,
)
from lassopath.estimators.steps import Steps
from tests.tuning.problems import regression

ALL = Lars, LarsCV, LassoLars, LassoLarsCV, LassoLarsIC


def assert_same(ours, theirs, *names):
    for name in names:
        mine, expected = getattr(ours, name), getattr(theirs, name)
        assert np.shape(mine) == np.shape(expected), name
        assert_allclose(mine, expected, rtol=1e-8, atol=1e-10, err_msg=name)


def assert_same_active(ours, theirs):
    # scikit-learn omits a column that is nonzero now but leaves at the next knot.
    assert sorted(ours.active_) == np.flatnonzero(abs(theirs.coef_) > 1e-12).tolist()
    assert [j for j in ours.active_ if j in theirs.active_] == theirs.active_


def both(name, X, y, **parameters):
    modules = estimators, linear_model
    return [getattr(module, name)(**parameters).fit(X, y) for module in modules]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", ALL)
def test_check_estimator(kind):
    results = estimator_checks.check_estimator(kind(), on_skip=None)
    passed = {each["check_name"] for each in results if each["status"] == "passed"}
    assert "check_sample_weight_equivalence_on_sparse_data" in passed
    estimator_checks.check_dataframe_column_names_consistency(kind.__name__, kind())


@pytest.mark.parametrize("kind", ALL)
def test_defaults_are_scikit_learns_but_for_max_iter(kind):
    theirs = getattr(linear_model, kind.__name__)().get_params()
    assert kind().get_params() == theirs | dict.fromkeys({"max_iter"} & set(theirs))


@pytest.mark.parametrize(
    "theirs",
    [linear_model.lars_path, linear_model.lars_path_gram, decomposition.sparse_encode],
)
def test_functions_take_scikit_learns_arguments(theirs):
    ours = inspect.signature(getattr(estimators, theirs.__name__)).parameters
    for name, expected in inspect.signature(theirs).parameters.items():
        assert ours[name].kind == expected.kind
        assert ours[name].default == expected.default or name == "max_iter"


@pytest.mark.parametrize("shape", [(60, 10), (25, 60)])
@pytest.mark.parametrize("alpha", [0.02, 1.0, 1e3])
@pytest.mark.parametrize("options", [{}, {"fit_intercept": False}, {"positive": True}])
def test_lasso_lars_agrees(shape, alpha, options):
    X, y = regression(*shape)
    ours, theirs = both("LassoLars", X, y, alpha=alpha, **options)
    assert_same(ours, theirs, "coef_", "intercept_", "alphas_", "coef_path_")
    assert ours.n_iter_ == theirs.n_iter_
    assert_same_active(ours, theirs)
    assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-8, atol=1e-10)


@pytest.mark.parametrize("fit_path", [True, False])
def test_several_targets(fit_path):
    X, y = regression(40, 6)
    ours, theirs = both("LassoLars", X, np.c_[y, -(y**2)], alpha=0.1, fit_path=fit_path)
    assert_same(ours, theirs, "coef_", "intercept_", "n_iter_")
    assert_allclose(ours.alphas_[1], theirs.alphas_[1])
    assert hasattr(ours, "coef_path_") == hasattr(theirs, "coef_path_") == fit_path


def targets(n=30, p=50):
    X, y = regression(n, p)
    return X, np.c_[y, -(y**2), 0 * y, X[:, 3]]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("options", [{}, {"fit_intercept": False}, {"positive": True}])
def test_several_targets_are_each_targets_fit(form, options):
    (X, Y), weight = targets(), np.linspace(0, 2, 30) ** 2
    model = LassoLars(0.1, **options).fit(form(X), Y, sample_weight=weight)
    for k, y in enumerate(Y.T):
        one = LassoLars(0.1, **options).fit(X, y, sample_weight=weight)
        assert_allclose(model.predict(X)[:, k], one.predict(X), atol=1e-10)
        for name in "coef_", "alphas_", "coef_path_", "active_", "n_iter_":
            assert_allclose(getattr(model, name)[k], getattr(one, name), atol=1e-10)
    assert model.coef_.flags.writeable


def test_paths_of_several_targets_wait_and_are_those_of_the_fit(monkeypatch):
    (X, Y), weight = targets(), np.ones(30)
    expected = LassoLars(0.1).fit(X, Y[:, 1])
    with monkeypatch.context() as patch:
        patch.delattr(Steps, "solve")
        model = LassoLars(0.1).fit(X, Y, sample_weight=weight)
        model.predict(X)
    X[:], Y[:], weight[:9] = 1, 2, 3
    model.set_params(alpha=5, positive=True, fit_intercept=False, fit_path=False)
    assert_allclose(model.coef_path_[1], expected.coef_path_, atol=1e-10)


def test_a_new_fit_forgets_the_old_paths():
    X, Y = targets()
    model = LassoLars(0.1)
    for y in Y[:, 0], Y, Y[:, :2], Y[:, 1]:
        assert (
            model.fit(X, Y[:, 1:]).fit(X, y).active_ == clone(model).fit(X, y).active_
        )


@pytest.mark.parametrize("fit_path", [True, False])
def test_a_pickle_has_the_paths_and_not_the_data(fit_path):
    X, Y = targets(4000, 5)
    saved = pickle.dumps(LassoLars(0.1, fit_path=fit_path).fit(X, Y))
    assert len(saved) < Y[:, 0].nbytes
    assert pickle.loads(saved).n_iter_ == LassoLars(0.1).fit(X, Y).n_iter_


@pytest.mark.parametrize("mode", ["r", "r+", "c"])
@pytest.mark.parametrize("changed", ["X", "Y", "weights"])
def test_a_fitted_estimator_does_not_follow_its_files(tmp_path, mode, changed):
    X, Y = targets()
    arrays = {"X": X, "Y": Y, "weights": 1.0 + np.arange(len(X)) % 3}
    for name, array in arrays.items():
        np.save(tmp_path / name, array)
    X, Y, weights = (np.load(tmp_path / f"{name}.npy", mode) for name in arrays)
    model = LassoLars(0.01).fit(X, Y, sample_weight=weights)
    np.load(tmp_path / f"{changed}.npy", "r+")[:] = arrays[changed][::-1] ** 2
    assert_allclose(model.coef_path_[0][:, -1], model.coef_[0])


@pytest.mark.parametrize("copies", [1, 2])
def test_several_targets_at_a_knot_list_their_nonzeros(copies):
    X, Y = targets(23, 20)
    X = np.tile(X, copies)
    for alpha in LassoLars(0).fit(X, Y[:, 0]).alphas_:
        model = LassoLars(alpha).fit(X, Y)
        for coef, active in zip(model.coef_, model.active_, strict=True):
            assert sorted(active) == np.flatnonzero(coef).tolist()


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("options", [{}, {"alpha": 0.2}, {"positive": True}])
@pytest.mark.parametrize("signals", [1, 7])
def test_sparse_encode_agrees(form, options, signals):
    rng = np.random.default_rng(0)
    X, atoms = rng.normal(size=(signals, 12)), rng.normal(size=(30, 12))
    ours = sparse_encode(form(X), form(atoms), **options)
    theirs = decomposition.sparse_encode(X, atoms, **options)
    assert ours.shape == theirs.shape and ours.any()
    assert_allclose(ours, theirs, atol=1e-10)


def test_sparse_encode_names_its_own_arguments():
    eye, gap = np.eye(2), [[1, np.nan]]
    for arguments, options, message in [
        ((gap, eye), {}, "X contains NaN"),
        ((eye, gap), {}, "dictionary contains NaN"),
        ((eye, np.eye(3)), {}, "same number of columns"),
        ((eye, eye), {"alpha": -1}, "alpha"),
        ((eye, eye), {"algorithm": "omp"}, "'omp'"),
    ]:
        with pytest.raises(ValueError, match=message):
            sparse_encode(*arguments, **options)


@pytest.mark.parametrize("most", [1, 4, 500])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_lars_agrees(most, fit_intercept):
    X, y = regression(60, 9)
    options = {"n_nonzero_coefs": most, "fit_intercept": fit_intercept}
    ours, theirs = both("Lars", X, y, **options)
    names = "coef_", "intercept_", "alphas_", "coef_path_", "active_", "n_iter_"
    assert_same(ours, theirs, *names)
    assert_same(*both("Lars", X, np.c_[y, 1 - y], **options), *names)


@pytest.mark.parametrize("most", [None, np.inf])
def test_no_variable_leaves_lars(most):
    X, y = regression(25, 60)
    model = Lars(n_nonzero_coefs=most).fit(X, y)
    assert (model.coef_path_.min(axis=1) * model.coef_path_.max(axis=1)).min() < 0
    assert model.n_iter_ == len(model.active_) == 24 < LassoLars(0).fit(X, y).n_iter_
    for k, coef in enumerate(model.coef_path_.T):
        correlations = (X - X.mean(axis=0)).T @ (y - (X - X.mean(axis=0)) @ coef) / 25
        active = model.active_[: k + 1]
        assert_allclose(abs(correlations[active]), model.alphas_[k], atol=1e-10)


@pytest.mark.parametrize("most", range(7))
def test_lar_gives_as_many_columns_as_asked_for_under_ties(most):
    # shap's KernelExplainer selects features so, and symmetric ones tie exactly.
    y = np.array([2.0, 3, 2, 3, -2])
    for alphas, active, coefs in (
        lars_path(np.eye(5), y, max_iter=most),
        lars_path_gram(y, np.eye(5), n_samples=5, max_iter=most),
    ):
        assert active == [1, 3, 0, 2, 4][:most]
        lam = [3, 3, 2, 2, 2, 0, 0][most]
        assert_allclose(5 * alphas[-1], lam)
        assert_allclose(coefs[:, -1], np.sign(y) * np.maximum(abs(y) - lam, 0))
    assert lars_path(np.eye(5), y, max_iter=most, alpha_min=0.5)[1] == [1, 3][:most]


def test_lars_cv_minimises_the_error_of_lar():
    X, y = regression(30, 50)
    model = LarsCV(cv=3, fit_intercept=False).fit(X, y)
    errors = model.mse_path_.mean(axis=1)
    assert model.cv_alphas_[errors.argmin()] == model.alpha_
    for k in 0, len(errors) // 4, errors.argmin():
        alpha = model.cv_alphas_[k]
        coef = lars_path(X[10:], y[10:], alpha_min=alpha)[2][:, -1]
        assert_allclose(model.mse_path_[k, 0], np.mean((y[:10] - X[:10] @ coef) ** 2))
    assert_allclose(model.coef_, lars_path(X, y, alpha_min=model.alpha_)[2][:, -1])


def test_one_target_as_a_column():
    X, y = regression(40, 6)
    ours, theirs = both("LassoLars", X, y[:, None], alpha=0.1)
    assert_same(ours, theirs, "coef_", "intercept_", "alphas_")
    assert ours.predict(X).shape == theirs.predict(X).shape


def test_path_is_followed_no_further_than_alpha():
    model = LassoLars(1.0).fit(*regression(50, 500))
    assert len(model._steps[0].path.lambdas) == len(model.alphas_) < 15


def test_max_iter_truncates_with_a_warning():
    with pytest.warns(ConvergenceWarning, match="max_iter=3"):
        ours, theirs = both("LassoLars", *regression(40, 9), alpha=0, max_iter=3)
    assert_same(ours, theirs, "coef_", "alphas_", "n_iter_", "active_")


@pytest.mark.parametrize("criterion", ["aic", "bic"])
@pytest.mark.parametrize(
    "options",
    [{}, {"fit_intercept": False}, {"noise_variance": 3.0}, {"max_iter": 4}],
)
def test_lasso_lars_ic_agrees(criterion, options):
    ours, theirs = both(
        "LassoLarsIC", *regression(60, 9), criterion=criterion, **options
    )
    names = "alpha_", "alphas_", "criterion_", "noise_variance_", "coef_", "intercept_"
    assert_same(ours, theirs, *names, "n_iter_")


def test_positive_noise_variance_agrees():
    ours, theirs = both("LassoLarsIC", *regression(60, 9), positive=True)
    assert_same(ours, theirs, "noise_variance_")


@pytest.mark.parametrize("shape", [(60, 9), (30, 50)])
def test_lasso_lars_cv_finds_a_lower_point_of_the_same_curve(shape):
    X, y = regression(*shape)
    ours, theirs = both("LassoLarsCV", X, y)
    nearest = abs(ours.cv_alphas_[:, None] - theirs.cv_alphas_).argmin(axis=0)
    assert_allclose(ours.mse_path_[nearest], theirs.mse_path_, rtol=1e-7)
    errors = ours.mse_path_.mean(axis=1)
    assert ours.cv_alphas_[errors.argmin()] == ours.alpha_
    assert errors.min() <= theirs.mse_path_.mean(axis=1).min() * (1 + 1e-12)
    at_ours = linear_model.LassoLars(ours.alpha_).fit(X, y)
    assert_same(ours, at_ours, "coef_", "intercept_", "alphas_", "coef_path_")
    assert_same_active(ours, at_ours)


def test_max_n_alphas_only_thins_the_report():
    X, y = regression(30, 50)
    thin, full = LassoLarsCV(max_n_alphas=10).fit(X, y), LassoLarsCV().fit(X, y)
    assert thin.alpha_ == full.alpha_ and len(thin.cv_alphas_) < 15 < len(
        full.mse_path_
    )


def test_groups_and_weights_with_and_without_routing():
    X, y = regression(40, 5)
    groups, weight, cv = np.arange(40) % 4, np.linspace(1, 2, 40), GroupKFold(4)
    expected = LassoLarsCV(cv=list(cv.split(X, y, groups))).fit(X, y, weight).alpha_
    assert LassoLarsCV(cv=cv).fit(X, y, weight, groups=groups).alpha_ == expected
    with sklearn.config_context(enable_metadata_routing=True):
        model = LassoLarsCV(cv=cv).set_fit_request(sample_weight=True)
        make_pipeline(model).fit(X, y, groups=groups, sample_weight=weight)
    assert model.alpha_ == expected


@pytest.mark.parametrize("kind", ALL)
def test_weights_routed_to_a_scaler_alone_do_not_reach_the_model(kind):
    X, y = regression(40, 5)
    weight = np.linspace(1, 9, 40)
    with sklearn.config_context(enable_metadata_routing=True):
        scaler = StandardScaler().set_fit_request(sample_weight=True)
        pipeline = make_pipeline(scaler, kind()).fit(X, y, sample_weight=weight)
    assert_same(pipeline[-1], kind().fit(scaler.transform(X), y), "coef_")


def test_lasso_lars_cv_counts_unequal_folds_equally():
    X, y = regression(60, 9)
    rows = np.arange(60)
    cv = [(rows[3:], rows[:3]), (rows[:30], rows[30:])]
    ours, theirs = both("LassoLarsCV", X, y, cv=cv)
    errors = ours.mse_path_.mean(axis=1)
    assert ours.cv_alphas_[errors.argmin()] == ours.alpha_
    assert errors.min() <= theirs.mse_path_.mean(axis=1).min() * (1 + 1e-12)


def test_active_lists_the_chosen_model():
    model = LassoLarsIC("bic").fit(*regression(60, 9))
    assert sorted(model.active_) == np.flatnonzero(model.coef_).tolist()
    assert len(model.active_) < 9 == np.count_nonzero(model.coef_path_[:, -1])


@pytest.mark.parametrize("shape", [(11, 3), (23, 40), (49, 20)])
def test_each_of_its_own_alphas_gives_that_knots_model(shape):
    X, y = regression(*shape)
    whole = LassoLars(0).fit(X, y)
    for alpha, coef in zip(whole.alphas_, whole.coef_path_.T, strict=True):
        assert (
            sorted(LassoLars(alpha).fit(X, y).active_) == np.flatnonzero(coef).tolist()
        )


def test_nothing_is_active_at_the_first_alpha():
    X = np.eye(11, 1)
    top = LassoLars(0.01, fit_intercept=False).fit(X, 15 * X[:, 0]).alphas_[0]
    assert not LassoLars(top, fit_intercept=False).fit(X, 15 * X[:, 0]).coef_.any()


@pytest.mark.parametrize("p", [38, 9])
def test_noise_variance_is_scikit_learns_wherever_it_has_one(p):
    X, y = regression(41, p)
    X = np.column_stack([X, X[:, 0]])
    theirs = linear_model.LinearRegression().fit(X, y).predict(X)
    expected = np.sum((y - theirs) ** 2) / (41 - X.shape[1] - 1)
    assert LassoLarsIC().fit(X, y).noise_variance_ == pytest.approx(expected)


@pytest.mark.parametrize("max_iter", [None, 3])
def test_an_exact_wide_fit_gets_its_noise_variance_from_folds(max_iter):
    rng = np.random.default_rng(0)
    X, y = (rng.random((100, 1000)) < 0.02) * 1.0, (rng.random(100) < 0.1) * 1.0
    model, cv = LassoLarsIC(max_iter=max_iter).fit(X, y), lp.cross_validate(X, y)
    assert model.noise_source_ == "cross-validation"
    assert model.noise_variance_ == pytest.approx(cv.error(cv.lambda_best))
    for shape, source in ((30, 50), "scaled Lasso"), ((30, 5), "least squares"):
        assert model.fit(*regression(*shape)).noise_source_ == source


def test_weights_mean_what_they_do_in_coordinate_descent():
    X, y = regression(40, 8)
    weight = np.linspace(0, 5, 40)
    theirs = linear_model.Lasso(0.1, tol=1e-14).fit(X, y, weight)
    ours = LassoLars(0.1).fit(sparse.csr_array(X), y, sample_weight=weight)
    assert_same(ours, theirs, "coef_", "intercept_")


def test_pipeline_and_grid_search():
    X, y = regression(60, 9)
    searches = [
        GridSearchCV(
            make_pipeline(StandardScaler(), module.LassoLars()),
            {"lassolars__alpha": [0.01, 0.1, 1]},
        ).fit(X, y)
        for module in (estimators, linear_model)
    ]
    assert_allclose(*(each.cv_results_["mean_test_score"] for each in searches))
    for kind in LassoLarsCV, LassoLarsIC:
        pipeline = make_pipeline(StandardScaler(), kind())
        grid = {f"{kind.__name__.lower()}__fit_intercept": [False, True]}
        assert GridSearchCV(pipeline, grid).fit(X, y + 50).best_index_ == 1


@pytest.mark.parametrize(
    "options",
    [{}, {"max_iter": 2}, {"max_iter": 0}, {"alpha_min": 0.3}, {"return_path": False}],
)
@pytest.mark.parametrize("method", [{}, {"method": "lasso"}])
def test_lars_path_agrees(options, method):
    X, y = regression(40, 8)
    options = {"return_n_iter": True, **method, **options}
    expected = linear_model.lars_path(X, y, **options)
    for results in (
        lars_path(X, y, **options),
        lars_path_gram(X.T @ y, X.T @ X, n_samples=40, **options),
    ):
        for ours, theirs in zip(results, expected, strict=True):
            assert np.shape(ours) == np.shape(theirs)
            assert_allclose(ours, theirs, atol=1e-10)


def test_small_units_do_not_end_the_path():
    X, y = regression(40, 8)
    coef = LassoLars(1e-11).fit(X, y * 1e-10).coef_
    assert_allclose(coef * 1e10, LassoLars(0.1).fit(X, y).coef_, rtol=1e-9)


def test_bad_arguments():
    X, y = regression(20, 3)
    with pytest.raises(ValueError, match="positive"):
        lars_path(X, y, positive=True)
    with pytest.raises(ValueError, match="lars_path_gram"):
        lars_path(None, y, Gram=X.T @ X)
    for model, name in [
        (LassoLars(-1), "alpha"),
        (Lars(n_nonzero_coefs=0), "n_nonzero_coefs"),
        (LassoLars(max_iter=1.5), "max_iter"),
        (LassoLarsCV(positive="no"), "positive"),
        (LassoLarsIC("cp"), "criterion"),
    ]:
        with pytest.raises((TypeError, ValueError), match=name):
            model.fit(X, y)


def test_missing_extra_is_named():
    code = "import sys; sys.modules['sklearn'] = None; import lassopath.estimators"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "'sklearn' extra" in run.stderr


def test_no_intercept_is_a_plain_zero_for_several_targets():
    model = LassoLars(0.1, fit_intercept=False).fit(np.eye(3), np.eye(3)[:, :2])
    assert np.ndim(model.intercept_) == 0 and model.intercept_ == 0
