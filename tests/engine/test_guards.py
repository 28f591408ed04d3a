"""Each of the engine's guards against rounding, on problems that go wrong without it.

Where a guard saves work and not the answer, the test counts the stages that began.
The forward check has its own file, test_least_squares.py.
"""

import numpy as np
import pytest

import lassopath as lp
from benchmarks.problems import synthetic
from lassopath._core import trace
from lassopath._kernel import tolerances
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.problem import as_problem
from lassopath.engine.solve import plan_problem
from lassopath.engine.strategy import choose_start
from lassopath.inputs.options import Limits
from tests.engine.checks import fault, least_squares_fault
from tests.families import FAMILIES
from tests.more_families import LARGE, SMALL, hinges
from tests.oracle import rational_knots


def problem(name, seed):
    return (FAMILIES | SMALL | LARGE)[name](np.random.default_rng(seed))


def visits(X, y, **options):
    """Return how often each stage began: tableau, rebuilt, qr and refined."""
    plan = plan_problem(problem := as_problem(X, y, **options), Pulse())
    start = choose_start(plan, problem.options, Limits())
    design = plan.with_gram() if start == "gram" else plan.with_rows()
    return np.array(trace(design, plan.for_qr, Limits())[3])


@pytest.mark.parametrize("limit", ["MOST_STALLS", "MOST_PIVOTS"])
def test_a_walk_that_is_stuck_gives_up(monkeypatch, limit):
    monkeypatch.setattr(tolerances, limit, -1)
    with pytest.raises(lp.CertificationError):
        lp.lasso_path(*synthetic(20, 5))


def test_a_variable_that_the_ties_refuse_does_not_stall_the_walk():
    steps = np.minimum.outer(np.arange(100), np.arange(100)) + 1
    cases = (hinges(100), np.arange(100) > 50), (steps, steps[:, 25] + steps[:, 50])
    assert not any(visits(X, y, fit_intercept=True)[2] for X, y in cases)


def test_ambiguous_ties_are_refined_into_one_knot():
    # Rational arithmetic gives 34 knots.
    path = lp.lasso_path(hinges(30), np.arange(30) % 2, fit_intercept=True)
    assert len(path.lambdas) == 34


def test_a_slow_event_does_not_split_the_tie_of_fast_ones():
    # Stopping at the first of the near events gives 155 knots.
    path = lp.lasso_path(hinges(60), np.arange(60) % 2, fit_intercept=True)
    assert len(path.lambdas) < 125


def test_departures_tied_up_to_the_rounding_of_the_data_share_a_knot():
    # Leaving one by one, they make 66 knots.
    X = hinges(60) + hinges(60).T
    assert len(lp.lasso_path(X, np.arange(60) > 30, fit_intercept=True).lambdas) < 48


def test_a_strained_tableau_takes_more_care_and_so_avoids_qr():
    index, with_qr = np.arange(30), 0
    for design in hinges(30), hinges(30) + hinges(30).T:
        for y in index % 2, index % 3, index > 15:
            for intercept in False, True:
                counts = visits(np.tile(design, 10), y, fit_intercept=intercept)
                with_qr += counts[2] > 0
    assert with_qr <= 1


def test_the_tableau_takes_over_again_once_the_trouble_is_past():
    # The tableau cannot swap a column for its near twin, which happens early here.
    X, y = synthetic(400, 250)
    best = abs(X.T @ y).argmax()
    X[:, -1] = X[:, best] * (1 - 1e-8) + 1e-6 * X[:, -1]
    assert visits(X, y)[1] > 1


def test_a_cheap_second_look_starts_from_the_first_knot():
    problems = [problem("near_duplicates", seed) for seed in (21, 101, 142)]
    exact = sum(len(rational_knots(X, y)[0]) for X, y in problems)
    assert sum(len(lp.lasso_path(X, y).lambdas) for X, y in problems) >= exact - 1


@pytest.mark.parametrize(
    ("name", "seeds"),
    [
        ("huge_offsets", [274]),  # QR must not inherit knots that mean nothing
        ("exponentials", [14, 15, 28, 40, 67, 147]),  # a column is passed over
        ("gaussian_kernel", [33, 110, 182, 191]),
        ("hilbert_matrix", [96, 164, 170, 372]),
        ("exponentials", [160, 446]),  # but not where the rows are independent
        ("gaussian_kernel", [23, 77, 141, 157, 284, 496]),
    ],
)
def test_coefficients_are_neither_inflated_nor_short_of_least_squares(name, seeds):
    for seed in seeds:
        X, y = problem(name, seed)
        path = lp.lasso_path(X, y)
        assert (fault(path, X, y) or least_squares_fault(path, X, y)) is None, seed


@pytest.mark.parametrize(
    ("method", "seeds"),
    [
        ("lasso", [16, 104, 109, 217]),  # the ties would cycle
        ("lasso", [154, 172]),  # a merged departure would leave its edge
        ("lar", [4, 133, 151, 225]),  # refining a knot would lead far from it
    ],
)
def test_near_copies_seldom_corner_qr(method, seeds):
    problems = (problem("large_near_duplicates", seed) for seed in seeds)
    assert sum(visits(X, y, method=method)[3] > 0 for X, y in problems) <= 1


def test_a_knot_that_leads_nowhere_is_avoided_by_starting_again():
    X, y = problem("large_kernel", 290)
    assert fault(lp.lasso_path(X, y, method="lar"), X, y) is None


def test_a_path_can_end_at_the_knot_of_a_steep_segment():
    for seed in range(8):
        X, y = problem("huge_offsets", seed)
        path = lp.lasso_path(X, y)
        for lam, norm in zip(path.lambdas[:6], path.l1_norms, strict=False):
            assert lp.lasso(X, y, lam).backward_error < 1e-12
            assert lp.lasso(X, y, l1_norm=norm).backward_error < 1e-12
