"""Cross-validation stops once its minimum is behind, and is exact as far as it goes."""

import joblib
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import lassopath as lp
from lassopath.engine import follow
from tests.engine.checks import fault
from tests.tuning.hard_curves import draw


def sparse_signal(n, p, relevant=5):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    return X, X[:, :relevant].sum(axis=1) + 2 * rng.normal(size=n)


def least(cv):
    return cv.error(cv.lambda_best)


@pytest.fixture(scope="module")
def stopped():
    return lp.cross_validate(*sparse_signal(300, 600), 5)


def test_a_long_search_stops_and_says_why(stopped):
    whole = lp.cross_validate(*sparse_signal(300, 600), 5, lambda_min=0)
    assert (stopped.path.stop_reason, whole.path.stop_reason) == ("minimum", "complete")
    assert 256 <= len(stopped.path.lambdas) < 0.7 * len(whole.path.lambdas)
    assert stopped.lambda_best == pytest.approx(whole.lambda_best)
    assert stopped.lambdas[-1] == stopped.path.lambdas[-1] and "rises" in repr(stopped)


def test_a_short_path_runs_to_its_end():
    assert lp.cross_validate(*sparse_signal(70, 900)).path.stop_reason == "complete"


@pytest.mark.parametrize(
    "use",
    [
        lambda cv: cv.error(0),
        lambda cv: cv.path.coef(0),
        lambda cv: cv.path.model(n_active=299),
        lambda cv: cv.path.lambda_at(fraction=0.5),
        lambda cv: cv.path.lambda_at(l1_norm=1e9),
        lambda cv: cv.path.lambda_at(residual_norm=0),
        lambda cv: cv.path.plot(x="fraction"),
        lambda cv: lp.information_criterion(cv.path),
    ],
)
def test_what_needs_the_rest_says_how_to_get_it(stopped, use):
    with pytest.raises(ValueError, match="give lambda_min=0"):
        use(stopped)


def test_a_stopped_path_is_saved_whole(stopped, tmp_path):
    stopped.path.save(tmp_path / "path.npz")
    assert lp.load(tmp_path / "path.npz").stop_reason == "minimum"


@pytest.mark.parametrize("storage", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize(
    "options",
    [{}, {"positive": True}, {"upper": 0.05}, {"method": "lar"}, {"max_knots": 330}],
    ids=lambda options: "-".join(options),
)
def test_a_search_in_stages_has_the_whole_searchs_curve(storage, options):
    X, y = sparse_signal(50, 700, 200)
    options = {"l2": 100.0, "cv": 3, **options}
    staged = lp.cross_validate(storage(X), y, **options)
    whole = lp.cross_validate(X, y, lambda_min=0, **options)
    lams = np.append(staged.lambdas, (staged.lambdas[1:] + staged.lambdas[:-1]) / 2)
    lams = lams.clip(whole.lambdas[-1])
    assert len(staged.path.lambdas) > 257
    assert_allclose(staged.fold_errors(lams), whole.fold_errors(lams), rtol=1e-9)
    assert fault(staged.path, X, y, staged.path.lambdas[-1]) is None
    assert least(staged) <= 1.01 * least(whole)


def test_no_knot_is_computed_twice(monkeypatch):
    counts, trace = [], follow.trace

    def counting(*arguments):
        result = trace(*arguments)
        counts.append(len(result[0][0]) - 1)
        return result

    monkeypatch.setattr(follow, "trace", counting)
    cv = lp.cross_validate(*sparse_signal(50, 700, 200), 3, l2=100.0)
    assert len(counts) > 2 * 4
    assert sum(counts) <= len(cv.path.lambdas) + len(cv.lambdas) + 3 * len(counts)


def test_a_late_second_minimum_is_found():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 400))
    X[:, 1] = X[:, 0] + 0.01 * rng.normal(size=1000)
    y = 200 * (X[:, 1] - X[:, 0]) + X[:, 9] + rng.normal(size=1000)
    cv = lp.cross_validate(X, y, 5)
    assert least(cv) < 0.5 * cv.error(cv.path.lambdas[:256]).min()


@pytest.mark.parametrize("seed", [19, 43])
def test_a_ridge_that_ends_well_is_followed_to_its_second_minimum(seed):
    X, y, options = draw(seed)
    found, whole = (
        least(lp.cross_validate(X, y, 5, lambda_min=end, **options))
        for end in (None, 0)
    )
    assert found <= 1.01 * whole


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_go_on_from_where_the_folds_paused(backend):
    X, y = sparse_signal(50, 700, 200)
    alone = lp.cross_validate(X, y, 3, l2=[100.0, 30.0])
    with joblib.parallel_config(backend):
        shared = lp.cross_validate(X, y, 3, l2=[100.0, 30.0], n_jobs=2)
    assert_allclose(shared.lambdas, alone.lambdas)
    assert least(shared) == pytest.approx(least(alone))
