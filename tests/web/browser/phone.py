"""A phone in Chromium, on a plain-HTTP name: 127.0.0.1 counts as secure, and allows more."""

import re
import time

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from firmware_bridge.rules import Move
from tests.demo_process import PATIENCE, wait_until
from tests.outside_programs import require

HOST = "board.local"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 680}, "has_touch": False, "is_mobile": False}

# East's gold steps to and fro between two codes, until West has no blue left.
WHOLE_GAME = (
    "red@b3 blue@a5 white@d3 blue@b5 red@b2 blue@c5 white@d2 blue@d5 gold@c3xa5 blue@e5 "
    "c3-c2xb5 blue@a1 c2-c3xc5 gold@e1 c3-c2xd5 green@a4 c2-c3xe5 e1-e2 c3-c2xa1"
)

# Chromium has no voices here, so what would be spoken is collected.
_LISTEN = """
window.spoken = [];
speechSynthesis.speak = (utterance) => { spoken.push(utterance.text); utterance.onend(); };
addEventListener("click", (event) => event.detail && (window.lastTap = event), true);
"""
_UNTIL_TAPPABLE = """async (target) => {
    const underLastTap = () => {
        const {left, right, top, bottom} = target.getBoundingClientRect();
        const {clientX: x, clientY: y, timeStamp} = window.lastTap ?? {};
        const near = Math.hypot(x - (left + right) / 2, y - (top + bottom) / 2) < 30;
        const same = target.contains(window.lastTap?.target ?? null);
        return (near || same) && performance.now() - timeStamp < 420;
    };
    // A browser glides to a field that gets the focus, and a finger would land beside its target meanwhile.
    const view = () => `${target.getBoundingClientRect().top} ${visualViewport.pageTop}`;
    for (let still = 0, last; still < 12 && document.activeElement.matches("input[type=text]"); ) {
        await new Promise((go) => requestAnimationFrame(go));
        [still, last] = [view() === last ? still + 1 : 0, view()];
    }
    while (target.isConnected && (target.closest("[data-new]") || underLastTap())) {
        await new Promise((go) => setTimeout(go, 15));
    }
}"""
# The page waits as long before it tells news that came late, and its timer was set first.
_UNTIL_TOLD = "new Promise((done) => setTimeout(done, 200))"
_SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""

expect.set_options(timeout=PATIENCE * 1000)


def launch_chromium(playwright):
    # The shell has no windows to draw, which nearly halves the work.
    program = require("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    options = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"]
    return playwright.chromium.launch(executable_path=program, args=options)


class Phone:
    """`errors` collects whatever goes wrong in the console."""

    def __init__(self, browser, url, **options):
        options = PHONE | {"reduced_motion": "reduce"} | options
        self._touch = options["has_touch"]
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = self.context.new_page()
        self.errors = []
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.add_init_script(_LISTEN)
        self.open(url)

    def open(self, url):
        self.page.goto(url.replace("127.0.0.1", HOST))
        self.expect_current()

    def find(self, selector):
        return self.page.locator(selector)

    def cell(self, name, within="#platform"):
        return self.find(f"{within} [data-cell={name}]")

    def reserve(self, side, stone):
        return self.find(f".seat[data-side={side}] [data-reserve={stone}]")

    def tap(self, target):
        """At a person's pace, since the page ignores a tap that comes too soon."""
        target.evaluate(_UNTIL_TAPPABLE)
        if self._touch:
            target.tap()
        else:
            target.click()

    def double_tap(self, target):
        target.evaluate(_UNTIL_TAPPABLE)
        target.scroll_into_view_if_needed()
        self.touch(_centre(target), times=2)

    def touch(self, point, times=1):
        """Taps one spot, 0.2 s apart, whatever is there."""
        screen, start = self.context.new_cdp_session(self.page), time.time()
        for when in (start + 0.2 * tap for tap in range(times)):
            time.sleep(max(0, when - time.time()))
            # With its own time on it, the second tap is as quick on a loaded machine.
            for kind, points in [("touchStart", [point]), ("touchEnd", [])]:
                event = {"type": kind, "touchPoints": points, "timestamp": when}
                screen.send("Input.dispatchTouchEvent", event)
        screen.detach()

    def press(self, *labels):
        """Presses buttons by their names, each in whatever is on top."""
        for label in labels:
            top = self.find("main, #sheet[open], #confirm[open]").last
            self.tap(top.get_by_role("button", name=label).first)

    def menu(self, *labels):
        self.close_sheet()
        self.tap(self.find("#menu"))
        self.press(*labels)

    def close_sheet(self):
        while self.find("dialog[open]").count():
            self.page.keyboard.press("Escape")
        wait_until(lambda: not self.page.evaluate("history.state?.layers"))

    def drag(self, source, target):
        path = [_centre(source), _centre(target)]
        path.insert(1, {axis: (path[0][axis] + path[1][axis]) / 2 for axis in "xy"})
        if self._touch:
            screen = self.context.new_cdp_session(self.page)
            for kind, point in zip(["touchStart", "touchMove", "touchMove"], path, strict=True):
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            screen.detach()
        else:
            self.page.mouse.move(**path[0])
            self.page.mouse.down()
            for point in path[1:]:
                self.page.mouse.move(**point)
            self.page.mouse.up()

    def carry(self, source, target):
        self.tap(source)
        self.tap(target)

    def play(self, moves, carry=None):
        """Plays turns as the demo's hand, each once the page shows that the last one counted."""
        carry = carry or self.carry
        for move in map(Move.parse, moves.split()):
            side = self.find(".seat.active").get_attribute("data-side")
            carry(
                self.cell(move.origin) if move.origin else self.reserve(side, move.stone),
                self.cell(move.target),
            )
            for cell in move.removals:
                self.expect_phase("taking")
                gold = "gold" in self.cell(cell).get_attribute("aria-label")
                carry(self.cell(cell), self.reserve(side, "gold") if gold else self.find("#chamber"))
            self._await(f".seat.active:not([data-side={side}]), #banner.result")

    def expect_hand(self, stone):
        """What the demo's hand holds, or None."""
        held = self.find("#coach [data-stone]")
        if stone:
            expect(held).to_have_attribute("data-stone", stone)
        else:
            expect(held).to_have_count(0)

    def reload(self):
        self.page.reload()
        self.expect_current()

    def sleep(self):
        self.page.evaluate(_SET_HIDDEN, True)

    def wake(self):
        self.page.evaluate(_SET_HIDDEN, False)
        self.expect_current()

    @property
    def spoken(self):
        self.page.evaluate(_UNTIL_TOLD)
        return self.page.evaluate("spoken")

    @property
    def announced(self):
        self.page.evaluate(_UNTIL_TOLD)
        return self.find("#announcements[aria-live] p").all_text_contents()

    def expect_current(self):
        self._await("[data-current=true]")

    def expect_phase(self, phase):
        self._await(f"[data-phase={phase}]")

    def expect_stone(self, cell, stone, within="#platform"):
        expect(self.cell(cell, within)).to_have_attribute("aria-label", re.compile(f"^{cell}, {stone}"))

    def violations(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate(
            "axe.run({resultTypes: ['violations']}).then((result) => result.violations)"
        )
        return [
            (rule["id"], node["html"], node["failureSummary"]) for rule in found for node in rule["nodes"]
        ]

    def _await(self, selector):
        """Quicker than `expect`, which soon looks only once a second."""
        wait_until(self.find(selector).count, lambda: f"No {selector} in {self.find('main').inner_text()!r}")


def _centre(target):
    box = target.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
