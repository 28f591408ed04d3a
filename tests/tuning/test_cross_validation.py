import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import model_selection

import lassopath as lp
from lassopath.tuning import fold
from lassopath.tuning.splits import Split
from tests.tuning.problems import regression


def interleaved(n, k=4):
    return [
        (np.flatnonzero(np.arange(n) % k != i), np.arange(i, n, k)) for i in range(k)
    ]


def brute_force(X, y, splits, lams, sample_weight=None, l2=0.0, **options):
    """Each fold's error, from a separate fit on a copy of its training rows."""
    weight = np.ones(len(y)) if sample_weight is None else sample_weight
    errors, scaled = [], options.get("normalize")
    for train, test in splits:
        share = weight[train].sum() / weight.sum()
        path = lp.lasso_path(
            X[train],
            y[train],
            sample_weight=weight[train],
            l2=l2 if scaled else l2 * share,
            **options,
        )
        fit = path.predict(X[test], lams * (share**0.5 if scaled else share))
        errors.append(np.average((fit - y[test, None]) ** 2, 0, weight[test]))
    return np.array(errors)


def check(X, y, splits, given=None, **options):
    options = {"fit_intercept": False} | options
    result = lp.cross_validate(*(given or (X, y)), splits, lambda_min=0, **options)
    lams = result.lambdas[0] * 10 ** np.random.default_rng(0).uniform(-4, 0.2, 40)
    lams = np.append(lams, [result.lambda_best, 0])
    errors = brute_force(X, y, splits, lams, **options)
    # Where one row has all the weight, its miss passes through 0 at lambda_best.
    close = {"rtol": 1e-9, "atol": 1e-15 * np.median(y**2)}
    assert_allclose(result.fold_errors(lams), errors, **close)
    weight = options.get("sample_weight", np.ones(len(y)))
    totals = [weight[test].sum() for _, test in splits]
    assert_allclose(result.error(lams), np.average(errors, 0, totals), **close)
    return result


@pytest.mark.parametrize("shape", [(60, 8), (30, 70), (40, 38), (40, 300), (1100, 12)])
@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sparse.coo_array])
@pytest.mark.parametrize("seed", range(6))
def test_curve_is_that_of_refitting(shape, form, seed):
    X, y = regression(*shape, seed)
    rng = np.random.default_rng(seed)
    penalties = np.append([0, np.inf], rng.uniform(0.5, 2, shape[1] - 2))
    options = [
        {},
        {"fit_intercept": True},
        {"fit_intercept": True, "normalize": True, "l2": 0.1},
        {"fit_intercept": True, "sample_weight": rng.integers(0, 4, len(y)) / 3},
        {"normalize": True, "positive": True, "sample_weight": rng.random(len(y))},
        {"fit_intercept": True, "penalty_weights": penalties, "l2": 2.0},
    ][seed]
    check(X, y, interleaved(len(y)), (form(X), y), **options)


def test_curve_is_that_of_coordinate_descent():
    from sklearn.linear_model import Lasso

    X, y = regression(50, 12)
    result = lp.cross_validate(X, y, interleaved(50), fit_intercept=True)
    for lam in 0.3, 4.0, 25.0:
        model = Lasso(lam / 50, tol=1e-14, max_iter=10**5)
        scores = model_selection.cross_val_score(
            model, X, y, cv=interleaved(50), scoring="neg_mean_squared_error"
        )
        assert_allclose(result.fold_errors(lam), -scores, rtol=1e-9)


def test_long_paths_and_many_test_rows():
    check(*regression(400, 300), interleaved(400), fit_intercept=True)
    check(*regression(20_000, 3), interleaved(20_000, 2), fit_intercept=True)


