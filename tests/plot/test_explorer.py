"""The interactive page, driven in headless Chromium."""

import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from lassopath.plot.explorer import content
from tests.plot.drawn import AWKWARD, assert_same_points, awkward_problem

X, Y, NAMES = lp.load_diabetes()
PATH = lp.lasso_path(X, Y, fit_intercept=True, normalize=True, feature_names=NAMES)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip(
        "playwright.sync_api", reason="needs the dev extra"
    )
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs Chromium on the PATH: apt-get install chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page; at the end, it must have logged no error and fetched nothing."""
    file, requests, errors = tmp_path / "page.html", [], []
    page = browser.new_page(offline=True)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on(
        "console", lambda m: m.type in ("error", "warning") and errors.append(m.text)
    )

    def open_page(explorer, inline=False):
        if inline:
            file.write_text(explorer._repr_html_(), encoding="utf-8-sig")
        else:
            explorer.save(file)
        page.goto(file.as_uri())
        frame = page.frames[-1]
        frame.wait_for_selector("#correlations .main-svg")
        return frame

    yield open_page
    page.close()
    assert errors == []
    assert requests == [file.as_uri()]


def displayed(page):
    rows = page.eval_on_selector_all(
        "#values tr",
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))",
    )
    return {name: float(value) for name, value in rows}


def trace(page, view, index=0):
    return page.evaluate(
        f"(({{x, y}}) => [x, y])(document.getElementById('{view}').data[{index}])"
    )


def assert_shows(page, path, lam):
    expected = {path.name_of(j): path.coef(lam)[j] for j in path.support(lam)}
    if path.options.fit_intercept:
        expected["(intercept)"] = path.intercept(lam)
    assert displayed(page) == pytest.approx(expected, rel=1e-7, abs=0)
    assert float(page.input_value("#lambda")) == pytest.approx(lam, rel=1e-7, abs=0)


def test_the_slider_moves_every_view(visit):
    page = visit(PATH.explore(X, Y))
    order = list(dict.fromkeys(event.feature for event in PATH.events))
    cursor = []
    for step in 0, 0.3, 4, 7.75, 10.5, 12:
        page.fill("#slider", str(step))
        lam = np.interp(step, np.arange(13), PATH.lambdas)
        assert_shows(page, PATH, lam)
        assert_allclose(
            trace(page, "coefficients")[1], (PATH.coef(lam) * X.std(axis=0))[order]
        )
        correlations = X.T @ (Y - PATH.predict(X, lam)) / PATH.scales
        assert_allclose(
            trace(page, "correlations")[1], correlations[order], rtol=1e-6, atol=1e-7
        )
        cursor.append(page.locator("#cursor").bounding_box()["x"])
    assert (np.diff(cursor) > 0).all()

    page.fill("#lambda", "123.4")
    page.press("#lambda", "Enter")
    assert_shows(page, PATH, 123.4)
    page.click("#next")
    assert_shows(page, PATH, PATH.lambdas[5])
    page.press("#slider", "ArrowLeft")
    assert_shows(page, PATH, PATH.lambdas[4])
    assert page.inner_text("#status").endswith("Knot 4 of 12: sex enters")

    page.select_option("#abscissa", "λ")
    assert_allclose(
        trace(page, "path", 9), [PATH.lambdas, PATH.coefs[2] * X[:, 2].std()]
    )


def test_names_appear_as_typed_inline_and_on_hover(visit):
    X, y = awkward_problem()
    path = lp.lasso_path(X, y, feature_names=AWKWARD)
    page = visit(path.explore(X, y), inline=True)
    page.fill("#slider", str(len(path.lambdas) - 1))
    assert_shows(page, path, 0)
    assert sorted(page.locator("#path .legendtext").all_text_contents()) == sorted(
        AWKWARD
    )
    ticks = page.locator("#coefficients .xtick text").all_text_contents()
    assert sorted(ticks) == sorted(AWKWARD)
    for name, bar in zip(
        ticks, page.locator("#coefficients .bars .point").all(), strict=True
    ):
        bar.hover(force=True)
        page.locator("#coefficients .hovertext", has_text=f"{name}: ").wait_for(
            timeout=5000
        )


def test_the_polytope_moves_with_lambda(visit):
    X, y = np.array([[1, 1, 2], [1, -1, 0]]), [0.6, 1.2]
    page = visit(lp.lasso_path(X, y).explore(X, y))
    hexagon = np.array([(0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1)]) / 2
    for lam in 1, 0.25:
        page.fill("#lambda", str(lam))
        page.press("#lambda", "Enter")
        assert_same_points(np.transpose(trace(page, "polytope"))[:-1], lam * hexagon)
        assert_allclose(
            np.ravel(trace(page, "polytope", 4)),
            lp.project_null_polytope(X, y, lam),
            atol=1e-12,
        )
    page.click("#next")
    assert_shows(page, lp.lasso_path(X, y), 0)


@pytest.mark.parametrize(
    ("y", "options"),
    [
        ([0, 0], {}),
        (
            [1, 3],
            {
                "fit_intercept": True,
                "positive": True,
                "penalty_weights": [1, np.inf, 2],
            },
        ),
    ],
)
def test_degenerate_pages_work(visit, y, options):
    X = [[1, 1, 0], [2, -1, 1]]
    path = lp.lasso_path(X, y, **options)
    page = visit(path.explore(X, y))
    page.click("#next")
    assert_shows(page, path, 0)


def test_other_data_and_huge_paths_are_refused(monkeypatch):
    with pytest.raises(ValueError, match="not computed from this X and y"):
        PATH.explore(X, Y[::-1])
    monkeypatch.setattr(content, "MOST_NONZEROS", 10)
    with pytest.raises(ValueError, match="at most 10; shorten it"):
        PATH.explore(X, Y)


def test_long_names_are_told_apart_in_the_legend(visit):
    names = [f"how satisfied were you with part {k} of the service" for k in range(10)]
    path = lp.lasso_path(X, Y, feature_names=names)
    page = visit(path.explore(X, Y))
    legend = page.locator("#path .legendtext").all_text_contents()
    assert len(set(legend)) == 10
    assert max(map(len, legend)) <= 20
    assert set(displayed(page)) <= set(names)
