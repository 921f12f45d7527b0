import pytest
from playwright.sync_api import sync_playwright

from tests.demo_process import Demo
from tests.outside_programs import require
from tests.web.browser.phone import CHROMIUM_OPTIONS, Phone


@pytest.fixture(scope="package")
def browser():
    # The shell has no windows to draw, which nearly halves the work.
    chromium = require("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_OPTIONS)


@pytest.fixture
def demo(browser, tmp_path):
    with Demo(tmp_path / "demo") as demo:
        yield demo


@pytest.fixture
def phones(browser):
    """Opens the page on a new phone. Any console error fails the test, unless the test cut the connection."""
    opened = []

    def open_phone(url, **options):
        opened.append(Phone(browser, url, **options))
        return opened[-1]

    yield open_phone
    for phone in opened:
        phone.context.close()
    assert [error for phone in opened for error in phone.errors] == []


@pytest.fixture
def phone(server, phones):
    """Paired with the staged table."""
    return phones(server.paired_url)