@given(st.integers(8, 40), st.integers(1, 30), st.integers(0, 999), st.booleans())
def test_no_grid_point_beats_either_choice(n, p, seed, normalize):
    X, y = regression(n - n % 4, p, seed)  # folds of one size
    result = lp.cross_validate(X, y, 4, fit_intercept=True, normalize=normalize)
    best, sparser, top = result.lambda_best, result.lambda_1se, result.lambdas[0]
    near = best * (1 + np.linspace(-1e-3, 1e-3, 101))
    grid = np.concatenate([np.linspace(0, top, 4000), np.geomspace(1e-6, 1, 999) * top])
    assert result.error(np.append(grid, near)).min() >= result.error(best) * (1 - 1e-14)
    errors = result.fold_errors(best)
    level = errors.mean() + errors.std(ddof=1) / 2
    assert best <= sparser <= top
    assert (result.error(grid[grid > sparser * (1 + 1e-9)]) > level).all()
    if sparser < top:
        assert result.error(sparser) == pytest.approx(level, rel=1e-12)
    else:
        assert result.error(top) <= level
        assert not len(result.path.support(sparser))


@pytest.mark.parametrize("shape", [(64, 6), (1100, 6), (24, 50)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_huge_means_cost_no_digits(shape, form):
    X, y = (np.round(a * 1024) / 1024 for a in regression(*shape))  # shifts are exact
    shifted = form(X + 2.0**40), y - 2.0**41
    check(X, y, interleaved(len(y)), shifted, fit_intercept=True, normalize=True)


@pytest.mark.parametrize("n", [80, 1100])
@pytest.mark.parametrize("case", ["rare level", "outlier", "outlier in y", "weight"])
def test_test_rows_that_dominate_a_sum(n, case):
    X, y = regression(n, 6)
    weight = np.ones(n)
    if case == "rare level":
        X[:, 2] = 0.1 + (np.arange(n) == 5)
    elif case == "outlier":
        X[5, 2] = 1e9
    elif case == "outlier in y":
        y[4] = 1e10
    else:
        weight[5] = 1e12
    options = {"fit_intercept": True, "normalize": True, "sample_weight": weight}
    check(X, y, interleaved(n), **options)


def test_nearly_dependent_columns_fall_back_on_the_rows():
    X, y = regression(1100, 6)
    X[:, 1] = X[:, 0] + 1e-7 * X[:, 1]
    result = lp.cross_validate(X, y, interleaved(1100), fit_intercept=True)
    X = np.column_stack([X, np.ones(1100)])
    misses = [
        X[b] @ np.linalg.lstsq(X[a], y[a])[0] - y[b] for a, b in interleaved(1100)
    ]
    # The condition number is 1e7: a Gram matrix would leave two digits at most.
    assert_allclose(result.fold_errors(0), np.square(misses).mean(axis=1), rtol=1e-7)


def test_tall_folds_do_not_read_their_training_rows(monkeypatch):
    monkeypatch.delattr(Split, "training_weights")
    X, y = regression(1100, 5)
    check(X, y, interleaved(1100), fit_intercept=True)
    assert lp.cross_validate(X[:50], y[:50], "loo").n_folds == 50


def test_leave_one_out_ends_at_press():
    X, y = regression(40, 5)
    hat = X @ np.linalg.pinv(X)
    press = np.mean(((y - hat @ y) / (1 - hat.diagonal())) ** 2)
    for cv in "loo", 40, model_selection.LeaveOneOut():
        result = lp.cross_validate(X, y, cv, fit_intercept=False)
        assert result.error(0) == pytest.approx(press, rel=1e-12)


def test_leave_one_out_takes_memory_in_proportion():
    X, y = regression(400, 2)
    lp.cross_validate(X, y)
    tracemalloc.start()
    lp.cross_validate(X, y, "loo")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * 400 * 8


@pytest.mark.parametrize(
    "splitter",
    [
        model_selection.TimeSeriesSplit(3),
        model_selection.ShuffleSplit(3, train_size=0.5, test_size=0.2, random_state=0),
        model_selection.RepeatedKFold(n_splits=3, n_repeats=2, random_state=0),
    ],
)
def test_splitters(splitter):
    X, y = regression(60, 5)
    expected = check(X, y, list(splitter.split(X)), fit_intercept=True)
    result = lp.cross_validate(X, y, splitter, fit_intercept=True)
    assert result.lambda_best == expected.lambda_best


def test_bootstrap_rows_and_masks():
    X, y = regression(40, 5)
    draws = np.random.default_rng(0).integers(0, 40, (3, 40))
    check(X, y, [(d, np.setdiff1d(np.arange(40), d)) for d in draws], normalize=True)
    check(X, y, [(y > 0, y <= 0), (y <= 0, y > 0)])


def test_groups_stay_together():
    X, y = regression(60, 5)
    groups = np.array(list("abcdef"))[np.arange(60) % 6]
    expected = check(X, y, interleaved(60, 6), fit_intercept=True).error(1.0)
    for cv in "loo", 6, model_selection.LeaveOneGroupOut():
        result = lp.cross_validate(X, y, cv, groups=groups)
        assert result.error(1.0) == pytest.approx(expected, rel=1e-12)
    # Each row is there twice, so only whole groups keep it out of its own training.
    X, y = (np.repeat(a, 2, axis=0) for a in regression(15, 40))
    assert (
        lp.cross_validate(X, y, 3, groups=np.arange(30) // 2).fold_errors(0).min() > 0.1
    )


def test_folds_are_shuffled_and_seeded():
    X, y = np.zeros((100, 1)), np.repeat([0.0, 1.0], 50)
    errors = [
        lp.cross_validate(X, y, 2, fit_intercept=True, **seed).error(0)
        for seed in ({}, {"rng": 0}, {"rng": 5})
    ]
    assert errors[0] == errors[1] != errors[2]
    assert max(errors) < 0.3  # consecutive halves would give 1


def test_rows_without_weight_change_nothing():
    X, y = regression(50, 4)
    weight = np.arange(50) % 5 > 0
    padded = lp.cross_validate(X, y, sample_weight=weight)
    plain = lp.cross_validate(X[weight], y[weight])
    assert padded.lambda_best == pytest.approx(plain.lambda_best, rel=1e-9)


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_units_of_y(unit):
    X, y = regression(50, 8)
    plain, scaled = lp.cross_validate(X, y), lp.cross_validate(X, y * unit)
    assert scaled.lambda_best / unit == pytest.approx(plain.lambda_best, rel=1e-9)
    assert scaled.lambda_1se / unit == pytest.approx(plain.lambda_1se, rel=1e-9)


@pytest.mark.parametrize(
    "limit",
    [{"max_active": 3}, {"max_knots": 4}, {"lambda_min": 7.1}, {"max_knots": 1}],
)
def test_folds_go_as_far_as_a_stopped_path(limit):
    X, y = regression(40, 300)
    whole, part = lp.cross_validate(X, y), lp.cross_validate(X, y, **limit)
    end = part.path.lambdas[-1]
    lams = np.linspace(end, 2 * whole.lambdas[0], 500)
    assert_allclose(part.error(lams), whole.error(lams), rtol=1e-9)
    assert part.error(part.lambda_best) <= part.error(lams).min()
    assert ("ended the search" in repr(part)) == (part.lambda_best == end)
    with pytest.raises(ValueError, match="below the computed range"):
        part.error(0.99 * end)


def test_nothing_to_fit():
    X, y = regression(20, 3)
    assert lp.cross_validate(X, y, lambda_min=1e6).lambda_best == 1e6
    constant = lp.cross_validate(X, np.full(20, 0.1), fit_intercept=True)
    assert constant.error(constant.lambda_1se) == 0


def test_a_fold_that_cannot_finish_says_where_to_stop(monkeypatch):
    solve = fold.solve

    def cramped(problem, limits, **rest):
        return solve(problem, limits._replace(memory_limit=3000), **rest)

    monkeypatch.setattr(fold, "solve", cramped)
    with pytest.raises(lp.PathTooLargeError, match=r"a fold.*lambda_min=\d"):
        lp.cross_validate(*regression(60, 50))


def test_an_uncentred_response_gets_an_intercept():
    X, y, _ = lp.load_diabetes()
    result = lp.cross_validate((X - X.mean(axis=0)) / X.std(axis=0), y)
    assert result.error(result.lambda_best) == pytest.approx(2984, abs=1)


def test_one_split_has_no_standard_error():
    result = check(*regression(30, 4), interleaved(30)[:1])
    assert "1 fold," in repr(result)
    with pytest.raises(ValueError, match="two folds"):
        _ = result.lambda_1se


def test_frames_dask_and_small_types():
    import dask.array as da
    import pandas as pd

    X, y = regression(40, 3)
    X = np.round(3 * X)
    for given_X in (
        pd.DataFrame(X),
        da.from_array(X, 20),
        X.astype("i1"),
        X.astype("f2"),
    ):
        check(X, y, interleaved(40, 3), (given_X, y), fit_intercept=True)


def test_result_is_read_only_and_pickles():
    X, y = regression(30, 4)
    X.flags.writeable = y.flags.writeable = False
    result = lp.cross_validate(X, y)
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result)
    assert_array_equal(copy.error(result.lambdas), result.error(result.lambdas))
    assert not (result.lambdas.flags.writeable or copy.lambdas.flags.writeable)
    with pytest.raises(AttributeError):
        result.lambda_best = 1


def test_the_model_is_that_of_either_choice():
    result = lp.cross_validate(*regression(40, 9))
    assert_array_equal(result.model().coef, result.path.coef(result.lambda_best))
    assert result.model(one_se=True).lam == result.lambda_1se > result.lambda_best


def test_several_ridge_terms_share_their_folds():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 1)) + rng.normal(size=(60, 80))
    y, ridges = X.mean(axis=1) + 0.3 * rng.normal(size=60), [0, 300, 1e6]
    result = lp.cross_validate(X, y, 4, l2=ridges, rng=np.random.default_rng(1))
    alone = [lp.cross_validate(X, y, 4, l2=l2, rng=1) for l2 in ridges]
    assert list(map(repr, result.by_l2.values())) == list(map(repr, alone))
    assert list(result.by_l2) == ridges
    assert result.l2_best == result.path.options.l2 == 300
    assert result.lambda_1se == alone[1].lambda_1se
    assert "l2_best = 300," in repr(pickle.loads(pickle.dumps(result)))
    assert alone[0].by_l2 == {0: alone[0]}
    once = iter(interleaved(60))
    assert len(lp.cross_validate(X, y, once, l2=np.array([1, 2, 1])).by_l2) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cv": 1}, "cv must be at least 2"),
        ({"cv": 21}, "at least 21 rows, got 20"),
        ({"cv": 2.5}, "cv must be an integer"),
        ({"cv": "ten"}, "'loo'"),
        ({"cv": []}, "cv gave no fold"),
        ({"cv": [1, 2]}, "fold 0 of cv must be a pair"),
        ({"cv": [([0, 1], [20])]}, "fold 0 of cv names row 20"),
        ({"cv": [([], [1])]}, "no training row"),
        ({"cv": [([0.5], [1])]}, "row numbers"),
        ({"cv": interleaved(20), "groups": range(20)}, "groups has no effect"),
        ({"groups": [1, 2]}, "one label per row"),
        ({"groups": [0, 1] * 10}, "at least 10 groups, got 2"),
        ({"groups": [*range(19), np.nan]}, "missing label at position 19"),
        ({"rng": "x"}, "rng must be"),
        ({"cv": 20, "ordered": True}, "at least 21 rows, got 20"),
        ({"cv": interleaved(20), "ordered": True}, "ordered has no effect"),
        ({"ordered": "yes"}, "ordered"),
        ({"l2": []}, "l2 is empty"),
        ({"l2": [1, -1]}, "l2 is negative"),
        ({"l2": [[1, 2]]}, "l2 must be"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"intercept": True}, "intercept"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        lp.cross_validate(*regression(20, 3), **arguments)


@pytest.mark.parametrize("p", [3, 300])
def test_nan_is_located_in_the_users_rows(p):
    X, y = regression(400, p)
    X[17, 1] = np.nan
    with pytest.raises(ValueError, match="row 17, column 1"):
        lp.cross_validate(X, y, n_jobs=2)
