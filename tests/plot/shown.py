"""Working the explorer, and reading back what it shows."""

import numpy as np
import pytest


def displayed(page):
    """The table's values; each cell's tooltip has all the digits."""
    rows = page.eval_on_selector_all(
        "#values tr",
        """rows => rows.map(({cells: [name, value]}) =>
            [name.textContent, value.textContent, value.title])""",
    )
    for _, text, whole in rows:
        assert float(text) == pytest.approx(float(whole), rel=1e-7, abs=0)
    return {name: float(whole) for name, _, whole in rows}


def assert_shows(page, path, lam):
    expected = {path.name_of(j): path.coef(lam)[j] for j in path.support(lam)}
    if path.options.fit_intercept:
        expected["(intercept)"] = path.intercept(lam)
    assert displayed(page) == pytest.approx(expected, rel=1e-9, abs=0)
    assert float(page.input_value("#lambda")) == pytest.approx(lam, rel=1e-7, abs=0)


def until(page, condition):
    # A function is compiled once; the page's policy would refuse to compile each poll.
    page.wait_for_function(f"() => {condition}")


def enter(page, box, text):
    page.fill(box, str(text))
    page.press(box, "Enter")


def chart(page, view, expression):
    return page.evaluate(f"document.getElementById('{view}').{expression}")


def trace(page, view, index=0):
    return [chart(page, view, f"data.at({index}).{axis}") for axis in "xy"]


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def place(page, selector, across=0.5, down=0.5):
    box = page.locator(selector).first.bounding_box()
    return np.array([box["x"] + across * box["width"], box["y"] + down * box["height"]])


def drag(page, start, stop):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*stop, steps=2)
    page.mouse.up()


def zoom(page, view, start, stop):
    """Drag a box between two points, given as shares of the plot's width and height."""
    drag(page, *(place(page, f"#{view} .nsewdrag", *at) for at in (start, stop)))
    until(page, f"zooms.{view}")


def zoom_out(page, view):
    page.mouse.dblclick(*place(page, f"#{view} .nsewdrag", 0.02, 0.02))
    until(page, f"!zooms.{view}")
