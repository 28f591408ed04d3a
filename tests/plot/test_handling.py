"""The explorer in the hand: clicks, keys, a slow processor and a narrow screen."""

import numpy as np
import pytest

import lassopath as lp
from tests.plot.drawn import NAMES, PATH, STANDARD, X, Y
from tests.plot.shown import assert_shows, chart, enter, place, texts, zoom

pytestmark = pytest.mark.slow

PHONE = 390, 800
PLANE = [[1, 1, 2], [1, -1, 0]], [0.6, 1.2]


def point_on_curve(page, name):
    """Return the place on the screen of a point that is in view."""
    return page.evaluate(
        """name => {
            const {data, _fullLayout: {xaxis, yaxis}} = byId("path");
            const {x, y} = data.find(curve => names[curve.meta] === name);
            const area = byId("path").querySelector(".nsewdrag")
                .getBoundingClientRect();
            const k = x.findLastIndex(value => xaxis.d2p(value) < area.width / 2);
            return [area.x + xaxis.d2p(x[k]), area.y + yaxis.d2p(y[k])];
        }""",
        name,
    )


@pytest.mark.parametrize("slowdown", [1, 4])
def test_a_double_click_on_a_curve_only_zooms_out(visit, slowdown):
    page = visit(PATH.explore(X, Y))
    enter(page, "#search", "s5")
    whole = chart(page, "path", "layout.xaxis.range")
    zoom(page, "path", (0.3, 0.05), (0.7, 0.6))
    page.mouse.move(*point_on_curve(page, "bp"))
    page.locator("#path .hovertext", has_text="bp").wait_for()
    processor = page.context.new_cdp_session(page)
    processor.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    for count in 1, 2:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
    assert chart(page, "path", "layout.xaxis.range") == whole
    assert page.text_content("#history").startswith("s5 enters")
    assert page.input_value("#search") == "s5"


def test_following_another_variable_drops_the_search(visit):
    page = visit(PATH.explore(X, Y))
    enter(page, "#search", "s5")
    page.mouse.move(*(spot := point_on_curve(page, "bp")))
    page.locator("#path .hovertext", has_text="bp").wait_for()
    page.mouse.click(*spot)
    assert page.text_content("#history").startswith("bp enters")
    assert page.input_value("#search") == ""


def test_a_button_zooms_out_of_every_view(visit):
    page = visit(PATH.explore(X, Y))
    views = "path", "correlations"
    whole = [chart(page, view, "layout.xaxis.range") for view in views]
    for view in views:
        zoom(page, view, (0.2, 0.2), (0.6, 0.6))
    page.click("text=Zoom out", timeout=5000)
    assert [chart(page, view, "layout.xaxis.range") for view in views] == whole


def test_the_keyboard_keeps_its_place(visit):
    page = visit(PATH.explore(X, Y, lam=100))
    for names in "#legend", "#values":
        page.locator(f"{names} .name", has_text="bp").focus()
        for key in "Enter", "ArrowRight":
            page.keyboard.press(key)
            assert texts(page, f"{names} :focus") == ["bp"]


@pytest.mark.parametrize("names", ["#values .name", "#coefficients .xtick text"])
def test_a_click_just_after_typing_counts(visit, names):
    page = visit(PATH.explore(X, Y, lam=100))
    page.fill("#lambda", "")
    page.keyboard.type("2")
    page.mouse.click(*place(page, f"{names}:text-is('bp')"))
    assert page.text_content("#history").startswith("bp enters")
    assert_shows(page, PATH, 2)


@pytest.mark.parametrize("unit", [4e4, 1e-13])
def test_long_numbers_are_whole_and_the_cursor_follows_the_margin(visit, unit):
    path = lp.lasso_path(X, Y * unit, **STANDARD)
    page = visit(path.explore(X, Y * unit, lam=path.lambdas[4]))
    for view in "path", "coefficients", "correlations":
        edge = place(page, f"#{view}", 0)[0]
        if view == "path":
            edge = place(page, "#path .ytitle", 1)[0]
        ticks = page.locator(f"#{view} .ytick text:visible").all()
        assert min(tick.bounding_box()["x"] for tick in ticks) >= edge
    dashed = place(page, "#path .layer-above .shapelayer path")[0]
    assert place(page, "#cursor")[0] == pytest.approx(dashed, abs=1)


def test_a_phone_shows_every_row_of_the_table(visit):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((40, 25)), rng.standard_normal(40)
    page = visit(lp.lasso_path(X, y).explore(X, y, lam=0), size=PHONE)
    last = place(page, "#values tr:last-child", down=1)[1]
    assert last <= place(page, "#model", down=1)[1]


def test_a_phone_has_step_buttons_for_a_finger(visit):
    page = visit(PATH.explore(X, Y), size=PHONE)
    for button in "#previous", "#next":
        box = page.locator(button).bounding_box()
        assert min(box["width"], box["height"]) >= 44


def test_it_says_which_bound(visit):
    X, y = np.eye(2), [3, -2]
    page = visit(lp.lasso_path(X, y, lower=-0.5, upper=1).explore(X, y, lam=1.5))
    assert page.inner_text("#status").endswith("x1 reaches its lower bound of -0.5")
    enter(page, "#search", "x0")
    assert "reaches its upper bound of 1 at λ = 2" in page.text_content("#history")


def test_the_dashed_line_is_mentioned_only_while_it_is_drawn(visit):
    page = visit(lp.lasso_path(*PLANE).explore(*PLANE, lam=1))
    assert "Dashed" in page.inner_text("#choice")
    enter(page, "#y0", 2)
    assert "Dashed" not in page.inner_text("#choice")
    page.click("#return")
    assert "Dashed" in page.inner_text("#choice")


def test_long_names_keep_inside_their_regions(visit):
    names = [f"{name} at first visit" for name in NAMES[:3]]
    page = visit(lp.lasso_path(*PLANE, feature_names=names).explore(*PLANE, lam=1))
    regions = page.eval_on_selector_all(
        "#polytope .signs",
        """labels => labels.map(label => {
            const {left, right, top, bottom} = label.getBoundingClientRect();
            const under = (x, y) =>
                document.elementsFromPoint(x, y).find(each => each.matches("polygon"));
            const found = [left, right].flatMap(x => [under(x, top), under(x, bottom)]);
            return new Set(found).size;
        })""",
    )
    assert len(regions) >= 6
    assert set(regions) == {1}


def test_rows_and_columns_can_count_from_one(visit):
    with lp.plot.notation(count_from=1):
        page = visit(lp.lasso_path(*PLANE).explore(*PLANE))
    enter(page, "#search", "x")
    assert sorted(texts(page, "#values .name")) == ["x1", "x2", "x3"]
    assert "row 2" in texts(page, "#polytope .scale")
