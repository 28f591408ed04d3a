import numpy as np
import pytest
from scipy import optimize, sparse, stats

import lassopath as lp
from lassopath.tuning.noise import hides_noise
from tests.tuning.problems import regression

REFUSAL = "exactly with only.*noise_variance.*cross_validate"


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


@pytest.mark.parametrize("shape", [(10, 5), (60, 30), (200, 170), (50, 500)])
def test_otherwise_the_scaled_lasso_as_the_manual_states_it(shape):
    (n, p), result = shape, bic(*regression(*shape))
    level = optimize.brentq(lambda L: p * stats.norm.sf(L) - L**4 - 2 * L**2, 0, 9)
    for lam, rss, df in zip(result.lambdas, result.path.rss, result.df, strict=True):
        if lam <= level * np.sqrt(rss / (n - df)):
            break
    assert (result.noise_source, result.noise_df) == ("scaled Lasso", n - df)
    assert result.noise_variance == pytest.approx(rss / (n - df))


def test_centred_data_without_an_intercept_are_not_refused():
    X, y = regression(40, 100)
    path = lp.lasso_path(X - X.mean(axis=0), y - y.mean())
    result = lp.information_criterion(path)
    assert path.df[-1] == 39 and np.isnan(result.values[-1])
    assert 0.3 < result.noise_variance < 3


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


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
def test_rare_words_that_match_rare_events_are_refused(form):
    rng = np.random.default_rng(0)
    X, y = (rng.random((100, 1000)) < 0.02) * 1.0, (rng.random(100) < 0.1) * 1.0
    with pytest.raises(ValueError, match=REFUSAL):
        bic(form(X), y)


@pytest.mark.parametrize(("share", "refused"), [(3e-14, True), (3e-13, False)])
def test_a_fit_is_exact_within_what_a_gram_matrix_resolves(share, refused):
    X, y = regression(40, 30, noise=0)
    basis = np.linalg.qr(np.c_[X, np.ones(40)], "complete")[0]
    y = y + basis[:, -1] * np.sqrt(share * 40 * y.var())
    assert hides_noise(lp.lasso_path(X, y, fit_intercept=True)) == refused


@pytest.mark.parametrize(("p", "k"), [(30, 30), (500, 3)])
def test_a_signal_on_spiky_columns_is_found(p, k):
    rng = np.random.default_rng(0)
    X = np.exp(1.5 * rng.normal(size=(100, p)))
    y = X[:, :k].sum(axis=1) + 0.1 * rng.normal(size=100)
    result = bic(X, y)
    assert set(range(k)) <= set(result.path.support(result.lambda_best))
    assert result.path.rss[result.path.lambdas == result.lambda_best] < 0.1 * y.var()


def test_two_classes_on_dense_columns_keep_their_signal_out_of_the_noise():
    X = np.random.default_rng(0).normal(size=(100, 200))
    y = (X[:, 0] > 0) * 1.0
    assert bic(X, y).noise_variance < 0.5 * y.var()


@pytest.mark.parametrize("k", [3, 10, 20])
def test_a_wide_noiseless_fit_is_refused(k):
    X = np.random.default_rng(0).normal(size=(100, 200))
    with pytest.raises(ValueError, match=REFUSAL):
        bic(X, X[:, :k].sum(axis=1))


def test_a_factor_with_every_level_kept_counts_every_column():
    rng = np.random.default_rng(0)
    levels = np.arange(80) % 20
    y = 5 * rng.normal(size=20)[levels] + rng.normal(size=80)
    within = y.reshape(4, 20).var(axis=0, ddof=1).mean()
    assert bic(np.eye(20)[levels], y).noise_variance == pytest.approx(within * 60 / 59)


def test_unpenalised_columns_alone_give_least_squares():
    X, y = regression(10, 3)
    rss = np.linalg.lstsq(np.column_stack([X, np.ones(10)]), y)[1][0]
    result = bic(np.tile(X, 2), y, penalty_weights=np.zeros(6))
    assert result.noise_variance == pytest.approx(rss / 6)


def test_columns_held_at_zero_by_a_sign_still_count():
    result = bic(*regression(120, 80), positive=True)
    assert result.noise_df == 120 - 81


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
        cv = lp.cross_validate(X[train], y[train], normalize=True)
        result = lp.information_criterion(cv.path, "bic", cv.error(cv.lambda_best))
        misses = result.path.predict(X[test], result.lambda_best) - y[test]
        assert np.mean(misses**2) < 1.1 * y[test].var()
