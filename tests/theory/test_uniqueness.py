from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import lassopath as lp
from tests.families import FAMILIES
from tests.theory import brute_force


@pytest.mark.parametrize("count", [40, pytest.param(150, marks=pytest.mark.slow)])
def test_verdicts_and_ranges_agree_with_enumeration(count):
    kinds = set()
    for seed in {*range(count), 93, 399, 572}:
        X, y = brute_force.small_problem(seed)
        weights = 1 + np.arange(X.shape[1]) % 2 if seed % 4 == 2 else None
        options = {"positive": seed % 3 == 1, "penalty_weights": weights}
        verdicts = lp.uniqueness(X, y, **options)
        knots = lp.rational_path(X, y, **options).lambdas
        for exact in *knots[:-1], *((a + b) / 2 for a, b in pairwise(knots)):
            corners = brute_force.vertices(X, y, exact, weights, options["positive"])
            found = lp.solution_set(X, y, lam := float(exact), **options)
            assert found.unique == (len(corners) == 1)
            assert found.dimension == np.linalg.matrix_rank(corners - corners[0], 1e-9)
            size = abs(corners).sum(axis=1).max()
            assert_allclose(found.lower, corners.min(axis=0), atol=1e-12 * size)
            assert_allclose(found.upper, corners.max(axis=0), atol=1e-12 * size)
            slopes = (corners - found.min_norm) @ found.min_norm
            assert slopes.min() >= -1e-12 * size**2
            assert lp.check_optimality(X, y, found.min_norm, lam, **options)
            if not found.unique:
                assert lp.check_optimality(X, y, found.other, lam, **options)
                assert abs(found.other - found.sparse).max() > 1e-6
            varying = tuple(np.flatnonzero(np.ptp(corners, axis=0)))
            assert verdicts.at(lam).columns == tuple(found.columns) == varying
            tied = X[:, found.equicorrelation]
            dependent = np.linalg.matrix_rank(tied) < tied.shape[1]
            kinds.add((exact in knots, found.unique, bool(dependent)))
    # On knots and segments: independent, dependent yet unique, and not unique.
    assert len(kinds) == 6


def test_signs_can_pin_dependent_columns():
    X, y = [[1, 1, 1], [0, 1, -1]], [2, 0]
    assert not lp.solution_set(X, y, 1).unique
    X = [[1, 1, 1], [0, 1, 2]]
    found = lp.solution_set(X, y, 1)
    assert found.unique and found.equicorrelation.tolist() == [0, 1, 2]
    assert lp.lasso_path(X, y).may_not_be_unique.all()
    assert lp.uniqueness(X, y).unique and lp.basis_pursuit(X, y).unique


def test_a_knot_can_differ_from_both_sides():
    # One variable leaves as another enters, and each has a copy.
    X, y = FAMILIES["enter_and_leave"](np.random.default_rng(0))
    path = lp.lasso_path(X, y)
    leaver, entrant = next(
        (a, b)
        for a in path.events
        for b in path.events
        if a.lam == b.lam and (a.kind, b.kind) == ("leave", "enter")
    )
    X = np.hstack([X, X[:, [leaver.feature, entrant.feature]]])
    verdicts = lp.uniqueness(X, y)
    for share in 0.999, 1, 1.001:
        lam = share * leaver.lam
        assert verdicts.at(lam).unique == (share == 1)
        assert lp.solution_set(X, y, lam).unique == (share == 1)
    assert verdicts.at(leaver.lam).label == f"{{{leaver.lam:.6g}}}"


@pytest.mark.parametrize("name", FAMILIES)
def test_every_segment_with_several_solutions_is_marked(name):
    for seed, form in enumerate([np.asarray, sparse.csc_array]):
        X, y = FAMILIES[name](np.random.default_rng(seed))
        path = lp.lasso_path(form(X), y)
        verdicts = lp.uniqueness(form(X), y, path=path)
        marks = {row.lam: row.may_not_be_unique for row in path.table().rows}
        for k, (upper, lower) in enumerate(pairwise(path.lambdas)):
            found = lp.solution_set(form(X), y, (upper + lower) / 2, path=path)
            assert verdicts.at(found.lam).columns == tuple(found.columns)
            assert marks[upper] == path.may_not_be_unique[k]
            assert marks[upper] or found.unique


def test_the_note_reaches_the_last_segment():
    X, y = FAMILIES["integer_wide"](np.random.default_rng(50))
    X = sparse.csc_array(X)
    path = lp.lasso_path(X, y, positive=True)
    assert not lp.solution_set(X, y, path.lambdas[-2] / 2, path=path).unique
    assert path.may_not_be_unique[-1]
    assert not lp.uniqueness(X, y, positive=True).unique


def test_the_note_is_saved_and_points_to_uniqueness(tmp_path):
    X, y = [[1, 0, 0], [0, 1, 1]], [3, 1]
    lp.lasso_path(X, y).save(tmp_path / "path.npz")
    path = lp.load(tmp_path / "path.npz")
    assert path.may_not_be_unique.tolist() == [False, True]
    assert "may not be unique" in str(path.table())
    assert "uniqueness" in str(path.table())
    labels = [interval.label for interval in lp.uniqueness(X, y, path=path).intervals]
    assert labels == ["[1, ∞)", "(0, 1)"]


def test_general_position_needs_no_linear_program(monkeypatch):
    monkeypatch.delattr("scipy.optimize.linprog")
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((20, 300)), rng.standard_normal(20)
    assert lp.uniqueness(X, y).unique
    found = lp.solution_set(X, y, 1e-15)
    assert found.unique and len(found.equicorrelation) == 20


