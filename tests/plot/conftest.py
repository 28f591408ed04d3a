"""One headless Chromium, shared by the tests of the explorer."""

import shutil

import pytest

from docs.gallery import CHROMIUM

pytest.register_assert_rewrite("tests.plot.drawn", "tests.plot.shown")


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip(
        "playwright.sync_api", reason="needs the dev extra"
    )
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs Chromium on the PATH: apt-get install chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page; at the end, it must have logged no error and fetched nothing."""
    file, pages, requests, errors = tmp_path / "page.html", [], set(), []

    def open_page(explorer, inline=False, size=(1280, 720), **options):
        viewport = dict(zip(["width", "height"], size, strict=True))
        pages.append(
            page := browser.new_page(offline=True, viewport=viewport, **options)
        )
        page.on("request", lambda request: requests.add(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "console",
            lambda m: m.type in ("error", "warning") and errors.append(m.text),
        )
        if inline:
            file.write_text(explorer._repr_html_(), encoding="utf-8-sig")
        else:
            explorer.save(file)
        page.goto(file.as_uri())
        page.frames[-1].wait_for_selector("#correlations .main-svg")
        return page.frames[-1] if inline else page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []
    assert requests == {file.as_uri()}
