"""The rule is a Lasso, and it treats its input with care."""

import pickle
import tracemalloc

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import linalg, sparse, stats

import lassopath as lp

N, P = 40, 6
RNG = np.random.default_rng(3)
X = (RNG.normal(size=(N, P)) + RNG.normal(size=(N, 1))) * [1, 10, 0.1, 1, 3, 1]
Y = X @ [2, -0.3, 0, 0, 1, 0] + RNG.normal(size=N)
VARIANCES = RNG.uniform(0.5, 2, N)
COVARIANCE = linalg.toeplitz(0.6 ** np.arange(N)) * np.outer(VARIANCES, VARIANCES)


def changed(matrix, index, value):
    matrix = matrix.copy()
    matrix[index] = value
    return matrix


@pytest.mark.parametrize("noise_cov", [None, 2.0, VARIANCES, COVARIANCE], ids=np.ndim)
@pytest.mark.parametrize("method", ["lasso", "adaptive"])
@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
def test_closed_form_is_the_lasso_on_the_transformed_problem(
    noise_cov, method, alternative
):
    options = {"method": method, "alternative": alternative, "errors": "equal"}
    rule = lp.active_set_rule(X, noise_cov, **options)
    U, power = rule.transform, 1 + (method == "adaptive")
    found = rule.select(Y)
    weights = 1 / np.abs(found.estimates) if method == "adaptive" else None
    path = lp.lasso_path(
        U @ X, U @ Y, penalty_weights=weights, positive=alternative == "greater"
    )
    assert path.coef(rule.lam * found.sigma**power) == pytest.approx(
        found.coef, abs=1e-10
    )
    assert 0 < found.selected.sum() < P
    assert ((found.coef != 0) == found.selected).all()
    assert pytest.approx(np.diag(rule.delta), abs=1e-9) == (U @ X).T @ (U @ X)
    stepped = rule.select(Y, step_down=True)
    assert path.coef(stepped.lam) == pytest.approx(stepped.coef, abs=1e-10)


def test_adaptive_form_squares_delta_and_lambda():
    plain, adaptive = (
        lp.active_set_rule(X, 1.0, method=m) for m in ("lasso", "adaptive")
    )
    assert adaptive.lam == pytest.approx(plain.lam**2)
    assert adaptive.delta == pytest.approx(plain.delta**2)
    assert plain.thresholds == pytest.approx(plain.lam / plain.delta)


@pytest.mark.parametrize("given", [np.diag(VARIANCES), VARIANCES, COVARIANCE])
@pytest.mark.parametrize("intercept", [False, True])
def test_estimates_are_generalised_least_squares(given, intercept):
    precision = np.linalg.inv(given if given.ndim == 2 else np.diag(given))
    design = np.column_stack([X, np.ones(N)]) if intercept else X
    V = np.linalg.inv(design.T @ precision @ design)
    rule = lp.active_set_rule(X, given, method="sidak", fit_intercept=intercept)
    found = rule.select(Y + 5)
    assert found.estimates == pytest.approx((V @ design.T @ precision @ (Y + 5))[:P])
    assert rule.standard_errors == pytest.approx(np.sqrt(np.diag(V))[:P])
    mean = precision.sum(axis=0) @ (Y + 5 - X @ found.coef) / precision.sum()
    assert found.intercept == pytest.approx(intercept * mean)
    assert (found.coef == found.estimates * found.selected).all()


def test_intercept_costs_a_degree_of_freedom_and_absorbs_offsets():
    rule = lp.active_set_rule(X + 1e4, errors="equal")
    found = rule.select(Y + 1e6)
    squares = np.linalg.lstsq(np.column_stack([X, np.ones(N)]), Y)[1][0]
    assert rule.df == N - P - 1
    assert found.sigma == pytest.approx(np.sqrt(squares / rule.df))
    assert found.thresholds == pytest.approx(found.sigma * rule.thresholds)
    assert found.names == ["x0", "x1", "x4"]


