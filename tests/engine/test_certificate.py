"""The certificate can fail, and each stage of the escalation can finish a path."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import lassopath as lp
from benchmarks.problems import synthetic
from lassopath._kernel import tolerances
from lassopath._kernel.proof.audit import audit
from lassopath._kernel.support.pulse import Pulse
from lassopath.engine.problem import as_problem
from lassopath.engine.solve import plan_problem
from lassopath.path.knots import Knots
from tests import judge
from tests.engine.checks import fault
from tests.families import FAMILIES

SHAPES = {"gram": (80, 40), "dense": (40, 900), "sparse": (40, 900)}


def certified(kind, X, y, lambdas, coefs, **options):
    """Return how many knots the kernel's certificate accepts."""
    X = sparse.csc_array(X) if kind == "sparse" else X
    plan = plan_problem(as_problem(X, y, **options), Pulse())
    stored = sparse.csc_array(coefs)
    starts, features = stored.indptr.astype(np.int64), stored.indices.astype(np.int32)
    knots = Knots(lambdas, starts, features, stored.data, None, None)
    design = plan.with_gram() if kind == "gram" else plan.with_rows()
    return audit(design, knots, 5e-13)[0]


@pytest.fixture(params=SHAPES)
def case(request):
    X, y = synthetic(*SHAPES[request.param])
    path = lp.lasso_path(X, y)
    return request.param, X, y, path.lambdas.copy(), path.coefs.copy()


def test_a_right_path_passes(case):
    assert certified(*case) == len(case[3])


@pytest.mark.parametrize("factor", [1 + 1e-9, 0, -1, np.nan])
def test_a_changed_coefficient_fails(case, factor):
    coefs = case[4]
    coefs[abs(coefs[:, 20]).argmax(), 20] *= factor
    assert certified(*case) == 20


def test_a_moved_knot_fails(case):
    case[3][20] *= 1 + 1e-8
    assert certified(*case) == 20


def test_a_skipped_knot_fails_although_every_knot_left_is_optimal(case):
    kind, X, y, lambdas, coefs = case
    assert certified(kind, X, y, np.delete(lambdas, 20), np.delete(coefs, 20, 1)) == 20


def test_a_negative_coefficient_fails_under_positive(case):
    first = np.flatnonzero((case[4] < 0).any(axis=0))[0]
    assert certified(*case, positive=True) <= first


@pytest.fixture(params=SHAPES)
def bounded(request):
    """A path, the first knot at which a variable is held, and that variable."""
    X, y = synthetic(*SHAPES[request.param])
    path = lp.lasso_path(X, y, lower=-1, upper=1)
    knot, j = np.argwhere(abs(path.coefs.T) == 1)[0]
    return (request.param, X, y, path.lambdas, path.coefs.copy()), knot, j


def test_a_bounded_path_passes_only_under_its_own_bounds(bounded):
    case, knot, _ = bounded
    assert certified(*case, lower=-1, upper=1) == len(case[3])
    assert certified(*case, lower=-1 + 1e-9, upper=1 - 1e-9) == knot
    assert certified(*case, lower=-1 - 1e-9, upper=1 + 1e-9) == knot + 1
    assert certified(*case) == knot + 1


@pytest.mark.parametrize("towards", [0, 2])
def test_a_held_coefficient_must_be_exactly_on_its_bound(bounded, towards):
    case, knot, j = bounded
    case[4][j, knot + 1] = np.nextafter(case[4][j, knot], towards * case[4][j, knot])
    assert certified(*case, lower=-1, upper=1) == knot + 1


def test_a_coefficient_that_is_held_past_its_release_fails():
    X, y = np.array([[1.0, 0.6], [0, 0.2]]), np.array([1.0, 1.0])
    options = {"upper": [0.1, np.inf], "penalty_weights": [1, 1.0]}
    path = lp.lasso_path(X, y, **options)
    assert [event.kind for event in path.events][:4] == [
        "enter",
        "hold",
        "enter",
        "release",
    ]
    end = [0.1, X[:, 1] @ (y - 0.1 * X[:, 0]) / (X[:, 1] @ X[:, 1])]
    lambdas, coefs = np.append(path.lambdas[:3], 0), np.c_[path.coefs[:, :3], end]
    assert certified("gram", X, y, lambdas, coefs, **options) == 3


