"""The page's own JavaScript in Chromium, given an evening's states in their order."""

import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.life.home import BrokenError
from tests.web.browser.phone import launch_chromium
from tests.web.staged import StagedTable
from web.key import TableKey
from web.server import PageServer


class Page:
    """It stays open from one evening to the next, as a phone's may. After a fault it is loaded again."""

    def __init__(self, browser, url):
        self._url, self._tab = url, browser.new_page()
        self._tab.add_init_script(path=Path(__file__).with_name("page.js"))
        self._load()

    def judge(self, outcome):
        """The outcome, with the first state that the page did not show, unless something else broke."""
        messages = [None, *(message and message.decode() for message in outcome.shown)]
        fault = self._tab.evaluate("(text) => showAll(JSON.parse(text))", json.dumps(messages))
        if not fault:
            return outcome
        self._load()
        prompt = json.loads(messages[fault["index"]] or "{}").get("prompt")
        broken = BrokenError("shown", f"state {fault['index']}, {prompt!r}: {fault['why']}")
        return outcome._replace(broken=outcome.broken or broken)

    def _load(self):
        self._tab.goto("about:blank")
        self._tab.goto(self._url)
        self._tab.wait_for_function("() => listening()", polling=20)
        # Laying out and painting would be most of an evening's cost, and the browser's tests judge those.
        self._tab.evaluate("() => { document.documentElement.style.display = 'none'; }")


@contextmanager
def open_page():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = PageServer(StagedTable(), TableKey(Path(folder)), port=0)
        server.start()
        try:
            yield Page(launch_chromium(playwright), server.paired_url)
        finally:
            server.stop()
