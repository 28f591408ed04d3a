"""The geometric pictures, against worked examples and against the solver."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from tests.plot.drawn import assert_labels_apart, assert_same_points, parts, points

HEXAGON = np.array([[1, 0, 2 / 3], [0, 1, 2 / 3]])
GRAZED = np.array([[1, 0, 0.5], [0, 1, 0.5]])


def and_opposites(*corners):
    return np.vstack([corners, -np.array(corners)])


def bold(ax):
    return {text.get_text() for text in ax.texts if text.get_fontweight() == "bold"}


@pytest.mark.parametrize("unit", [1, 1e-30, 1e30])
@pytest.mark.parametrize(
    ("X", "y", "vertices", "residual", "faces"),
    [
        (HEXAGON, [2, 2], [(1, 0.5), (0.5, 1), (-1, 1)], [0.75, 0.75], {"+x2"}),
        (
            [[1, 1, 2], [1, -1, 0]],
            [0.6, 1.2],
            [(0, 1), (0.5, 0.5), (0.5, -0.5)],
            [0.2, 0.8],
            {"+x0"},
        ),
        ([[2, 1]], [1], [(0.5, 0)], [0.5, 0], {"+x0"}),
        (GRAZED, [2, 2], [(1, 1), (1, -1)], [1, 1], {"+x0", "+x1", "+x2"}),
        (
            np.eye(3),
            [2, 0, -3],
            list(product([1], [1, -1], [1, -1])),
            [1, 0, -1],
            {"+x0", "−x2"},
        ),
    ],
)
def test_null_polytope(X, y, vertices, residual, faces, unit):
    ax = lp.plot.null_polytope(X, np.multiply(y, unit), unit)
    assert_same_points(points(ax, "vertices"), and_opposites(*vertices) * unit)
    assert_same_points(points(ax, "residual"), np.array([residual]) * unit)
    assert bold(ax) == faces
    assert "unbounded" not in ax.get_title()
    if unit == 1:
        assert_labels_apart(ax)


@pytest.mark.parametrize(
    ("X", "faces"),
    [
        ([[0.0]], set()),
        (np.zeros((3, 2)), set()),
        ([[1, -1, 0.5], [2, -2, 1]], {"+x0, −x1"}),
        ([[1], [1], [1]], {"+x0"}),
        ([[1, 0], [0, 1], [0, 0]], {"+x0", "+x1"}),
    ],
)
def test_an_unbounded_polytope_has_no_vertex(X, faces):
    ax = lp.plot.null_polytope(X, np.full(len(X), 2), 1)
    assert "unbounded" in ax.get_title()
    assert not len(points(ax, "vertices"))
    assert bold(ax) == faces
    assert_labels_apart(ax)


@pytest.mark.parametrize("seed", range(6))
def test_face_labels_give_the_signs_of_the_solution(seed):
    rng, n = np.random.default_rng(seed), 2 + seed % 2
    X, y = rng.standard_normal((n, 6)), 2 * rng.standard_normal(n)
    path = lp.lasso_path(X, y)
    lam = 0.4 * path.lambdas[0]
    ax, coef = lp.plot.null_polytope(X, y, lam), path.coef(lam)
    assert bold(ax) == {
        f"{'+' if coef[j] > 0 else '−'}x{j}" for j in np.flatnonzero(coef)
    }
    correlations = abs(points(ax, "vertices") @ X)
    assert (correlations <= lam * (1 + 1e-9)).all()
    assert (np.isclose(correlations, lam).sum(axis=1) == n).all()
    assert_labels_apart(ax)


@pytest.mark.parametrize(
    "X",
    [
        HEXAGON,
        [[1, 2], [0.5, 1]],
        [[1, 1], [0.1, -0.1]],
        *np.random.default_rng(0).standard_normal((2, 2, 4)),
    ],
)
def test_sign_regions_tile_the_plane_and_agree_with_the_solver(X):
    ax = lp.plot.sign_regions(X, 0.7)
    for y in np.random.default_rng(1).uniform(*ax.get_xlim(), (60, 2)):
        (inside,) = [
            k
            for k, patch in enumerate(ax.patches)
            if patch.get_path().contains_point(y)
        ]
        signs = np.sign(lp.lasso_path(X, y).coef(0.7)).astype(int)
        assert ax.texts[inside].get_text() == f"({', '.join('0+−'[s] for s in signs)})"
    assert not any(patch.get_hatch() for patch in ax.patches)
    assert_labels_apart(ax)


def test_nearly_parallel_columns_share_an_edge():
    angles = np.array([0, 2e-5, 4e-5, 1.5])
    X = np.array([np.cos(angles), np.sin(angles)])
    assert bold(lp.plot.null_polytope(X, [3, -0.5], 1)) == {"+x0"}
    regions = [patch.get_path() for patch in lp.plot.sign_regions(X, 1).patches]
    assert sum(region.contains_point((2.5, -0.5)) for region in regions) == 1


def test_regions_with_many_solutions_are_hatched():
    ax = lp.plot.sign_regions(GRAZED, 1)
    hatched = [
        t.get_text()
        for t, patch in zip(ax.texts, ax.patches, strict=True)
        if patch.get_hatch()
    ]
    assert sorted(hatched) == ["(+, +, +)", "(−, −, −)"]


@pytest.mark.parametrize("shape", [(5, 2), (1, 2), (5, 3), (2, 3), (1, 3)])
def test_the_contour_touches_the_ball_at_the_solution(shape):
    rng = np.random.default_rng(4)
    X, y = rng.standard_normal(shape), rng.standard_normal(shape[0])
    path = lp.lasso_path(X, y)
    lam = 0.4 * path.lambdas[0]
    ax, coef = lp.plot.l1_ball(X, y, lam), path.coef(lam)
    assert_allclose(points(ax, "solution"), [coef])
    assert_allclose(points(ax, "path"), path.coefs.T)
    rings = [
        line.get_data_3d() if ax.name == "3d" else line.get_data()
        for line in parts(ax, "contour")
    ]
    contour = np.hstack(rings)
    assert_allclose(
        np.linalg.norm(y[:, None] - X @ contour, axis=0), np.linalg.norm(y - X @ coef)
    )
    assert abs(contour).sum(axis=0).min() >= abs(coef).sum() * (1 - 1e-9)
    labels = {text.get_text() for text in ax.texts}
    assert ("least squares" in labels) == (shape[0] >= shape[1])
    if shape[1] == 2:
        assert_allclose(abs(parts(ax, "ball")[0].get_xy()).sum(axis=1), abs(coef).sum())
    assert_labels_apart(ax)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "X", [np.eye(2), np.eye(3), np.zeros((2, 2)), np.zeros((2, 3))]
)
@pytest.mark.parametrize("lam", [0, 9])
def test_the_ball_at_the_ends_of_the_path(X, lam):
    y = np.ones(len(X))
    ax = lp.plot.l1_ball(X, y, lam)
    assert_allclose(points(ax, "solution"), [lp.lasso_path(X, y).coef(lam)])
    assert_labels_apart(ax)


def test_the_row_space_cuts_the_cube():
    ax = lp.plot.row_space(HEXAGON)
    assert_same_points(
        points(ax, "vertices"), and_opposites((1, 0.5, 1), (0.5, 1, 1), (1, -1, 0))
    )
    assert_labels_apart(ax)
    assert_same_points(
        points(lp.plot.row_space(GRAZED), "crowded"), and_opposites((1, 1, 1))
    )


@pytest.mark.parametrize("shape", [(1, 2), (2, 2), (1, 3), (2, 3)])
def test_the_cubes_verdict_is_that_of_always_unique(shape):
    for X in np.random.default_rng(5).integers(-2, 3, (6, *shape)):
        ax = lp.plot.row_space(X)
        assert ("every y has one" in ax.get_title()) == lp.always_unique(X).unique
        plt.close(ax.figure)


def test_soft_threshold():
    drawn = points(lp.plot.soft_threshold(2), "threshold")
    assert_allclose(drawn, [[-6, -4], [-2, 0], [2, 0], [6, 4]])


def test_the_objective_is_least_at_the_soft_threshold_in_each_case():
    ax = lp.plot.objective(1)
    curves = [line for line in ax.lines if line.get_label().startswith("z")]
    for curve, dot, z, best in zip(
        curves, parts(ax, "minimum"), [-2, 0.5, 2], [-1, 0, 1], strict=True
    ):
        b, values = curve.get_data()
        assert_allclose(values, (b - z) ** 2 / 2 + abs(b))
        assert dot.get_xdata() == best
        assert dot.get_ydata() <= values.min()
    cases = [curve.get_label().split(": ")[1].split(",")[0] for curve in curves]
    assert cases == ["z < −λ", "|z| ≤ λ", "z > λ"]


@pytest.mark.parametrize("lambdas", [(3, 0.4), (0.4, 3)])
def test_panels_that_share_their_axes_show_every_polytope(lambdas):
    _, axes = plt.subplots(1, 2, sharex=True, sharey=True)
    for ax, lam in zip(axes, lambdas, strict=True):
        lp.plot.null_polytope(HEXAGON, [1, 1], lam, ax)
    for ax in axes:
        assert all(ax.viewLim.contains(*corner) for corner in points(ax, "vertices"))


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ValueError, match="X must have 1 or 2 or 3 rows"):
        lp.plot.null_polytope(np.eye(4), np.ones(4), 1)
    with pytest.raises(ValueError, match="at most 200"):
        lp.plot.sign_regions(np.ones((2, 201)), 1)
    with pytest.raises(ValueError, match="lam must be above 0"):
        lp.plot.sign_regions(HEXAGON, 0)
    with pytest.raises(ValueError, match="row 0, column 1"):
        lp.plot.row_space([[1, np.nan]])
    with pytest.raises(ValueError, match="projection='3d'"):
        lp.plot.row_space(HEXAGON, plt.subplot())
