import numpy as np
import pytest
from scipy import sparse

import lassopath as lp
from tests.tuning.problems import regression


def bic(X, y, **options):
    path = lp.lasso_path(X, y, fit_intercept=True, normalize=True, **options)
    return lp.information_criterion(path)


def size(result):
    return len(result.path.support(result.lambda_best))


@pytest.mark.parametrize("shape", [(10, 3), (60, 29), (200, 169)])
def test_least_squares_while_it_has_enough_degrees_of_freedom(shape):
    X, y = regression(*shape)
    rss = np.linalg.lstsq(np.column_stack([X, np.ones(len(y))]), y)[1][0]
    result, left = bic(X, y), shape[0] - shape[1] - 1
    assert (result.noise_source, result.noise_df) == ("least squares", left)
    assert result.noise_variance == pytest.approx(rss / left)


def test_the_estimate_moves_smoothly_through_the_square_case():
    X, y = regression(100, 105)
    results = [bic(X[:, :p], y) for p in range(65, 106)]
    variances = np.array([each.noise_variance for each in results])
    assert abs(np.diff(np.log(variances))).max() < 0.3
    assert min(each.noise_df for each in results) >= 19
    assert list(dict.fromkeys(each.noise_source for each in results)) == [
        "least squares",
        "least squares and scaled Lasso",
        "scaled Lasso",
    ]


def test_noise_on_a_wide_design_is_not_much_underestimated():
    rng = np.random.default_rng(0)
    fits = [bic(rng.normal(size=(50, 500)), rng.normal(size=50)) for _ in range(60)]
    low, median = np.quantile([each.noise_variance for each in fits], [0.1, 0.5])
    assert low > 0.45 and median > 0.7


def test_noise_on_a_nearly_square_design_gives_a_small_model():
    rng = np.random.default_rng(0)
    fits = [bic(rng.normal(size=(100, 98)), rng.normal(size=100)) for _ in range(50)]
    assert max(map(size, fits)) <= 20


@pytest.mark.parametrize("p", [60, 70, 400])
@pytest.mark.parametrize(("copies", "gap"), [(1, 0.01), (10, 0.01), (10, 0), (60, 0)])
def test_copies_of_rows_do_not_pass_for_a_lack_of_noise(p, copies, gap):
    X, y = regression(60, p)
    result = bic(np.r_[X, X[:copies]], np.r_[y, y[:copies] + gap])
    assert result.noise_variance > 0.5 * bic(X, y).noise_variance
    assert size(result) < 20


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("gap", [0, 0.01, 1])
def test_replicates_count_as_one_row_with_their_mean(form, gap, tmp_path):
    X, y = regression(80, 40)
    other = y + gap * np.random.default_rng(0).normal(size=80)
    both = bic(form(np.r_[X, X]), np.r_[y, other])
    means = bic(X, (y + other) / 2)
    assert both.noise_variance == pytest.approx(2 * means.noise_variance)
    assert both.noise_df == means.noise_df == 39
    both.path.save(tmp_path / "path.npz")
    saved = lp.information_criterion(lp.load(tmp_path / "path.npz"))
    assert saved.noise_variance == both.noise_variance


def test_large_whole_weights_do_not_pass_for_a_lack_of_noise():
    X, y = regression(100, 60)
    weighted = bic(X, y, sample_weight=np.full(100, 500))
    assert weighted.noise_variance == pytest.approx(500 * bic(X, y).noise_variance)


def test_a_path_from_parallel_folds_knows_its_replicates():
    X, y = (np.repeat(each, 2, axis=0) for each in regression(170, 300))
    assert lp.cross_validate(X, y, 2, n_jobs=2).path.replicates == (170, 0)


def test_close_replicates_of_every_row_of_a_wide_design():
    X, y = regression(60, 200)
    assert size(bic(np.r_[X, X], np.r_[y, y + 0.01])) < 20


@pytest.mark.parametrize("p", [18, 60, 200])
def test_many_replicates_of_a_few_samples_of_noise(p):
    rng, sizes = np.random.default_rng(0), []
    for _ in range(9):
        X, y = rng.normal(size=(10, p)), rng.normal(size=10)
        y = y.repeat(6) + 0.05 * rng.normal(size=60)
        sizes.append(size(bic(X.repeat(6, axis=0), y)))
    assert np.median(sizes) <= 2


def test_a_tied_response_on_word_counts_is_not_taken_for_a_noiseless_one():
    rng = np.random.default_rng(0)
    for _ in range(20):
        X, y = rng.poisson(0.008, (100, 1000)), rng.poisson(0.6, 100)
        assert bic(X, y).noise_variance > 0.3 * y.var()
        X, y = rng.poisson(0.008, (150, 1000)), rng.integers(3, 8, 150).clip(max=5)
        assert bic(X, y).noise_variance > 0.3 * y.var()


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize(("p", "density"), [(130, 0.03), (1000, 0.02)])
def test_rare_words_that_match_rare_events_by_chance(form, p, density, tmp_path):
    rng, errors = np.random.default_rng(0), []
    for _ in range(9):
        X, y = (rng.random((600, p)) < density) * 1.0, (rng.random(600) < 0.1) * 1.0
        result = bic(form(X[:100]), y[:100])
        assert result.noise_variance == pytest.approx(y[:100].var(ddof=1))
        predictions = result.path.predict(X[100:], result.lambda_best)
        misses = [np.mean((y[100:] - z) ** 2) for z in (predictions, y[:100].mean())]
        errors.append(misses[0] / misses[1])
    assert np.median(errors) <= 1.1 and max(errors) <= 1.25  # as in the benchmark
    result.path.save(tmp_path / "path.npz")
    saved = lp.information_criterion(lp.load(tmp_path / "path.npz"))
    assert saved.noise_source == "all of y"


