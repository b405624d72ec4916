import shutil

import pytest


@pytest.fixture(scope="module")
def tab():
    playwright = pytest.importorskip("playwright.sync_api")
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("needs Chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Open HTML from a file. It must ask for nothing else, and cause no error."""
    problems = []
    listeners = {
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(error),
        "request": lambda request: request.is_navigation_request() or problems.append(request.url),
    }
    for name, listener in listeners.items():
        tab.on(name, listener)

    def open_page(html):
        (tmp_path / "page.html").write_bytes(html.encode())
        tab.mouse.move(0, 0)
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    yield open_page
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    assert problems == []
