"""The page in the engines of Safari and Firefox, at a phone's size and with no secure context."""

import os
import time
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.proxy import Proxy

from tests.demo_process import Demo, wait_until
from tests.outside_programs import require

WIDTH, HEIGHT = 390, 844
_BETWEEN_TAPS = 0.45
"""Seconds. The page takes a quicker second tap for a slip."""
# WebKit's driver does not pass the console on.
_NOTE_ERRORS = """
window.errors = [];
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
    addEventListener(kind, (event) => errors.push(String(event.message ?? event.reason ?? kind)), true);
"""
_MIDDLE = """
const found = document.querySelector(arguments[0]);
if (!found?.getClientRects().length || found.closest("[data-new]")) return null;
found.scrollIntoView({block: "nearest"});
const box = found.getBoundingClientRect();
return [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
"""


def webkit(proxy, home, service):
    program = require("WebKitWebDriver")
    # Its toolbar would make the window wider than a phone.
    style = home / ".config/gtk-3.0/gtk.css"
    style.parent.mkdir(parents=True)
    style.write_text("button, entry { font-size: 4px; margin: 0; min-width: 0; padding: 0; }")
    service["env"] |= {"GSETTINGS_BACKEND": "memory", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    options = webdriver.WebKitGTKOptions()
    options.proxy = proxy
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")))
    options.add_argument("--automation")
    browser = webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program, **service))
    browser.set_window_size(WIDTH, HEIGHT + browser.execute_script("return outerHeight - innerHeight"))
    return Phone(browser, "mouse")


def firefox(proxy, home, service):
    options = webdriver.FirefoxOptions()
    options.proxy, options.enable_bidi = proxy, True
    options.binary_location = require("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("dom.w3c_touch_events.enabled", 1)
    browser = webdriver.Firefox(options, webdriver.FirefoxService(require("geckodriver"), **service))
    size = {"width": WIDTH, "height": HEIGHT}
    browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=size)
    return Phone(browser, "touch")


class Phone:
    def __init__(self, browser, pointer):
        self.browser, self.run = browser, browser.execute_script
        self._pointer = pointer

    def expect(self, selector):
        wait_until(
            lambda: self.run("return !!document.querySelector(arguments[0])", selector), lambda: selector
        )

    def watch_for_errors(self):
        self.expect("[data-current=true]")
        self.run(_NOTE_ERRORS)

    def tap(self, selector, drag_to=None):
        time.sleep(_BETWEEN_TAPS)
        x, y = self._middle(selector)
        actions = ActionBuilder(self.browser, mouse=PointerInput(self._pointer, "finger"), duration=30)
        finger = actions.pointer_action.move_to_location(x, y).pointer_down()
        if drag_to:
            finger.move_to_location(x + 12, y).move_to_location(*self._middle(drag_to))
        finger.pointer_up()
        actions.perform()

    def _middle(self, selector):
        return wait_until(lambda: self.run(_MIDDLE, selector), lambda: selector)


@pytest.fixture
def demo(tmp_path):
    with Demo(tmp_path / "demo") as demo:
        yield demo


@pytest.fixture(params=[webkit, firefox])
def phone(request, demo, tmp_path):
    # With the demo as its proxy, a browser finds it under any name, and reaches nothing else.
    address = f"127.0.0.1:{demo.port}"
    proxy = Proxy({"proxyType": "manual", "httpProxy": address, "sslProxy": address})
    service = {"env": os.environ | {"HOME": str(tmp_path)}, "log_output": str(tmp_path / "driver.log")}
    phone = request.param(proxy, tmp_path, service)
    yield phone
    phone.browser.quit()


def test_a_phone_pairs_plays_on_its_cookie_alone_and_opens_every_sheet(phone, demo):
    demo.play("red@b3 blue@a5 white@d3 blue@b5")
    phone.browser.get(demo.paired_url.replace("127.0.0.1", "board.local"))
    phone.expect("#table.handled")
    assert phone.run("return [isSecureContext, document.documentElement.scrollWidth]") == [False, WIDTH]
    phone.run("localStorage.clear()")
    phone.browser.refresh()
    phone.watch_for_errors()

    phone.tap("#near [data-reserve=gold]")
    phone.tap("#platform [data-cell=c3]")
    phone.expect("[data-phase=taking]")
    phone.tap("#platform [data-cell=a5]", drag_to="#chamber")
    demo.wait(lambda state: state["moves"][-1] == "gold@c3xa5")

    phone.tap("#menu")
    phone.expect(".entries")
    for row in range(phone.run("return document.querySelector('.entries').children.length")):
        phone.tap(f".entries > :nth-child({row + 1})")
        phone.expect("#sheet-body:not(:has(.tiles)) :is(button, h3)")
        assert "could not be fetched" not in phone.run("return sheet.textContent")
        phone.run("document.querySelector('#sheet-back').click()")

    demo.stop()
    phone.expect("[data-current=false]")
    demo.start()
    phone.expect("[data-current=true]")
    assert phone.run("return errors") == []