@pytest.mark.parametrize("unit", [1e-170, 1e170])
def test_units_change_nothing(unit):
    scales = np.geomspace(1e-100, 1e100, P)
    found = lp.active_set_rule(X).select(Y)
    scaled = lp.active_set_rule(X * scales).select(Y * unit)
    assert scaled.coef * scales / unit == pytest.approx(found.coef, rel=1e-6)


def test_exact_fits_select_no_rounding_error():
    rule = lp.active_set_rule(X)
    coefs = np.random.default_rng(0).normal(size=(P, 200)) * (np.arange(P) < 2)[:, None]
    coefs[:, 0] = 0
    assert (rule.select(X @ coefs, step_down=True).selected == (coefs != 0)).all()


@pytest.mark.parametrize("step_down", [False, True])
def test_many_responses_equal_one_at_a_time(step_down):
    rule = lp.active_set_rule(X, fit_intercept=True)
    responses = Y[:, None] + 4 * np.random.default_rng(0).normal(size=(N, 5))
    together = rule.select(responses, step_down)
    for k, y in enumerate(responses.T):
        alone = rule.select(y, step_down)
        assert together.names[k] == alone.names
        for field in "coef", "thresholds", "intercept", "sigma", "lam":
            assert getattr(together, field)[..., k] == pytest.approx(
                getattr(alone, field)
            )
    frame = together.to_frame()
    assert frame[frame.response == 3].coef.tolist() == together.coef[:, 3].tolist()
    assert repr(together).startswith("5 responses")


def test_reproducible_unless_asked_otherwise():
    first, again, other = (lp.active_set_rule(X, **k) for k in ({}, {}, {"rng": 1}))
    assert (first.thresholds == again.thresholds).all()
    assert (first.thresholds != other.thresholds).all()