@pytest.mark.parametrize("end", [0.5, 1, 2, 5])
def test_verdicts_stop_at_lambda_min(end):
    X, y = [[1, 0, 0], [0, 1, 1]], [3, 1]
    for path in None, lp.lasso_path(X, y):
        verdicts = lp.uniqueness(X, y, lambda_min=end, path=path)
        assert verdicts.at(end).unique == verdicts.unique == (end >= 1)
        assert verdicts.intervals[-1].lower == end
        with pytest.raises(ValueError, match="outside the range judged"):
            verdicts.at(end / 2)


@pytest.mark.parametrize("x_unit, y_unit", [(1e-90, 1), (1e40, 1e-60), (1e-8, 1e80)])
def test_no_verdict_depends_on_units(x_unit, y_unit):
    for seed in range(4):
        X, y = FAMILIES["convex_combination"](np.random.default_rng(seed))
        lam = abs(X.T @ y).max() / 50
        plain = lp.solution_set(X, y, lam)
        scaled = lp.solution_set(X * x_unit, y * y_unit, lam * x_unit * y_unit)
        assert scaled.dimension == plain.dimension > 0
        assert_allclose(scaled.upper * x_unit / y_unit, plain.upper, atol=1e-10)
        assert_allclose(scaled.min_norm * x_unit / y_unit, plain.min_norm, atol=1e-10)
        assert not lp.always_unique(X * x_unit).unique
        mixed = X * np.logspace(-30, 30, X.shape[1])
        weights = np.logspace(-30, 30, X.shape[1])
        assert (
            lp.solution_set(mixed, y, lam, penalty_weights=weights).dimension
            == plain.dimension
        )


def test_the_least_norm_survives_columns_of_any_scale():
    for seed in [*range(40), 231, 256, 384]:
        X, y = brute_force.small_problem(seed)
        scales = 10.0 ** np.random.default_rng(seed).integers(-12, 12, X.shape[1])
        exact = Fraction(30 * int(abs(X.T @ y).max()) + 1, 100)
        found = lp.solution_set(X * scales, y, float(exact), penalty_weights=scales)
        assert lp.check_optimality(X, y, found.min_norm * scales, float(exact))
        corners = brute_force.vertices(X, y, exact) / scales
        least = np.linalg.norm(corners, axis=1).min()
        assert np.linalg.norm(found.min_norm) <= least * (1 + 1e-7)


@pytest.mark.parametrize("gap", [1e-6, 1e-9, 1e-12])
def test_nearly_equal_columns_are_not_equal(gap):
    for X in [[1, 1 + gap]], [[1, 1], [0, gap]]:
        assert lp.solution_set(X, np.ones(len(X)), 0.5).unique
        assert lp.always_unique(X).unique


def test_dependent_unpenalised_columns_are_unbounded():
    X, y, weights = [[1, 2, 0], [0, 0, 1]], [4, 3], [0, 0, 1]
    found = lp.solution_set(X, y, 1, penalty_weights=weights)
    assert_allclose(
        [found.lower, found.upper], [[-np.inf] * 2 + [2], [np.inf] * 2 + [2]]
    )
    assert_allclose(found.min_norm, [0.8, 1.6, 2])
    assert lp.check_optimality(X, y, found.other, 1, penalty_weights=weights)
    (everywhere,) = lp.uniqueness(X, y, penalty_weights=weights).intervals
    assert (everywhere.label, everywhere.columns) == ("(0, ∞)", (0, 1))
    found = lp.solution_set(X, y, 1, penalty_weights=weights, positive=True)
    assert_allclose([found.lower, found.upper], [[0, 0, 2], [4, 2, 2]])


def test_lambda_zero_is_least_squares():
    X, y = FAMILIES["gaussian_wide"](np.random.default_rng(0))
    found = lp.solution_set(X, y, 0)
    assert found.dimension == X.shape[1] - X.shape[0]
    assert_allclose(found.min_norm, np.linalg.pinv(X) @ y)
    found = lp.solution_set([[1, -1]], [2], 0, positive=True)
    assert_allclose([found.lower, found.upper], [[2, 0], [np.inf, np.inf]])
    with pytest.raises(ValueError, match="at most 2,000"):
        lp.solution_set(np.ones((1, 2002)), [1], 0)


def test_a_ridge_term_makes_every_solution_unique():
    assert lp.solution_set([[1, 1]], [2], 1, l2=0.1).unique
    assert lp.uniqueness([[1, 1]], [2], l2=0.1).unique
    assert lp.always_unique([[1, 1]], l2=0.1).unique


def test_hitters_ranges(data_dir):
    pd = pytest.importorskip("pandas")
    table = pd.read_csv(data_dir / "tables" / "Hitters.csv").dropna()
    y, X = table.pop("Salary"), pd.get_dummies(table).astype(float)
    path = lp.lasso_path(X, y, fit_intercept=True, normalize=True)
    found = lp.solution_set(X, y, 200, path=path)
    assert (len(found.equicorrelation), found.dimension) == (11, 2)
    for name, upper in ("Division_E", 902.93315), ("League_N", 99.64120):
        j = X.columns.get_loc(name)
        assert found.lower[j] == 0
        assert found.upper[j] * path.scales[j] == pytest.approx(upper, abs=5e-6)
        assert name in lp.uniqueness(X, y, path=path).at(200).names
