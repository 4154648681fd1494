"""Pages in headless Chromium, opened from disk. No test may log an error or make a request."""

import shutil

import pytest

import mltrees

OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="session")
def page_of(tmp_path_factory):
    """The file of a report. Those of bundled sets are written once, and shared."""
    paths = {}

    def written(data, **keywords):
        key = (data, *keywords.items()) if isinstance(data, str) else object()
        if key not in paths:
            paths[key] = tmp_path_factory.mktemp("report") / "page.html"
            mltrees.write_report(data, paths[key], **keywords)
        return paths[key]

    return written


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no `chromium` on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE.split())


@pytest.fixture
def open_report(browser, page_of):
    pages, faults = [], []

    def opened(data, address="", screen=None, **keywords):
        uri, screen = page_of(data, **keywords).as_uri(), screen or {"width": 1280, "height": 720}
        is_phone = screen["width"] < 500
        pages.append(
            page := browser.new_page(viewport=screen, has_touch=is_phone, is_mobile=is_phone)
        )
        page.set_default_timeout(10_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda asked: asked.url.startswith(uri) or faults.append(asked.url))
        page.goto(uri + address)
        page.wait_for_selector(".node", state="attached")
        return page

    yield opened
    for page in pages:
        page.close()
    assert faults == []