@pytest.mark.parametrize("kind", SHAPES)
def test_each_method_refuses_the_path_of_the_other_where_they_part(kind):
    X, y = synthetic(*SHAPES[kind], correlation=0.8)
    lasso, lar = (lp.lasso_path(X, y, method=each) for each in ("lasso", "lar"))
    leaves = next(event.lam for event in lasso.events if event.kind == "leave")
    parted = np.count_nonzero(lasso.lambdas >= leaves)
    assert certified(kind, X, y, lasso.lambdas, lasso.coefs, method="lar") == parted
    assert certified(kind, X, y, lar.lambdas, lar.coefs) == parted - 1
    count, coefs = len(lar.lambdas), lar.coefs.copy()
    assert certified(kind, X, y, lar.lambdas, coefs, method="lar") == count
    coefs[abs(coefs[:, 20]).argmax(), 20] *= 1 + 1e-9
    assert certified(kind, X, y, lar.lambdas, coefs, method="lar") == 20


@pytest.mark.parametrize("kind", ["dense", "sparse"])
@pytest.mark.parametrize("knot", range(3, 45, 4))
def test_the_screen_sees_a_column_that_barely_crosses_at_one_knot(kind, knot):
    X, y = synthetic(40, 900)
    path = lp.lasso_path(X, y, max_knots=46)
    residuals = (y[:, None] - X @ path.coefs) / path.lambdas
    reach = abs(residuals.T @ residuals[:, knot])
    X = np.column_stack([X, residuals[:, knot] * (1 + 1e-8) / reach.max()])
    coefs = np.vstack([path.coefs, np.zeros(46)])
    assert certified(kind, X, y, path.lambdas, coefs) == reach.argmax()


@pytest.mark.parametrize("kind", ["dense", "sparse"])
def test_the_screen_sees_a_column_that_matters_only_at_zero(kind):
    X = np.eye(300)
    y = np.append([1, 1e-11], np.zeros(298))
    assert certified(kind, X, y, np.array([1.0, 0]), np.outer(X[0], [0, 1])) == 1


@pytest.mark.parametrize("shape", [(60, 30), (30, 500), (9000, 120)])
@pytest.mark.parametrize("options", [{}, {"l2": 0.5, "max_active": 60}])
@pytest.mark.parametrize(
    ("failures", "stage"), list(enumerate(["tableau", "rebuilt", "qr", "refined"]))
)
def test_each_stage_gives_the_same_path(monkeypatch, shape, options, failures, stage):
    X, y = synthetic(*shape)
    expected = lp.lasso_path(X, y, **options)
    impossible = (-1,) * failures + tolerances.CERTIFIED[failures:]
    monkeypatch.setattr(tolerances, "CERTIFIED", impossible)
    path = lp.lasso_path(X, y, **options)
    assert path.stage == stage
    assert_allclose(path.lambdas, expected.lambdas, rtol=1e-8)
    assert fault(path, X, y, path.lambdas[-1]) is None


def test_near_duplicates_reach_qr_by_themselves():
    X, y = FAMILIES["near_duplicates"](np.random.default_rng(0))
    assert lp.lasso_path(X, y).stage == "qr"


def test_what_cannot_be_certified_raises_with_the_certified_part(monkeypatch):
    X, y = np.diag([1.0, 1, 3, 7]), np.array([8, 4, 0.1, 0.01])
    monkeypatch.setattr(tolerances, "CERTIFIED", (1e-25,) * 4)
    rng = np.random.default_rng(0)
    X[2:, 2:] = rng.random((2, 2))
    with pytest.raises(lp.CertificationError, match="could not certify") as caught:
        lp.lasso_path(X, y)
    part = pickle.loads(pickle.dumps(caught.value)).path
    assert part.stop_reason == "uncertified"
    assert part.lambdas[-1] > 0
    assert judge.backward_error(X, y, part.lambdas, part.coefs) < 1e-15


def test_no_certified_knot_gives_no_path(monkeypatch):
    monkeypatch.setattr(tolerances, "CERTIFIED", (-1,) * 4)
    with pytest.raises(lp.CertificationError, match="first knot") as caught:
        lp.lasso_path(*synthetic(20, 5))
    assert caught.value.path is None
