"""The interactive page, driven in headless Chromium."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lassopath as lp
from lassopath.plot.explorer import content
from tests.plot.drawn import AWKWARD, NAMES, PATH, STANDARD, X, Y, awkward_problem
from tests.plot.shown import (
    assert_shows,
    chart,
    displayed,
    enter,
    place,
    texts,
    trace,
    until,
    zoom,
    zoom_out,
)

PHONE = (390, 800)
slow = pytest.mark.slow


def dashed(page):
    shapes = chart(page, "path", "layout.shapes")
    return [shape["x0"] for shape in shapes if shape["line"].get("dash")]


def test_what_cannot_be_shown_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="not computed from this X and y"):
        PATH.explore(X, Y[::-1])
    with pytest.raises(ValueError, match="chosen_by needs lam"):
        PATH.explore(X, Y, chosen_by="BIC")
    with pytest.raises(ValueError, match="below the computed range"):
        lp.lasso_path(X, Y, max_knots=2).explore(X, Y, lam=0)
    monkeypatch.setattr(content, "MOST_NONZEROS", 10)
    with pytest.raises(ValueError, match="at most 10; shorten it"):
        PATH.explore(X, Y)


@slow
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

    enter(page, "#lambda", 123.4)
    assert_shows(page, PATH, 123.4)
    page.click("#next")
    assert_shows(page, PATH, PATH.lambdas[5])
    page.press("#slider", "ArrowLeft")
    assert_shows(page, PATH, PATH.lambdas[4])
    assert page.inner_text("#status").endswith("Knot 4 of 12: sex enters")

    page.select_option("#abscissa", "λ")
    assert_allclose(
        trace(page, "path", -1), [PATH.lambdas, PATH.coefs[2] * X[:, 2].std()]
    )


@slow
@pytest.mark.parametrize("lam", [25.0, 2000.0])
def test_it_opens_at_the_chosen_lambda_and_has_a_way_back(visit, lam):
    title = "</title><b>diabetes</b> $x"
    page = visit(PATH.explore(X, Y, lam=lam, chosen_by="<i>BIC</i>", title=title))
    assert_shows(page, PATH, lam)
    assert page.title() == page.inner_text("h1") == f"{title}: Lasso path"
    assert f"λ = {lam:g}, chosen by <i>BIC</i>" in page.inner_text("#choice")
    assert page.is_visible("#cursor")
    page.click("#next")
    assert dashed(page) == [lam]
    page.click("#return")
    assert_shows(page, PATH, lam)


@slow
def test_with_no_choice_nothing_is_dashed(visit):
    page = visit(PATH.explore(X, Y))
    assert dashed(page) == []
    assert (
        chart(page, "cursor", "computedStyleMap().get('border-left-style').value")
        == "none"
    )
    assert not page.is_visible("#choice")
    assert not page.is_visible("#stopped")
    assert "ℓ1 norm of the normalised coefficients" in page.inner_text("#status")


@slow
@pytest.mark.parametrize("knots", [1, 4])
def test_it_says_that_a_path_stopped_early(visit, knots):
    path = lp.lasso_path(X, Y, max_knots=knots)
    page = visit(path.explore(X, Y))
    note = f"stopped early, at λ = {path.lambdas[-1]:.6g}, by max_knots"
    assert note in page.inner_text("#stopped")
    assert "ℓ1 norm of the original coefficients" in page.inner_text("#status")
    enter(page, "#lambda", 1)
    assert "below the end of the path" in page.inner_text("#complaint")


@slow
def test_a_decimal_comma_is_read_and_a_doubtful_one_refused(visit):
    page = visit(PATH.explore(X, Y))
    page.fill("#lambda", "")
    page.locator("#lambda").press_sequentially("1,5\n")
    assert_shows(page, PATH, 1.5)
    for text in "1,500", "1,2,3", "0x10", "", "-1", "1e999":
        enter(page, "#lambda", text)
        assert text in page.inner_text("#complaint")
        assert page.is_visible("#complaint")
        assert_shows(page, PATH, 1.5)


@slow
def test_after_back_the_controls_agree_with_the_views(visit):
    page = visit(PATH.explore(X, Y))
    enter(page, "#lambda", 100)
    page.select_option("#abscissa", "step")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("#correlations .main-svg")
    lam = page.evaluate("lambda")
    assert_shows(page, PATH, lam)
    step = float(page.input_value("#slider"))
    assert np.interp(step, np.arange(13), PATH.lambdas) == pytest.approx(lam)
    title = chart(page, "path", "layout.xaxis.title.text")
    assert (title == "step") == (page.input_value("#abscissa") == "step")


@slow
def test_zooming_out_of_the_correlations_keeps_to_the_present_lambda(visit):
    page = visit(PATH.explore(X, Y))
    enter(page, "#lambda", 5)
    whole = chart(page, "correlations", "layout.yaxis.range")
    zoom(page, "correlations", (0.2, 0.2), (0.6, 0.6))
    assert chart(page, "correlations", "layout.yaxis.range")[1] < 5
    zoom_out(page, "correlations")
    assert chart(page, "correlations", "layout.yaxis.range") == whole
    assert 5 < whole[1] < 10


@slow
def test_a_zoomed_path_keeps_its_numbers(visit):
    page = visit(PATH.explore(X, Y))
    for start, stop in (0.25, 0.65), (0.05, 0.2), (0.4, 0.5):
        before = chart(page, "path", "layout.xaxis.range")
        zoom(page, "path", (start, 0.1), (stop, 0.9))
        until(page, f"zooms.path.xaxis[0] < {before[0]}")
        high, low = 10 ** np.array(chart(page, "path", "layout.xaxis.range"))
        numbers = {float(text) for text in texts(page, "#path .xtick text")}
        assert len(numbers) >= 3
        assert low <= min(numbers) < max(numbers) <= high


@slow
def test_the_arrow_keys_work_anywhere_but_in_text(visit):
    page = visit(PATH.explore(X, Y, lam=100))
    page.keyboard.press("ArrowRight")
    assert_shows(page, PATH, PATH.lambdas[5])
    page.click("#next")
    page.keyboard.press("ArrowLeft")
    assert_shows(page, PATH, PATH.lambdas[5])
    page.press("#lambda", "ArrowLeft")
    assert_shows(page, PATH, PATH.lambdas[5])
    page.press("#lambda", "ArrowUp")
    assert_shows(page, PATH, PATH.lambdas[4])


@slow
def test_retyping_a_knot_finds_it_even_beside_another(visit):
    X, y = np.eye(4), [np.pi, 1 + 2e-10 / 3, 1, 1 / 3]
    path = lp.lasso_path(X, y)
    page = visit(path.explore(X, y))
    for knot, lam in enumerate(path.lambdas):
        page.fill("#slider", str(knot))
        written = page.input_value("#lambda")
        enter(page, "#lambda", 2)
        enter(page, "#lambda", written)
        assert f"Knot {knot} of 4" in page.inner_text("#status")
        assert_shows(page, path, lam)


@slow
def test_a_name_shows_its_line_and_its_events(visit):
    page = visit(PATH.explore(X, Y, lam=100))
    events = [event for event in PATH.events if event.name == "s3"]
    told = ", ".join(f"{event.kind}s at λ = {event.lam:.8g}" for event in events)
    page.select_option("#abscissa", "λ")
    for names in "#values .name", "#legend .name", "#coefficients .xtick text":
        page.locator(names, has_text="s3").click()
        assert page.text_content("#history") == f"s3 {told}."
        assert_allclose(trace(page, "path", -1)[1], PATH.coefs[6] * X[:, 6].std())
        assert chart(page, "path", "data.filter(line => line.opacity == 1).length") == 1
        page.locator("#history button").nth(1).click()
        assert page.inner_text("#status").endswith("s3 leaves")
        page.locator("#legend .name", has_text="s3").click()
        assert not page.is_visible("#history")
        page.click("#return")


@slow
def test_the_search_finds_any_variable(visit):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((30, 900)), rng.standard_normal(30)
    path = lp.lasso_path(X, y, feature_names=[f"Gène {j}." for j in range(900)])
    lam = path.lambdas[20]
    page = visit(path.explore(X, y, lam=lam))
    weakest = path.support(lam)[abs(path.coef(lam)[path.support(lam)]).argmin()]
    unused = np.where(path.coefs.any(axis=1), np.inf, abs(X.T @ y)).argmin()
    for j, story in (weakest, "enters at"), (unused, "is zero on all"):
        page.locator("#search").press_sequentially(f"gene {j}.\n")
        assert displayed(page) == {f"Gène {j}.": pytest.approx(path.coef(lam)[j])}
        assert page.text_content("#history").startswith(f"Gène {j}. {story}")
        page.fill("#search", "")
    assert_shows(page, path, lam)


@slow
def test_a_phone_shows_all_the_words_and_a_wide_plot(visit):
    names = [f"{name} at the first visit" for name in NAMES]
    path = lp.lasso_path(X, Y, feature_names=names, **STANDARD)
    page = visit(path.explore(X, Y, lam=path.lambdas[3]), size=PHONE)
    assert page.inner_text("#status").endswith("s3 at the first visit enters")
    for element in "document.documentElement", "byId('status')":
        assert page.evaluate(f"{element}.scrollWidth <= {element}.clientWidth")
    assert page.locator("#path .nsewdrag").bounding_box()["width"] > 0.7 * PHONE[0]


@slow
def test_a_finger_on_a_chart_scrolls_the_page(visit):
    page = visit(PATH.explore(X, Y), size=PHONE, has_touch=True, is_mobile=True)
    x, y = place(page, "#path .nsewdrag", 0.5, 0.9)
    screen = page.context.new_cdp_session(page)
    for kind, rise in ("Start", 0), ("Move", 50), ("Move", 100), ("Move", 150):
        touch = {"type": f"touch{kind}", "touchPoints": [{"x": x, "y": y - rise}]}
        screen.send("Input.dispatchTouchEvent", touch)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    until(page, "scrollY > 50")


@slow
def test_every_bar_has_its_name_and_a_laptop_shows_every_view(visit):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((40, 19)), rng.standard_normal(40)
    names = [f"measurement {j}" for j in range(19)]
    page = visit(lp.lasso_path(X, y, feature_names=names).explore(X, y))
    for view in "coefficients", "correlations":
        ticks = page.locator(f"#{view} .xtick text").all()
        edge = place(page, f"#{view}", 1, 1)
        assert len(ticks) == 19
        for tick in ticks:
            box = tick.bounding_box()
            assert tick.is_visible()
            assert tick.evaluate("text => getComputedStyle(text).opacity") == "1"
            assert (edge >= [box["x"] + box["width"], box["y"] + box["height"]]).all()
    assert page.evaluate("document.documentElement.scrollHeight") == 720


@slow
def test_colours_are_distinct_and_follow_the_systems_theme(visit):
    page = visit(PATH.explore(X, Y))
    for scheme, paper in ("light", "#ffffff"), ("dark", "#16181c"):
        page.emulate_media(color_scheme=scheme)
        until(page, f"byId('path').layout.paper_bgcolor == '{paper}'")
        background = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert background == f"rgb{tuple(bytes.fromhex(paper[1:]))}"
        colours = chart(page, "coefficients", "data[0].marker.color")
        assert len(set(colours)) == 10
        shades = np.array([[*bytes.fromhex(each[1:])] for each in [paper, *colours]])
        assert abs(shades[1:] - shades[0]).mean(axis=1).min() > 70


@slow
def test_names_appear_as_typed_inline_and_on_hover(visit):
    X, y = awkward_problem()
    path = lp.lasso_path(X, y, feature_names=AWKWARD)
    page = visit(path.explore(X, y), inline=True, size=(1280, 900))
    page.fill("#slider", str(len(path.lambdas) - 1))
    assert_shows(page, path, 0)
    assert sorted(texts(page, "#legend .name")) == sorted(AWKWARD)
    ticks = texts(page, "#coefficients .xtick text")
    assert sorted(ticks) == sorted(AWKWARD)
    bars = page.locator("#coefficients .bars .point").all()
    for name, bar in zip(ticks, bars, strict=True):
        bar.hover(force=True)
        page.locator("#coefficients .hovertext", has_text=f"{name}: ").wait_for()


@slow
def test_long_names_are_told_apart_in_the_legend(visit):
    names = [f"how satisfied were you with part {k} of the service" for k in range(10)]
    page = visit(lp.lasso_path(X, Y, feature_names=names).explore(X, Y))
    legend = texts(page, "#legend .name")
    assert len(set(legend)) == 10
    assert max(map(len, legend)) <= 20
    assert set(displayed(page)) <= set(names)


@slow
def test_a_lar_path_is_named_so_and_its_norm_is_right_between_knots(visit):
    path = lp.lasso_path(X, Y, method="lar", feature_names=NAMES, **STANDARD)
    page = visit(path.explore(X, Y, lam=2))
    assert page.title() == "LAR path"
    assert_shows(page, path, 2)
    assert f"= {path.scales @ abs(path.coef(2)):.5g} " in page.inner_text("#status")
    page.locator("#legend .name", has_text="s3").click()
    assert page.text_content("#history") == "s3 enters at λ = 316.07338."


@slow
def test_a_bound_is_told_and_its_correlation_stays_in_view(visit):
    X, y = np.eye(2), [3, 1]
    path = lp.lasso_path(X, y, upper=1)
    page = visit(path.explore(X, y, lam=2))
    assert page.inner_text("#status").endswith("x0 reaches its upper bound of 1")
    assert not page.is_visible("#plane")
    enter(page, "#lambda", 0.1)
    assert_shows(page, path, 0.1)
    assert_allclose(trace(page, "correlations")[1], [2, 0.1], rtol=1e-6)
    assert chart(page, "correlations", "layout.yaxis.range")[1] > 2