def spiky_columns(rng, kind, shape):
    if kind == "rare":
        return (rng.random(shape) < 0.03) * 1.0
    return np.exp(1.5 * rng.normal(size=shape))


@pytest.mark.parametrize("kind", ["rare", "lognormal"])
@pytest.mark.parametrize("p", [60, 200, 1000])
def test_spiky_columns_that_match_the_outliers_of_skewed_noise(kind, p):
    rng, errors = np.random.default_rng(0), []
    for _ in range(9):
        X, y = spiky_columns(rng, kind, (600, p)), np.exp(1.5 * rng.normal(size=600))
        result = bic(X[:100], y[:100])
        predictions = result.path.predict(X[100:], result.lambda_best)
        misses = [np.mean((y[100:] - z) ** 2) for z in (predictions, y[:100].mean())]
        errors.append(misses[0] / misses[1])
    assert max(errors) <= 1.25


@pytest.mark.parametrize(("p", "k"), [(30, 30), (500, 3)])
def test_a_signal_on_spiky_columns_is_not_taken_for_outliers(p, k):
    rng = np.random.default_rng(0)
    X = spiky_columns(rng, "lognormal", (100, p))
    y = X[:, :k].sum(axis=1) + 0.1 * rng.normal(size=100)
    result = bic(X, y)
    assert set(range(k)) <= set(result.path.support(result.lambda_best))
    assert result.path.rss[result.path.lambdas == result.lambda_best] < 0.1 * y.var()


def test_outliers_count_alike_for_any_input_and_after_saving(tmp_path):
    rng = np.random.default_rng(0)
    X, y = spiky_columns(rng, "rare", (100, 200)), np.exp(1.5 * rng.normal(size=100))
    path = bic(X, y).path
    assert 0 < path.trusted_knots < 5
    assert bic(sparse.csr_array(X), y).path.trusted_knots == path.trusted_knots
    path.save(tmp_path / "path.npz")
    assert lp.load(tmp_path / "path.npz").trusted_knots == path.trusted_knots
    given = lp.information_criterion(path, noise_variance=0.01 * y.var())
    assert given.lambda_best == path.lambdas[given.values.argmin()] < path.lambdas[5]


def test_two_classes_on_dense_columns_keep_their_signal_out_of_the_noise():
    X = np.random.default_rng(0).normal(size=(100, 200))
    y = (X[:, 0] > 0) * 1.0
    assert bic(X, y).noise_variance < 0.5 * y.var()


@pytest.mark.parametrize("k", [3, 10, 20])
def test_a_recovered_signal_is_noiseless(k):
    X = np.random.default_rng(0).normal(size=(100, 200))
    assert bic(X, X[:, :k].sum(axis=1)).noise_variance < 1e-20


def test_a_dense_signal_keeps_least_squares_near_the_square_case():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 80))
    assert bic(X, X.sum(axis=1) + rng.normal(size=100)).noise_variance < 2


def test_a_factor_with_every_level_kept_has_the_variance_within_levels():
    rng = np.random.default_rng(0)
    levels = np.arange(80) % 20
    y = 5 * rng.normal(size=20)[levels] + rng.normal(size=80)
    within = y.reshape(4, 20).var(axis=0, ddof=1).mean()
    assert bic(np.eye(20)[levels], y).noise_variance == pytest.approx(within)


def test_unpenalised_columns_alone_give_least_squares():
    X, y = regression(10, 3)
    rss = np.linalg.lstsq(np.column_stack([X, np.ones(10)]), y)[1][0]
    result = bic(np.tile(X, 2), y, penalty_weights=np.zeros(6))
    assert result.noise_variance == pytest.approx(rss / 6)


def test_columns_held_at_zero_by_a_sign_leave_their_degrees_of_freedom():
    result = bic(*regression(120, 80), positive=True)
    assert result.noise_df == 120 - result.df[-1]


def test_one_replicate_does_not_change_the_model_of_gasoline(data_dir):
    data = np.load(data_dir / "gasoline.npz")
    X, y = data["X"], data["y"]
    assert size(bic(np.r_[X, X[:1]], np.r_[y, y[0] + 0.05])) <= 16


def test_ratings_are_predicted_no_worse_than_by_their_mean(data_dir):
    data = np.load(data_dir / "we8there.npz")
    arrays = data["data"] * 1.0, data["indices"], data["indptr"]
    X, y = sparse.csc_array(arrays, shape=data["shape"]).tocsr(), data["y"]
    for seed in range(5):
        train, test = np.split(np.random.default_rng(seed).permutation(len(y)), [300])
        result = bic(X[train], y[train])
        misses = result.path.predict(X[test], result.lambda_best) - y[test]
        assert np.mean(misses**2) < 1.1 * y[test].var()
