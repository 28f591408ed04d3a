"""The explorer's plane, in which y can be dragged."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from lassopath.plot.explorer.content import describe
from lassopath.plot.explorer.page import _read
from tests.plot.drawn import assert_same_points
from tests.plot.shown import assert_shows, drag, enter, place, texts, trace, until

pytestmark = pytest.mark.slow

X, Y = np.array([[1, 1, 2], [1, -1, 0]]), np.array([0.6, 1.2])
RANDOM = np.random.default_rng(0).standard_normal((2, 40))
DESIGNS = {
    "lecture": (X, {}),
    "cut corner": ([[1, 0, 2 / 3], [0, 1, 2 / 3]], {}),
    "a variable leaves": ([[3, 0.7], [0, 0.5]], {}),
    "rank one": ([[1, -2], [2, -4]], {}),
    "zero columns": ([[0, 1, 0], [0, 2, 0]], {}),
    "no columns": (np.zeros((2, 2)), {}),
    "copies": ([[1, 1, 0, -1], [0, 0, 1, 0]], {}),
    "grazed": ([[1, 0, 0.5], [0, 1, 0.5]], {}),
    "nearly parallel": ([[1, 1], [0.01, -0.01]], {}),
    "random": (RANDOM, {}),
    "tiny": (RANDOM[:, :5] * 1e-30, {}),
    "normalised": (RANDOM, {"normalize": True}),
    "positive": (RANDOM[:, :6], {"positive": True}),
    "half a plane": (abs(RANDOM[:, :6]), {"positive": True}),
    "some signs": (
        RANDOM[:, :4],
        {"lower": [0, 0, -np.inf, -np.inf], "upper": [np.inf, 0, 0, np.inf]},
    ),
    "weights": (RANDOM[:, :5], {"penalty_weights": [1, np.inf, 0.3, 2, 1]}),
    "unpenalised": (RANDOM[:, :4], {"penalty_weights": [1, 0, 0.3, 2]}),
    "both": (RANDOM[:, :4], {"penalty_weights": [1, 0, 0.3, 2], "positive": True}),
}


def typed_y(page):
    return np.array([float(page.input_value(f"#y{row}")) for row in (0, 1)])


def to_plane(page, pixels):
    return page.evaluate("xy => planeView().fromPixels(...xy)", list(pixels))


def projection(page):
    fit = page.get_attribute("#polytope .fit", "points")
    return to_plane(page, map(float, fit.split()[0].split(",")))


def from_formulas(browser, X, responses, **options):
    """Yield the knots, norms and coefficients that the page finds for each y."""
    content = describe(lp.lasso_path(X, Y, **options), X, Y)
    page = browser.new_page(offline=True)
    page.set_content(
        f'<script id="content" type="application/json">{json.dumps(content)}</script>'
        f"<script>{_read('model.js')}{_read('formulas.js')}</script>"
    )
    found = page.evaluate(
        """responses => responses.map(y => {
            path = pathFor(y);
            const row = (_, j) => path.lambdas.map((_, k) => coefficientAt(j, k));
            const norms = path.lambdas.map((_, k) => normAt(k));
            return [path.lambdas, norms, names.map(row)];
        })""",
        np.asarray(responses).tolist(),
    )
    page.close()
    for lambdas, norms, coefs in found:
        yield lambdas, norms, np.array(coefs)[np.argsort(content["columns"])]


@pytest.mark.parametrize("name", DESIGNS)
def test_the_formulas_give_the_solvers_path_for_any_y(browser, name):
    X, options = DESIGNS[name]
    # Whole numbers lie on the borders of sectors.
    whole = np.mgrid[-3:4, -3:4].reshape(2, -1).T
    responses = np.vstack([np.random.default_rng(1).standard_normal((200, 2)), whole])
    paths = from_formulas(browser, X, responses, **options)
    for y, found in zip(responses, paths, strict=True):
        path = lp.lasso_path(X, y, **options)
        expected = path.lambdas, path.l1_norms, path.coefs
        for ours, theirs in zip(found, expected, strict=True):
            assert_allclose(ours, theirs, rtol=1e-9, atol=0, err_msg=str(y))


def test_the_formulas_keep_their_digits_when_columns_nearly_coincide(browser):
    ((_, _, coefs),) = from_formulas(browser, [[1, 1], [1e-5, -1e-5]], [[0.4, 0.8]])
    assert_allclose(coefs[:, -1], [40000.2, -39999.8], rtol=1e-9)


def test_dragging_y_moves_the_projection_the_model_and_the_path(visit):
    page = visit(lp.lasso_path(X, Y).explore(X, Y, lam=0.5))
    for target in (0.8, 0.2), (0.2, 0.45), (0.45, 0.9), (0.51, 0.51):
        drag(page, place(page, "#handle"), place(page, "#polytope", *target))
        assert_allclose(
            place(page, "#handle"), place(page, "#polytope", *target), atol=2
        )
        y = typed_y(page)
        path = lp.lasso_path(X, y)
        assert_shows(page, path, 0.5)
        residual = lp.project_null_polytope(X, y, 0.5)
        assert_allclose(projection(page), residual, atol=1e-9)
        assert_allclose(trace(page, "correlations")[1], X.T @ residual, atol=1e-9)
        lambdas, values = trace(page, "path", -1)
        assert_allclose(lambdas[-len(path.lambdas) :], path.lambdas, rtol=1e-9)
        assert_allclose(values, path.coef(lambdas)[0], atol=1e-9)
    enter(page, "#y0", "-40,5")
    assert_shows(page, lp.lasso_path(X, [-40.5, y[1]]), 0.5)
    page.fill("#slider", "0")
    event = lp.lasso_path(X, [-40.5, y[1]]).events[0]
    assert page.inner_text("#status").endswith(f"{event.name} enters")
    enter(page, "#lambda", 0.5)
    page.click("#restore")
    assert_shows(page, lp.lasso_path(X, Y), 0.5)


def test_the_polytope_and_its_regions_move_with_lambda(visit):
    page = visit(lp.lasso_path(X, Y).explore(X, Y))
    hexagon = np.array([(0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1)]) / 2
    for lam in 1, 0.25:
        enter(page, "#lambda", lam)
        corners = page.get_attribute("#polytope .inside", "points").split()
        corners = [to_plane(page, map(float, each.split(","))) for each in corners]
        assert_same_points(corners, lam * hexagon)
    labels = page.locator("#polytope .signs").all()
    assert len(labels) >= 10
    for label in labels:
        y = to_plane(page, json.loads(f"[{label.get_attribute('transform')[10:-1]}]"))
        coef = lp.lasso_path(X, y).coef(0.25)
        signs = [f"{'+' if coef[j] > 0 else '−'}x{j}" for j in np.flatnonzero(coef)]
        assert label.text_content() == ", ".join(signs)
    page.click("#next")
    assert_shows(page, lp.lasso_path(X, Y), 0)
    assert "+x0, −x1" in texts(page, "#polytope .signs")


def test_the_polytope_can_fill_the_screen(visit):
    page = visit(lp.lasso_path(X, Y).explore(X, Y))
    page.click("#project")
    area = "byId('polytope').clientWidth * byId('polytope').clientHeight"
    until(page, f"{area} > 0.7 * innerWidth * innerHeight")
    page.keyboard.press("ArrowRight")
    assert_shows(page, lp.lasso_path(X, Y), lp.lasso_path(X, Y).lambdas[1])
    page.keyboard.press("Escape")
    page.wait_for_selector("#path .main-svg")


@pytest.mark.parametrize(
    ("y", "options"),
    [
        ([0, 0], {}),
        ([1, 3], {"penalty_weights": [0, 0, 1]}),
        ([1, 3], {"penalty_weights": [np.inf] * 3}),
        ([1, 3], {"fit_intercept": True, "positive": True}),
    ],
)
def test_degenerate_pages_work(visit, y, options):
    X = [[1, 1, 0], [2, -1, 1]]
    path = lp.lasso_path(X, y, **options)
    page = visit(path.explore(X, y))
    page.click("#next")
    assert_shows(page, path, 0)
    assert page.is_visible("#y0") == ("fit_intercept" not in options)
