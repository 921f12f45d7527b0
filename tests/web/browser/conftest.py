import pytest
from playwright.sync_api import sync_playwright

from tests.demo_process import Demo
from tests.web.browser.phone import Phone, launch_chromium


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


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
