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
from lassopath.inputs.options import Limits
from lassopath.path.knots import Knots
from tests import judge
from tests.engine.checks import fault
from tests.families import FAMILIES

SHAPES = {"gram": (80, 40), "dense": (40, 900), "sparse": (40, 900)}


def certified(kind, X, y, lambdas, coefs, **options):
    """Return how many knots the kernel's certificate accepts."""
    X = sparse.csc_array(X) if kind == "sparse" else X
    plan = plan_problem(as_problem(X, y, **options), Limits(), Pulse())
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