def test_diagonal_noise_needs_no_square_matrix():
    tall = np.random.default_rng(0).normal(size=(20_000, 3))
    tracemalloc.start()
    for noise_cov in None, np.ones(len(tall)):
        lp.active_set_rule(tall, noise_cov).select(tall[:, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 * tall.nbytes


def test_frames_keep_their_names_and_rows():
    columns = dict(zip("abcdef", X.T, strict=True))
    for frame in pl.DataFrame(columns), pd.DataFrame(columns):
        rule = lp.active_set_rule(frame)
        assert rule.select(pd.Series(Y)).names == ["a", "b", "e"]
    with pytest.raises(ValueError, match="different pandas indexes"):
        rule.select(pd.Series(Y)[::-1])
    assert lp.active_set_rule(sparse.csr_array(X)).thresholds == pytest.approx(
        rule.thresholds
    )


def test_results_are_locked_and_pickle_and_inputs_are_untouched():
    design, y, covariance = X.copy(order="F"), Y.copy(), COVARIANCE.copy(order="F")
    found = lp.active_set_rule(design, covariance).select(y)
    assert (design == X).all() and (y == Y).all() and (covariance == COVARIANCE).all()
    copy = pickle.loads(pickle.dumps(found))
    assert repr(copy) == repr(found)
    assert (copy.rule.select(Y).coef == found.coef).all()
    for array in found.coef, copy.selected, copy.rule.thresholds:
        assert not array.flags.writeable


@pytest.mark.parametrize(
    ("design", "options", "message"),
    [
        (np.c_[X, X[:, 1] - 1e3 * X[:, 2]], {}, "dependent: 'x1', 'x2', 'x6'$"),
        (np.c_[X, np.zeros(N)], {}, "dependent: 'x6'$"),
        (np.c_[X, np.full(N, 0.1)], {"fit_intercept": True}, "the intercept, 'x6'$"),
        (X[:4], {}, "4 rows for 6 columns"),
        (X[:7], {}, "give noise_cov"),
        (changed(X, (3, 2), np.nan), {}, "X has NaN at row 3, column 2"),
        (X, {"noise_cov": 0}, "the variance is 0"),
        (X, {"noise_cov": changed(VARIANCES, 7, -1)}, "variance of row 7 is -1"),
        (X, {"noise_cov": np.ones((N, N))}, "positive definite.*row 1"),
        (X, {"noise_cov": np.eye(N) - 1 / N}, "positive definite.*row 39"),
        (X, {"noise_cov": changed(COVARIANCE, (0, 5), 0)}, "symmetric.*column 5"),
        (X, {"noise_cov": np.ones(3)}, "noise_cov must be a number"),
        (X, {"noise_cov": np.nan}, "noise_cov has NaN"),
        (X, {"alpha": 0.95}, "alpha must lie"),
        (X, {"method": "holm"}, "method must be one of"),
        (X, {"objective": "l2"}, "objective must be one of"),
        (X, {"alternative": "less"}, "alternative must be one of"),
        (X, {"errors": "HC2"}, "errors must be one of"),
        (X, {"noise_cov": 1.0, "groups": np.arange(N)}, "groups has no effect"),
        (X, {"rng": -1}, "rng must be"),
    ],
)
def test_bad_problems_are_named(design, options, message):
    with pytest.raises(ValueError, match=message):
        lp.active_set_rule(design, **options)


def test_bad_responses_are_named():
    rule = lp.active_set_rule(X, method="sidak")
    with pytest.raises(ValueError, match=r"y must have one row per row of X"):
        rule.select(Y[None])
    with pytest.raises(ValueError, match="y has infinity at position 4"):
        rule.select(changed(Y, 4, np.inf))
    with pytest.raises(ValueError, match="eta must lie"):
        rule.detection_thresholds(0)


def test_plot_shows_estimates_thresholds_and_names_as_typed():
    names = ["$a$", "_b", "é", r"$\nonsense{$", "e", "f"]
    rule = lp.active_set_rule(X, feature_names=names)
    found, (_, ax) = rule.select(np.c_[-Y, Y]), plt.subplots()
    assert found.plot(ax, response=1) is ax
    ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_xticklabels()] == names
    t = found.estimates[:, 1] / (rule.standard_errors * found.sigma[1])
    assert ax.lines[0].get_ydata() == pytest.approx(t[[0, 1, 4]])
    drawn = ax.patches[0].get_data().values
    errors = rule.standard_errors * found.sigma[1]
    assert drawn == pytest.approx(found.thresholds[:, 1] / errors)
    with pytest.raises(ValueError, match="response must be below 2"):
        found.plot(response=2)


@pytest.mark.parametrize("noise_cov", [2.0, VARIANCES, COVARIANCE], ids=np.ndim)
def test_a_given_covariance_is_simply_used(noise_cov):
    design = np.c_[X, np.arange(N) == 0]  # the first row has leverage 1
    design[1, :-1] = design[2, :-1]
    rule = lp.active_set_rule(design, noise_cov, method="bonferroni")
    expected = stats.norm.isf(0.025 / (P + 1)) * rule.standard_errors
    found = rule.select(np.c_[Y, changed(Y, 0, 1e3), Y**3])
    assert found.thresholds == pytest.approx(np.c_[expected, expected, expected])
    assert found.selected[-1, 1] and "the given covariance" in rule.promise
    robust, equal = (
        lp.active_set_rule(design, noise_cov, errors=e) for e in ("robust", "equal")
    )
    assert robust.thresholds == pytest.approx(equal.thresholds, rel=1e-12)


def test_the_error_lists_dozens_of_columns_to_remove_but_not_hundreds():
    def lists(surplus):
        design = np.random.default_rng(0).normal(size=(400, 1)) * np.ones(surplus + 1)
        with pytest.raises(ValueError, match="is enough") as error:
            lp.active_set_rule(design)
        return [part.count("'x") for part in str(error.value).split("is enough")]

    removals, involved = lists(50)
    assert removals == 50 and 3 <= involved < 50
    assert 50 <= lists(300)[0] < 300
